//! What can go wrong in a scan.

use core::fmt;

use super::{RecordId, Request};
use crate::Offset;

/// An instruction of a script.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Origin {
    /// The record.
    pub record: RecordId,
    /// The script's number in it.
    pub script: u8,
    /// The offset in the record; 0 for a fault before the script is found.
    pub offset: Offset,
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}_{:02}, offset {}", self.record, self.script, self.offset)
    }
}

/// Why the original would go on to use memory that is not the script's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FaultKind {
    /// A read past the end of the record.
    PastEnd,
    /// A skip met a byte that is no opcode.
    Skip,
    /// A selector that is neither a service nor an overlay script.
    Selector,
    /// A variable that does not exist.
    Variable,
    /// The selected member is nobody, or above 8.
    Member,
    /// A write outside a member's record.
    Field,
    /// The day of an era above 9.
    Era,
    /// A scan of a map above 59, or a record above 70.
    Record,
}

impl fmt::Display for FaultKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            FaultKind::PastEnd => "reads past the end of the record",
            FaultKind::Skip => "skips over a byte that is no opcode",
            FaultKind::Selector => "uses an undefined selector",
            FaultKind::Variable => "uses a variable that does not exist",
            FaultKind::Member => "acts on a member who does not exist",
            FaultKind::Field => "writes outside a member's record",
            FaultKind::Era => "reads the day of an era above 9",
            FaultKind::Record => "there is no such map or record",
        })
    }
}

/// A script went wrong. The scan is over, and the machine can scan again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Fault {
    /// Where.
    pub origin: Origin,
    /// How.
    pub kind: FaultKind,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.origin, self.kind)
    }
}

impl core::error::Error for Fault {}

/// A [`Fault`] on its way out of a script, to be passed on with `?`.
///
/// It is small so that every script can return its result in a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Failed {
    pub(super) offset: u16,
    pub(super) kind: FaultKind,
}

impl Failed {
    #[cold]
    pub(super) fn in_script(self, record: RecordId, script: u8) -> Error {
        Fault {
            origin: Origin { record, script, offset: Offset(self.offset.into()) },
            kind: self.kind,
        }
        .into()
    }
}

/// Why a scan or a resume failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// A script went wrong.
    Fault(Fault),
    /// The machine waits for an answer to this, and was given a scan or an unfitting answer.
    /// It still waits.
    Unanswered(Request),
    /// The machine was given an answer, but waits for none.
    NotWaiting,
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        Error::Fault(fault)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Error::Fault(fault) => fault.fmt(f),
            Error::Unanswered(request) => {
                write!(f, "the script needs a fitting answer to {request:?}")
            }
            Error::NotWaiting => f.write_str("no script is waiting for an answer"),
        }
    }
}

impl core::error::Error for Error {}
