//! Radiata Stories: `input` finds the files, and `decode`, `lift`, `passes` and `emit` are the stages.

pub mod asm;
#[cfg(feature = "tools")]
mod c_api;
pub mod check;
#[cfg(feature = "tools")]
mod dead_ends;
mod decode;
pub mod dialect;
#[cfg(feature = "tools")]
mod duties;
pub mod emit;
pub mod frontend;
pub mod input;
#[cfg(feature = "tools")]
mod inspect;
mod kinds;
mod lift;
mod notes;
mod passes;
#[cfg(feature = "tools")]
pub mod plan;
#[cfg(feature = "tools")]
mod stand_in;
#[cfg(feature = "tools")]
pub mod xref;

pub use decode::*;
pub use dialect::Evd;
pub use lift::{INLINE_SEEK_ROWS, SeekTable, lift};
pub use passes::optimize;

/// The tools that the game supports.
pub fn tools(tools: &mut crate::Tools<'_>) {
    tools.offer::<dyn crate::input::Loader>(&input::Files);
    #[cfg(feature = "tools")]
    tools.offer(&stand_in::STAND_IN);
    #[cfg(feature = "tools")]
    tools.offer(&dead_ends::DEAD_ENDS);

    #[cfg(feature = "tools")]
    tools.offer::<dyn crate::tools::c_api::CApi>(&c_api::Interface);

    tools.offer::<dyn crate::asm::Assembly>(&asm::Text);
    tools.offer(&crate::game::Annotate(notes::notes));

    tools.offer::<dyn crate::tools::check::Check>(&Evd);

    #[cfg(feature = "tools")]
    tools.offer::<dyn crate::tools::inspect::Viewer>(&Evd);
    #[cfg(feature = "tools")]
    tools.offer::<dyn crate::tools::inspect::xref::References>(&Evd);
    #[cfg(feature = "tools")]
    tools.offer::<dyn crate::tools::duties::Duties>(&Evd);
}
