//! The `main` of a driver program: a compiled game, which the command line asks to do one task.

use std::error::Error;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::ExitCode;

use evrecomp_runtime::{LoadError, evd, mm2};
use serde::{Deserialize, Serialize};

use crate::AnyGame;
use crate::jobs::{Engines, Job};
use crate::verify::{self, Plan};

/// A game's bytes, for the interpreter.
#[derive(Serialize, Deserialize)]
pub enum Bytecode {
    Evd(Vec<(String, Vec<u8>)>),
    Mm2(Vec<Vec<u8>>),
}

impl Bytecode {
    pub fn interpret(&self) -> Result<AnyGame, LoadError> {
        match self {
            Bytecode::Evd(scripts) => {
                let mut game = evd::Game::default();
                scripts.iter().try_for_each(|(name, bytes)| game.load(name, bytes).map(drop))?;
                Ok(game.into())
            }
            Bytecode::Mm2(records) => {
                let mut game = mm2::Game::default();
                mm2::RecordId::all()
                    .zip(records)
                    .try_for_each(|(id, bytes)| game.load(id, bytes))?;
                Ok(game.into())
            }
        }
    }
}

#[derive(Serialize, Deserialize)]
#[allow(clippy::large_enum_variant, reason = "a process has one")]
pub enum Task {
    Job(Job),
    /// Prints a line with the number of scripts done now and then, and last the report as JSON.
    Verify(Plan),
}

#[derive(Serialize, Deserialize)]
pub struct Request {
    /// Which of the program's games.
    pub game: usize,
    pub bytecode: Bytecode,
    pub task: Task,
}

impl Request {
    /// Writes the request, and locks the file. A driver stops when that lock goes, so it does not
    /// outlive the sender, however that ends.
    pub fn send(&self, mut file: &File) -> io::Result<()> {
        file.write_all(&postcard::to_allocvec(self).map_err(io::Error::other)?)?;
        file.lock_shared()
    }

    fn receive(path: &Path) -> Result<Request, Box<dyn Error>> {
        let (mut file, mut bytes) = (File::open(path)?, Vec::new());
        file.read_to_end(&mut bytes)?;
        let request = postcard::from_bytes(&bytes)?;
        _ = std::fs::remove_file(path);
        std::thread::spawn(move || file.lock().map(|()| std::process::exit(1)));
        Ok(request)
    }
}

/// Serves the request in the file that the one argument names.
pub fn main(games: &[fn() -> AnyGame]) -> ExitCode {
    serve(games).unwrap_or_else(|error| {
        crate::notify!("error: {error}");
        ExitCode::FAILURE
    })
}

fn serve(games: &[fn() -> AnyGame]) -> Result<ExitCode, Box<dyn Error>> {
    let path = std::env::args_os().nth(1).ok_or("this program is for evrecomp to run")?;
    let Request { game, bytecode, task } = Request::receive(path.as_ref())?;
    let (compiled, interpreted) =
        (games.get(game).ok_or("there is no such game")?(), bytecode.interpret()?);
    match task {
        Task::Job(job) => Ok(job.run(&Engines { compiled: Some(compiled), interpreted }).into()),
        Task::Verify(plan) => {
            // A panic in compiled code is reported as a mismatch.
            std::panic::set_hook(Box::new(|_| {}));
            let report = verify::run(compiled, interpreted, plan, &|done| println!("{done}"));
            println!(
                "{}",
                serde_json::to_string(&report.ok_or("the plan is for the other game")?)?
            );
            Ok(ExitCode::SUCCESS)
        }
    }
}
