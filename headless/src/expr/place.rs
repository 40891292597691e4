//! Places: the parts of a run's state that movies and goals name, such as `flag[100]`.

use std::fmt;
use std::ops::RangeInclusive;

use crate::games::{evd, mm2};
use crate::run::{Run, Session};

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

pub enum Access {
    Evd(fn(evd::View<'_>, Indexes) -> i64, fn(&mut evd::Session, Indexes, i64) -> Stored),
    Mm2(fn(mm2::View<'_>, Indexes) -> i64, fn(&mut mm2::Session, Indexes, i64) -> Stored),
}

/// One row of a game's table of places.
pub struct Family {
    pub name: &'static str,
    pub indexes: &'static [RangeInclusive<i64>],
    /// How many of the indexes must be given.
    pub required: usize,
    /// What `set` accepts.
    pub numbers: RangeInclusive<i64>,
    pub access: Access,
}

impl Family {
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
    pub fn get(&self, run: &Run) -> i64 {
        match &run.session {
            Session::Evd(session) => self.in_evd(session.view()),
            Session::Mm2(session) => self.in_mm2(session.view()),
        }
    }

    #[inline]
    pub fn in_evd(&self, view: evd::View<'_>) -> i64 {
        let Access::Evd(get, _) = self.family.access else { unreachable!("an MM2 place") };
        get(view, self.indexes)
    }

    #[inline]
    pub fn in_mm2(&self, view: mm2::View<'_>) -> i64 {
        let Access::Mm2(get, _) = self.family.access else { unreachable!("an EVD place") };
        get(view, self.indexes)
    }

    pub fn set(&self, run: &mut Run, number: i64) -> Stored {
        match (&self.family.access, &mut run.session) {
            (Access::Evd(_, set), Session::Evd(session)) => set(session, self.indexes, number),
            (Access::Mm2(_, set), Session::Mm2(session)) => set(session, self.indexes, number),
            _ => unreachable!("the other game's place"),
        }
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

/// Builds a table. A row is `name[index ranges; how many are required] in numbers, get, set;`.
macro_rules! families {
    ($game:ident: $(
        $name:literal $([$($index:expr),*; $required:literal])? in $numbers:expr, $get:expr, $set:expr;
    )*) => {
        &[$($crate::expr::Family {
            name: $name,
            indexes: &[$($($index),*)?],
            required: 0 $(+ $required)?,
            numbers: $numbers,
            access: $crate::expr::Access::$game($get, $set),
        }),*]
    };
}
pub(crate) use families;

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
