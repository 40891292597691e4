//! Radiata Stories: an EVD file, its commands, and their meaning in the IR.

mod batch;
mod command;
mod condition;
mod decode;
pub mod dialect;
mod file;
mod fold;
mod lift;
mod seek;
mod sleep;

pub use command::*;
pub use condition::{Comparison, Condition, Test};
pub use decode::decode;
pub use dialect::Evd;
pub use file::{FIRST_COMMAND, File, MAX_FILE_BYTES, Marker, MarkerEntry};
pub use lift::{INLINE_SEEK_ROWS, lift};
pub use seek::SeekTable;

use crate::ir::Function;
use crate::passes;

/// Every pass, in order: from one block for each command to what is emitted.
pub fn optimize(function: &mut Function<Evd>) {
    passes::run(function, "fold_constants", fold::fold_constants);
    passes::simplify(function);
    passes::run(function, "batch_commands", batch::batch_commands);
    passes::run(function, "find_waiting_loops", sleep::find_waiting_loops);
}
