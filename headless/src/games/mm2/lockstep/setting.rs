//! The inputs of an MM2 case.

use evrecomp_runtime::Offset;
use evrecomp_runtime::mm2::*;
use fastrand::Rng;
use serde::{Deserialize, Serialize};

pub type Case = crate::verify::Case<Entry, Setting>;

/// How a case runs its script.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Entry {
    /// From this resume point.
    At(Offset),
    /// By its number.
    Number(u8),
    /// A scan of this cell, with one of the four facings.
    Scan(u8, u8),
}

/// One change to the state that a case's seed gives. Later ones prevail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Setting {
    Cond(u8),
    Selected(u8),
    Won(u8),
    Size(u8),
    Era(u8),
    /// Whether the map's scripts belong to another era.
    GateClosed(bool),
    /// In every era.
    Day(u8),
    Variable(u8, u8),
    Typed([u8; 10]),
    /// A number in the record of one member, counted from 0, or of all.
    Field {
        member: Option<u8>,
        base: u8,
        width: u8,
        number: u32,
    },
    /// Only these bits of a byte, in every member's record.
    Bits {
        byte: u8,
        mask: u8,
        bits: u8,
    },
    /// Of one member, or of all.
    Roster(Option<u8>, u8),
    /// One member has so many of the item in the pack, and nobody else has any.
    Carry {
        item: u8,
        count: u8,
    },
    PacksFull(bool),
    /// The result of one of the case's rolls, counted from 0, or of all.
    Roll {
        nth: Option<u8>,
        result: u8,
    },
}

/// A random party on a map that can run the record's scripts, changed as `settings` say.
pub(super) fn state(record: RecordId, settings: &[Setting], rng: &mut Rng) -> State {
    let mut state = random_state(rng);
    state.screen = record.0 % RecordId::MAPS;
    let (mut is_gate_closed, mut carried) = (rng.u8(..16) == 0, 0);
    for &setting in settings {
        match setting {
            Setting::Cond(cond) => state.cond = cond,
            Setting::Selected(member) => state.selected = member,
            Setting::Won(won) => state.won = won,
            Setting::Size(size) => state.size = size.clamp(1, 8),
            Setting::Era(era) => state.era = era,
            Setting::GateClosed(closed) => is_gate_closed = closed,
            Setting::Day(day) => state.days = [u16::from(day) + 256 * rng.u16(..2); 10],
            Setting::Variable(id, number) => state.set_variable(Variable(id), number),
            Setting::Typed(line) => state.typed = line,
            Setting::Field { member, base, width, number } => {
                chosen(&mut state, member)
                    .for_each(|member| member.set(Field::at(base, width), number));
            }
            Setting::Bits { byte, mask, bits } => {
                let bytes = chosen(&mut state, None)
                    .filter_map(|member| member.record.get_mut(usize::from(byte)));
                bytes.for_each(|byte| *byte = *byte & !mask | bits & mask);
            }
            Setting::Roster(member, roster) => {
                chosen(&mut state, member).for_each(|member| member.roster = roster)
            }
            Setting::Carry { item, count } => {
                for member in &mut state.members {
                    for place in (0..6).flat_map(|i| [Member::PACK + i, Member::WORN + i]) {
                        member.record[place] =
                            if member.record[place] == item { !item } else { member.record[place] };
                    }
                }
                // Each item gets places of its own, so that several can be carried at once.
                for _ in 0..count.min(6) {
                    let size = state.party().len();
                    state.members[carried / 6 % size].record[Member::PACK + carried % 6] = item;
                    carried += 1;
                }
            }
            Setting::PacksFull(true) => {
                let places = state
                    .members
                    .iter_mut()
                    .flat_map(|member| &mut member.record[Member::PACK..Member::PACK + 6]);
                places.for_each(|item| *item = if *item == 0 { 0xFE } else { *item });
            }
            Setting::PacksFull(false) => {
                state.party_mut().iter_mut().for_each(|member| member.record[Member::PACK + 5] = 0)
            }
            Setting::Roll { .. } => {}
        }
    }
    state.gate = state.era.wrapping_add(is_gate_closed.into());
    state
}

fn chosen(state: &mut State, only: Option<u8>) -> impl Iterator<Item = &mut Member> {
    (0..)
        .zip(&mut state.members)
        .filter(move |(index, _)| only.is_none_or(|only| only == *index))
        .map(|(_, member)| member)
}

fn random_state(rng: &mut Rng) -> State {
    let mut state = State::default();
    let zeros = [0, 0x80, 0xE0][rng.usize(..3)];
    let mut fill = |mut bytes: &mut [u8]| {
        rng.fill(bytes);
        // An iterator would take most of an unoptimised driver's time.
        while let [byte, rest @ ..] = bytes {
            *byte *= (byte.wrapping_mul(167) >= zeros) as u8;
            bytes = rest;
        }
    };
    let mut bytes = [0; 0x85 + 5];
    fill(&mut bytes);
    fill(&mut state.walls);
    fill(&mut state.cells);
    state.members.iter_mut().for_each(|member| fill(&mut member.record));
    Variable::all()
        .for_each(|variable| state.set_variable(variable, bytes[usize::from(variable.0)]));
    [.., state.cond, state.here, state.ward, state.redraw, state.won] = bytes;
    (state.size, state.era, state.x, state.y) =
        (rng.u8(1..=8), rng.u8(..10), rng.u8(..16), rng.u8(..16));
    (state.selected, state.year, state.moved) = (rng.u8(..=state.size), rng.u16(..), rng.u16(..2));
    state.days = std::array::from_fn(|_| rng.u16(1..=180));
    for (index, member) in state.members.iter_mut().enumerate() {
        member.roster = if index == 0 { rng.u8(..24) } else { rng.u8(..32) };
        member.record[Member::STATUS] =
            [0x10, 0x40, 0x80, 0x81].get(rng.usize(..16)).copied().unwrap_or(0);
        for (place, kinds) in [(Member::SEX, 2), (Member::RACE, 5), (Member::CLASS, 8)] {
            member.record[place] = rng.u8(..kinds);
        }
    }
    state
}
