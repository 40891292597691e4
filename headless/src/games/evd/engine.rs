//! What the stand-in for the EVD engine remembers: a small sorted table of numbers.

use evrecomp_runtime::evd::{Opcode, Query};
use serde::{Deserialize, Serialize};

use crate::session::mix;

/// Saves hold the order of the variants, and hashes the numbers in `to_bits`: only add at the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Key {
    /// The answer to the conditions of a base, or to those with this first word, or both words.
    Condition(u8, Option<u32>, Option<u32>),
    /// Whether triggers of this type fire.
    Trigger(u8),
    /// An expression operand, by domain and word.
    Property(u8, u32),
    /// The id behind a character code.
    Character(u16),
    /// What commands with this opcode write.
    Reply(u8),
    /// How many of an item a character holds.
    Item {
        character: u16,
        item: u16,
    },
    PreviousList(u16),
    /// Time sources 1-3.
    Time(u8),
    /// The map in a background slot.
    Background(u8),
    /// One more than the map whose script 0 starts after this frame.
    MapSetup,
    /// The choice made in the last message.
    Choice,
    /// The answers to the coming questions, from the next one on.
    Answer(u8),
}

impl Key {
    fn default_number(self) -> i32 {
        match self {
            Key::Trigger(_) => 1,
            Key::Reply(opcode) => (Opcode(opcode) != Opcode::FIGHTER_LIST).into(),
            _ => 0,
        }
    }

    fn to_bits(self) -> (u32, u32, u32) {
        let (tag, small, a, b) = match self {
            Key::Condition(base, a, b) => {
                let given = u32::from(a.is_some()) + u32::from(b.is_some());
                (given, base, a.unwrap_or(0), b.unwrap_or(0))
            }
            Key::Trigger(kind) => (3, kind, 0, 0),
            Key::Property(domain, word) => (4, domain, word, 0),
            Key::Character(code) => (5, 0, code.into(), 0),
            Key::Reply(opcode) => (6, opcode, 0, 0),
            Key::Item { character, item } => (7, 0, character.into(), item.into()),
            Key::PreviousList(character) => (8, 0, character.into(), 0),
            Key::Time(source) => (9, source, 0, 0),
            Key::Background(slot) => (10, slot, 0, 0),
            Key::MapSetup => (11, 0, 0, 0),
            Key::Choice => (12, 0, 0, 0),
            Key::Answer(place) => (13, place, 0, 0),
        };
        (tag << 8 | u32::from(small), a, b)
    }
}

/// Defaults are left out, so that equal states have equal tables.
#[derive(Debug, Default)]
pub struct Engine(Vec<(Key, i32)>);

impl Clone for Engine {
    fn clone(&self) -> Self {
        Engine(self.0.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        self.0.clone_from(&source.0);
    }
}

impl Engine {
    #[inline(never)]
    fn find(&self, key: Key) -> Result<usize, usize> {
        self.0.binary_search_by_key(&key, |entry| entry.0)
    }

    #[inline(always)]
    pub fn get(&self, key: Key) -> i32 {
        let index = if self.0.is_empty() { None } else { self.find(key).ok() };
        index.map_or(key.default_number(), |index| self.0[index].1)
    }

    /// Says whether that changed anything.
    pub fn set(&mut self, key: Key, number: i32) -> bool {
        // A condition's 0 is no default: it hides a wider answer, or the host's own.
        let kept = number != key.default_number() || matches!(key, Key::Condition(..));
        match self.find(key) {
            Ok(index) if kept => return std::mem::replace(&mut self.0[index].1, number) != number,
            Ok(index) => drop(self.0.remove(index)),
            Err(index) if kept => self.0.insert(index, (key, number)),
            Err(_) => return false,
        }
        true
    }

    /// The narrowest answer that a movie has given to a condition.
    #[inline]
    pub fn answer(&self, Query { base, payload: [w0, w1], .. }: Query) -> Option<i32> {
        // Conditions come first, and most movies answer none.
        self.0.first().filter(|first| matches!(first.0, Key::Condition(..)))?;
        [(Some(w0), Some(w1)), (Some(w0), None), (None, None)].into_iter().find_map(|(w0, w1)| {
            self.find(Key::Condition(base, w0, w1)).ok().map(|index| self.0[index].1)
        })
    }

    /// How many of an item a character holds. `None` stands for any.
    pub fn count(&self, holder: Option<u16>, wanted: Option<u16>) -> i32 {
        let counts = self.0.iter().filter_map(|&(key, count)| match key {
            Key::Item { character, item } => (holder.is_none_or(|id| id == character)
                && wanted.is_none_or(|id| id == item))
            .then_some(count),
            _ => None,
        });
        counts.fold(0, i32::saturating_add)
    }

    pub fn take_from_everyone(&mut self, wanted: u16) {
        self.0.retain(|(key, _)| !matches!(*key, Key::Item { item, .. } if item == wanted));
    }

    pub fn has(&self, key: Key) -> bool {
        self.find(key).is_ok()
    }

    pub fn entries(&self) -> &[(Key, i32)] {
        &self.0
    }

    #[inline]
    pub fn hash_into(&self, hash: u64) -> u64 {
        self.0.iter().fold(hash, |hash, &(key, number)| {
            let (tag, a, b) = key.to_bits();
            let join = |high: u32, low: u32| u64::from(high) << 32 | u64::from(low);
            mix(mix(hash, join(tag, number as u32)), join(a, b))
        })
    }
}
