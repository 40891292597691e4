//! What the integration tests share.
#![allow(dead_code, reason = "each test program uses a part")]

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

/// A path in the checkout.
pub fn checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A path in the folder of game data and cases that lies beside the checkout.
///
/// If it is missing, the caller should skip its test; under `CI=true` this fails instead.
pub fn shared(path: &str) -> Option<PathBuf> {
    let path = checkout("../shared").join(path);
    if path.exists() {
        return Some(path);
    }
    skip(&format!("{} is missing", path.display()));
    None
}

/// Says why a test is skipped, past the harness's capture. Under `CI=true` it fails the test.
pub fn skip(reason: &str) {
    assert!(std::env::var("CI").as_deref() != Ok("true"), "{reason}, and CI must not skip tests");
    announce(&format!("skipped: {reason}"));
}

/// Prints a line that shows even when the test passes.
#[allow(clippy::explicit_write, reason = "`println!` would be captured")]
pub fn announce(line: &str) {
    use std::io::Write;
    writeln!(std::io::stdout(), "{line}").unwrap();
}

/// Where tests keep compiled games between runs. Cargo finds settings there that build them sooner.
pub fn cache() -> PathBuf {
    static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("quick");
        std::fs::create_dir_all(folder.join(".cargo")).unwrap();
        let mut settings =
            "[profile.release]\nopt-level = 0\npackage.evrecomp-runtime.opt-level = 1\n".to_owned();
        // The slow tests verify so much that optimising the lockstep pays.
        if std::env::args().any(|argument| argument.ends_with("-ignored")) {
            settings += "package.evrecomp-headless.opt-level = 1\n";
        }
        evrecomp_common::write::replace(&folder.join(".cargo/config.toml"), settings.as_bytes())
            .unwrap();
        folder.join("cache")
    });
    FOLDER.clone()
}

/// The `evrecomp` command, run in the checkout.
pub fn evrecomp() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_evrecomp"));
    command.current_dir(checkout("")).env("EVRECOMP_CACHE", cache());
    command
}

/// What a finished command left behind.
#[derive(Debug)]
pub struct Finished {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// Runs a command to its end.
pub fn run(command: &mut Command) -> Finished {
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Finished {
        code: output.status.code(),
        stdout: text(output.stdout),
        stderr: text(output.stderr),
    }
}

/// Runs a command that must succeed, and returns its standard output.
pub fn succeed(command: &mut Command) -> String {
    let finished = run(command);
    assert_eq!(finished.code, Some(0), "{command:?}\n{}\n{}", finished.stdout, finished.stderr);
    finished.stdout
}

/// Writes a synthetic EVD game into the new folder `out`. False if the test should be skipped.
pub fn synthetic_game(out: &Path, files: u32, seed: u32) -> bool {
    let Some(tool) = shared("tools/make-evd-corpus") else { return false };
    let (files, seed) = (files.to_string(), seed.to_string());
    succeed(
        Command::new("python3")
            .arg(tool)
            .args(["--files", &files, "--seed", &seed, "--out"])
            .arg(out),
    );
    true
}

/// The cache of driver programs that the tests share with the command.
pub fn drivers() -> evrecomp::tools::driver::Cache {
    drivers_in(&cache())
}

/// The cache of fully optimised programs, for benchmarks.
pub fn optimised_drivers() -> evrecomp::tools::driver::Cache {
    drivers_in(&Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"))
}

fn drivers_in(folder: &Path) -> evrecomp::tools::driver::Cache {
    evrecomp::tools::driver::Cache::at(folder, include_str!("../../Cargo.lock")).unwrap()
}

/// A game of these files or records.
pub fn game_data(
    game: evrecomp::Game,
    sources: impl IntoIterator<Item = (String, Vec<u8>)>,
) -> evrecomp::input::GameData {
    let source = |(name, bytes): (String, Vec<u8>)| evrecomp::input::Source {
        origin: name.clone(),
        name,
        bytes: bytes.into(),
    };
    evrecomp::input::GameData::new(game, sources.into_iter().map(source).collect())
}

/// Cargo, run on a crate that a test has made. All such crates share one target folder.
pub fn cargo(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO"));
    command
        .current_dir(folder)
        .env("CARGO_PROFILE_DEV_DEBUG", "false")
        .env("CARGO_INCREMENTAL", "0")
        .env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("crates"));
    command
}
