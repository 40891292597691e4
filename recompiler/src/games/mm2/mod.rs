//! Might and Magic II: a record of the event file, its instructions, and their meaning in the IR.

pub mod asm;
pub mod check;
pub mod dialect;
pub mod emit;
pub mod frontend;
pub mod input;
mod instruction;
mod lift;
#[cfg(feature = "tools")]
pub mod plan;
#[cfg(feature = "tools")]
pub mod pool;
mod record;
#[cfg(feature = "tools")]
pub mod xref;

pub use dialect::Mm2;
pub use instruction::{Action, Instruction, Selector, SkipIf, Undecodable, decode, skip};
pub use lift::{lift, lift_until};
pub use record::{Entrance, LOADED_BYTES, Record, RecordKind, Trigger};

/// The tools that the game supports.
pub fn tools(tools: &mut crate::Tools<'_>) {
    tools.offer::<dyn crate::input::Loader>(&input::Files);

    tools.offer::<dyn crate::asm::Assembly>(&asm::Text);

    // check

    // inspect

    // verify
}
