//! Movies: the text format, read one line at a time so that length costs no memory.

mod checkpoint;
mod header;
mod reader;
mod statement;
mod writer;

pub use checkpoint::Checkpoint;
pub use reader::Reader;
pub use statement::{Statement, read_buttons};
pub use writer::{Origin, Recording};

/// The first line of every movie that this release writes.
pub const FIRST_LINE: &str = "evrecomp movie 2";
