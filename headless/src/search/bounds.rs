//! The numbers that a place can come to hold, by the scripts, the stand-in engine and the moves.
//!
//! A place that is not listed can hold anything, so a new one never rules a goal out.

use std::ops::Range;

use evrecomp_runtime::evd::{Flag, Opcode};
use evrecomp_runtime::mm2::{self, Field, Item, Member, Variable};

use super::effects::{Effect, Effects};
use super::numbers::Numbers;
use crate::Run;
use crate::expr::Place;
use crate::run::Session;

pub fn bounds(place: &Place, start: &Run, effects: &Effects) -> Numbers {
    let bounds = Bounds { place, now: place.get(start), effects };
    match &start.session {
        Session::Evd(session) => bounds.evd(|id| session.machine.state().flag(Flag(id))),
        Session::Mm2(session) => bounds.mm2(session.machine.state()),
    }
}

struct Bounds<'a> {
    place: &'a Place,
    now: i64,
    effects: &'a Effects,
}

impl Bounds<'_> {
    fn has(&self, effect: Effect) -> bool {
        self.effects.contains(&effect)
    }

    fn free_if(&self, changes: bool) -> Numbers {
        if changes { Numbers::any() } else { Numbers::one(self.now) }
    }

    fn written(&self, number: impl Fn(&Effect) -> Option<i64>) -> Numbers {
        Numbers::one(self.now).and(self.effects.iter().filter_map(number))
    }

    /// Whether one of these commands is given, with such operands.
    fn commands(&self, opcodes: &[Opcode], with: impl Fn(&[u32]) -> bool) -> bool {
        self.effects.iter().any(|effect| match effect {
            Effect::Command(opcode, words) => opcodes.contains(&Opcode(*opcode)) && with(words),
            _ => false,
        })
    }

    fn evd(&self, flag: impl Fn(u16) -> bool) -> Numbers {
        let (indexes, id) = (self.place.indexes, self.place.indexes[0]);
        let given = |opcodes: &[Opcode]| self.commands(opcodes, |_| true);
        let names_it =
            |words: &[u32]| words.iter().any(|word| [word & 0xFFFF, word >> 16].contains(&id));
        match self.place.family.name {
            "flag" | "flags" => {
                let count = indexes.get(1).unwrap_or(1);
                let flips = |bit: &u32| {
                    let id = (id + bit) as u16;
                    self.has(Effect::Flag(id, !flag(id)))
                };
                let free = (0..count).filter(flips).fold(0, |bits, bit| bits | 1 << bit);
                Numbers::span(self.now & !free, self.now | free)
            }
            "value" => {
                let replies = match id {
                    17 => {
                        given(&[Opcode::INVENTORY, Opcode::FIGHTER_CONTROL, Opcode::FIGHTER_CLONE])
                    }
                    18 => given(&[Opcode::WINDOW_SEND]),
                    _ => false,
                };
                let named = self.commands(&[Opcode::FIGHTER_LIST, Opcode::TIME_SOURCE], names_it);
                if replies || named || self.has(Effect::Value(id as u8, None)) {
                    return Numbers::any();
                }
                self.written(|effect| match *effect {
                    Effect::Value(to, number) if u32::from(to) == id => number.map(i64::from),
                    _ => None,
                })
            }
            "item" => self.free_if(self.commands(&[Opcode::INVENTORY], names_it)),
            "map" => self.free_if(given(&[Opcode::MAP_LOAD, Opcode::NPC_CHANGE_MAP])),
            "party" | "hero" => self.free_if(given(&[Opcode::PARTY_EDIT])),
            "list" => self.free_if(given(&[Opcode::NPC_SCHEDULE])),
            "clock_running" => self.free_if(given(&[Opcode::CLOCK_RUN])),
            "fading" | "trigger" | "character" | "reply" => Numbers::one(self.now),
            _ => Numbers::any(),
        }
    }

    fn mm2(&self, state: &mm2::State) -> Numbers {
        let (indexes, id) = (self.place.indexes, self.place.indexes[0] as u8);
        let variable = |id| {
            self.written(|effect| match *effect {
                Effect::Variable(to, number) if to == id => Some(number.into()),
                _ => None,
            })
        };
        let writes =
            |bytes: Range<usize>| bytes.into_iter().any(|at| self.has(Effect::Byte(at as u8)));
        let given = self.has(Effect::Give(Some(id))) || self.has(Effect::Give(None));
        // Any move but `take` loses the loot, and that empties it too.
        let loot = |left: bool| if left { Numbers::any() } else { Numbers::span(0, self.now) };
        let (gold, gems) = (
            self.has(Effect::LootGold) || state.loot.gold != 0,
            self.has(Effect::LootGems) || state.loot.gems != 0,
        );
        let field = |field: Field| {
            let bytes = |of: Field| usize::from(of.base)..usize::from(of.base + of.width);
            let overlaps = |other| bytes(other).any(|at| bytes(field).contains(&at));
            // Items move within the pack, and a lost fight changes hit points and status.
            let others = [Field::at(Member::PACK as u8, 18), Field::at(Member::STATUS as u8, 1)];
            let taken = [(Field::GOLD, gold), (Field::GEMS, gems)];
            self.free_if(
                writes(bytes(field))
                    || others.into_iter().chain([Field::HIT_POINTS]).any(overlaps)
                    || taken.into_iter().any(|(money, lies)| lies && overlaps(money)),
            )
        };
        match self.place.family.name {
            "var" => variable(id),
            "era" => variable(Variable::ERA.0),
            "day" => self.free_if(self.effects.iter().any(|effect| {
                matches!(*effect, Effect::Variable(id, _) if Variable(id) == Variable::ERA)
            })),
            "year" => self.free_if(self.has(Effect::Years)),
            "item" => {
                let lies = state.loot.items.iter().any(|slot| slot.item == Item(id));
                let forged = [Member::WORN, Member::PACK].into_iter().any(|at| writes(at..at + 6));
                match self.has(Effect::Take(id)) {
                    _ if given || lies || forged => Numbers::any(),
                    true => Numbers::span(0, self.now),
                    false => Numbers::one(self.now),
                }
            }
            "loot" => loot(given),
            "loot_gold" => loot(self.has(Effect::LootGold)),
            "loot_gems" => loot(self.has(Effect::LootGems)),
            "map" => self.written(|effect| match *effect {
                Effect::Travel(map) => Some(map.into()),
                _ => None,
            }),
            "at" => Numbers::span(0, (state.screen == id || self.has(Effect::Travel(id))).into()),
            "x" | "y" => Numbers::span(0, 15),
            "event" => Numbers::span(0, 1),
            "gold" => field(Field::GOLD),
            "gems" => field(Field::GEMS),
            "experience" => field(Field::EXPERIENCE),
            "class" => field(Field::at(Member::CLASS as u8, 1)),
            "byte" => field(Field::at(indexes[1] as u8, 1)),
            "size" | "roster" | "ward" | "keys" => Numbers::one(self.now),
            _ => Numbers::any(),
        }
    }
}
