//! The tools as plain data, so that each can run in the command line or in a compiled driver.

pub mod compare;
mod os_path;
mod play;
mod replay;
mod route;
mod search;
mod start;
mod test;
mod trial;

use std::io;
use std::path::Path;

use evrecomp_common::output::Output;
pub use evrecomp_common::write::Stdout;
pub use play::PlayJob;
pub use replay::ReplayJob;
pub use route::route_of;
pub use search::{Beginning, SearchJob};
use serde::{Deserialize, Serialize};
pub use start::Start;
pub use test::{Movie, TestJob};
pub use trial::Trial;

use crate::explain::Listing;
pub use crate::expr::{Symbol, Target};
pub use crate::movie::Statement;
use crate::replay::Breach;
use crate::{AnyGame, Error};

/// One game on each engine.
pub struct Engines {
    /// Only a driver program has this.
    pub compiled: Option<AnyGame>,
    pub interpreted: AnyGame,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Engine {
    Compiled,
    Interpreter,
    Both,
}

impl Engines {
    /// For `Both`, the compiled game.
    fn game(&self, engine: Engine) -> Result<&AnyGame, Error> {
        match (engine, &self.compiled) {
            (Engine::Interpreter, _) => Ok(&self.interpreted),
            (_, Some(compiled)) => Ok(compiled),
            (_, None) => Err(Error::Option("this program has no compiled game".into())),
        }
    }
}

/// What the command line knows about a game, beside its bytecode.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Knowledge {
    pub symbols: Vec<Symbol>,
    /// What the stand-in engine needs to know of the world.
    pub world: Option<Vec<u8>>,
    pub maps: crate::game::Maps,
}

/// What a job has only in the command line's own process.
#[derive(Default)]
pub struct Local<'a> {
    pub listing: Option<&'a dyn Listing>,
    pub editor: Option<Editor<'a>>,
}

/// Shows a prompt and reads a line at the terminal, or `None` at the end.
pub type Editor<'a> = &'a mut dyn FnMut(&str) -> io::Result<Option<String>>;

#[derive(Serialize, Deserialize)]
pub enum Job {
    Replay(ReplayJob),
    Play(PlayJob),
    Search(SearchJob),
    Test(TestJob),
}

impl Job {
    /// Does the job, printing its results and errors, and returns the exit code.
    pub fn run(self, engines: &Engines) -> u8 {
        self.run_with(engines, Local::default())
    }

    pub fn run_with(self, engines: &Engines, local: Local<'_>) -> u8 {
        let result = match self {
            Job::Replay(job) => job.run(engines, local.listing),
            Job::Play(job) => job.run(engines, local),
            Job::Test(job) => job.run(engines),
            Job::Search(job) => job.run(engines),
        };
        match result {
            Ok(code) => code,
            // As with `| head`. Errors in files have another variant.
            Err(Error::Io(error)) if error.kind() == io::ErrorKind::BrokenPipe => 0,
            Err(error) => {
                crate::notify!("error: {error}");
                1
            }
        }
    }

    /// The files that the job is to write.
    pub fn outputs(&self) -> Vec<&Output> {
        match self {
            Job::Replay(job) => job.trace.iter().chain(&job.save).collect(),
            Job::Test(_) => Vec::new(),
            Job::Play(job) => job.output.iter().collect(),
            Job::Search(job) => job.output.iter().collect(),
        }
    }

    /// The files, other than the game's, that no output may replace.
    pub fn inputs(&self) -> Vec<&Path> {
        let paths = match self {
            Job::Replay(job) => {
                // With `--force`, a state may be carried on in the file that it came from.
                let load = job
                    .load
                    .as_ref()
                    .filter(|&load| job.save.as_ref().is_none_or(|save| save.path() != load));
                vec![Some(&job.movie), load]
            }
            Job::Play(_) | Job::Test(_) => Vec::new(),
            Job::Search(job) => vec![job.start.from.as_ref()],
        };
        paths.into_iter().flatten().map(AsRef::as_ref).collect()
    }

    /// Finds the mistakes that need no compiled game, so that nobody waits for a build to see them.
    /// Says whether the job still needs one.
    pub fn check(&mut self, interpreted: &AnyGame) -> Result<bool, Error> {
        match self {
            Job::Replay(job) => job.check(interpreted).map(|()| true),
            Job::Test(_) => Ok(true),
            Job::Play(job) => job.check().map(|()| true),
            Job::Search(job) => job.check(interpreted),
        }
    }
}

/// Why `play` or `search` cannot go on.
fn refusal(breach: Breach) -> String {
    match breach {
        Breach::World(line) => format!("{}; {}", line.unknown, line.remedies[1]),
        _ => breach.to_string(),
    }
}

/// `1 frame`, `2 frames`.
fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Refuses an output that has something else than a file with this `beginning` in its way.
fn check_way(output: &Option<Output>, beginning: Option<&[u8]>) -> Result<(), Error> {
    let check =
        |output: &Output| output.check_way(beginning).map_err(Error::in_file(output.path()));
    output.iter().try_for_each(check)
}
