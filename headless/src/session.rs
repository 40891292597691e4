//! What each game's stand-in engine must be able to do.

use std::any::Any;
use std::fmt::Debug;
use std::ops::RangeInclusive;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::expr::{Place, Reading, Stored};
use crate::input::{Input, Refusal};
use crate::observe::{Site, Taps};

/// A game's machine, and all that stands in for its engine. Equal inputs give equal states.
pub trait Session: Reading + Console + Copying + Any + Debug + Send + Sync {
    /// Applies an input. One that it does not know is [`Refusal::OtherGame`].
    fn step(&mut self, input: Input, taps: &mut Taps<'_>) -> Result<(), Refusal>;

    fn write(&mut self, place: &Place, number: i64) -> Stored;

    /// Movies store this and [`parts`](Self::parts), so neither may ever change.
    fn state_hash(&self) -> u64;

    /// The hashes of parts of the state, by name, to tell what differs.
    fn parts(&self) -> Vec<(&'static str, u64)>;

    /// The machine's own save state, and the stand-in's part.
    fn save(&self) -> [Vec<u8>; 2];

    /// How many scripts have gone wrong. No part of the state.
    fn faults(&self) -> u64;

    /// What is running, one line each.
    fn waiting(&self) -> Vec<String>;

    /// The command in which the first of those waits.
    fn position(&self) -> Option<Site>;

    /// The same for each, with `false` for a command that is yet to run.
    fn positions(&self) -> Vec<(Site, bool)> {
        self.position().into_iter().map(|site| (site, true)).collect()
    }

    /// Whether the machine tells the [`Taps`] of each script and, if interpreted, each command.
    fn trace(&mut self, _enabled: bool) {}

    /// The places in use, of families that are too large to go through.
    fn sparse_places(&self) -> Vec<Place> {
        Vec::new()
    }

    /// State that no place shows, for a desync: the start of a sentence, and a value.
    fn hidden_state(&self) -> Vec<(String, String)> {
        Vec::new()
    }

    /// Starts a script for a character, or with `None` stops it.
    fn control(&mut self, _script: &str, _character: Option<u16>, _: &mut Taps<'_>) -> Stored {
        Err("scripts are not started by name")
    }

    /// In a game of frames: where the last step needed an [`Input::Choose`], and had none.
    fn question(&self) -> Option<Site> {
        None
    }

    /// Runs on while an answer is in force, and gives the highest choice that was tested for.
    fn follow_choice(&mut self) -> u8 {
        0
    }

    /// What the stand-in has been told of the game's world, beside its scripts.
    fn world(&self) -> Option<&[u8]> {
        None
    }

    fn set_world(&mut self, _world: &[u8]) {}

    /// Whether the outcome of the last step, and of the next one, depend on the world.
    fn needs_world(&self) -> [bool; 2] {
        [false; 2]
    }

    /// Acts as when save states of version 1 were made, and says whether it can do so exactly.
    fn imitate_version_1(&mut self) -> bool {
        true
    }
}

/// The parts of a save state.
pub struct Saved<'a> {
    pub machine: &'a [u8],
    /// `None` if a port has saved its machine. The stand-in then begins with its defaults.
    pub stand_in: Option<&'a [u8]>,
    pub faults: u64,
}

/// What a game adds to `play`.
pub trait Console {
    /// The inputs for a line that is short for them.
    fn shorthand(&self, _line: &str) -> Option<Vec<Input>> {
        None
    }

    /// Where the player is or what is asked, if the frame's number does not say enough.
    fn prompt(&self) -> Option<String> {
        None
    }

    /// A picture of where the player is. It is shown whenever it changes.
    fn scene(&self) -> Option<String> {
        None
    }

    /// What can be done here, one line each. `symbol` gives the user's name for a script.
    fn look(&self, _symbol: &dyn Fn(&str) -> String) -> Vec<String> {
        Vec::new()
    }
}

/// `Clone`, for a session of unknown type.
pub trait Copying {
    fn boxed(&self) -> Box<dyn Session>;

    /// False if `source` is of another game.
    fn copy_from(&mut self, source: &dyn Session) -> bool;
}

impl<S: Session + Clone> Copying for S {
    fn boxed(&self) -> Box<dyn Session> {
        Box::new(self.clone())
    }

    fn copy_from(&mut self, source: &dyn Session) -> bool {
        (source as &dyn Any).downcast_ref().map(|source| self.clone_from(source)).is_some()
    }
}

/// The answers to the question that `asking` meets from this state.
pub fn choices(before: &dyn Session, asking: impl Fn(&mut dyn Session)) -> RangeInclusive<u8> {
    // Each is tried, since one branch may test for numbers that another does not.
    let (mut tried, mut highest, mut probe) = (0, 2, before.boxed());
    while tried < highest {
        tried += 1;
        probe.copy_from(before);
        _ = probe.step(Input::Choose(tried), &mut Taps::default());
        asking(&mut *probe);
        highest = highest.max(probe.follow_choice());
    }
    1..=highest
}

/// Adds a word to a hash. Movies store the results, so this never changes.
#[inline]
pub fn mix(hash: u64, word: u64) -> u64 {
    let product = u128::from(hash ^ word ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}

/// A game's own data as bytes, for shared code to carry.
pub fn encode(data: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(data).expect("plain data always serialises")
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    postcard::take_from_bytes(bytes).ok().filter(|(_, rest)| rest.is_empty()).map(|(data, _)| data)
}
