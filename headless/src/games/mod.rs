//! The built-in games, each in a folder of its own.

pub mod evd;
pub mod mm2;

pub static ALL: [&crate::game::Kind; 2] = [&evd::KIND, &mm2::KIND];
