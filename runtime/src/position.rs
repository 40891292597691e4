//! Where a suspended script goes on.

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
