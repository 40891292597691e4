//! The option and the checks of every command that writes files which the user names.

use std::path::{Path, PathBuf};

use evrecomp::Error;
use evrecomp::config::Config;
use evrecomp::input::Loaded;
use evrecomp_common::output::Output;

#[derive(Clone, Copy, clap::Args)]
pub struct Force {
    /// Replace output files that exist. Files that are being read are never replaced
    #[arg(short, long)]
    force: bool,
}

impl Force {
    pub fn output(self, path: impl Into<PathBuf>) -> Output {
        Output::new(path, self.force)
    }
}

/// The files that a game was read from.
pub fn game_files<'a>(loaded: &'a Loaded, config: &'a Config) -> Vec<&'a Path> {
    loaded.read.iter().chain(config.files()).chain(&config.patch_file).map(AsRef::as_ref).collect()
}

/// Refuses outputs that cannot be written, that are among the files `read`, or that are one file.
pub fn check<'a>(
    outputs: impl IntoIterator<Item = &'a Output>,
    mut read: Vec<&'a Path>,
) -> Result<(), Error> {
    for output in outputs {
        output.check(read.iter().copied()).map_err(Error::io(output.path()))?;
        read.push(output.path());
    }
    Ok(())
}

/// Writes a whole output, which must not be among the files `read`.
pub fn write(mut output: Output, bytes: &[u8], read: Vec<&Path>) -> Result<(), Error> {
    let written = output.check(read).and_then(|()| output.write(bytes));
    written.map_err(Error::io(output.path()))
}

/// Whether there is a file with just these bytes.
pub fn holds(path: &Path, bytes: &[u8]) -> bool {
    let old = || evrecomp_common::read::bytes(path, bytes.len() as u64);
    path.is_file() && old().is_ok_and(|old| old == bytes)
}
