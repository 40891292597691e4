//! A game's scripts on one engine, whichever game it is.

use std::any::Any;
use std::fmt::Debug;
use std::sync::Arc;

use evrecomp_runtime::{ContentHash, SaveError};

use crate::error::Error;
use crate::explore::{Findings, Query};
use crate::expr::{Expr, Family, Names, Scanner, Symbol, SyntaxError, Target};
use crate::input::Input;
use crate::session::{Saved, Session};

/// The first word of an input's line, and how to read the rest.
pub type Keyword = (&'static str, fn(&mut Scanner<'_>) -> Result<Input, SyntaxError>);

/// How movies and `play` speak of a game.
pub struct Kind {
    /// As in a movie's header.
    pub id: &'static str,
    pub title: &'static str,
    /// Whether time passes in frames, rather than in one step for each input.
    pub has_frames: bool,
    /// Whether `start` and `stop` apply.
    pub starts_scripts: bool,
    pub places: &'static [Family],
    pub inputs: &'static [Keyword],
    /// Its lines of `play`'s help.
    pub help: &'static str,
    pub world: Option<WorldLine>,
    /// The games whose movies are recognised as theirs, in messages.
    pub peers: &'static [&'static Kind],
}

/// The header line for what a stand-in needs beside the scripts: the bytes, or `open` for none.
#[derive(Debug, PartialEq)]
pub struct WorldLine {
    pub keyword: &'static str,
    pub length: usize,
    pub expected: &'static str,
    /// Why a run cannot go on without it, and the remedies in a movie and on the command line.
    pub unknown: &'static str,
    pub remedies: [&'static str; 2],
}

/// What [`Playable::start_on`] takes, if the game's files are there, or why they are of no use.
pub type Maps = Option<Result<Vec<u8>, String>>;

/// Scripts that have a stand-in engine.
pub trait Playable: Any + Debug + Send + Sync {
    fn kind(&self) -> &'static Kind;

    /// The hash of all of the game's bytecode, whichever engine runs it.
    fn hash(&self) -> ContentHash;

    /// The default start. Movies depend on it.
    fn start(&self, seed: u32) -> Box<dyn Session>;

    /// A new game on its own maps, which are in the encoding of the game's own type.
    fn start_on(&self, _maps: &[u8], _seed: u32) -> Option<Box<dyn Session>> {
        None
    }

    /// Undoes [`Session::save`].
    fn restore(&self, saved: Saved<'_>) -> Result<Box<dyn Session>, SaveError>;

    /// Usually [`explore`](crate::explore::explore) for the game's type of session.
    fn search(&self, start: &dyn Session, goal: &Expr, query: &Query) -> Result<Findings, Error>;

    /// The name of a [`Site`](crate::observe::Site)'s script.
    fn script_name(&self, script: u32) -> String;

    /// The reverse, for exactly that spelling.
    fn script_number(&self, name: &str) -> Option<u32>;

    /// The hash of the bytes that hold a script, by which a reader knows a stale trace.
    fn script_hash(&self, name: &str) -> Option<ContentHash>;

    /// The names of places and numbers that need no configuration.
    fn words(&self) -> &'static [(String, Target)] {
        &[]
    }

    /// The scripts that can be started, in order.
    fn startable(&self) -> Vec<&str> {
        Vec::new()
    }

    /// The place to set, and its number, for a script's own starts to find its neighbours.
    fn context(&self, _script: &str) -> Option<(&'static str, i64)> {
        None
    }
}

/// The scripts of a game, compiled or interpreted. Cloning one is cheap.
#[derive(Clone, Debug)]
pub struct AnyGame(pub(crate) Arc<dyn Playable>);

impl AnyGame {
    pub(crate) fn names(&self, symbols: &[Symbol]) -> Names {
        Names { words: self.words(), ..Names::new(self.kind().places, symbols) }
    }

    pub(crate) fn unit(&self) -> &'static str {
        if self.kind().has_frames { "frame" } else { "step" }
    }
}

impl std::ops::Deref for AnyGame {
    type Target = dyn Playable;

    fn deref(&self) -> &dyn Playable {
        &*self.0
    }
}

impl<G: Playable> From<G> for AnyGame {
    fn from(game: G) -> Self {
        AnyGame(Arc::new(game))
    }
}

impl From<&AnyGame> for AnyGame {
    fn from(game: &AnyGame) -> Self {
        game.clone()
    }
}
