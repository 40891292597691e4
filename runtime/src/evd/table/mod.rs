//! The one description of commands and conditions. It declares the typed views and their decoder,
//! and tools walk it as data: the assembler, the emitter, `xref` and the table in the docs.

mod commands;
mod conditions;
mod operand;
#[cfg(test)]
mod tests;

pub use commands::CommandView;
pub use conditions::QueryView;
pub(super) use operand::Reader;
pub use operand::{Datum, ObjectName};
use {Gate::*, Length::*, Place::*, operand::Operand};

use super::{CharacterWord, Opcode, Query};

/// One opcode, or one base of conditions.
#[derive(Debug)]
pub struct Row {
    pub name: &'static str,
    /// What it changes, beyond what its fields name.
    pub effects: &'static [(Effect, Gate)],
    pub forms: &'static [Form],
}

/// One layout of a row, and the variant that it is read as.
#[derive(Debug)]
pub struct Form {
    pub variant: &'static str,
    pub doc: &'static str,
    /// The first form whose gate holds is taken.
    pub gate: Gate,
    pub fields: &'static [Field],
    /// When the count of operands is not established, so that the assembler takes any.
    pub open: Gate,
}

/// An operand. Fields take their words in order.
#[derive(Debug)]
pub struct Field {
    pub name: &'static str,
    pub kind: Kind,
    pub place: Place,
    pub uses: &'static [(Use, Gate)],
}

/// A test of arg.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gate {
    Always,
    Never,
    /// The bits of the mask have this value.
    Is(u8, u8),
    /// One of these bits is set.
    Any(u8),
}

/// Where a field is. Ranges of bits include both ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Arg(u8, u8),
    /// Bits of the next word.
    Next(u8, u8),
    /// Bits of the same word, or of the header before the first.
    Bits(u8, u8),
    /// As many words as the type needs.
    Words,
    /// A word if bit 0 of arg is set, and otherwise the default character.
    Leading,
    When(Gate),
    /// Present if enough words are left.
    Optional,
    /// All the words that are left, and how many those should be.
    Rest(Length),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Length {
    Open,
    AtLeastOne,
    /// As these bits of arg say.
    Counted(u8),
    OneIf(u8),
}

/// A field's type, without the `Option` that its place may add.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Bool,
    U8,
    U16,
    U32,
    Float,
    Character,
    Halves,
    Name,
    Words(u8),
    Floats(u8),
    WordList,
}

/// What a field's number stands for. Of halves, that is the low one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    ReadsValue,
    WritesValue,
    /// It may be the id of a value.
    MaybeValue,
    Flag,
    Character,
    Map,
    GivesItem,
    TakesItem,
    /// Item 0 is any.
    CountsItem,
    Text,
}

/// A change to what scripts can read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// The runtime carries the command out, not the engine.
    Script,
    /// The layout is unknown, but for a [leading](Place::Leading) character.
    NamesCharacter,
    /// Only what its fields name.
    Operands,
    Value(u8),
    /// A window writes this value if it replies.
    Reply(u8),
    SomeValues,
    SomeFlags,
    SomeItems,
    Clock,
    Party,
    CurrentMap,
    StartsMap,
    Lists,
    Vectors,
    Unknown,
}

impl Gate {
    #[inline(always)]
    pub const fn holds(self, arg: u8) -> bool {
        match self {
            Always => true,
            Never => false,
            Is(mask, value) => arg & mask == value,
            Any(mask) => arg & mask != 0,
        }
    }
}

/// The facts that hold for this arg.
pub fn active<T: Copy>(facts: &[(T, Gate)], arg: u8) -> impl Iterator<Item = T> {
    facts.iter().filter(move |fact| fact.1.holds(arg)).map(|fact| fact.0)
}

impl Row {
    pub fn form(&self, arg: u8) -> Option<&'static Form> {
        self.forms.iter().find(|form| form.gate.holds(arg))
    }
}

