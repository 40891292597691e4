//! Places: the parts of a run's state that movies and goals name, such as `flag[100]`.

use std::any::Any;
use std::fmt;
use std::ops::RangeInclusive;

use super::Happening;

/// The indexes in a place's brackets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Indexes {
    numbers: [u32; 3],
    count: usize,
}

impl Indexes {
    pub fn as_slice(&self) -> &[u32] {
        &self.numbers[..self.count]
    }

    pub fn get(&self, position: usize) -> Option<u32> {
        self.as_slice().get(position).copied()
    }

    pub fn with(mut self, number: u32) -> Self {
        self.numbers[self.count] = number;
        self.count += 1;
        self
    }
}

impl std::ops::Index<usize> for Indexes {
    type Output = u32;

    fn index(&self, position: usize) -> &u32 {
        &self.numbers[position]
    }
}

/// The cause, if the number cannot be stored.
pub type Stored = Result<(), &'static str>;

/// A state, or a view of one, that has a game's places.
pub trait Reading {
    fn read(&self, place: &Place) -> i64;

    fn has_happened(&self, _: &Happening) -> bool {
        false
    }
}

/// See [`Family::of_name`].
pub type OfName = (RangeInclusive<i64>, fn(u32, Option<u32>) -> Option<Indexes>);

/// One row of a game's table of places.
pub struct Family {
    pub name: &'static str,
    pub indexes: &'static [RangeInclusive<i64>],
    /// How many of the indexes must be given.
    pub required: usize,
    /// What `set` accepts.
    pub numbers: RangeInclusive<i64>,
    /// The kind of symbol that can stand for the index at `named_at`.
    pub named_by: &'static str,
    pub named_at: usize,
    /// For a family whose names may be followed by whose place is meant, as in `might[2]`: that index's
    /// range, and the way from the name's number and it to the place's indexes. `None` asks for it.
    pub of_name: Option<OfName>,
    /// Why a first index is no place, where its range does not tell.
    pub lacks: fn(u32) -> Option<String>,
    /// The family and index of the same place under another name.
    pub alias: Option<(&'static str, u32)>,
    /// Whether checkpoints list its changes. Not if it changes all the time.
    pub is_recorded: bool,
    /// The first version of movies that has it. In older ones, the word is free for a name.
    pub since: u8,
    /// The functions that read and write it, in types of the game's own.
    pub access: [&'static (dyn Any + Send + Sync); 2],
}

impl Family {
    #[rustfmt::skip]
    pub const PLAIN: Family = Family {
        name: "", indexes: &[], required: 0, numbers: BIT,
        named_by: "person", named_at: 0, of_name: None, lacks: |_| None, alias: None,
        is_recorded: true, since: 1, access: [&(), &()],
    };

    /// Every place with just the required indexes, or none if there are too many to go through.
    pub fn places(&'static self) -> Vec<Place> {
        let ranges = &self.indexes[..self.required];
        let total: f64 = ranges.iter().map(|r| (r.end() - r.start() + 1) as f64).product();
        if total > 10_000.0 {
            return Vec::new();
        }
        let all = ranges.iter().fold(vec![Indexes::default()], |shorter, range| {
            shorter.iter().flat_map(|head| range.clone().map(|i| head.with(i as u32))).collect()
        });
        all.into_iter().map(|indexes| Place { family: self, indexes }).collect()
    }
}

#[derive(Clone, Copy)]
pub struct Place {
    pub family: &'static Family,
    pub indexes: Indexes,
}

/// A place is only ever used with the game whose table it was found in.
impl Place {
    #[inline]
    pub fn getter<G: Any>(&self) -> &'static G {
        self.family.access[0].downcast_ref().expect("another game's place")
    }

    pub fn setter<S: Any>(&self) -> &'static S {
        self.family.access[1].downcast_ref().expect("another game's place")
    }
}

impl PartialEq for Place {
    fn eq(&self, other: &Self) -> bool {
        (self.family.name, self.indexes) == (other.family.name, other.indexes)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.family.name)?;
        let Some((first, others)) = self.indexes.as_slice().split_first() else { return Ok(()) };
        write!(f, "[{first}")?;
        others.iter().try_for_each(|index| write!(f, ", {index}"))?;
        f.write_str("]")
    }
}

/// Builds a table, given the two types that wrap its functions. A row is
/// `name[index ranges; how many are required] in numbers, get, set, other fields;`.
#[doc(hidden)]
#[macro_export]
macro_rules! families {
    ($getter:ident, $setter:ident: $(
        $name:literal $([$($index:expr),*; $required:literal])? in $numbers:expr,
        $get:expr, $set:expr $(, $field:ident: $value:expr)*;
    )*) => {
        &[$($crate::expr::Family {
            name: $name,
            indexes: &[$($($index),*)?],
            required: 0 $(+ $required)?,
            numbers: $numbers,
            access: [&$getter($get), &$setter($set)],
            $($field: $value,)*
            ..$crate::expr::Family::PLAIN
        }),*]
    };
}

pub const BIT: RangeInclusive<i64> = 0..=1;
pub const BYTE: RangeInclusive<i64> = 0..=0xFF;
pub const HALF: RangeInclusive<i64> = 0..=0xFFFF;
pub const WORD: RangeInclusive<i64> = 0..=0xFFFF_FFFF;
pub const SIGNED: RangeInclusive<i64> = i32::MIN as i64..=i32::MAX as i64;

/// Stores a number that is known to fit.
pub fn store<T>(place: &mut T, number: T) -> Stored {
    *place = number;
    Ok(())
}
