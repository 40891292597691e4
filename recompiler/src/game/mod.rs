//! The games that can be recompiled.

mod data;
mod frontend;
mod script;

use std::any::Any;
use std::fmt;
use std::str::FromStr;

pub use data::{Extras, GameData, Source};
use evrecomp_runtime::ContentHash;
pub use frontend::{Frontend, Instrumentation, Ready};
pub use script::ScriptRef;

use crate::Diagnostic;
use crate::emit::{Constant, Names};
use crate::symbols::{Kind, Numbering, Symbols};

/// A [`Frontend`] without its types.
pub struct Facts {
    id: &'static str,
    title: &'static str,
    pub(crate) runtime: &'static str,
    pub(crate) module_prefix: &'static str,
    pub(crate) variant: fn(usize) -> usize,
    pub(crate) table_row: fn(usize, &str, &str) -> String,
    pub(crate) hash: fn(&GameData) -> ContentHash,
    scripts: fn(&GameData, usize, bool) -> Vec<ScriptRef>,
    source_of: fn(&GameData, &str) -> Option<usize>,
    kinds: fn() -> Vec<Numbering>,
    constant: fn(Kind, u32) -> Option<Constant>,
    script_constant: fn(&str) -> Constant,
    tools: fn(&mut Tools<'_>),
}

impl Facts {
    pub(crate) const fn new<G: Frontend>(tools: fn(&mut Tools<'_>)) -> Facts {
        Facts {
            id: G::ID,
            title: G::TITLE,
            runtime: G::RUNTIME,
            module_prefix: G::MODULE_PREFIX,
            variant: G::variant,
            table_row: G::table_row,
            hash: G::hash,
            scripts: G::scripts,
            source_of: G::source_of,
            kinds: G::kinds,
            constant: G::constant,
            script_constant: G::script_constant,
            tools,
        }
    }
}

/// A script format, named after its game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Game {
    /// EVD, the event scripts of Radiata Stories.
    Evd,
    /// `event.dat`, the event scripts of Might and Magic II.
    Mm2,
}

impl Game {
    /// The short name used in options, assembly and JSON: `evd` or `mm2`.
    pub fn id(self) -> &'static str {
        self.facts().id
    }

    pub(crate) fn facts(self) -> &'static Facts {
        match self {
            Game::Evd => &const { Facts::of::<crate::games::evd::Evd>() },
            Game::Mm2 => &const { Facts::of::<crate::games::mm2::Mm2>() },
        }
    }

    /// The kinds of numbers that can be named.
    pub(crate) fn kinds(self) -> Vec<Numbering> {
        (self.facts().kinds)()
    }

    /// The constants that these symbols become.
    pub(crate) fn names(self, symbols: &Symbols) -> Names {
        let facts = self.facts();
        Names::new(facts.title, symbols, facts.constant, facts.script_constant)
    }

    /// The built-in games.
    pub const ALL: &'static [Game] = &[Game::Evd, Game::Mm2];

    /// The game's part in a tool, or the error that says that it has none.
    pub fn tool<T: Tool + ?Sized>(self) -> Result<&'static T, Diagnostic> {
        let mut found: Option<&'static T> = None;
        (self.facts().tools)(&mut Tools(&mut found));
        found.ok_or_else(|| {
            Diagnostic::error("no-tool", format!("{self} has no {}", T::NAME))
                .help("use another command for this game")
        })
    }
}

/// The trait object through which a tool asks a game, such as `dyn Assembly`.
pub trait Tool: Sync + 'static {
    /// What a game lacks without it: "assembly text".
    const NAME: &'static str;
}

/// Takes the tools that a game supports.
pub struct Tools<'a>(&'a mut dyn Any);

impl Tools<'_> {
    /// Says that the game supports the tool `T`.
    pub fn offer<T: Tool + ?Sized>(&mut self, tool: &'static T) {
        if let Some(wanted) = self.0.downcast_mut() {
            *wanted = Some(tool);
        }
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.facts().title)
    }
}

/// The text named no game.
#[derive(Debug, thiserror::Error)]
#[error("unknown game {0:?}; use `evd` or `mm2`")]
pub struct UnknownGame(String);

impl FromStr for Game {
    type Err = UnknownGame;

    fn from_str(text: &str) -> Result<Self, UnknownGame> {
        [Game::Evd, Game::Mm2]
            .into_iter()
            .find(|game| game.id().eq_ignore_ascii_case(text))
            .ok_or_else(|| UnknownGame(text.to_owned()))
    }
}
