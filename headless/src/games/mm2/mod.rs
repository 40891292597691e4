//! Might and Magic II.

mod console;
mod effects;
mod game;
mod host;
mod inputs;
pub mod lockstep;
mod moves;
mod places;
mod session;
mod walk;
mod words;
mod world;

use evrecomp_runtime::LoadError;
use evrecomp_runtime::mm2::{Game, RecordId, Release};

use crate::driver::{self, Request, Served, Task};
use crate::jobs::Engines;

pub use effects::{Effect, Survey};
pub use game::KIND;
pub use host::View;
pub use walk::{Maps, apply};

/// The game of these records, in the order of their ids, on the interpreter.
pub fn interpret(sources: &[(String, Vec<u8>)], release: Option<&str>) -> Result<Game, LoadError> {
    let mut game = Game::empty(Release::named(release));
    RecordId::all().zip(sources).try_for_each(|(id, (_, bytes))| game.load(id, bytes))?;
    Ok(game)
}

/// Does what a driver program is asked.
pub fn serve(compiled: Game, request: Request) -> Served {
    let interpreted = interpret(&request.sources, request.release.as_deref())?;
    match request.task {
        Task::Job(job) => {
            let engines =
                Engines { compiled: Some(compiled.into()), interpreted: interpreted.into() };
            Ok(job.run(&engines).into())
        }
        Task::Verify(plan) => driver::verify(lockstep::Engines { compiled, interpreted }, &plan),
    }
}
