//! Finds the configuration that lies with a game's files.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::FILE_NAME;
use crate::input::Loaded;
use crate::{Diagnostic, Error};

/// The folders that are inputs, or that hold an input file.
pub fn input_folders(inputs: &[PathBuf]) -> BTreeSet<PathBuf> {
    let folder = |input: &PathBuf| match input.is_dir() {
        true => input.clone(),
        false => input.with_file_name(""),
    };
    inputs.iter().map(folder).collect()
}

/// Those, and the folders below them that scripts came from.
pub fn game_folders(inputs: &[PathBuf], loaded: &Loaded) -> BTreeSet<PathBuf> {
    let origins = loaded.data.sources.iter().map(|source| Path::new(&source.origin));
    let above: HashSet<_> = origins.flat_map(|origin| origin.ancestors().skip(1)).collect();
    let holds_scripts = |path: &&PathBuf| above.contains(Path::new(&*path.to_string_lossy()));
    let mut folders = input_folders(inputs);
    folders.extend(loaded.read.iter().filter(holds_scripts).cloned());
    folders
}

pub fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
    entries.map(move |entry| folder.join(entry.file_name()))
}

/// The one configuration in these folders. To pass over another would drop its patches.
pub fn only_one(folders: &BTreeSet<PathBuf>) -> Result<Option<PathBuf>, Error> {
    let mut found = Vec::new();
    for folder in folders {
        found.extend(in_folder(folder)?);
    }
    let mut found = found.into_iter();
    let Some(first) = found.next() else { return Ok(None) };
    let real = |path: &Path| path.canonicalize().ok();
    let Some(second) = found.find(|other| real(other) != real(&first)) else {
        return Ok(Some(first));
    };
    let cause = format!("this is a second configuration, after {}", first.display());
    let help = "move its entries to the first and delete it, or choose one with `--config` or \
                `Build::config`";
    Err(Diagnostic::error("two-configs", cause).in_file(second.display()).help(help).into())
}

fn in_folder(folder: &Path) -> Result<Option<PathBuf>, Diagnostic> {
    let path = folder.join(FILE_NAME);
    // A link that leads nowhere counts, so that reading it fails.
    if path.symlink_metadata().is_ok() {
        return Ok(Some(path));
    }
    let is_misnamed = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        name.trim_end_matches(".txt") == FILE_NAME
    };
    let Some(misnamed) = files_in(folder).filter(is_misnamed).min() else { return Ok(None) };
    Err(Diagnostic::error("config", "a configuration is not found under this name")
        .in_file(misnamed.display())
        .help(format!("rename it to {FILE_NAME}")))
}
