//! Radiata Stories.

mod address;
mod character;
mod opcode;

pub use address::{Address, NoAddress, StartMode};
pub use character::{Character, CharacterWord};
pub use opcode::Opcode;
