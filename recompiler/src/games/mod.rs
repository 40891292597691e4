//! The built-in games, each in a folder of its own.

pub mod evd;
pub mod mm2;

use crate::Game;

#[allow(non_upper_case_globals, reason = "a build script names one like a variant")]
impl Game {
    /// EVD, the event scripts of Radiata Stories.
    pub const Evd: Game = Game::of::<evd::Evd>();
    /// `event.dat`, the event scripts of Might and Magic II.
    pub const Mm2: Game = Game::of::<mm2::Mm2>();
    /// The games of this crate.
    pub const ALL: &'static [Game] = &[Game::Evd, Game::Mm2];
}
