//! Radiata Stories.

mod choice;
mod commands;
mod effects;
mod engine;
mod game;
mod host;
mod inputs;
pub mod lockstep;
mod moves;
mod places;
mod session;

use evrecomp_runtime::LoadError;
use evrecomp_runtime::evd::Game;

use crate::driver::{self, Request, Served, Task};
use crate::jobs::Engines;

pub use effects::{Effect, Survey};
pub use game::KIND;

/// The game of these named files, on the interpreter.
pub fn interpret(sources: &[(String, Vec<u8>)]) -> Result<Game, LoadError> {
    let mut game = Game::default();
    sources.iter().try_for_each(|(name, bytes)| game.load(name, bytes).map(drop))?;
    Ok(game)
}

/// Does what a driver program is asked.
pub fn serve(compiled: Game, request: Request) -> Served {
    let interpreted = interpret(&request.sources)?;
    match request.task {
        Task::Job(job) => {
            let engines =
                Engines { compiled: Some(compiled.into()), interpreted: interpreted.into() };
            Ok(job.run(&engines).into())
        }
        Task::Verify(plan) => driver::verify(lockstep::Engines::new(compiled, interpreted), &plan),
    }
}
