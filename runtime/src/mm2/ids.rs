//! Small typed numbers.

use core::fmt;

use super::Member;

/// One of the 71 records of the event file: 0-59 belong to maps, 60-70 are shared overlays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RecordId(pub u8);

impl RecordId {
    /// How many records there are.
    pub const COUNT: u8 = 71;
    /// How many of them belong to maps.
    pub const MAPS: u8 = 60;

    /// Every record, in order.
    pub fn all() -> impl Iterator<Item = RecordId> {
        (0..Self::COUNT).map(RecordId)
    }

    /// Whether this is an overlay, which has scripts but no triggers.
    pub const fn is_overlay(self) -> bool {
        self.0 >= Self::MAPS
    }
}

/// Prints `map_07` or `overlay_60`.
impl fmt::Display for RecordId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}_{:02}", if self.is_overlay() { "overlay" } else { "map" }, self.0)
    }
}

/// The way the party looks. North is +y and east is +x.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Facing {
    /// Mask bit 0x80.
    #[default]
    North,
    /// Mask bit 0x40.
    East,
    /// Mask bit 0x20.
    South,
    /// Mask bit 0x10.
    West,
}

impl Facing {
    /// The four facings, clockwise from north.
    pub const ALL: [Facing; 4] = [Facing::North, Facing::East, Facing::South, Facing::West];

    /// This facing's bit in a trigger's mask.
    #[inline]
    pub const fn bit(self) -> u8 {
        0x80 >> self as u8
    }

    /// The facing after this many quarter turns clockwise.
    pub const fn turned(self, quarters: usize) -> Facing {
        Facing::ALL[(self as usize + quarters % 4) % 4]
    }

    /// `N`, `E`, `S` or `W`.
    pub const fn letter(self) -> char {
        ['N', 'E', 'S', 'W'][self as usize]
    }
}

macro_rules! ids {
    ($($(#[$attribute:meta])+ $name:ident)+) => {$(
        $(#[$attribute])+
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u8);
    )+};
}

ids! {
    /// An item id; 0 is an empty slot.
    #[derive(Default)]
    Item
    /// A monster id; 0 is none.
    Monster
    /// A script variable's id.
    Variable
    /// A shop or other native code, by the selector of [`Request::Service`](super::Request::Service).
    Service
    /// One of a member's two secondary skills; 0 is none.
    Skill
    /// A member's class.
    Class
    /// A member's race.
    Race
    /// A member's sex.
    Sex
    /// A member's whole status byte. Its single conditions are [`Bits`](super::Bits).
    Status
    /// One of the 48 sorcerer spells, or from 48 on of the cleric spells.
    Spell
}

/// A class, race or sex.
pub trait Quality: Copy {
    /// Whether the member has it.
    fn fits(self, member: &Member) -> bool;
}

macro_rules! qualities {
    ($($type:ident $offset:ident),+) => {$(
        impl Quality for $type {
            #[inline]
            fn fits(self, member: &Member) -> bool {
                member.record[Member::$offset] == self.0
            }
        }
    )+};
}

qualities!(Class CLASS, Race RACE, Sex SEX);

impl Spell {
    /// How many spells each of the two schools has.
    pub const IN_SCHOOL: u8 = 48;
    /// The first spell of levels 1 to 9, and the end of the last.
    const LEVELS: [u8; 10] = [0, 7, 14, 20, 26, 31, 36, 40, 44, Spell::IN_SCHOOL];

    /// The spell of sorcerers and archers with this level and number. Panics if there is none.
    #[inline]
    pub const fn sorcerer(level: u8, number: u8) -> Spell {
        let (first, end) = (Spell::LEVELS[level as usize - 1], Spell::LEVELS[level as usize]);
        assert!(number >= 1 && number <= end - first, "the level has no such spell");
        Spell(first + number - 1)
    }

    /// The spell of clerics and paladins with this level and number. Panics if there is none.
    #[inline]
    pub const fn cleric(level: u8, number: u8) -> Spell {
        Spell(Spell::IN_SCHOOL + Spell::sorcerer(level, number).0)
    }

    /// Every spell, in order.
    pub fn all() -> impl Iterator<Item = Spell> {
        (0..2 * Spell::IN_SCHOOL).map(Spell)
    }

    /// `sorcerer` or `cleric`, the level and the number.
    pub fn place(self) -> (&'static str, u8, u8) {
        let index = self.0 % Spell::IN_SCHOOL;
        let level = Spell::LEVELS.partition_point(|&first| first <= index);
        let school = if self.0 < Spell::IN_SCHOOL { "sorcerer" } else { "cleric" };
        (school, level as u8, index - Spell::LEVELS[level - 1] + 1)
    }

    /// The classes that can learn it.
    #[inline]
    pub const fn classes(self) -> [Class; 2] {
        match self.0 < Spell::IN_SCHOOL {
            true => [Class::SORCERER, Class::ARCHER],
            false => [Class::CLERIC, Class::PALADIN],
        }
    }

    /// The bit that a member of those classes has who knows it.
    pub const fn bit(self) -> super::Bits {
        let index = self.0 % Spell::IN_SCHOOL;
        super::Field::at(Member::SPELLS as u8 + index / 8, 1).bits(1 << (index % 8))
    }
}

/// Prints `cleric_3_6`, its name in assembly and movies.
impl fmt::Display for Spell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (school, level, number) = self.place();
        write!(f, "{school}_{level}_{number}")
    }
}

impl Variable {
    /// Whether the game has this variable. A script that uses another one faults.
    pub const fn exists(self) -> bool {
        matches!(self.0, 0x00..=0x17 | 0x23 | 0x27..=0x2C | 0x32 | 0x33 | 0x3B..=0x3E | 0x80..=0x84)
    }

    /// Every variable that exists, [`ERA`](Self::ERA) last.
    pub fn all() -> impl Iterator<Item = Variable> {
        (0..=Self::ERA.0).map(Variable).filter(|variable| variable.exists())
    }
}
