//! What stops a script whose bytecode is bad.

use core::fmt;

use super::ScriptId;
use crate::Offset;

/// What is wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cause {
    /// The machine has no such instruction.
    Opcode,
    /// An operand is out of range.
    Operand,
    /// The instruction lies outside the bytecode, in whole or in part.
    Outside,
    /// A push found the stack full.
    StackFull,
    /// A pop found the stack empty.
    StackEmpty,
    /// The game has no script with this number.
    NoScript,
    /// The thread was suspended in other code: in another `Game`, or before a mod was loaded.
    OtherCode,
    /// The host [stopped](super::Context::stop) a traced slice.
    Stopped,
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Cause::Opcode => "unknown opcode",
            Cause::Operand => "an operand is out of range",
            Cause::Outside => "the instruction lies outside the bytecode",
            Cause::StackFull => "the stack is full",
            Cause::StackEmpty => "the stack is empty",
            Cause::NoScript => "there is no such script",
            Cause::OtherCode => {
                "the thread was suspended in other code; carry it over with `Game::thread_at`"
            }
            Cause::Stopped => "the host stopped the slice",
        })
    }
}

/// A slice that could not go on. What it did before stays done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// The script that was run.
    pub script: ScriptId,
    /// The instruction, or 0 if none was reached.
    pub offset: Offset,
    /// What is wrong.
    pub cause: Cause,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "script {}, offset {}: {}", self.script.0, self.offset, self.cause)
    }
}

impl core::error::Error for Fault {}
