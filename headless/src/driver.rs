//! The `main` of a driver program: a compiled game, which the command line asks to do one task.

use std::error::Error;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::ExitCode;

use serde::{Deserialize, Serialize};

use crate::jobs::Job;
use crate::verify::{self, Lockstep, Plan, Report};

/// How a request ended.
pub type Served = Result<ExitCode, Box<dyn Error>>;

#[derive(Serialize, Deserialize)]
#[allow(clippy::large_enum_variant, reason = "a process has one")]
pub enum Task {
    Job(Job),
    /// Prints [`Message`]s.
    Verify(Plan),
}

/// One line of JSON from a driver that verifies.
#[derive(Serialize, Deserialize)]
pub enum Message {
    /// So many scripts are checked.
    Done(usize),
    Report(Report),
}

#[derive(Serialize, Deserialize)]
pub struct Request {
    /// Which of the program's games.
    pub game: usize,
    /// The name and bytes of each file or record, for the interpreter.
    pub sources: Vec<(String, Vec<u8>)>,
    /// The release that they are from, unless it is the usual one.
    pub release: Option<String>,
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
pub fn main(games: &[fn(Request) -> Served]) -> ExitCode {
    serve(games).unwrap_or_else(|error| {
        crate::notify!("error: {error}");
        ExitCode::FAILURE
    })
}

fn serve(games: &[fn(Request) -> Served]) -> Served {
    let path = std::env::args_os().nth(1).ok_or("this program is for evrecomp to run")?;
    let request = Request::receive(path.as_ref())?;
    games.get(request.game).ok_or("there is no such game")?(request)
}

/// Serves [`Task::Verify`].
pub fn verify(engines: impl Lockstep, plan: &Plan) -> Served {
    // A panic in compiled code is reported as a mismatch.
    std::panic::set_hook(Box::new(|_| {}));
    let send = |message| println!("{}", serde_json::to_string(&message).expect("it is plain data"));
    send(Message::Report(verify::run(engines, plan, &|done| send(Message::Done(done)))?));
    Ok(ExitCode::SUCCESS)
}
