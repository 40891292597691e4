//! What EVD scripts can do, which of them can come to run, and what that leaves a place to hold.

use std::collections::{BTreeMap, BTreeSet};

use evrecomp_common::text::printable;
use evrecomp_runtime::evd::{Address, Flag, Opcode, StartMode};
use serde::{Deserialize, Serialize};

use super::engine::Key;
use super::session::Session;
use crate::explore::{self, Numbers, follow};
use crate::expr::{Expr, Place, Reading};

/// With one button of each kind that the scripts tell apart, and the chords that they ask for.
pub type Survey = explore::Survey<u16, Effect>;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Effect {
    Flag(u16, bool),
    /// `None` stands for whatever the state says.
    Value(u8, Option<i32>),
    /// An engine command that is more than presentation: the opcode and its operands.
    Command(u8, Vec<u32>),
    /// Starts the script of this mode and number, in any container.
    Start(u8, u16),
}

pub fn obstacle(goal: &Expr, start: &Session, survey: &Survey) -> Option<String> {
    let mut addresses = BTreeMap::<_, Vec<_>>::new();
    for name in survey.effects.keys() {
        if let Ok(Address { mode, number, .. }) = name.parse() {
            addresses.entry((mode.0, number)).or_default().push(name);
        }
    }
    let (machine, setup) = (&start.machine, Effect::Start(StartMode::MAP.0, 0));
    let running =
        machine.slots().flat_map(|(_, slot)| survey.of(machine.game().name(slot.script())));
    let pending = running.chain((start.engine.get(Key::MapSetup) != 0).then(|| setup.clone()));
    let reached = follow(pending.collect(), |effect| match *effect {
        Effect::Start(mode, number) => {
            let reacts = matches!(StartMode(mode), StartMode::KICK | StartMode::TALK);
            let found = addresses.get(&(mode, if reacts { 0 } else { number }));
            found.into_iter().flatten().flat_map(|name| survey.of(name)).collect()
        }
        Effect::Command(opcode, _)
            if matches!(Opcode(opcode), Opcode::MAP_SETUP | Opcode::NPC_CHANGE_MAP) =>
        {
            vec![setup.clone()]
        }
        _ => Vec::new(),
    });
    let scripts = survey.effects.iter().map(|(name, own)| (printable(name), own.clone()));
    let advice = |names: &str| {
        format!(
            "by the scripts that run or get started. It takes {names}: name every script to run \
             with --start"
        )
    };
    explore::obstacle(goal, reached, scripts, |place, all| bounds(place, start, all), advice)
}

/// A place that is not listed can hold anything, so a new one never rules a goal out.
fn bounds(place: &Place, start: &Session, effects: &BTreeSet<Effect>) -> Numbers {
    let (indexes, id, now) = (place.indexes, place.indexes[0], start.read(place));
    let has = |effect| effects.contains(&effect);
    let free_if = |changes| Numbers::free_if(changes, now);
    let commands = |opcodes: &[Opcode], with: &dyn Fn(&[u32]) -> bool| {
        effects.iter().any(|effect| match effect {
            Effect::Command(opcode, words) => opcodes.contains(&Opcode(*opcode)) && with(words),
            _ => false,
        })
    };
    let given = |opcodes: &[Opcode]| commands(opcodes, &|_| true);
    let names_it =
        |words: &[u32]| words.iter().any(|word| [word & 0xFFFF, word >> 16].contains(&id));
    match place.family.name {
        "flag" | "flags" => {
            let count = indexes.get(1).unwrap_or(1);
            let flips = |bit: &u32| {
                let id = (id + bit) as u16;
                has(Effect::Flag(id, !start.machine.state().flag(Flag(id))))
            };
            let free = (0..count).filter(flips).fold(0, |bits, bit| bits | 1 << bit);
            Numbers::span(now & !free, now | free)
        }
        "value" => {
            let replies = match id {
                17 => given(&[Opcode::INVENTORY, Opcode::FIGHTER_CONTROL, Opcode::FIGHTER_CLONE]),
                18 => given(&[Opcode::WINDOW_SEND]),
                _ => false,
            };
            let named = commands(&[Opcode::FIGHTER_LIST, Opcode::TIME_SOURCE], &names_it);
            if replies || named || has(Effect::Value(id as u8, None)) {
                return Numbers::any();
            }
            Numbers::one(now).and(effects.iter().filter_map(|effect| match *effect {
                Effect::Value(to, number) if u32::from(to) == id => number.map(i64::from),
                _ => None,
            }))
        }
        "item" => free_if(commands(&[Opcode::INVENTORY], &names_it)),
        "map" => free_if(given(&[Opcode::MAP_LOAD, Opcode::NPC_CHANGE_MAP])),
        "party" | "hero" => free_if(given(&[Opcode::PARTY_EDIT])),
        "list" => free_if(given(&[Opcode::NPC_SCHEDULE])),
        "clock_running" => free_if(given(&[Opcode::CLOCK_RUN])),
        "fading" | "trigger" | "character" | "reply" => Numbers::one(now),
        _ => Numbers::any(),
    }
}
