//! The types of operands, and what their bits mean.

use evrecomp_runtime::mm2::{
    Class, Field, Item, LootItem, Member, RecordId, Request, Spell, TextStyle, Variable, Who,
};

macro_rules! operands {
    ($($(#[$doc:meta])* $name:ident($type:ty) = |$bytes:pat_param| $decode:expr;)+) => {
        /// Any operand, for the stages that treat all instructions alike.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Operand {
            $($(#[$doc])* $name($type)),+
        }

        /// Ties each kind of operand to its type.
        pub trait Types {
            $(type $name;)+
        }

        impl Types for Operand {
            $(type $name = $type;)+
        }

        /// The decoder of each kind of operand.
        pub struct Decode;

        #[allow(non_snake_case)]
        impl Decode {
            $(pub fn $name(bits: u128) -> $type {
                let $bytes = bits.to_le_bytes();
                $decode
            })+
        }
    };
}

operands! {
    Number(u8) = |[number, ..]| number;
    Bits(u8) = |[bits, ..]| bits;
    /// An item's flag byte.
    Flag(u8) = |[flag, ..]| flag;
    /// `y * 16 + x`.
    Cell(u8) = |[cell, ..]| cell;
    Amount(u16) = |[low, high, ..]| u16::from_le_bytes([low, high]);
    Gold(u32) = |[a, b, c, ..]| u32::from_le_bytes([a, b, c, 0]);
    Item(Item) = |[id, ..]| Item(id);
    Variable(Variable) = |[id, ..]| Variable(id);
    Field(FieldNumber) = |[number, ..]| FieldNumber(number);
    Selector(Selector) = |[selector, ..]| Selector::decode(selector);
    Monsters([u8; 10]) = |[ids @ .., _, _, _, _, _, _]| ids;
    Animated(bool) = |[opcode, ..]| matches!(opcode, 0x08 | 0x0A | 0x27);
    Style(TextStyle) = |[opcode, ..]| {
        use TextStyle::*;
        [Line, Panel, TallPanel, Door, View, Sign][usize::from(opcode - 1)]
    };
    Who(Who) = |[who, ..]| match who {
        0 => Who::Party,
        9 => Who::Selected,
        number => Who::Member(number),
    };
    BitsOrCond(Given<u8>) = |[bits, option, ..]| given(option, bits);
    ItemOrCond(Given<Item>) = |[id, option, ..]| given(option, Item(id));
    Damage(Given<u16>) = |[low, high, option, ..]| given(option, u16::from_le_bytes([low, high]));
    Sum(Sum) = |[a, b, c, option, ..]| Sum { number: u32::from_le_bytes([a, b, c, 0]), or_cond: option != 0 };
    Destination(Destination) = |[map, cell, ..]| match map {
        _ if map & 0x40 != 0 => Destination::Anywhere,
        0x80.. => Destination::AnywhereOn { map: map & 0x3F },
        _ => Destination::Cell { map, cell },
    };
    Days(Days) = |[first, last, ..]| match first {
        0xB5 => Days::Odd,
        0xB6 => Days::Even,
        _ => Days::Between(first, last),
    };
    Loot([LootItem; 3]) = |bytes| {
        [0, 3, 6].map(|at| LootItem { item: Item(bytes[at]), charge: bytes[at + 1], flag: bytes[at + 2] })
    };
    Makeup(Makeup) = |[a, b, ..]| Makeup {
        every: a & 0x20 == 0,
        which: [Trait::Class, Trait::Sex, Trait::Race, Trait::Race][usize::from(a >> 6)],
        values: [a & 0x0F, if a & 0xE0 == 0 { b } else { a } & 0x0F],
    };
    Spells(Spells) = |[a, bits, ..]| Spells {
        classes: if a & 0x80 != 0 { [3, 1] } else { [4, 2] },
        index: (a & 0x7F).wrapping_sub(FIRST_SPELL_BYTE),
        bits,
    };
    /// The line that must be typed, unless no byte could match.
    Password(Option<[u8; 10]>) = |[stored @ .., _, _, _, _, _, _]| {
        let letters = stored.map(|byte| PASSWORD_KEY - u16::from(byte));
        letters.iter().all(|&letter| letter < 0x100).then(|| letters.map(|letter| letter as u8))
    };
}

/// What `teach` calls the first byte of a member's spells.
pub const FIRST_SPELL_BYTE: u8 = 0x6E;

/// Each byte of a password is this less the letter.
pub const PASSWORD_KEY: u16 = 0x11A;

/// An operand that an option bit can replace with `cond`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Given<T> {
    Literal(T),
    Cond,
}

fn given<T>(option: u8, operand: T) -> Given<T> {
    if option != 0 { Given::Cond } else { Given::Literal(operand) }
}

/// With `or_cond`, a `cond` other than 0 takes the place of the number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sum {
    pub number: u32,
    pub or_cond: bool,
}

/// A field of a member's record, as scripts number them. Fields 0 and 1 are the roster number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FieldNumber(pub u8);

impl FieldNumber {
    /// The byte that is read or written.
    pub fn byte(self) -> Option<u8> {
        Field::from_number(self.0).map(|field| field.byte)
    }

    /// The number that sums change.
    pub fn summed(self) -> Option<Field> {
        Field::from_number(self.0).map(|f| if self.0 < 0x80 { f } else { Field::at(f.byte, 1) })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Destination {
    Cell { map: u8, cell: u8 },
    AnywhereOn { map: u8 },
    Anywhere,
}

impl Destination {
    pub fn map(self) -> Option<u8> {
        match self {
            Destination::Cell { map, .. } | Destination::AnywhereOn { map } => Some(map),
            Destination::Anywhere => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Days {
    Odd,
    Even,
    Between(u8, u8),
}

/// A byte of a member's record that a [`Makeup`] tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trait {
    Class = Member::CLASS as isize,
    Race = Member::RACE as isize,
    Sex = Member::SEX as isize,
}

/// Whether every member, or any, has one of two values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Makeup {
    pub every: bool,
    pub which: Trait,
    values: [u8; 2],
}

impl Makeup {
    pub fn values(&self) -> &[u8] {
        &self.values[usize::from(self.values[0] == self.values[1])..]
    }
}

/// Bits in byte `index` of the spells that members of two classes know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spells {
    pub classes: [u8; 2],
    pub index: u8,
    pub bits: u8,
}

impl Spells {
    /// None if the byte lies past the spells.
    pub fn each(self) -> impl Iterator<Item = Spell> {
        Spell::all().filter(move |spell| {
            let bit = spell.bit();
            spell.classes() == self.classes.map(Class)
                && usize::from(bit.byte) == Member::SPELLS + usize::from(self.index)
                && bit.mask & self.bits != 0
        })
    }
}

/// What the operand of opcode 0E stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selector {
    Service(u8),
    Overlay { record: RecordId, script: u8 },
    Undefined,
}

impl Selector {
    pub fn decode(selector: u8) -> Selector {
        /// The first and last selector that lead to each overlay, from record 60 on.
        #[rustfmt::skip]
        const OVERLAYS: [(u8, u8); 11] = [
            (0x09, 0x10), (0x11, 0x37), (0x38, 0x4B), (0x4C, 0x54), (0x56, 0x5B), (0x5C, 0x5E),
            (0x65, 0x69), (0x6A, 0x7C), (0x97, 0x98), (0xE3, 0xF3), (0xF4, 0xFB),
        ];
        match OVERLAYS.iter().position(|&(first, last)| (first..=last).contains(&selector)) {
            Some(i) => Selector::Overlay {
                record: RecordId(RecordId::MAPS + i as u8),
                script: selector - OVERLAYS[i].0 + 1,
            },
            None if Request::service_name(selector).is_some() => Selector::Service(selector),
            None => Selector::Undefined,
        }
    }
}
