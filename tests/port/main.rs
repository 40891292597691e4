//! evrecomp as a port's author meets it. The package in `tests/port-api` runs patches and mods.

mod builder;
mod config;
mod crates;
mod kit;
mod rebuilds;
#[path = "../support/mod.rs"]
mod support;
mod warnings;

use std::path::{Path, PathBuf};

fn write(path: &Path, contents: impl AsRef<[u8]>) {
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(path, contents).unwrap();
}

fn read(path: &Path) -> String {
    std::fs::read_to_string(path).unwrap()
}

/// A path among the small games that the patches are written for.
fn games(path: &str) -> PathBuf {
    support::checkout("tests/port-api/games").join(path)
}
