//! Recompiles the event scripts of Radiata Stories and Might and Magic II to Rust.
//!
//! A port needs two dependencies, a build script and one line:
//!
//! ```toml
//! [dependencies]
//! evrecomp-runtime = { git = "REPOSITORY_URL" }
//!
//! [build-dependencies]
//! evrecomp = { git = "REPOSITORY_URL" }
//! ```
//!
//! ```no_run
//! // build.rs
//! fn main() -> Result<(), evrecomp::Error> {
//!     evrecomp::Build::new(evrecomp::Game::Mm2).input("data/event.dat").compile()
//! }
//! ```
//!
//! ```text
//! // src/main.rs
//! mod generated { evrecomp_runtime::include_game!("mm2"); }
//!
//! let mut machine = evrecomp_runtime::mm2::Machine::new(&generated::game());
//! ```
//!
//! `REPOSITORY_URL` is where you got evrecomp, which is in no registry. [`Build`] has the options,
//! and says what the included code defines. The repository's `docs/port.md` is the full guide.
#![allow(clippy::needless_doctest_main, reason = "a build script is its `main`")]

mod build;
mod diagnostic;
mod error;
mod workers;

pub mod kit;

// The stages of the pipeline are public for the command line alone, which is versioned with them.
#[doc(hidden)]
pub mod config;
#[doc(hidden)]
pub mod emit;
#[doc(hidden)]
pub mod game;
#[doc(hidden)]
pub mod games;
#[doc(hidden)]
pub mod input;
#[doc(hidden)]
pub mod ir;
#[doc(hidden)]
pub mod output;
#[doc(hidden)]
pub mod passes;
#[doc(hidden)]
pub mod pipeline;
#[doc(hidden)]
pub mod structure;
#[doc(hidden)]
pub mod symbols;
#[doc(hidden)]
pub mod tools;
#[doc(hidden)]
pub use evrecomp_common::text;

pub use build::Build;
pub use diagnostic::{Diagnostic, Place, Severity};
pub use error::Error;
pub use game::{Game, Tool, Tools};
pub use structure::Style;
pub use tools::asm;
