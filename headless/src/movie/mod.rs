//! Movies: the text format, read one line at a time so that length costs no memory.

mod checkpoint;
mod header;
mod lines;
mod reader;
mod statement;
mod update;
mod writer;

pub use checkpoint::Checkpoint;
pub use lines::{Unreadable, may_listen, read_line};
pub use reader::Reader;
pub use statement::{Statement, script_named};
pub use update::update_file;
pub use writer::{Origin, Recording};

/// The limit on a movie that must fit in memory: one to update, or to go on from.
pub const MAX_BYTES: u64 = 256 << 20;

/// The first line of every movie that this release writes.
pub const FIRST_LINE: &str = "evrecomp movie 2";
