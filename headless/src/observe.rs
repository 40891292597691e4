//! Listening in on a run: events for transcripts, and tracing to find who changed what.

use std::fmt;

use evrecomp_common::text::printable;
use evrecomp_runtime::Offset;
use evrecomp_runtime::explain::Testing;

use crate::expr::Reading;
use crate::heard::Heard;

/// Something that happened in a replay. It prints as a line of a transcript, safe for a terminal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Event {
    /// The frame (EVD) or step (MM2) in which it happened, from 1; 0 before the first.
    pub frame: u64,
    /// One of `input`, `command`, `text`, `start`, `stop`, `trigger`, `picture`, `sound`,
    /// `travel`, `notice`, `request`, `fault`, `watch`, `hash`, `run` and `why`.
    pub kind: &'static str,
    /// The script that caused it, if that is known.
    pub script: Option<String>,
    /// The offset in that script, if that is known.
    pub offset: Option<Offset>,
    /// What happened. The game's own text is unescaped.
    pub text: String,
}

impl Event {
    pub fn new(frame: u64, kind: &'static str, text: String) -> Event {
        Event { frame, kind, script: None, offset: None, text }
    }
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:>6}  {:<8}", self.frame, self.kind)?;
        match (&self.script, self.offset) {
            _ if self.kind == "run" => {}
            (Some(script), Some(offset)) => write!(f, "{} {offset}  ", printable(script))?,
            (Some(script), None) => write!(f, "{}  ", printable(script))?,
            _ => {}
        }
        for (index, line) in self.text.split('\n').enumerate() {
            let indent = if index == 0 { "" } else { "\n                " };
            write!(f, "{indent}{}", printable(line))?;
        }
        Ok(())
    }
}

/// A command. The script's number means something only to its game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Site {
    pub script: u32,
    pub offset: Offset,
}

/// The state in the middle of a script.
#[derive(Clone, Copy)]
pub struct Sight<'a> {
    pub places: &'a dyn Reading,
    pub tested: &'a dyn Testing,
}

/// Follows an interpreter from command to command. The events that it gives join the others.
pub trait Tracer {
    /// A command is about to run.
    fn command(&mut self, frame: u64, site: Site, sight: Sight<'_>) -> Option<Event>;

    /// Its condition has been tested.
    fn decided(&mut self, _holds: bool) -> Option<Event> {
        None
    }

    /// A frame, or another line of the movie, is over.
    fn rest(&mut self, _frame: u64, _state: &dyn Reading) {}

    /// Whether it needs frames to be run one at a time.
    fn counts_frames(&self) -> bool {
        true
    }

    fn wants_reasons(&self) -> bool {
        false
    }
}

/// Who listens to a step. With nobody, the hosts take every shortcut.
#[derive(Default)]
pub struct Taps<'a> {
    /// The frame that is being run.
    pub frame: u64,
    pub events: Option<&'a mut dyn FnMut(Event)>,
    /// Whether each event is to bear its own frame, rather than the first of its line.
    pub each_frame: bool,
    pub tracer: Option<&'a mut dyn Tracer>,
    /// Lent by the run, if it listens for `said` and `ran`.
    pub heard: Option<Box<Heard>>,
}

impl Taps<'_> {
    /// Whether anyone wants the texts, and a word from each script that would only go on sleeping.
    #[inline]
    pub fn listens(&self) -> bool {
        self.events.is_some() || self.heard.is_some()
    }

    /// For the host's `trace`.
    pub fn command(&mut self, site: Site, places: &dyn Reading, tested: &dyn Testing) {
        let Some(tracer) = &mut self.tracer else { return };
        if let Some(event) = tracer.command(self.frame, site, Sight { places, tested }) {
            self.tell(|_| event);
        }
    }

    /// For the host's `decided`.
    pub fn decided(&mut self, holds: bool) {
        if let Some(event) = self.tracer.as_mut().and_then(|tracer| tracer.decided(holds)) {
            self.tell(|_| event);
        }
    }

    /// A script starts or goes on.
    pub fn entered(&mut self, script: u32) {
        self.heard.iter_mut().for_each(|heard| _ = heard.scripts.insert(script));
    }

    /// A text is shown. The transcript is told apart from this.
    #[inline]
    pub fn hear(&mut self, text: &str) {
        if let Some(heard) = self.heard.as_mut().filter(|heard| !heard.texts.contains(text)) {
            heard.texts.insert(text.into());
        }
    }

    /// Gives a reason that no statement shows, if one is wanted and there is one.
    #[inline]
    pub fn why(&mut self, reason: impl FnOnce() -> Option<String>) {
        if self.tracer.as_ref().is_some_and(|tracer| tracer.wants_reasons())
            && let Some(reason) = reason()
        {
            self.say("why", || reason);
        }
    }

    #[inline]
    pub fn tell(&mut self, event: impl FnOnce(u64) -> Event) {
        if let Some(events) = &mut self.events {
            events(event(self.frame));
        }
    }

    #[inline]
    pub fn say(&mut self, kind: &'static str, text: impl FnOnce() -> String) {
        self.tell(|frame| Event::new(frame, kind, text()));
    }
}
