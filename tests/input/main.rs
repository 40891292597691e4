//! Reading the files that people own, and surviving the rest.

#[path = "../support/mod.rs"]
mod support;

mod commands;
mod containers;
mod corpus;
mod damage;
mod disc;
mod event_files;
mod folders;
mod images;
mod limits;
mod loose;
mod map_tables;
mod pack;
mod sky;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use evrecomp::input::{LoadOptions, Loaded};
use evrecomp::{Diagnostic, Error};
use tempfile::TempDir;

/// A new folder with these files.
fn folder(files: &[(&str, &[u8])]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    folder
}

fn try_load(inputs: &[PathBuf], options: LoadOptions) -> Result<Loaded, Vec<Diagnostic>> {
    evrecomp::input::load(inputs, &options, &|_, _| {}).map_err(|error| match error {
        Error::Input(diagnostics) => diagnostics,
        other => panic!("{other}"),
    })
}

fn load(input: impl AsRef<Path>) -> Loaded {
    try_load(&[input.as_ref().into()], LoadOptions::default()).unwrap()
}

/// Why nothing could be loaded.
fn refusal(input: impl AsRef<Path>) -> Vec<Diagnostic> {
    try_load(&[input.as_ref().into()], LoadOptions::default()).unwrap_err()
}

fn codes(diagnostics: &[Diagnostic]) -> Vec<&str> {
    diagnostics.iter().map(|diagnostic| diagnostic.code).collect()
}

fn names(loaded: &Loaded) -> Vec<&str> {
    loaded.data.sources.iter().map(|source| source.name.as_str()).collect()
}

/// All that reaches the compiler.
fn contents(loaded: &Loaded) -> Vec<(&str, &[u8])> {
    loaded.data.sources.iter().map(|source| (source.name.as_str(), &*source.bytes)).collect()
}

/// Every file of the crate that `build` writes for this input.
fn built(input: impl AsRef<Path>) -> BTreeMap<PathBuf, Vec<u8>> {
    let out = folder(&[]);
    support::succeed(
        support::evrecomp().arg("build").arg(input.as_ref()).arg("-o").arg(out.path()),
    );
    let (mut files, mut folders) = (BTreeMap::new(), vec![out.path().to_owned()]);
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                folders.push(path);
            } else {
                files.insert(path.strip_prefix(&out).unwrap().into(), fs::read(path).unwrap());
            }
        }
    }
    assert!(files.contains_key(Path::new("src/lib.rs")));
    files
}

/// The `evrecomp` command, killed if it maps more memory than this or spins for a minute.
#[cfg(target_os = "linux")]
fn confined(megabytes: u32) -> std::process::Command {
    let mut command = std::process::Command::new("sh");
    let script =
        format!("ulimit -v {} && ulimit -t 60 && exec \"$@\"", megabytes * 1_000_000 / 1024);
    command.args(["-c", &script, "sh", env!("CARGO_BIN_EXE_evrecomp")]);
    // Each thread maps its stack and an arena, so the limit would otherwise depend on the cores.
    command.env("RAYON_NUM_THREADS", "2");
    command
}

#[cfg(not(target_os = "linux"))]
fn confined(_megabytes: u32) -> std::process::Command {
    support::evrecomp()
}
