//! The assembly of one EVD file.

mod assemble;
mod command;
mod grammar;

pub use assemble::File;
pub use grammar::GRAMMAR;
