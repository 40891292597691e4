//! Asking a driver program to do something.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use evrecomp_headless::driver::{Bytecode, Request, Task};
use evrecomp_headless::jobs::Job;
use evrecomp_headless::verify::{Plan, Report};
use tempfile::NamedTempFile;

use super::Driver;
use crate::input::GameData;
use crate::{Error, Game};

impl GameData {
    /// The game as the interpreter takes it.
    pub fn bytecode(&self) -> Bytecode {
        let bytes = self.sources.iter().map(|source| source.bytes.to_vec());
        match self.game {
            Game::Evd => Bytecode::Evd(
                self.sources.iter().map(|source| source.name.clone()).zip(bytes).collect(),
            ),
            Game::Mm2 => Bytecode::Mm2(bytes.collect()),
        }
    }
}

impl Driver {
    /// Runs a job on this terminal, and returns its exit code.
    pub fn run_job(&self, data: &GameData, job: Job) -> Result<u8, Error> {
        let (mut command, _request) = self.command(0, data, Task::Job(job))?;
        let status = command.status().map_err(Error::io(&self.program))?;
        let code = status.code().and_then(|code| code.try_into().ok());
        code.ok_or_else(|| Error::Driver(format!("the compiled game stopped: {status}")))
    }

    /// Checks the program's game number `game` against `data`. `progress` is told the scripts done.
    pub fn verify(
        &self,
        game: usize,
        data: &GameData,
        plan: Plan,
        progress: &dyn Fn(u64),
    ) -> Result<Report, Error> {
        let (mut command, _request) = self.command(game, data, Task::Verify(plan))?;
        let mut child = command.stdout(Stdio::piped()).spawn().map_err(Error::io(&self.program))?;
        let mut report = None;
        for line in child
            .stdout
            .take()
            .into_iter()
            .flat_map(|out| BufReader::new(out).lines().map_while(Result::ok))
        {
            match line.parse() {
                Ok(done) => progress(done),
                Err(_) => report = serde_json::from_str(&line).ok(),
            }
        }
        let status = child.wait().map_err(Error::io(&self.program))?;
        report.ok_or_else(|| {
            Error::Driver(format!("the compiled game stopped while it was being checked: {status}"))
        })
    }

    /// The command that serves a request, and the request, to be held while it runs.
    fn command(
        &self,
        game: usize,
        data: &GameData,
        task: Task,
    ) -> Result<(Command, NamedTempFile), Error> {
        let write = || {
            let file = NamedTempFile::with_prefix("evrecomp-request-")?;
            Request { game, bytecode: data.bytecode(), task }.send(file.as_file())?;
            Ok(file)
        };
        let request = write().map_err(Error::io(&std::env::temp_dir()))?;
        let mut command = Command::new(&self.program);
        command.arg(request.path());
        Ok((command, request))
    }
}
