//! Runs Cargo on the driver's crate, whatever the user has set for builds of their own.

use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use serde::Deserialize;

use crate::Error;

/// How many lines of Cargo's log an error quotes.
const QUOTED_LINES: usize = 40;

/// The part of one line of Cargo's JSON that matters here.
#[derive(Deserialize)]
struct Artifact {
    manifest_path: PathBuf,
    executable: Option<PathBuf>,
}

fn cargo() -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.stdin(Stdio::null());
    command
}

fn no_cargo(cause: impl std::fmt::Display) -> Error {
    Error::Driver(format!(
        "cannot run cargo: {cause}\n  help: compiled code needs Rust; install it from \
         https://rustup.rs, or replay and search with `--engine interpreter`"
    ))
}

/// What Cargo says of its version and machine, when it is run in `folder`.
pub fn toolchain(folder: &Path) -> Result<String, Error> {
    let output = cargo().arg("-vV").current_dir(folder).output().map_err(no_cargo)?;
    match output.status.success() {
        true => Ok(String::from_utf8_lossy(&output.stdout).into()),
        false => Err(no_cargo(String::from_utf8_lossy(&output.stderr).trim())),
    }
}

/// The user's settings that change a program's speed, and so must be a part of its key.
pub fn profile() -> Vec<String> {
    let settings =
        std::env::vars_os().map(|(name, value)| format!("{}={}", name.display(), value.display()));
    let mut profile: Vec<_> =
        settings.filter(|setting| setting.starts_with("CARGO_PROFILE_RELEASE_")).collect();
    profile.sort();
    profile
}

/// Builds `work/driver` and returns the program. `progress` is told how many game crates are done.
pub fn build(work: &Path, toolchain: &str, progress: &dyn Fn(usize)) -> Result<PathBuf, Error> {
    let host = toolchain.lines().find_map(|line| line.strip_prefix("host: "));
    let host = host.ok_or_else(|| no_cargo("`cargo -vV` names no host"))?;
    let log_path = work.join("cargo.log");
    let log = std::fs::File::create(&log_path).map_err(Error::io(&log_path))?;
    let mut command = cargo();
    command
        .args(["build", "--release", "--message-format=json-render-diagnostics", "--color=never"])
        // `verify` catches panics.
        .args(["--config", "profile.release.panic='unwind'", "--target", host, "--target-dir"])
        .arg(work.join("target"))
        // This overrides every other source of flags, which may be meant for another machine.
        .env("CARGO_ENCODED_RUSTFLAGS", "")
        .env("RUSTC_WORKSPACE_WRAPPER", "")
        .current_dir(work.join("driver"))
        .stdout(Stdio::piped())
        .stderr(log);
    let _watch = Watch::over(&mut command);
    let mut child = command.spawn().map_err(no_cargo)?;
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
    let status = child.wait().map_err(Error::io(work))?;
    program.filter(|_| status.success()).ok_or_else(|| {
        let log = std::fs::read_to_string(&log_path).unwrap_or_default();
        let lines: Vec<_> = log.lines().collect();
        let first_error = lines.iter().position(|line| line.starts_with("error"));
        let from = first_error.unwrap_or(lines.len().saturating_sub(QUOTED_LINES));
        Error::Driver(format!(
            "cargo could not build the game ({status}):\n{}\n  help: the whole log is in {}",
            lines[from..lines.len().min(from + QUOTED_LINES)].join("\n"),
            log_path.display()
        ))
    })
}

/// Stops Cargo and its compilers if this process dies, by whatever signal.
///
/// They join the process group of a shell that waits for its input to be closed.
struct Watch(Child);

impl Watch {
    #[cfg(unix)]
    fn over(command: &mut Command) -> io::Result<Watch> {
        use std::os::unix::process::CommandExt;
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", "read line; kill 0"]).process_group(0);
        let shell =
            shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        command.process_group(shell.id() as i32);
        Ok(Watch(shell))
    }

    /// Ctrl-C reaches every process of a Windows console.
    #[cfg(not(unix))]
    fn over(_: &mut Command) -> io::Result<Watch> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}
