//! The games that can be recompiled.

use std::any::Any;
use std::fmt;
use std::str::FromStr;

use crate::Diagnostic;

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
        match self {
            Game::Evd => "evd",
            Game::Mm2 => "mm2",
        }
    }
}

impl Game {
    /// The built-in games.
    pub const ALL: &'static [Game] = &[Game::Evd, Game::Mm2];

    /// The game's part in a tool, or the error that says that it has none.
    pub fn tool<T: Tool + ?Sized>(self) -> Result<&'static T, Diagnostic> {
        let mut found: Option<&'static T> = None;
        match self {
            Game::Evd => crate::games::evd::tools(&mut Tools(&mut found)),
            Game::Mm2 => crate::games::mm2::tools(&mut Tools(&mut found)),
        }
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
        f.write_str(match self {
            Game::Evd => "Radiata Stories (EVD)",
            Game::Mm2 => "Might and Magic II",
        })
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
