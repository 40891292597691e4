//! The host of a case. At each call it changes every cell, so that a stale read cannot agree.

use std::fmt;

use evrecomp_runtime::Offset;
use evrecomp_runtime::kit::table::Flow;
use evrecomp_runtime::kit::{Call, Machine, State};
use fastrand::Rng;
use serde::{Deserialize, Serialize};

use crate::verify::Case;

/// When a cell is set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum When {
    Start,
    /// During this call of the case, counted from 0.
    Call(u32),
    /// At the start and during every call.
    Always,
}

/// One change to what a case's seed gives. A later one wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Setting {
    Cell { when: When, bank: usize, index: usize, value: u32 },
    Answer { call: u32, value: u32 },
}

/// A call, as both engines must make it.
#[derive(PartialEq)]
pub struct Called(&'static str, Vec<u32>);

impl From<Call<'_>> for Called {
    fn from(call: Call<'_>) -> Called {
        Called(call.command.name, call.arguments.to_vec())
    }
}

impl fmt::Debug for Called {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let arguments: Vec<_> = self.1.iter().map(u32::to_string).collect();
        write!(f, "{}({})", self.0, arguments.join(", "))
    }
}

/// Numbers of every size. A state is a stretch of them, which is quicker than drawing each cell.
pub fn numbers() -> Vec<u32> {
    let mut rng = Rng::with_seed(0);
    let number = |_| match rng.u8(..8) {
        0..=2 => rng.u32(..3),
        3 | 4 => rng.u32(..0x100),
        5 => rng.u32(..0x1_0000),
        6 => rng.u32(..),
        _ => u32::MAX - rng.u32(..3),
    };
    (0..1 << 16).map(number).collect()
}

pub struct Stub<'a> {
    numbers: &'a [u32],
    settings: &'a [Setting],
    rng: Rng,
    calls: u32,
}

impl<'a> Stub<'a> {
    pub fn new(numbers: &'a [u32], case: &'a Case<Offset, Setting>) -> Self {
        Stub { numbers, settings: &case.settings, rng: Rng::with_seed(case.seed), calls: 0 }
    }

    /// Gives every cell the value that it is to have `now`.
    pub fn prepare<M: Machine>(&mut self, state: &mut State<M>, now: When) {
        for bank in 0..M::TABLE.banks.len() {
            let first = self.rng.u16(..0x8000).into();
            state.set_bank(bank, self.numbers[first..].iter().copied());
        }
        self.set(state, now);
    }

    /// Gives only those cells their values that a setting names.
    pub fn set<M: Machine>(&self, state: &mut State<M>, now: When) {
        for setting in self.settings {
            if let Setting::Cell { when, bank, index, value } = *setting
                && (when == now || when == When::Always)
            {
                state.set_in_bank(bank, index, value);
            }
        }
    }

    pub fn answer<M: Machine>(&mut self, state: &mut State<M>, flow: Flow) -> u32 {
        let now = self.calls;
        self.calls += 1;
        self.prepare(state, When::Call(now));
        let drawn = self.numbers[usize::from(self.rng.u16(..))];
        self.answer_to(Some(now), flow, drawn)
    }

    /// The answer that a setting gives to the call of this number, or else one from `drawn`.
    pub fn answer_to(&self, number: Option<u32>, flow: Flow, drawn: u32) -> u32 {
        let set = self.settings.iter().rev().find_map(|setting| match *setting {
            Setting::Answer { call, value } if Some(call) == number => Some(value),
            _ => None,
        });
        set.unwrap_or(if flow == Flow::Maybe { drawn & 1 } else { drawn })
    }
}
