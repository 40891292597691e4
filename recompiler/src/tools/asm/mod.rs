//! The assembly text of both games (`.evasm`), which `docs/assembly.md` describes.
//!
//! ```
//! let source = "evasm 2 evd\nflag lit = 7\nwait 30 frames\nset lit\nend";
//! assert_eq!(evrecomp::asm::assemble(source).unwrap().bytes.len(), 36);
//! ```

pub(crate) mod assemble;
pub(crate) mod disassemble;
pub(crate) mod labels;
pub(crate) mod syntax;

pub use assemble::{Assembled, Declared, MAX_SOURCE_BYTES, NamedScript, assemble};
// These take the command line's own types.
#[doc(hidden)]
pub use disassemble::{Line, disassemble, disassemble_dos, listing};

/// The version of the text format that is written, and the latest that is read.
pub const VERSION: u32 = 2;
