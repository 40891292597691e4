//! What EVD scripts do, with every id, domain and option bit resolved.

use std::ops::RangeInclusive;
use std::sync::Arc;

use evrecomp_runtime::Offset;
use evrecomp_runtime::evd::{
    CharacterWord, Domain, FaultKind, Flag, Inherit, Launch, Opcode, RawCommand, StartMode,
    Trigger, Value, Vector, Watch,
};

use super::{Comparison, Operator, SeekTable};
use crate::ir::{Dialect, Explanation};

#[derive(Clone, Copy, Debug)]
pub struct Evd;

impl Dialect for Evd {
    type Op = Op;
    type Test = Test;
    type Key = Source;
    type Pause = Pause;
    type Exit = Exit;

    fn explain(explanation: Explanation) -> Option<Op> {
        Some(Op::Explain(explanation.into()))
    }

    fn is_pure(test: &Test) -> bool {
        match test.question {
            Question::Compare(left, _, right) => left.is_pure() && right.is_pure(),
            Question::Flag(_) | Question::Buttons(_) => true,
            _ => false,
        }
    }
}

/// Storage that is both read and written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Store {
    /// The first flag, and how many: 1 to 32, none past the last flag.
    Flags(Flag, u8),
    Global(Value),
    /// 0 to 9.
    Local(u8),
    Property(Domain, u32),
}

/// A number that a script reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    Literal(i32),
    Store(Store),
    Random,
    Waiting,
    LastTest,
    Refused,
    Time(u8),
    SecondOfDay,
    Engine { base: u8, payload: [u32; 2] },
}

impl Source {
    /// Whether reading it goes unseen by the host.
    pub fn is_pure(self) -> bool {
        !matches!(self, Source::Random | Source::Engine { .. } | Source::Store(Store::Property(..)))
    }

    /// Bounds on what it can read as.
    pub fn range(self) -> RangeInclusive<i32> {
        match self {
            Source::Literal(number) => number..=number,
            Source::Store(Store::Flags(_, count @ ..32)) => 0..=i32::MAX >> (31 - count),
            Source::Waiting | Source::LastTest | Source::Refused => 0..=1,
            Source::SecondOfDay => 0..=86_399,
            _ => i32::MIN..=i32::MAX,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Destination {
    Store(Store),
    Component(Vector, u8),
}

/// The left operand is read first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expression {
    Read(Source),
    Binary(Source, Operator, Source),
}

#[derive(Clone, Debug)]
pub struct EngineCommand {
    pub offset: Offset,
    /// The header without its keep-going bit, then the operands.
    pub words: Vec<u32>,
}

impl EngineCommand {
    pub fn opcode(&self) -> Opcode {
        Opcode(self.words[0] as u8)
    }

    pub fn raw(&self) -> RawCommand<'_> {
        RawCommand::with_header(self.words[0], &self.words[1..])
    }
}

#[derive(Clone, Debug)]
pub enum Op {
    Trace,
    Explain(Box<Explanation>),
    /// Commands with nothing between them.
    Engine(Vec<EngineCommand>),
    Assign(Destination, Expression),
    /// A read whose result is not needed, but which the host sees.
    Discard(Source),
    Sleep(i32),
    Wait(Trigger),
    TestTrigger(Trigger),
    SetLastTest(bool),
    CancelWaits(u8),
    UseEventFile(u16),
    SetCharacter(CharacterWord),
    /// The id or code is the low half of the number; the byte is the variant.
    SetCharacterFrom(Source, u8),
    SetObjectName(Vec<u8>),
    PassStopMarker,
    /// Pays for a backward jump. Ends the script if the budget is used up.
    Spend,
    /// Pays likewise.
    Start(Launch, Inherit),
    Stop(Launch),
    /// A seek that jumps by way of the dispatch, to a resume point. `next` is the next command.
    TableSeek {
        table: Arc<SeekTable>,
        key: Source,
        next: Offset,
    },
}

#[derive(Clone, Debug)]
pub struct Test {
    pub at: Offset,
    pub question: Question,
}

#[derive(Clone, Debug)]
pub enum Question {
    /// Never [`Comparison::Never`].
    Compare(Source, Comparison, Source),
    Flag(Flag),
    Buttons(Buttons),
    IsHero(CharacterWord),
    IsInParty(CharacterWord),
    HasIdIn(CharacterWord, RangeInclusive<u16>),
    /// The engine's question, with this second word, about a character who may be nobody.
    IsFlagged(CharacterWord, u32),
    Running {
        number: Source,
        mode: Option<StartMode>,
        character: Option<CharacterWord>,
    },
    Engine {
        base: u8,
        payload: [u32; 2],
    },
    /// Calls the hook with this path, and is true if that skips the command.
    Hook(String),
}

#[derive(Clone, Debug)]
pub struct Buttons {
    pub mask: u16,
    /// Further pad bits, each of which counts unless its flag is set.
    pub unless: Vec<(Flag, u16)>,
    pub pressed: bool,
    pub all: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Pause {
    Frame,
    /// The yield of a waiting loop, with everything that the loop depends on.
    Idle(Vec<Watch>),
    /// These four have taken in the operation before them: [`Op::Sleep`], [`Op::Wait`], or the
    /// [`Op::Spend`] at this offset before either kind of yield.
    Sleep(i32),
    Wait(Trigger),
    Repeat(Offset),
    Poll(Offset, Vec<Watch>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Exit {
    End,
    Chain(Launch),
    Fault(FaultKind),
}
