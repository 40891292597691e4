//! Radiata Stories.

mod choice;
mod commands;
mod engine;
mod host;
pub mod lockstep;
mod places;
mod session;

use evrecomp_runtime::LoadError;
use evrecomp_runtime::evd::Game;

use crate::driver::{self, Request, Served, Task};
use crate::jobs::Engines;

pub(crate) use choice::Questions;
pub(crate) use commands::Rules;
pub(crate) use engine::{Engine, Key};
pub(crate) use places::PLACES;
pub(crate) use session::{Session, View};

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
