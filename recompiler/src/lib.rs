//! Recompiles game script bytecode to Rust.

pub mod asm;
mod diagnostic;
mod error;
mod game;

// The stages of the pipeline are public for the command line alone, which is versioned with them.
#[doc(hidden)]
pub mod cfg;
#[doc(hidden)]
pub mod config;
#[doc(hidden)]
pub mod frontend;
#[doc(hidden)]
pub mod input;
#[doc(hidden)]
pub mod ir;
#[doc(hidden)]
pub mod passes;
#[doc(hidden)]
pub mod planted;
#[doc(hidden)]
pub mod structure;
#[doc(hidden)]
pub mod text;

pub use diagnostic::{Diagnostic, Place, Severity};
pub use error::Error;
pub use game::{Game, UnknownGame};
