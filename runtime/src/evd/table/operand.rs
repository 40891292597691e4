//! The types of fields, and how each is read from its place.

use alloc::string::String;
use alloc::vec::Vec;
use core::cell::OnceCell;

use super::{CharacterWord, Datum, Kind, Place};
use crate::evd::{ObjectName, shift_jis};

/// How many operands can be lent as floats. No layout has one further on.
const FLOATS: usize = 12;

/// What a view borrows and the words cannot lend. No form needs more than one of these.
#[derive(Clone, Debug)]
pub(in crate::evd) enum Lent {
    Floats([f32; FLOATS]),
    SomeFloats([Option<f32>; 4]),
    Name(ObjectName),
    Text(String),
    Characters(Vec<CharacterWord>),
}

pub(in crate::evd) struct Reader<'a> {
    pub arg: u8,
    /// The bits of arg that the fields so far stand for.
    pub explained: u8,
    /// What [`Place::Bits`] reads: a header, a query's payload, or the word last taken.
    held: u64,
    all: &'a [u32],
    left: &'a [u32],
    lent: &'a OnceCell<Lent>,
}

impl<'a> Reader<'a> {
    #[inline(always)]
    pub fn new(arg: u8, held: u64, words: &'a [u32], lent: &'a OnceCell<Lent>) -> Self {
        Reader { arg, explained: 0, held, all: words, left: words, lent }
    }

    #[inline(always)]
    pub(super) fn field<T: Operand<'a>>(&mut self, place: Place) -> Option<T> {
        let operand = T::read(self, place)?;
        self.explained |= super::encode::arg_bits(place, operand.datum());
        Some(operand)
    }

    #[inline(always)]
    fn take<const N: usize>(&mut self) -> Option<[u32; N]> {
        let (taken, rest) = self.left.split_first_chunk()?;
        self.left = rest;
        Some(*taken)
    }

    #[inline(always)]
    fn bits(&mut self, place: Place) -> Option<u32> {
        let (word, low, high) = match place {
            Place::Arg(low, high) => (self.arg.into(), low, high),
            Place::Bits(low, high) => (self.held, low, high),
            Place::Next(low, high) => {
                self.held = self.take::<1>()?[0].into();
                (self.held, low, high)
            }
            Place::Options => return Some((self.arg & !self.explained).into()),
            Place::Leading if self.arg & 1 == 0 => return Some(0),
            _ => return Some(self.take::<1>()?[0]),
        };
        Some((word << (63 - high) >> (63 - high + low)) as u32)
    }

    #[inline(always)]
    fn floats<const N: usize>(&mut self) -> Option<&'a [f32; N]> {
        let start = self.all.len() - self.left.len();
        self.take::<N>()?;
        lend_floats(self.lent, self.all).get(start..)?.first_chunk()
    }

    /// A float for each of the four bits of arg from `low` that is set.
    #[inline(always)]
    fn some_floats(&mut self, low: u8) -> Option<&'a [Option<f32>; 4]> {
        let mut floats = [None; 4];
        for (bit, float) in (low..).zip(&mut floats) {
            if self.arg >> bit & 1 != 0 {
                *float = Some(f32::from_bits(self.take::<1>()?[0]));
            }
        }
        let Lent::SomeFloats(floats) = self.lent.get_or_init(|| Lent::SomeFloats(floats)) else {
            return None;
        };
        Some(floats)
    }
}

fn lend_floats<'a>(lent: &'a OnceCell<Lent>, words: &[u32]) -> &'a [f32] {
    let float = |index| f32::from_bits(words.get(index).copied().unwrap_or(0));
    match lent.get_or_init(|| Lent::Floats(core::array::from_fn(float))) {
        Lent::Floats(floats) => floats,
        _ => &[],
    }
}

fn lend_name(lent: &OnceCell<Lent>, name: ObjectName) -> Option<&ObjectName> {
    if let Lent::Name(name) = lent.get_or_init(|| Lent::Name(name)) { Some(name) } else { None }
}

