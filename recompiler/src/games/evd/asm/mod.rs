//! The assembly of one EVD file.

mod assemble;
mod command;
mod disassemble;
mod doubts;
mod grammar;
mod operands;
mod statement;

pub use assemble::File;
pub use disassemble::disassemble;
pub use grammar::GRAMMAR;
