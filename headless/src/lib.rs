//! Runs games without an engine.

mod game;
#[doc(hidden)]
pub mod jobs;

pub use game::AnyGame;
