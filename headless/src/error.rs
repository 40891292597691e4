//! What can go wrong with movies, save states and searches.

use std::io;
use std::path::{Path, PathBuf};

use evrecomp_runtime::{ContentHash, SaveError};

use crate::expr::quote;
use crate::observe::Printable;
use crate::{Failure, SyntaxError};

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
    #[error("{}: {error}", Printable(&path.to_string_lossy()))]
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
