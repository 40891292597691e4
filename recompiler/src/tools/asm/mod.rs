//! The assembly text of every game (`.evasm`), which `docs/assembly.md` describes.
//!
//! ```
//! let source = "evasm 2 evd\nflag lit = 7\nwait 30 frames\nset lit\nend";
//! assert_eq!(evrecomp::asm::assemble(source).unwrap().bytes.len(), 36);
//! ```

pub(crate) mod assemble;
mod assembly;
pub(crate) mod disassemble;
#[doc(hidden)]
pub mod labels;
#[doc(hidden)]
pub mod syntax;

pub use assemble::{
    Assembled, Declared, MAX_SOURCE_BYTES, NamedScript, assemble, assemble_among,
    assemble_with_names,
};
pub use assembly::{Assembler, Assembly, Binary, LaidOut, Line, LineKind};
pub use disassemble::{byte_lines, label};
// These take the command line's own types.
#[doc(hidden)]
pub use assemble::no_assembler;
#[doc(hidden)]
pub use disassemble::{disassemble, disassemble_release, listing};

/// The version of the text format that is written, and the latest that is read.
pub const VERSION: u32 = 2;
