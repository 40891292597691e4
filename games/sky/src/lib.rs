//! Beneath a Steel Sky, added to evrecomp with its public kit. `docs/sky.md` is the manual.
//!
//! ```no_run
//! // build.rs
//! fn main() -> Result<(), evrecomp::Error> {
//!     evrecomp::Build::new(evrecomp_sky::GAME).input("data").compile()
//! }
//! ```
#![allow(clippy::needless_doctest_main, reason = "a build script is its `main`")]

mod disk;
mod lift;
mod loader;
mod objects;
mod unpack;

use evrecomp::Game;
use evrecomp::input::Loader;
use evrecomp::kit::{self, Cause, Language, Lifter, RuntimeCrate};

/// The game, for [`evrecomp::Build`] and for a command line.
pub const GAME: Game = kit::game::<SteelSky>();

/// The game's part in the compiler.
pub struct SteelSky;

impl Language for SteelSky {
    type Machine = evrecomp_sky_runtime::Sky;

    const TITLE: &'static str = "Beneath a Steel Sky";
    const RUNTIME: RuntimeCrate = RuntimeCrate {
        name: "evrecomp_sky_runtime",
        files: evrecomp_sky_runtime::SOURCE,
        dependencies: "",
    };
    const LOADER: &'static dyn Loader = &loader::Files;
    const STACK: usize = 19;
    const NEW_GAME: &'static str = "new_game";
    const RESUMES_IN_DEAD_CODE: bool = true;

    fn lift(lifter: &mut Lifter<'_>) -> Result<(), Cause> {
        lift::instruction(lifter)
    }
}
