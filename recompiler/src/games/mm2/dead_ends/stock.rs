//! The items and money that a goal depends on.
//!
//! A script that can be repeated gives them without end. So each has a ceiling, with room for what
//! the party begins with and one of each gift, and for all that the scripts or the goal ask for.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{Hash, Hasher};

use evrecomp_headless::Run;
use evrecomp_headless::jobs::{Statement, Trial};
use evrecomp_runtime::mm2::{Field, Member, State};

use super::graph::{PURSES, bytes, purse};
use super::machine;
use crate::games::mm2::Action;
use crate::games::mm2::decode::Given;
use crate::symbols::Kind;
use crate::tools::dead_ends::{NodeId, Slice, compared_with, set};

/// With fewer free places in the packs, what is not needed is dropped.
const ROOM: usize = 8;

pub struct Stock {
    /// Each with its ceiling.
    items: BTreeMap<u8, u64>,
    /// The items that no script gives.
    foreign: Vec<u8>,
    /// For each of the purses that matters, its ceiling, unless each member's share counts.
    purses: Vec<(Field, &'static str, Option<u64>)>,
}

fn count(state: &State, item: u8) -> u64 {
    let places = |member: &Member| {
        [Member::WORN, Member::PACK]
            .map(|at| member.record[at..at + 6].iter().filter(|&&id| id == item).count())
    };
    state.party().iter().flat_map(places).sum::<usize>() as u64
}

fn total(state: &State, field: Field) -> u64 {
    state.party().iter().map(|member| u64::from(member.get(field))).sum()
}

fn in_loot(state: &State, field: Field) -> u32 {
    if field == Field::GOLD { state.loot.gold } else { state.loot.gems.into() }
}

impl Stock {
    /// `actions` are those that matter.
    pub fn new(trial: &Trial, slice: &Slice, actions: &BTreeMap<NodeId, Action>) -> Stock {
        let state = machine(trial.start()).state();
        let asked = |family| {
            compared_with(&trial.goal, family).into_iter().map(i64::unsigned_abs).max().unwrap_or(0)
        };
        let wanted = slice.numbers(Kind::Item).flat_map(u8::try_from).filter(|&id| id != 0);
        // How many copies of each item the scripts give, and how many they can tell apart.
        let (mut given, mut needed, mut money) = ([0; 256], [1; 256], [0; 2]);
        for (&id, action) in actions {
            match *action {
                Action::TakeItem { item } => needed[usize::from(item.0)] += 1,
                Action::CountItem { item } => {
                    if let Some(&Action::Threshold { least }) =
                        slice.graph[id].next.first().and_then(|it| actions.get(it))
                    {
                        needed[usize::from(item.0)] += u64::from(least);
                    }
                }
                Action::GiveItem { item: Given::Literal(item), .. } => {
                    given[usize::from(item.0)] += 1
                }
                Action::Loot { gold, gems, items } => {
                    items.iter().for_each(|slot| given[usize::from(slot.item.0)] += 1);
                    money = [money[0] + u64::from(gold), money[1] + u64::from(gems)];
                }
                Action::PayGold { amount } => money[0] += u64::from(amount),
                Action::PayGems { amount } => money[1] += u64::from(amount),
                Action::Add { field, amount, .. } => {
                    let most = u64::from(amount.number.max(if amount.or_cond { 255 } else { 0 }));
                    let which = PURSES.iter().position(|it| Some(it.0) == field.summed());
                    which.into_iter().for_each(|it| money[it] += most * state.party().len() as u64);
                }
                _ => {}
            }
        }
        let purses = PURSES.into_iter().zip(money).filter_map(|((field, name), moved)| {
            let has_shares = bytes(field.base, field.width).into_iter().any(|bit| slice.has(bit));
            let ceiling = (total(state, field) + moved).saturating_add(asked(name));
            (has_shares || slice.has(purse(field))).then_some((
                field,
                name,
                (!has_shares).then_some(ceiling),
            ))
        });
        let ceiling = |id: u8| {
            (count(state, id) + given[usize::from(id)]).max(needed[usize::from(id)] + asked("item"))
        };
        let items: BTreeMap<_, _> = wanted.map(|id| (id, ceiling(id))).collect();
        let foreign = items.keys().copied().filter(|&id| given[usize::from(id)] == 0).collect();
        Stock { purses: purses.collect(), items, foreign }
    }

    pub fn hash(&self, state: &State, hasher: &mut impl Hasher) {
        for (&id, &ceiling) in &self.items {
            let lying = state.loot.items.iter().filter(|slot| slot.item.0 == id).count();
            (count(state, id).min(ceiling), lying).hash(hasher);
        }
        for &(field, _, ceiling) in &self.purses {
            (ceiling.map(|most| total(state, field).min(most)), in_loot(state, field)).hash(hasher);
        }
    }

    pub fn is_in_loot(&self, state: &State) -> bool {
        state.loot.items.iter().any(|slot| self.items.contains_key(&slot.item.0))
            || self.purses.iter().any(|it| in_loot(state, it.0) != 0)
    }

    /// Drops what is above a ceiling and, if room is short, what does not matter.
    pub fn tidy(&self, run: &Run, state: &State) -> Vec<Statement> {
        let packs =
            state.party().iter().flat_map(|member| &member.record[Member::PACK..Member::PACK + 6]);
        let is_full = packs.clone().filter(|&&id| id == 0).count() < ROOM && !self.items.is_empty();
        let junk = BTreeSet::from_iter(
            packs.filter(|&id| is_full && *id != 0 && !self.items.contains_key(id)),
        );
        let extra = self.items.iter().filter(|it| count(state, *it.0) > *it.1);
        let items = junk.into_iter().map(|id| (id, &0)).chain(extra);
        let items = items.map(|(&id, &kept)| set(run, "item", &[id.into()], kept as i64));
        let money = self.purses.iter().filter_map(|&(field, name, ceiling)| {
            Some(set(run, name, &[], ceiling.filter(|&most| total(state, field) > most)? as i64))
        });
        items.chain(money).collect()
    }

    /// What buying and selling could bring.
    pub fn trades(&self, run: &Run, state: &State) -> Vec<Statement> {
        let lacking = self.foreign.iter().filter(|&&id| count(state, id) == 0);
        let most = |field: Field| (1 << (8 * field.width - 1)) - 1;
        let money = self
            .purses
            .iter()
            .map(|it| set(run, it.1, &[], it.2.unwrap_or(!0).min(most(it.0)) as i64));
        lacking.map(|&id| set(run, "item", &[id.into()], 1)).chain(money).collect()
    }

    pub fn left_out(&self) -> Option<&'static str> {
        let has_ceiling = !self.items.is_empty() || self.purses.iter().any(|it| it.2.is_some());
        has_ceiling.then_some("hoards of an item or of money, beyond all that the scripts ask for")
    }
}
