//! The built-in games, each in a folder of its own.

pub mod evd;
pub mod mm2;
