//! What one side does in a stretch of a script, in words, for comparing a patch with its original.
//!
//! Files of accepted differences hold hashes of these words, so a change of wording is a change of
//! that format.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use evrecomp_runtime::Offset;

use super::plan::Edge;
use super::trial::panic_message;

/// How many waits that the other side lacks are passed in one stretch.
pub const MOST_WAITS: usize = 16;
/// A runaway loop is compared by so many deeds, and by its result.
const MOST_DEEDS: usize = 1000;

/// A call of the host, a wait, or the way in which a stretch ends.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Deed {
    /// As much of the text as does not depend on the state.
    pub kind: String,
    pub text: String,
}

/// A stretch runs from a way into the original to the end, or to a wait that both sides have.
#[derive(Debug, Default)]
pub struct Story {
    /// Each with its command, if that is known.
    pub deeds: Vec<(Deed, Option<Offset>)>,
    /// What the script has done to each part of the state, by the name of that.
    pub changes: BTreeMap<String, String>,
    /// What the player or the host has answered on the way.
    pub answers: Vec<String>,
    /// What the first state means as an answer, for each kind of wait that can have led to it.
    pub answer_to: Vec<(&'static str, String)>,
    /// Where the stretch ends, and the kind of wait.
    pub wait: Option<(Offset, &'static str)>,
    /// The interpreter's steps.
    pub edges: Vec<Edge>,
}

impl Story {
    /// The story that `run` gives. If that panics, the story is only that.
    pub fn of(run: impl FnOnce() -> Story) -> Story {
        catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(|panic| {
            let mut story = Story::default();
            story.tell_as("panics", format!("panics: {}", panic_message(&*panic)), None);
            story
        })
    }

    /// Both stories from a resume point that only the original has.
    pub fn of_lost_wait() -> [Story; 2] {
        ["has a wait that goes on here", "has no such wait, and refuses a save that was made in it"]
            .map(|text| {
                let mut story = Story::default();
                story.tell(text, None);
                story
            })
    }

    /// Notes a deed that reads the same in any state.
    pub fn tell(&mut self, text: impl Into<String>, at: Option<Offset>) {
        let text = text.into();
        self.tell_as(text.clone(), text, at);
    }

    pub fn tell_as(&mut self, kind: impl Into<String>, text: String, at: Option<Offset>) {
        if self.deeds.len() < MOST_DEEDS {
            self.deeds.push((Deed { kind: kind.into(), text }, at));
        }
    }

    /// Notes that a part of the state has changed, if it has.
    pub fn change<T: PartialEq + Display>(&mut self, name: impl Display, from: T, to: T) {
        if from != to {
            self.note(name, format_args!("{from} -> {to}"));
        }
    }

    /// Adds to what is said of a part of the state.
    pub fn note(&mut self, name: impl Display, change: impl Display) {
        let text = self.changes.entry(name.to_string()).or_default();
        *text += &format!("{}{change}", if text.is_empty() { "" } else { ", " });
    }
}

/// Lets a patch's calls get what a case gives to the original's, although it makes more or fewer.
#[derive(Default)]
pub struct Cues {
    /// The original's calls, and whether the patch has made each.
    calls: Vec<(Deed, bool)>,
    /// For the patch: the call that it would make next if it went on like the original.
    next: Option<usize>,
}

impl Cues {
    /// Ends the original's run, and begins the patch's.
    pub fn rewind(&mut self) {
        self.next = Some(0);
    }

    /// The number that this call has in the original, unless it is like none there.
    pub fn number(&mut self, kind: &str, text: &str) -> Option<u32> {
        let Some(next) = &mut self.next else {
            let number = Some(self.calls.len()).filter(|&number| number < MOST_DEEDS)?;
            self.calls.push((Deed { kind: kind.into(), text: text.into() }, false));
            return Some(number as u32);
        };
        let same = self.calls.iter().position(|(call, made)| !made && call.text == text);
        same.inspect(|&number| self.calls[number].1 = true);
        let number =
            same.or(self.calls.get(*next).filter(|it| it.0.kind == kind).map(|_| *next))?;
        *next = number + 1;
        Some(number as u32)
    }
}
