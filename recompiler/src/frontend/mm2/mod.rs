//! Might and Magic II: a record of the event file, its instructions, and their meaning in the IR.

mod instruction;
mod record;

pub use instruction::{Action, Instruction, Selector, SkipIf, Undecodable, decode, skip};
pub use record::{Entrance, LOADED_BYTES, Record, RecordKind, Trigger};
