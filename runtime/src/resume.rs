//! Places at which a script goes on, and what patches and hooks see of them.

use core::fmt;

use crate::Offset;

/// Where a suspended script goes on, in terms that do not depend on the engine or the build.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Position {
    /// At this offset of its bytecode.
    Offset(Offset),
    /// At this step of the patch that replaces it.
    Step(u16),
}

impl Position {
    pub(crate) fn to_bits(self) -> u64 {
        match self {
            Position::Offset(offset) => u64::from(offset.0 as u32),
            Position::Step(step) => 1 << 32 | u64::from(step),
        }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Position::Offset(offset) => offset.fmt(f),
            Position::Step(step) => write!(f, "patch step {step}"),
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

/// Marks a cursor as a patch's step.
const STEP: u32 = 1 << 31;

impl Resume {
    #[doc(hidden)]
    pub const fn from_cursor(cursor: u32) -> Resume {
        match cursor {
            0 => Resume::Start,
            STEP.. => Resume::Step(cursor as u16),
            _ => Resume::Original(ResumePoint(cursor)),
        }
    }

    pub(crate) const fn cursor_of_step(step: u16) -> u32 {
        STEP | step as u32
    }

    pub(crate) const fn is_step(cursor: u32) -> bool {
        cursor >= STEP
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
