//! From the files that people own to a game's scripts.

mod game_data;

pub use game_data::{GameData, Source};
