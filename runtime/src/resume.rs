//! What patches and hooks see of the places at which a script goes on.

use crate::{Position, label};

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
