//! Radiata Stories: an EVD file, its commands, and their meaning in the IR.

mod command;
mod condition;
mod decode;
mod file;

pub use command::*;
pub use condition::{Comparison, Condition, Test};
pub use decode::decode;
pub use file::{FIRST_COMMAND, File, MAX_FILE_BYTES, Marker};
