//! Small typed numbers.

use core::fmt;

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
    pub const fn bit(self) -> u8 {
        0x80 >> self as u8
    }

    /// `N`, `E`, `S` or `W`.
    pub const fn letter(self) -> char {
        ['N', 'E', 'S', 'W'][self as usize]
    }
}

/// An item id; 0 is an empty slot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Item(pub u8);

/// A script variable's id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Variable(pub u8);

impl Variable {
    /// The variable that is the current era.
    pub const ERA: Variable = Variable(0x84);

    /// Whether the game has this variable. A script that uses another one faults.
    pub const fn exists(self) -> bool {
        matches!(self.0, 0x00..=0x17 | 0x23 | 0x27..=0x2C | 0x32 | 0x33 | 0x3B..=0x3E | 0x80..=0x84)
    }

    /// Every variable that exists, [`ERA`](Self::ERA) last.
    pub fn all() -> impl Iterator<Item = Variable> {
        (0..=Self::ERA.0).map(Variable).filter(|variable| variable.exists())
    }
}