fn lend_text<'a>(lent: &'a OnceCell<Lent>, words: &[u32]) -> Option<&'a str> {
    let text = || {
        let bytes = words.iter().flat_map(|word| word.to_le_bytes());
        Lent::Text(shift_jis::decode(&bytes.take_while(|&byte| byte != 0).collect::<Vec<_>>()))
    };
    if let Lent::Text(text) = lent.get_or_init(text) { Some(text) } else { None }
}

fn lend_characters<'a>(lent: &'a OnceCell<Lent>, words: &[u32]) -> Option<&'a [CharacterWord]> {
    let all = || Lent::Characters(words.iter().copied().map(CharacterWord).collect());
    if let Lent::Characters(all) = lent.get_or_init(all) { Some(all) } else { None }
}

pub(super) trait Operand<'a>: Sized {
    const KIND: Kind;

    /// `None` if the words have run out.
    fn read(reader: &mut Reader<'a>, place: Place) -> Option<Self>;
    fn datum(&self) -> Datum<'_>;
}

macro_rules! operands {
    ($(
        [$($generics:tt)*] $type:ty = $kind:expr,
        |$reader:ident, $place:pat_param| $read:expr,
        |$operand:pat_param| $datum:expr;
    )*) => {$(
        impl<'a, $($generics)*> Operand<'a> for $type {
            const KIND: Kind = $kind;

            #[inline(always)]
            fn read($reader: &mut Reader<'a>, $place: Place) -> Option<Self> {
                $read
            }

            #[inline(always)]
            fn datum(&self) -> Datum<'_> {
                let $operand = self;
                $datum
            }
        }
    )*};
}

operands! {
    [] bool = Kind::Bool, |r, at| Some(r.bits(at)? != 0), |&on| Datum::Bool(on);
    [] u8 = Kind::U8, |r, at| Some(r.bits(at)? as u8), |&number| Datum::Number(number.into());
    [] u16 = Kind::U16, |r, at| Some(r.bits(at)? as u16), |&number| Datum::Number(number.into());
    [] u32 = Kind::U32, |r, at| r.bits(at), |&number| Datum::Number(number);
    [] f32 = Kind::Float, |r, at| Some(f32::from_bits(r.bits(at)?)), |&float| Datum::Float(float);
    [] CharacterWord = Kind::Character,
        |r, at| Some(CharacterWord(r.bits(at)?)),
        |&character| Datum::Character(character);
    [] (u16, u16) = Kind::Halves,
        |r, at| r.bits(at).map(|word| (word as u16, (word >> 16) as u16)),
        |&(low, high)| Datum::Halves(low, high);
    [] ObjectName = Kind::Name,
        |r, _| r.take().map(ObjectName::from_words),
        |name| Datum::Name(name);
    [] &'a ObjectName = Kind::Name,
        |r, _| lend_name(r.lent, ObjectName::from_words(r.take()?)),
        |name| Datum::Name(name);
    [] &'a str = Kind::Text,
        |r, _| if r.left.is_empty() { None } else { lend_text(r.lent, r.left) },
        |text| Datum::Text(text);
    [const N: usize] [u32; N] = Kind::Words(N as u8), |r, _| r.take(), |words| Datum::Words(words);
    [const N: usize] &'a [f32; N] = Kind::Floats(N as u8),
        |r, _| r.floats(),
        |&floats| Datum::Floats(floats);
    [] Option<&'a [Option<f32>; 4]> = Kind::SomeFloats,
        |r, at| match at {
            Place::EachIf(low) if r.arg >> low & 0xF != 0 => r.some_floats(low).map(Some),
            _ => Some(None),
        },
        |floats| floats.map_or(Datum::Absent, Datum::SomeFloats);
    [] &'a [u32] = Kind::WordList, |r, _| Some(r.left), |words| Datum::Words(words);
    [] &'a [CharacterWord] = Kind::CharacterList,
        |r, _| lend_characters(r.lent, r.left),
        |characters| Datum::Characters(characters);
    [T: Operand<'a>] Option<T> = T::KIND,
        |r, at| match at {
            Place::When(gate) if gate.holds(r.arg) => T::read(r, Place::Words).map(Some),
            Place::When(_) => Some(None),
            _ => Some(T::read(r, Place::Words)),
        },
        |option| match option {
            Some(operand) => operand.datum(),
            None => Datum::Absent,
        };
}
