//! The types of fields, and how each is read from its place.

use super::{CharacterWord, Kind, Place};

/// What a field holds, for tools that walk the table.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Datum<'a> {
    Absent,
    Bool(bool),
    Number(u32),
    Float(f32),
    Character(CharacterWord),
    Halves(u16, u16),
    Name(&'a ObjectName),
    Words(&'a [u32]),
    Floats(&'a [f32]),
}

pub(in crate::evd) struct Reader<'a> {
    pub arg: u8,
    /// What [`Place::Bits`] reads: a header, a query's payload, or the word last taken.
    pub held: u64,
    pub words: &'a [u32],
}

impl Reader<'_> {
    #[inline(always)]
    fn take<const N: usize>(&mut self) -> Option<[u32; N]> {
        let (taken, rest) = self.words.split_first_chunk()?;
        self.words = rest;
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
            Place::Leading if self.arg & 1 == 0 => return Some(0),
            _ => return self.take().map(|[word]| word),
        };
        Some((word << (63 - high) >> (63 - high + low)) as u32)
    }
}

pub(super) trait Operand<'a>: Sized {
    const KIND: Kind;

    /// `None` if the words have run out.
    fn read(reader: &mut Reader<'a>, place: Place) -> Option<Self>;
    fn datum(&self) -> Datum<'_>;
}

macro_rules! operands {
    ($([$($generics:tt)*] $type:ty: $kind:expr, $read:expr, $datum:expr;)*) => {$(
        impl<'a, $($generics)*> Operand<'a> for $type {
            const KIND: Kind = $kind;

            #[inline(always)]
            fn read(reader: &mut Reader<'a>, place: Place) -> Option<Self> {
                let read: fn(&mut Reader<'a>, Place) -> Option<Self> = $read;
                read(reader, place)
            }

            #[inline]
            fn datum(&self) -> Datum<'_> {
                let datum: fn(&Self) -> Datum<'_> = $datum;
                datum(self)
            }
        }
    )*};
}

operands! {
    [] bool: Kind::Bool, |r, at| Some(r.bits(at)? != 0), |&on| Datum::Bool(on);
    [] u8: Kind::U8, |r, at| Some(r.bits(at)? as u8), |&number| Datum::Number(number.into());
    [] u16: Kind::U16, |r, at| Some(r.bits(at)? as u16), |&number| Datum::Number(number.into());
    [] u32: Kind::U32, |r, at| r.bits(at), |&number| Datum::Number(number);
    [] f32: Kind::Float, |r, at| r.bits(at).map(f32::from_bits), |&float| Datum::Float(float);
    [] CharacterWord: Kind::Character, |r, at| r.bits(at).map(CharacterWord), |&who| Datum::Character(who);
    [] (u16, u16): Kind::Halves,
        |r, at| r.bits(at).map(|word| (word as u16, (word >> 16) as u16)),
        |&(low, high)| Datum::Halves(low, high);
    [] ObjectName: Kind::Name,
        |r, _| r.take::<4>().map(|words| ObjectName(words.map(u32::to_le_bytes))),
        |name| Datum::Name(name);
    [const N: usize] [u32; N]: Kind::Words(N as u8), |r, _| r.take(), |words| Datum::Words(words);
    [const N: usize] [f32; N]: Kind::Floats(N as u8),
        |r, _| r.take().map(|words| words.map(f32::from_bits)),
        |floats| Datum::Floats(floats);
    [] &'a [u32]: Kind::WordList, |r, _| Some(r.words), |words| Datum::Words(words);
    [T: Operand<'a>] Option<T>: T::KIND,
        |r, at| match at {
            Place::When(gate) if gate.holds(r.arg) => T::read(r, Place::Words).map(Some),
            Place::When(_) => Some(None),
            _ => Some(T::read(r, Place::Words)),
        },
        |option| option.as_ref().map_or(Datum::Absent, T::datum);
}

/// The name of an object or a part, as a command holds it in four words.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ObjectName([[u8; 4]; 4]);

impl ObjectName {
    /// The bytes before the first zero.
    pub fn as_bytes(&self) -> &[u8] {
        self.0.as_flattened().split(|&byte| byte == 0).next().unwrap_or_default()
    }
}

impl core::fmt::Debug for ObjectName {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        write!(f, "\"{}\"", self.as_bytes().escape_ascii())
    }
}
