//! Radiata Stories: an EVD file, its commands, and their meaning in the IR.

pub mod asm;
mod batch;
pub mod check;
mod command;
mod condition;
mod decode;
pub mod dialect;
pub mod emit;
mod file;
mod fold;
pub mod frontend;
pub mod input;
mod lift;
#[cfg(feature = "tools")]
pub mod plan;
mod seek;
mod sleep;
#[cfg(feature = "tools")]
pub mod xref;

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

/// The tools that the game supports.
pub fn tools(tools: &mut crate::Tools<'_>) {
    tools.offer::<dyn crate::input::Loader>(&input::Files);

    tools.offer::<dyn crate::asm::Assembly>(&asm::Text);

    // check

    // inspect

    // verify
}
