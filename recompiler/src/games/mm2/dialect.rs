//! What MM2 scripts do, with strings looked up and every option bit resolved.

use evrecomp_runtime::mm2::compiled::{Trait, Who};
use evrecomp_runtime::mm2::{FaultKind, Field, Item, RecordId, Request, TextStyle, Variable};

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

/// An operand that an option bit can replace with the result register.
#[derive(Clone, Copy, Debug)]
pub enum Given<T> {
    Literal(T),
    Cond,
}

/// The byte of a member that opcode 15 reads.
#[derive(Clone, Copy, Debug)]
pub enum MemberByte {
    Record(u8),
    Roster,
    /// The roster number, or 0x80 for a hireling.
    Hireling,
}

#[derive(Clone, Debug)]
pub enum Op {
    Trace,
    Text(TextStyle, String),
    Picture {
        id: u8,
        place: u8,
    },
    Sound(u8),
    /// Sets the result register.
    Cond(Expression),
    /// Clears the result register if it is below this.
    Threshold(u8),
    SetVariable(Variable, u8),
    SetCell {
        cell: u8,
        wall: u8,
        flags: u8,
    },
    Loot {
        gold: u32,
        gems: u16,
        items: [[u8; 3]; 3],
    },
    AddYears(u8),
    Teach {
        classes: [u8; 2],
        index: u8,
        bits: u8,
    },
    Hurt(Who, Given<u16>),
}

#[derive(Clone, Debug)]
pub enum Expression {
    Zero,
    Variable(Variable),
    Roll(u8),
    ReadByte {
        who: Who,
        byte: MemberByte,
        mask: u8,
    },
    WriteByte {
        who: Who,
        byte: u8,
        keep: u8,
        bits: Given<u8>,
    },
    /// With `or_cond`, a result register other than 0 takes the place of `amount`.
    Adjust {
        subtract: bool,
        who: Who,
        field: Field,
        count: u8,
        amount: u32,
        or_cond: bool,
    },
    AdjustRoster(Who),
    CountItem(Item),
    GiveItem {
        item: Given<Item>,
        charge: u8,
        flag: u8,
    },
    TakeItem(Item),
    PayGold(u16),
    PayGems(u16),
    EraBetween(u8, u8),
    DayBetween(u8, u8),
    DayIsOdd(bool),
    Party {
        every: bool,
        which: Trait,
        values: Vec<u8>,
    },
    TypedIs([u8; 10]),
    CountSkill(u8),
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
    Travel {
        map: u8,
        cell: u8,
    },
    TravelToRandomCell {
        map: u8,
    },
    TravelToRandomMap,
    Fight {
        mode: u8,
        monsters: [u8; 12],
    },
    Service(u8),
    Overlay(RecordId, u8),
    Fault(FaultKind),
}
