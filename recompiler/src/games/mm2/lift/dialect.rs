//! What MM2 scripts do, with strings looked up and every option bit resolved.

use evrecomp_runtime::Offset;
use evrecomp_runtime::mm2::{
    Bits, FaultKind, Field, Item, RecordId, Request, TextStyle, Variable, Who,
};

use crate::games::mm2::decode::{Action, Destination};
use crate::ir::{Dialect, Explanation};

#[derive(Clone, Copy, Debug)]
pub struct Mm2;

impl Dialect for Mm2 {
    type Op = Op;
    type Test = Test;
    type Key = std::convert::Infallible;
    type Pause = Request;
    type Exit = Exit;

    fn is_answer(pause: &Request, test: &Test) -> bool {
        matches!((pause, test), (Request::YesNo { .. }, Test::Yes { .. }))
    }

    fn explain(explanation: Explanation) -> Option<Op> {
        Some(Op::Explain(explanation.into()))
    }

    fn is_pure(test: &Test) -> bool {
        !matches!(test, Test::Hook(_) | Test::Ask(..))
    }
}

#[derive(Clone, Debug)]
pub enum Op {
    Trace,
    Explain(Box<Explanation>),
    Text(TextStyle, String),
    /// An instruction after which the next one runs.
    Do(Action),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Test {
    Cond,
    /// `Cond`, just after the player has said yes or no.
    Yes {
        animate: bool,
    },
    /// `Cond`, after running the instructions from this offset that set it.
    Ask(Offset, Question),
    Won,
    /// The era is not the one to which the map's scripts belong.
    WrongEra,
    NobodyAble,
    /// Calls the hook with this path, and is true if that skips the instruction.
    Hook(String),
}

/// An instruction that sets `cond`, with the threshold that may follow it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    Has(Who, Bits, Option<u8>),
    /// The first and the last number that fit. Without bits, it is the roster number.
    Between(Who, Option<Bits>, u8, u8),
    IsHireling(Who),
    Roster(Who, u8),
    Roll {
        high: u8,
        least: u8,
    },
    IsSet(Variable),
    HasItem(Item),
    HasSkill(u8),
    /// One whose result is a truth, not a number that it has read.
    Succeeds(Action),
}

impl Question {
    /// `None` if the runtime has no one call for this.
    pub fn new(action: Action, least: Option<u8>) -> Option<Question> {
        use Action::*;
        Some(match (action, least) {
            (ReadField { who, field, mask }, _) => match (field.byte(), field.0 & 1, mask, least) {
                (Some(byte), _, 0, _) => Question::Has(who, Field::at(byte, 1).into(), least),
                (Some(byte), ..) => Question::Has(who, Field::at(byte, 1).bits(mask), least),
                (None, 0, 0 | 0xFF, Some(least)) => Question::Roster(who, least),
                (None, 1, 0x80, None) => Question::IsHireling(who),
                _ => return None,
            },
            (Roll { high }, Some(least)) => Question::Roll { high, least },
            (_, Some(_)) => return None,
            (ReadVariable { variable }, _) => Question::IsSet(variable),
            (CountItem { item }, _) => Question::HasItem(item),
            (CountSkill { skill }, _) => Question::HasSkill(skill),
            (
                Threshold { .. }
                | GiveItem { .. }
                | TakeItem { .. }
                | PayGold { .. }
                | PayGems { .. }
                | Add { .. }
                | Subtract { .. }
                | EraBetween { .. }
                | DayIs { .. }
                | PartyIs { .. }
                | TypedIs { word: Some(_) },
                _,
            ) => Question::Succeeds(action),
            _ => return None,
        })
    }

    /// This question, and that the number which it has read stays below a further threshold.
    pub fn and_below(self, next: Question) -> Option<Question> {
        let Question::Succeeds(Action::Threshold { least: end @ 1.. }) = next else { return None };
        match self {
            Question::Has(who, bits, least) => {
                Some(Question::Between(who, Some(bits), least.unwrap_or(1), end - 1))
            }
            Question::Roster(who, least) => Some(Question::Between(who, None, least, end - 1)),
            _ => None,
        }
    }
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