impl Field {
    /// What it stands for. A character word that the table says nothing about is a character.
    pub fn uses(&self, arg: u8) -> impl Iterator<Item = Use> {
        let is_plain = self.kind == Kind::Character && self.uses.is_empty();
        active(if is_plain { &[(Use::Character, Always)] } else { self.uses }, arg)
    }
}

macro_rules! first {
    ($first:expr $(, $others:expr)*) => {
        $first
    };
}

/// Declares an enum of views, a constant for each row, and the rows as data. A row is:
///
/// ```text
/// NUMBER CONSTANT "name" [EFFECT if GATE, ..] /// What the form does.
///     Variant if GATE { field: TYPE = PLACE => [USE if GATE, ..], .. } open(GATE) ..;
/// ```
macro_rules! table {
    (
        $(#[$doc:meta])*
        enum $view:ident$(<$life:lifetime>)?;
        const $owner:ident: $key:ty = $make:path;
        $(
            $number:literal $constant:ident $name:literal
            $([$($effect:ident $(($id:literal))? $(if $effect_gate:expr)?),*])?
            $(
                $(#[doc = $about:literal])+
                $variant:ident $(if $gate:ident $bits:tt)? {$(
                    $field:ident: $type:ty = $place:expr
                    $(=> [$($use:ident $(if $use_gate:expr)?),*])?
                ),* $(,)?} $(open($open:expr))?
            )*;
        )*
    ) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[non_exhaustive]
        pub enum $view$(<$life>)? {
            $($($(#[doc = $about])+
            #[non_exhaustive]
            $variant {
                $(#[doc = concat!("From `", stringify!($place), "`.")]
                $field: $type),*
            },)*)*
            /// The layout is not known, or operands are missing. Later releases may know more.
            #[non_exhaustive]
            Other {},
        }

        impl $owner {
            $(#[doc = concat!("Number ", stringify!($number), ".")]
            pub const $constant: $key = $make($number);)*
        }

        #[doc(hidden)]
        impl$(<$life>)? $view$(<$life>)? {
            pub const fn row(number: u8) -> Option<&'static Row> {
                Some(match number {
                    $($number => &Row {
                        name: $name,
                        effects: &[$($((Effect::$effect$(($id))?, first!($($effect_gate,)? Always))),*)?],
                        forms: &[$(Form {
                            variant: stringify!($variant),
                            doc: concat!($($about),+),
                            gate: first!($($gate $bits,)? Always),
                            fields: &[$(Field {
                                name: stringify!($field),
                                kind: <$type as Operand>::KIND,
                                place: $place,
                                uses: &[$($((Use::$use, first!($($use_gate,)? Always))),*)?],
                            }),*],
                            open: first!($($open,)? Never),
                        }),*],
                    },)*
                    _ => return None,
                })
            }

            /// Calls `visit` with each field and what it holds, in order.
            pub fn each_field<'v>(&'v self, mut visit: impl FnMut(&'static Field, Datum<'v>)) {
                let mut all = |number, variant, data: &[Datum<'v>]| {
                    let forms = Self::row(number).into_iter().flat_map(|row| row.forms);
                    let fields = forms.filter(|form| form.variant == variant).flat_map(|form| form.fields);
                    fields.zip(data).for_each(|(field, &datum)| visit(field, datum));
                };
                match self {
                    $($(Self::$variant { $($field),* } => {
                        all($number, stringify!($variant), &[$($field.datum()),*])
                    })*)*
                    Self::Other {} => {}
                }
            }

            #[inline]
            pub(in crate::evd) fn read(number: u8, mut reader: Reader<$($life)?>) -> Option<Self> {
                match number {
                    $($($number if first!($($gate $bits,)? Always).holds(reader.arg) => {
                        Some(Self::$variant { $($field: Operand::read(&mut reader, $place)?),* })
                    })*)*
                    _ => None,
                }
            }
        }
    };
}
use {first, table};
