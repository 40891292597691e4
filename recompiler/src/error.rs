//! The library's error type.

use std::io;
use std::path::{Path, PathBuf};

use crate::Diagnostic;
use crate::text::printable;

/// Why a build could not be finished.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read or written.
    #[error("{}: {cause}", printable(&path.display().to_string()))]
    #[non_exhaustive]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// What the system reported.
        cause: io::Error,
    },
    /// The game data, the configuration or the options cannot be used.
    #[error("{}", .0.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n"))]
    Input(Vec<Diagnostic>),
    /// Compiled code could not be built or run.
    #[doc(hidden)]
    #[error("{0}")]
    Driver(String),
}

/// The same as `Display`, because this is what a build script's `main` prints.
impl std::fmt::Debug for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        std::fmt::Display::fmt(self, f)
    }
}

impl Error {
    /// For `map_err`: names the path that an I/O error is about.
    #[doc(hidden)]
    pub fn io(path: &Path) -> impl FnOnce(io::Error) -> Error + '_ {
        move |cause| Error::Io { path: path.to_owned(), cause }
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Error::Input(vec![diagnostic])
    }
}
