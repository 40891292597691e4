//! Might and Magic II: a record of the event file, its instructions, and their meaning in the IR.

pub mod asm;
#[cfg(feature = "tools")]
mod c_api;
pub mod check;
#[cfg(feature = "tools")]
mod dead_ends;
pub mod decode;
#[cfg(feature = "tools")]
mod duties;
pub mod emit;
#[cfg(feature = "tools")]
mod engine;
pub mod frontend;
mod fuse;
pub mod input;
#[cfg(feature = "tools")]
mod inspect;
mod lift;
pub mod names;
mod notes;
#[cfg(feature = "tools")]
pub mod plan;
#[cfg(feature = "tools")]
mod stand_in;
#[cfg(feature = "tools")]
pub mod xref;

pub use decode::{Action, END_MARK, Entrance, Record, RecordKind, Selector, Trigger, decode};
pub use lift::dialect::{self, Mm2};
pub use lift::{lift, lift_until};

/// The tools that the game supports.
pub fn tools(tools: &mut crate::Tools<'_>) {
    tools.offer::<dyn crate::input::Loader>(&input::Files);
    #[cfg(feature = "tools")]
    tools.offer(&stand_in::STAND_IN);
    #[cfg(feature = "tools")]
    tools.offer(&stand_in::OWN_MAPS);
    #[cfg(feature = "tools")]
    tools.offer(&dead_ends::DEAD_ENDS);

    #[cfg(feature = "tools")]
    tools.offer::<dyn crate::tools::c_api::CApi>(&c_api::Interface);

    tools.offer::<dyn crate::asm::Assembly>(&asm::Text);
    tools.offer(&crate::game::Annotate(notes::notes));

    tools.offer::<dyn crate::tools::check::Check>(&Mm2);

    #[cfg(feature = "tools")]
    tools.offer::<dyn crate::tools::inspect::Viewer>(&Mm2);
    #[cfg(feature = "tools")]
    tools.offer::<dyn crate::tools::inspect::xref::References>(&Mm2);
    #[cfg(feature = "tools")]
    tools.offer::<dyn crate::tools::duties::Duties>(&Mm2);
}
