//! Might and Magic II: a record of the event file, its instructions, and their meaning in the IR.

pub mod dialect;
mod instruction;
mod lift;
mod record;

pub use dialect::Mm2;
pub use instruction::{Action, Instruction, Selector, SkipIf, Undecodable, decode, skip};
pub use lift::{lift, lift_until};
pub use record::{Entrance, LOADED_BYTES, Record, RecordKind, Trigger};
