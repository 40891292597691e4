//! From bytes to the IR: one folder for each game.

pub mod evd;
pub mod mm2;
