//! The one description of commands, conditions and triggers. It declares the typed views, with
//! their decoder and encoder, and tools walk it as data: the assembler, the emitter, `xref` and
//! the tables in the docs.

mod commands;
mod conditions;
mod declare;
mod encode;
mod operand;
#[cfg(test)]
mod tests;
mod triggers;

pub use commands::{CommandView, actions};
pub use conditions::QueryView;
use declare::{first, table};
pub(super) use encode::{Writer, arg_bits};
pub(super) use operand::{Lent, Reader};
pub use triggers::TriggerView;
use {Gate::*, Length::*, Place::*, operand::Operand};

use super::{CharacterWord, ObjectName, Opcode, Query, Trigger};

/// One opcode, one base of conditions, or one type of trigger.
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
    /// A word for each of the four bits of arg from this one that is set.
    EachIf(u8),
    /// The bits of arg that no field before it stands for.
    Options,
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
    /// By reference, as are the kinds below.
    Floats(u8),
    SomeFloats,
    Text,
    WordList,
    CharacterList,
}

/// What a field holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Datum<'a> {
    Absent,
    Bool(bool),
    Number(u32),
    Float(f32),
    Character(CharacterWord),
    Halves(u16, u16),
    Name(&'a ObjectName),
    Text(&'a str),
    Words(&'a [u32]),
    Floats(&'a [f32]),
    SomeFloats(&'a [Option<f32>; 4]),
    Characters(&'a [CharacterWord]),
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
    AsksMap,
    Music,
    GivesItem,
    TakesItem,
    /// Item 0 is any.
    CountsItem,
    /// One of the [`actions`], which are these from 0 on.
    Action(&'static [&'static str]),
}

/// A change to what scripts can read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// The runtime carries the command out, not the engine.
    Script,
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

    /// The bits that are set wherever it holds.
    #[inline(always)]
    const fn bits(self) -> u8 {
        if let Is(_, bits) = self { bits } else { 0 }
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
        let is_plain =
            matches!(self.kind, Kind::Character | Kind::CharacterList) && self.uses.is_empty();
        active(if is_plain { &[(Use::Character, Always)] } else { self.uses }, arg)
    }
}
