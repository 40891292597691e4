//! The inputs of an EVD case.

use evrecomp_runtime::Offset;
use evrecomp_runtime::evd::{Character, Context, Flag, StartMode, State, Value};
use fastrand::Rng;
use serde::{Deserialize, Serialize};

pub type Case = crate::verify::Case<Entry, Setting>;

/// How a case runs its script.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Entry {
    /// Some slices from this resume point, swapping the engines at each yield.
    At(Offset),
    /// The same, with a host that has no use for presentation.
    Skipping(Offset),
    /// Whole frames, between which the settings are made, so that a waiting loop can sleep.
    Sleeping(Offset),
    /// Among the game's other scripts, through the scheduler and every kind of host entry.
    Play,
}

/// Something that a script can read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Cell {
    Flag(u16),
    Value(u8),
    Local(u8),
    Clock,
    Held,
    Pressed,
    Fading,
    Hero,
    Party(u8),
    DefaultCharacter,
    Waiting,
    LastTest,
    Refused,
    /// The host's answer to the case's question number so-and-so, from 0.
    Answer(u32),
    /// The backward jumps and starts that the first slice may make.
    Budget,
    /// The number of a script that is running. Without `variant`, it is the default character's.
    Bystander {
        mode: u8,
        character: u16,
        variant: Option<u8>,
    },
}

impl Cell {
    /// Whether a host can only change it by way of the slot, which wakes that.
    pub(super) fn is_in_slot(self) -> bool {
        matches!(self, Cell::Local(_) | Cell::DefaultCharacter | Cell::Waiting | Cell::LastTest)
    }
}

/// A cell's number from a turn on. Turn 0 is before the slice; each further one is a call in
/// which the host can write: an engine command, a store, a start or a stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Setting {
    pub turn: u32,
    pub cell: Cell,
    pub number: i32,
}

pub(super) fn apply(cx: &mut Context<'_>, settings: &[Setting], turn: u32) {
    cx.remove_bystanders();
    for &Setting { cell, number, .. } in settings.iter().filter(|setting| setting.turn == turn) {
        let (half, on) = (number as u16, number != 0);
        match cell {
            Cell::Flag(flag) => cx.set_flag(Flag(flag), on),
            Cell::Value(value) => cx.set_value(Value(value), number),
            Cell::Local(index) => cx.locals[usize::from(index) % 10] = number,
            Cell::Clock => cx.clock = number as u32,
            Cell::Held => cx.held = half,
            Cell::Pressed => cx.pressed = half,
            Cell::Fading => cx.fading = on,
            Cell::Hero => cx.hero = half,
            Cell::Party(index) => cx.party[usize::from(index) % 5] = half,
            Cell::DefaultCharacter => cx.running_slot().character.id = half,
            Cell::Waiting => cx.set_waiting(on),
            Cell::LastTest => cx.running_slot().last_test = on,
            Cell::Refused => cx.set_refused(on),
            Cell::Bystander { mode, character, variant } => {
                let variant = variant.unwrap_or(cx.default_character().variant);
                cx.add_bystander(StartMode(mode), half, Character { id: character, variant });
            }
            Cell::Answer(_) | Cell::Budget => {}
        }
    }
}

/// A number of any size, with the small ones and the extremes likely.
pub(super) fn any_number(rng: &mut Rng) -> i32 {
    let bits = rng.u64(..);
    match bits >> 61 {
        0..=2 => bits as i32 & 3,
        3 | 4 => bits as i8 as i32,
        5 => [i32::MIN, i32::MAX, -1, 0][bits as usize & 3],
        _ => bits as i32,
    }
}

pub(super) fn fill_state(state: &mut State, rng: &mut Rng) {
    (0..Flag::COUNT).step_by(32).for_each(|first| state.set_flags(Flag(first), 32, rng.i32(..)));
    (1..=u8::MAX).for_each(|value| state.set_value(Value(value), any_number(rng)));
    (state.clock, state.held, state.pressed, state.fading) =
        (rng.u32(..), rng.u16(..), rng.u16(..), rng.u8(..4) == 0);
    (state.hero, state.party) = (rng.u16(1..8), std::array::from_fn(|_| rng.u16(..8)));
}

pub(super) fn fill_slot(cx: &mut Context<'_>, rng: &mut Rng) {
    fill_state(cx, rng);
    cx.locals = std::array::from_fn(|_| any_number(rng));
    let slot = cx.running_slot();
    (slot.character, slot.last_test) =
        (Character { id: rng.u16(..8), variant: rng.u8(..2) }, rng.bool());
}
