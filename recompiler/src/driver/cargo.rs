//! Runs Cargo on the driver's crate.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde::Deserialize;

use crate::Error;

/// The part of one line of Cargo's JSON that matters here.
#[derive(Deserialize)]
struct Artifact {
    manifest_path: PathBuf,
    executable: Option<PathBuf>,
}

/// Builds `work/driver` and returns the program. `progress` is told how many game crates are done.
pub fn build(work: &Path, progress: &dyn Fn(usize)) -> Result<PathBuf, Error> {
    let log_path = work.join("cargo.log");
    let log = std::fs::File::create(&log_path).map_err(Error::io(&log_path))?;
    let mut child = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
        .args(["build", "--release", "--message-format=json-render-diagnostics", "--target-dir"])
        .arg(work.join("target"))
        .current_dir(work.join("driver"))
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(log)
        .spawn()
        .map_err(|cause| {
            Error::Driver(format!("cannot run cargo: {cause}\n  help: compiled code needs Rust; install it from https://rustup.rs, or replay and search with `--engine interpreter`"))
        })?;
    progress(0);
    let (mut program, mut done) = (None, 0);
    let lines = child
        .stdout
        .take()
        .into_iter()
        .flat_map(|out| BufReader::new(out).lines().map_while(Result::ok));
    for artifact in lines.filter_map(|line| serde_json::from_str::<Artifact>(&line).ok()) {
        program = artifact.executable.or(program);
        if artifact.manifest_path.starts_with(work.join("games")) {
            done += 1;
            progress(done);
        }
    }
    let succeeded = child.wait().map_err(Error::io(work))?.success();
    program.filter(|_| succeeded).ok_or_else(|| {
        let log = std::fs::read_to_string(&log_path).unwrap_or_default();
        let errors: Vec<_> =
            log.lines().skip_while(|line| !line.starts_with("error")).take(40).collect();
        Error::Driver(format!(
            "cargo could not build the game:\n{}\n  help: the whole log is in {}",
            errors.join("\n"),
            log_path.display()
        ))
    })
}
