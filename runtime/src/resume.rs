//! Places at which a script goes on, and what patches and hooks see of them.

use core::fmt;

use crate::{Offset, label};

/// Where a suspended script goes on, in terms that do not depend on the engine or the build.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Position {
    /// At this offset of its bytecode.
    Offset(Offset),
    /// At this step of the patch that replaces it.
    Step(u16),
    /// At the wait of a patch in source style whose name has this hash.
    Name(u32),
}

impl Position {
    pub(crate) fn to_bits(self) -> u64 {
        match self {
            Position::Offset(offset) => u64::from(offset.0 as u32),
            Position::Step(step) => 1 << 32 | u64::from(step),
            Position::Name(hash) => 2 << 32 | u64::from(hash),
        }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Position::Offset(offset) => offset.fmt(f),
            Position::Step(step) => write!(f, "patch step {step}"),
            Position::Name(hash) => write!(f, "named wait {hash:08x}"),
        }
    }
}

/// Why a patch is being called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Resume {
    /// The script has just been started.
    Start,
    /// The patch yielded with this step number.
    Step(u16),
    /// The original yielded, or the host enters at one of its markers. Pass this on to it.
    Original(ResumePoint),
}

/// A place in a compiled script.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ResumePoint(u32);

impl Resume {
    #[doc(hidden)]
    pub const fn from_cursor(cursor: u32) -> Resume {
        match (cursor, label::position(cursor)) {
            (0, _) => Resume::Start,
            (_, Some(Position::Step(step))) => Resume::Step(step),
            _ => Resume::Original(ResumePoint(cursor)),
        }
    }

    pub(crate) const fn original_cursor(self) -> u32 {
        match self {
            Resume::Original(point) => point.0,
            _ => 0,
        }
    }
}

/// What a hook wants done with the command at its offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Hook {
    /// Run it.
    Run,
    /// Go on to the next command as if this one did nothing.
    Skip,
}
