//! Asking a driver program to do something.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use evrecomp_headless::driver::{Message, Request, Task};
use evrecomp_headless::jobs::Job;
use evrecomp_headless::verify::{Plan, Report};
use tempfile::NamedTempFile;

use super::Driver;
use crate::Error;
use crate::input::GameData;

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
        let lines =
            child.stdout.take().map(|out| BufReader::new(out).lines().map_while(Result::ok));
        for line in lines.into_iter().flatten() {
            match serde_json::from_str(&line) {
                Ok(Message::Done(scripts)) => progress(scripts as u64),
                Ok(Message::Report(whole)) => report = Some(whole),
                // A game's own code may print.
                Err(_) => {}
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
            Request {
                game,
                sources: data.named_bytes(),
                release: data.release.map(Into::into),
                task,
            }
            .send(file.as_file())?;
            Ok(file)
        };
        let request = write().map_err(Error::io(&std::env::temp_dir()))?;
        let mut command = Command::new(&self.program);
        command.arg(request.path());
        Ok((command, request))
    }
}
