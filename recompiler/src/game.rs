//! The games that can be recompiled.

use std::fmt;
use std::str::FromStr;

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
