//! Why bytecode cannot be added to a game at run time.

use core::fmt;

use crate::Offset;

/// A script or record was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LoadError {
    /// These bytes were not compiled, and there is no interpreter to run them.
    NotCompiled,
    /// The bytes are not valid.
    #[non_exhaustive]
    Malformed {
        /// Where the fault is.
        offset: Offset,
        /// What it is.
        cause: &'static str,
    },
    /// The game has no record with that number.
    NoSuchRecord,
    /// The script or record has patches or hooks, which were written for other bytes.
    #[non_exhaustive]
    Patched {
        /// Which one, in a game of numbered records.
        record: Option<u8>,
    },
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            LoadError::NotCompiled => f.write_str(
                "this bytecode was not compiled into the game; \
                 rebuild with it, or turn on the feature `interpreter` of evrecomp-runtime",
            ),
            LoadError::Malformed { offset, cause } => write!(f, "offset {offset}: {cause}"),
            LoadError::NoSuchRecord => f.write_str("records are numbered from 0 to 70"),
            LoadError::Patched { record } => {
                match record {
                    Some(record) => write!(f, "this changes record {record}")?,
                    None => f.write_str("this changes a script")?,
                }
                f.write_str(
                    ", whose patches or hooks would be lost; rebuild with these bytes, \
                     or give the patches up with `load_over_patches`",
                )
            }
        }
    }
}

impl core::error::Error for LoadError {}
