//! The envelope around a save state: a tag, a version, the postcard data and a checksum.
//!
//! Users keep these files. A version's types never change; a new layout is a new version.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{ContentHash, Offset, Position};

/// Why a save state was refused.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SaveError {
    /// The bytes are something else.
    NotASave,
    /// It was saved from the other game, or by another tool.
    OtherKind,
    /// A later release wrote it, in this version of the format.
    Version(u8),
    /// It was cut short or altered.
    Damaged,
    /// A script was running, and the game lacks it or has other bytecode for it.
    #[non_exhaustive]
    ScriptChanged {
        /// Its name.
        script: String,
    },
    /// A script cannot go on, as when its wait was edited out of a patch.
    #[non_exhaustive]
    NoResumePoint {
        /// Its name.
        script: String,
        /// Where it waited.
        position: Position,
    },
}

impl fmt::Display for SaveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            SaveError::NotASave => f.write_str("this is not a save state"),
            SaveError::OtherKind => f.write_str("this save state is for another game or tool"),
            SaveError::Version(version) => write!(
                f,
                "this save state has format version {version}, which needs a later evrecomp"
            ),
            SaveError::Damaged => {
                f.write_str("this save state is damaged: it was cut short or altered")
            }
            SaveError::ScriptChanged { script } => write!(
                f,
                "script {} has changed or gone since this state was saved; \
                 use the game data that it was saved with",
                script.escape_debug()
            ),
            SaveError::NoResumePoint { script, position } => write!(
                f,
                "script {} cannot resume at {position} in this build, where that wait is gone; \
                 use the patches that it was saved with",
                script.escape_debug()
            ),
        }
    }
}

impl core::error::Error for SaveError {}

/// The first bytes of every save state.
#[doc(hidden)]
pub const MAGIC: &[u8; 4] = b"\x89EVS";

/// Wraps `data`. `kind` says whose it is.
#[doc(hidden)]
pub fn seal(kind: u8, version: u8, data: &impl Serialize) -> Vec<u8> {
    wrap(kind, version, &postcard::to_allocvec(data).expect("plain data always serialises"))
}

/// [`seal`], for data that is bytes already.
#[doc(hidden)]
pub fn wrap(kind: u8, version: u8, data: &[u8]) -> Vec<u8> {
    let mut bytes = [&MAGIC[..], &[kind, version], data].concat();
    bytes.extend(ContentHash::of(&bytes).0.to_le_bytes());
    bytes
}

/// Undoes [`seal`].
#[doc(hidden)]
pub fn open<T: DeserializeOwned>(kind: u8, version: u8, bytes: &[u8]) -> Result<T, SaveError> {
    match postcard::take_from_bytes(unwrap(kind, version, bytes)?) {
        Ok((value, [])) => Ok(value),
        _ => Err(SaveError::Damaged),
    }
}

/// Undoes [`wrap`].
#[doc(hidden)]
pub fn unwrap(kind: u8, version: u8, bytes: &[u8]) -> Result<&[u8], SaveError> {
    if !bytes.starts_with(MAGIC) {
        return Err(SaveError::NotASave);
    }
    let (body, checksum) = bytes.split_last_chunk().ok_or(SaveError::Damaged)?;
    if ContentHash::of(body).0 != u64::from_le_bytes(*checksum) {
        return Err(SaveError::Damaged);
    }
    match body.get(MAGIC.len()..) {
        Some(&[found, _, ..]) if found != kind => Err(SaveError::OtherKind),
        Some(&[_, found, ..]) if found != version => Err(SaveError::Version(found)),
        Some([_, _, data @ ..]) => Ok(data),
        _ => Err(SaveError::Damaged),
    }
}

/// A saved list that must have a fixed length.
pub(crate) fn exactly<T, const N: usize>(items: Vec<T>) -> Result<[T; N], SaveError> {
    items.try_into().map_err(|_| SaveError::Damaged)
}

/// A variant can be added at the end, since postcard numbers them.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum PositionV1 {
    Offset(i32),
    Step(u16),
    Name(u32),
}

impl PositionV1 {
    /// The start of a script whose first offset is also that of a wait. No name has this hash.
    pub const START: PositionV1 = PositionV1::Name(u32::MAX);
}

impl From<Position> for PositionV1 {
    fn from(position: Position) -> Self {
        match position {
            Position::Offset(offset) => PositionV1::Offset(offset.0),
            Position::Step(step) => PositionV1::Step(step),
            Position::Name(hash) => PositionV1::Name(hash),
        }
    }
}

impl From<PositionV1> for Position {
    fn from(position: PositionV1) -> Self {
        match position {
            PositionV1::Offset(offset) => Position::Offset(Offset(offset)),
            PositionV1::Step(step) => Position::Step(step),
            PositionV1::Name(hash) => Position::Name(hash),
        }
    }
}
