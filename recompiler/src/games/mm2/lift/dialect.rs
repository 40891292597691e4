//! What MM2 scripts do, with strings looked up and every option bit resolved.

use evrecomp_runtime::mm2::{FaultKind, RecordId, Request, TextStyle};

use crate::games::mm2::decode::{Action, Destination};
use crate::ir::Dialect;

#[derive(Clone, Copy, Debug)]
pub struct Mm2;

impl Dialect for Mm2 {
    type Op = Op;
    type Test = Test;
    type Key = std::convert::Infallible;
    type Pause = Request;
    type Exit = Exit;

    fn is_pure(test: &Test) -> bool {
        !matches!(test, Test::Hook(_))
    }
}

#[derive(Clone, Debug)]
pub enum Op {
    Trace,
    Text(TextStyle, String),
    /// An instruction after which the next one runs.
    Do(Action),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Test {
    Cond,
    Won,
    /// The era is not the one to which the map's scripts belong.
    WrongEra,
    NobodyAble,
    /// Calls the hook with this path, and is true if that skips the instruction.
    Hook(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Exit {
    /// Leaves what was shown on the screen.
    End,
    Finish,
    FinishForGood,
    Travel(Destination),
    Fight {
        mode: u8,
        monsters: [u8; 12],
    },
    Service(u8),
    Overlay(RecordId, u8),
    Fault(FaultKind),
}
