//! What can go wrong with movies, save states and searches.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use evrecomp_common::text::printable;
use evrecomp_runtime::{ContentHash, Offset, SaveError};

use crate::expr::{Scanner, SyntaxError, quote};

/// Why a replay, a search or a restore did not work.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read or written.
    #[error("{0}")]
    Io(#[from] io::Error),
    /// A line of a movie is malformed, or does not fit the game or its state.
    #[error("line {line}, {error}")]
    #[non_exhaustive]
    Movie {
        /// From 1.
        line: u64,
        /// The column and the cause.
        error: SyntaxError,
    },
    /// An expression, or a line given to [`Run::execute`](crate::Run::execute), is not valid.
    #[error("in {}, {error}", quote(text))]
    #[non_exhaustive]
    Text {
        /// As it was given.
        text: String,
        /// The column and the cause.
        error: SyntaxError,
    },
    /// An assertion or a checkpoint does not hold, or the engines disagree.
    #[error("{0}")]
    Failed(Box<Failure>),
    /// A save state was refused.
    #[error("{0}")]
    Save(#[from] SaveError),
    /// A save state was made with other scripts.
    #[error(
        "this state was saved with other scripts (game hash {saved}, but this game has {found}); \
         use the game data that it was saved with"
    )]
    #[non_exhaustive]
    GameChanged {
        /// The hash of the game that it was saved from.
        saved: ContentHash,
        /// The hash of this game.
        found: ContentHash,
    },
    /// An option does not fit the game or the other options.
    #[error("{0}")]
    Option(String),
    /// Another error, in this file.
    #[error("{}: {error}", printable(&path.to_string_lossy()))]
    #[non_exhaustive]
    File {
        /// The file.
        path: PathBuf,
        /// What was wrong with it.
        error: Box<Error>,
    },
}

impl Error {
    /// The failed check, if that is what this is.
    pub fn failure(&self) -> Option<&Failure> {
        match self {
            Error::Failed(failure) => Some(failure),
            Error::File { error, .. } => error.failure(),
            _ => None,
        }
    }

    pub(crate) fn in_file<E: Into<Error>>(path: &Path) -> impl FnOnce(E) -> Error {
        |error| Error::File { path: path.into(), error: Box::new(error.into()) }
    }

    pub(crate) fn in_text(text: &str) -> impl FnOnce(SyntaxError) -> Error {
        |error| Error::Text { text: text.into(), error }
    }
}

/// Reads all of an option's text.
pub fn parse<T>(
    text: &str,
    read: impl FnOnce(&mut Scanner<'_>) -> Result<T, SyntaxError>,
) -> Result<T, Error> {
    let mut scanner = Scanner::new(text);
    read(&mut scanner)
        .and_then(|found| scanner.finish().map(|()| found))
        .map_err(Error::in_text(text))
}

/// The first check of a replay that did not hold.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Failure {
    /// The movie's line, from 1.
    pub line: u64,
    /// The frames (EVD) or steps (MM2) that had run.
    pub frame: u64,
    /// The state hash then.
    pub state_hash: u64,
    /// The script that last changed the differing state, or else the last one that ran or the
    /// first that waits. `None` if there is no such script.
    pub script: Option<String>,
    /// The offset in that script.
    pub offset: Option<Offset>,
    /// What did not hold.
    pub summary: String,
    /// The differing state and the scripts involved, one line each.
    pub details: Vec<String>,
    /// Whether a script went wrong.
    pub(crate) is_fault: bool,
    /// Whether the script and offset are certain.
    pub(crate) is_located: bool,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {} at frame {}", self.line, self.summary, self.frame)?;
        if let (Some(script), Some(offset)) = (&self.script, self.offset) {
            write!(f, ", script {}, offset {offset}", printable(script))?;
        }
        self.details.iter().try_for_each(|detail| write!(f, "\n  {detail}"))
    }
}
