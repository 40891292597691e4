//! Runs games without an engine: replay, save states and route search.
//!
//! This runs the scripts, not the whole game. What the engine would decide, such as collision,
//! combat and shops, comes from the movie or from stated defaults.
//!
//! A port checks a movie in one call:
//!
//! ```no_run
//! # mod scripts { pub fn game() -> evrecomp_runtime::evd::Game { Default::default() } }
//! evrecomp_headless::assert_movie(scripts::game(), "tests/quest.movie");
//! ```
//!
//! [`Replay`] has the options, a [`Run`] is a state to step, clone, hash and save, and [`Search`]
//! finds the shortest route from one.

// From the lowest layer up: each uses only those above it. The hidden ones are for games' crates.
mod input;

#[doc(hidden)]
pub mod expr;

mod error;
mod heard;
#[doc(hidden)]
pub mod observe;

#[doc(hidden)]
pub mod session;

#[doc(hidden)]
pub mod explore;

#[doc(hidden)]
pub mod game;

#[doc(hidden)]
pub mod explain;

mod run;
mod save;

mod movie;

mod replay;
mod search;

#[doc(hidden)]
pub mod jobs;
#[doc(hidden)]
pub mod verify;

#[doc(hidden)]
pub mod driver;

#[doc(hidden)]
pub mod games;

pub use error::{Error, Failure};
#[doc(hidden)]
pub use evrecomp_common::notify;
pub use explore::{Ending, Findings, LeftOut};
pub use expr::SyntaxError;
pub use game::AnyGame;
pub use input::{Input, Refusal, Word};
pub use replay::{Outcome, Replay, assert_movie};
pub use run::Run;
pub use search::Search;

#[doc(hidden)]
pub mod kit;

/// This crate's `src` folder, from which `evrecomp` builds driver programs.
#[cfg(feature = "source")]
#[doc(hidden)]
pub static SOURCE: include_dir::Dir<'static> = include_dir::include_dir!("$CARGO_MANIFEST_DIR/src");

/// This crate's manifest, likewise.
#[cfg(feature = "source")]
#[doc(hidden)]
pub const MANIFEST: &str = include_str!("../Cargo.toml");
