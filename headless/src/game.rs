//! A game of either kind.

use evrecomp_runtime::{ContentHash, evd, mm2};

/// The scripts of one of the supported games, compiled or interpreted. Cloning one is cheap.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum AnyGame {
    /// Radiata Stories.
    Evd(evd::Game),
    /// Might and Magic II.
    Mm2(mm2::Game),
}

impl AnyGame {
    /// The hash of all of the game's bytecode, whichever engine runs it.
    pub fn hash(&self) -> ContentHash {
        match self {
            AnyGame::Evd(game) => game.hash(),
            AnyGame::Mm2(game) => game.hash(),
        }
    }
}

impl From<evd::Game> for AnyGame {
    fn from(game: evd::Game) -> Self {
        AnyGame::Evd(game)
    }
}

impl From<mm2::Game> for AnyGame {
    fn from(game: mm2::Game) -> Self {
        AnyGame::Mm2(game)
    }
}

impl From<&AnyGame> for AnyGame {
    fn from(game: &AnyGame) -> Self {
        game.clone()
    }
}
