//! A decoded EVD command.

use evrecomp_runtime::Offset;
use evrecomp_runtime::evd::{CharacterWord, Opcode, StartMode};

use super::Condition;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Command {
    pub offset: Offset,
    /// Where the header's operand count says that the next command is.
    pub next: Offset,
    /// Clear: the slice ends after this command, unless it jumps.
    pub keep_going: bool,
    pub action: Action,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    /// A no-op, or an opcode that is not installed.
    Nothing(Opcode),
    End(Option<Condition>),
    Branch {
        condition: Option<Condition>,
        target: Offset,
    },
    Chain(Launch),
    Start(Launch),
    Stop(Launch),
    /// `words` begins with the type and options; a timer's count follows even if n leaves it out.
    Trigger {
        arg: u8,
        words: Vec<u32>,
    },
    UseEventFile(u16),
    /// `key` is `None` for the key sources that never jump.
    Seek {
        mode: u8,
        exact: bool,
        key: Option<Operand>,
    },
    WriteFlags {
        run: FlagRun,
        bits: u16,
    },
    Expression {
        operator: Operator,
        destination: Operand,
        source: Operand,
    },
    Defaults {
        character: Option<DefaultCharacter>,
        name: Option<Vec<u8>>,
    },
    Marker {
        mode: u8,
        value: u32,
    },
    Engine {
        opcode: Opcode,
        arg: u8,
        operands: Vec<u32>,
    },
}

impl Command {
    /// Whether the next command can run after this one, at once or after a yield.
    pub fn can_continue(&self) -> bool {
        !matches!(
            self.action,
            Action::End(None)
                | Action::Branch { condition: None, .. }
                | Action::Chain(Launch { condition: None, .. })
        )
    }
}

/// The operands that chain, start and stop share.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Launch {
    pub condition: Option<Condition>,
    pub mode: StartMode,
    pub number: u16,
    /// `None`: the caller's default character.
    pub character: Option<CharacterWord>,
    /// Bits 16-23 of the first operand, of which the low four are what a start inherits; above
    /// them, bits 5-7 of arg.
    pub options: u16,
}

/// Flags read as one integer, the first in bit 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FlagRun {
    pub first: u16,
    /// As written: only the first 32 flags take part.
    pub count: u32,
}

/// Something that a command reads or writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    Literal(i32),
    Flags(FlagRun),
    /// A value by its id: random, global, local, status or nothing.
    Value(u32),
    /// An operand in expression domain 2, 3, 4 or 5, which the engine reads.
    Property {
        domain: u8,
        word: u32,
    },
    /// An expression domain from 6 to 14, which reads 0.
    Undefined {
        domain: u8,
        word: u32,
    },
    /// The clock's seconds, minutes, hours and days, picked by bits 0-3, in frames.
    Time(u8),
    SecondOfDay,
    /// The number behind a condition that the engine evaluates.
    Engine {
        base: u8,
        payload: [u32; 2],
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Copy,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    And,
    Or,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DefaultCharacter {
    Word(CharacterWord),
    /// The id or code is the low half of this value.
    FromValue {
        value: u16,
        variant: u8,
    },
}
