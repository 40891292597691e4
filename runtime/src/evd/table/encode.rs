//! From the fields of a view back to its bits.

use super::{CharacterWord, Datum, Gate, Length, Place};
use crate::evd::shift_jis;

impl Datum<'_> {
    /// The word of a field that has just one.
    #[inline(always)]
    pub fn word(self) -> Option<u32> {
        Some(match self {
            Datum::Bool(on) => on.into(),
            Datum::Number(word) | Datum::Character(CharacterWord(word)) => word,
            Datum::Float(float) => float.to_bits(),
            Datum::Halves(low, high) => u32::from(high) << 16 | u32::from(low),
            _ => return None,
        })
    }

    /// The word, cut to these bits and moved there.
    #[inline(always)]
    pub(in crate::evd) fn placed(self, low: u8, high: u8) -> u64 {
        u64::from(self.word().unwrap_or(0)) << (63 - high + low) >> (63 - high)
    }
}

/// The bits of arg that a field stands for.
#[inline(always)]
pub(in crate::evd) fn arg_bits(place: Place, datum: Datum<'_>) -> u8 {
    match (place, datum) {
        (Place::Arg(low, high), _) => datum.placed(low, high) as u8,
        (Place::Options, _) => datum.placed(0, 7) as u8,
        (Place::Leading, Datum::Character(CharacterWord(1..))) => 1,
        (Place::When(Gate::Is(mask, 0)), Datum::Absent) if mask.is_power_of_two() => mask,
        (_, Datum::Absent) => 0,
        (Place::When(Gate::Is(_, bits)), _) => bits,
        (Place::When(Gate::Any(mask)), _) if mask.is_power_of_two() => mask,
        (Place::Rest(Length::OneIf(mask)), Datum::Words([_, ..])) => mask,
        (Place::Rest(Length::Counted(mask)), Datum::Characters(all)) => all.len() as u8 & mask,
        (Place::EachIf(low), Datum::SomeFloats(floats)) => {
            floats.iter().rev().fold(0, |bits, float| bits << 1 | u8::from(float.is_some())) << low
        }
        _ => 0,
    }
}

/// Gathers the operand words of fields, and hands each to `sink` once it is complete.
pub(in crate::evd) struct Writer<F> {
    arg: u8,
    /// The bits that lie in a header or a payload.
    fixed: u64,
    /// The word that [`Place::Bits`] may still add to.
    open: Option<u32>,
    sink: F,
}

impl<F: FnMut(u32)> Writer<F> {
    #[inline(always)]
    pub fn new(arg: u8, sink: F) -> Self {
        Writer { arg, fixed: 0, open: None, sink }
    }

    #[inline(always)]
    pub fn field(&mut self, place: Place, datum: Datum<'_>) {
        match (place, &mut self.open) {
            (Place::Arg(..) | Place::Options, _) => return,
            (Place::Leading, _) if self.arg & 1 == 0 => return,
            (Place::Bits(low, high), Some(word)) => return *word |= datum.placed(low, high) as u32,
            (Place::Bits(low, high), None) => return self.fixed |= datum.placed(low, high),
            _ => self.close(),
        }
        match (place, datum.word()) {
            (Place::Next(low, high), _) => self.open = Some(datum.placed(low, high) as u32),
            (_, Some(word)) => (self.sink)(word),
            (_, None) if matches!(datum, Datum::Absent) => {}
            (_, None) => self.several(datum),
        }
    }

    /// Returns the fixed bits.
    #[inline(always)]
    pub fn finish(mut self) -> u64 {
        self.close();
        self.fixed
    }

    #[inline(always)]
    fn close(&mut self) {
        if let Some(word) = self.open.take() {
            (self.sink)(word);
        }
    }

    fn several(&mut self, datum: Datum<'_>) {
        let sink = &mut self.sink;
        match datum {
            Datum::Words(words) => words.iter().copied().for_each(sink),
            Datum::Floats(floats) => floats.iter().for_each(|float| sink(float.to_bits())),
            Datum::SomeFloats(some) => some.iter().flatten().for_each(|it| sink(it.to_bits())),
            Datum::Characters(characters) => characters.iter().for_each(|word| sink(word.0)),
            Datum::Name(name) => name.words().into_iter().for_each(sink),
            Datum::Text(text) => {
                let (mut word, mut shift) = (0, 0);
                let bytes = |letter| shift_jis::encode(letter).or_else(|| shift_jis::encode('?'));
                for byte in text.chars().filter_map(bytes).flatten() {
                    (word, shift) = (word | u32::from(byte) << shift, (shift + 8) % 32);
                    if shift == 0 {
                        sink(core::mem::take(&mut word));
                    }
                }
                // It has the zero byte that ends the text.
                sink(word);
            }
            _ => {}
        }
    }
}
