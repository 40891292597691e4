//! What can be done with a game besides compiling it. Each tool has a trait for the games that support it.

pub mod asm;
#[cfg(feature = "tools")]
pub mod c_api;
pub mod check;
#[cfg(feature = "tools")]
pub mod dead_ends;
#[cfg(feature = "tools")]
pub mod driver;
#[cfg(feature = "tools")]
pub mod duties;
#[cfg(feature = "tools")]
pub mod eject;
#[cfg(feature = "tools")]
pub mod inspect;
#[cfg(feature = "tools")]
pub mod stand_in;
#[cfg(feature = "tools")]
pub mod statements;
#[cfg(feature = "tools")]
mod users_file;
#[cfg(feature = "tools")]
pub mod verify;
