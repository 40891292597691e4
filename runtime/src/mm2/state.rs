//! Everything that scripts read and write. The numbers have the widths that the game gives them.

use super::{Field, Item, Random, Variable};
use crate::hash::StateHasher;

/// A party member.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Member {
    /// 0-23 for a player character, 24-47 for a hireling.
    pub roster: u8,
    /// The character's record, with numbers big-endian as on the Amiga.
    pub record: [u8; 130],
}

impl Default for Member {
    fn default() -> Self {
        Self { roster: 0, record: [0; 130] }
    }
}

impl Member {
    /// The offset of the sex in the record.
    pub const SEX: usize = 12;
    /// The offset of the race.
    pub const RACE: usize = 14;
    /// The offset of the class, from knight (0) to barbarian (7).
    pub const CLASS: usize = 15;
    /// The offset of the resistance against a script's damage.
    pub const RESISTANCE: usize = 24;
    /// The offset of the status: 0x10 asleep, 0x40 unconscious, 0x80 and up dead or worse.
    pub const STATUS: usize = 38;
    /// The offset of the six worn items' ids.
    pub const WORN: usize = 40;
    /// The offset of the six pack items' ids. Their charges follow, then their flags.
    pub const PACK: usize = 58;
    /// The offset of the two skills, one in each nibble.
    pub const SKILLS: usize = 80;
    /// The offset of the known spells' bits.
    pub const SPELLS: usize = 81;

    /// Reads a number. Bytes outside the record count as absent.
    #[inline]
    pub fn get(&self, field: Field) -> u32 {
        let bytes = self.record.iter().skip(field.base.into()).take(field.width.into());
        bytes.fold(0, |number, &byte| number << 8 | u32::from(byte))
    }

    /// Writes the low bytes of a number. Bytes outside the record are dropped.
    #[inline]
    pub fn set(&mut self, field: Field, number: u32) {
        let bytes = self.record.iter_mut().skip(field.base.into()).take(field.width.into());
        bytes.rev().zip(number.to_le_bytes()).for_each(|(kept, byte)| *kept = byte);
    }

    /// The status byte.
    pub fn status(&self) -> u8 {
        self.record[Self::STATUS]
    }

    /// Whether the member can act.
    pub fn is_able(&self) -> bool {
        self.status() & 0xE0 == 0
    }

    /// Whether this is a hireling, who does not help to pay.
    pub fn is_hireling(&self) -> bool {
        self.roster >= 24
    }

    /// In how many of the six places the item is in the pack or worn.
    #[inline]
    pub fn holds(&self, item: Item) -> u8 {
        (0..6)
            .map(|i| {
                u8::from(
                    self.record[Self::PACK + i] == item.0 || self.record[Self::WORN + i] == item.0,
                )
            })
            .sum()
    }
}

/// One item of [`Loot`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LootItem {
    /// The item.
    pub item: Item,
    /// Its charges.
    pub charge: u8,
    /// Its flag byte.
    pub flag: u8,
}

/// Treasure left for the Search command.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Loot {
    /// Gold.
    pub gold: u32,
    /// Gems.
    pub gems: u16,
    /// Items.
    pub items: [LootItem; 3],
    /// 0xFF once a script has left something.
    pub ready: u8,
}

/// The party and its world. The default has one member, and everything else 0.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct State {
    /// The result register: a number, and true unless 0. It carries over between scans.
    pub cond: u8,
    /// The member last picked, from 1; 0 for nobody.
    pub selected: u8,
    /// The current century, 0-9. It is also [`Variable::ERA`].
    pub era: u8,
    /// The era to which this map's scripts belong.
    pub gate: u8,
    /// The current map.
    pub screen: u8,
    /// The party's column, 0-15.
    pub x: u8,
    /// The party's row, 0-15.
    pub y: u8,
    /// The engine's copy of the party's entry in `cells`.
    pub here: u8,
    /// Not 0 after a fight was won or avoided here. The engine clears it when the party moves.
    pub won: u8,
    /// Not 0 when another scan is wanted.
    pub rescan: u8,
    /// What must be repainted: bit 0 the message line, bit 1 the text panel, bit 2 the view.
    pub redraw: u8,
    /// The party's bonus to resistance.
    pub ward: u8,
    /// How many members there are, 1-8.
    pub size: u8,
    /// Not 0 when the party has changed cell, as by fleeing.
    pub moved: u16,
    /// The year counter of era 9.
    pub year: u16,
    /// The day of the year in each era.
    pub days: [u16; 10],
    /// The last line typed, padded with spaces.
    pub typed: [u8; 10],
    /// Treasure left for the Search command.
    pub loot: Loot,
    /// The default source of random numbers.
    pub random: Random,
    variables: [u8; 144],
    /// The map's wall plane, by `y * 16 + x`.
    pub walls: [u8; 256],
    /// The map's other plane. Bit 7 says that an event lives in the cell.
    pub cells: [u8; 256],
    /// The first `size` of these are the party.
    pub members: [Member; 8],
}

/// As one block, which the derived one is not. A search spends much of its time here.
impl Clone for State {
    #[inline]
    fn clone(&self) -> State {
        State { ..*self }
    }
}

impl Default for State {
    fn default() -> Self {
        Self {
            cond: 0,
            selected: 0,
            era: 0,
            gate: 0,
            screen: 0,
            x: 0,
            y: 0,
            here: 0,
            won: 0,
            rescan: 0,
            redraw: 0,
            ward: 0,
            size: 1,
            moved: 0,
            year: 0,
            days: [0; 10],
            typed: [0; 10],
            loot: Loot::default(),
            random: Random(0),
            variables: [0; _],
            walls: [0; 256],
            cells: [0; 256],
            members: Default::default(),
        }
    }
}

impl State {
    /// A script variable; 0 if it does not [exist](Variable::exists).
    #[inline]
    pub fn variable(&self, variable: Variable) -> u8 {
        match variable {
            Variable::ERA => self.era,
            _ => self.variables.get(usize::from(variable.0)).copied().unwrap_or(0),
        }
    }

    /// Sets a script variable, if it [exists](Variable::exists).
    #[inline]
    pub fn set_variable(&mut self, variable: Variable, number: u8) {
        match variable {
            Variable::ERA => self.era = number,
            _ if variable.exists() => self.variables[usize::from(variable.0)] = number,
            _ => {}
        }
    }

    /// The members of the party, in order.
    #[inline]
    pub fn party(&self) -> &[Member] {
        &self.members[..usize::from(self.size.clamp(1, 8))]
    }

    /// The members of the party, for changing them.
    #[inline]
    pub fn party_mut(&mut self) -> &mut [Member] {
        &mut self.members[..usize::from(self.size.clamp(1, 8))]
    }

    /// The party's cell: `y * 16 + x`.
    #[inline]
    pub fn cell(&self) -> u8 {
        self.y.wrapping_mul(16).wrapping_add(self.x)
    }

    /// Whether the engine's main loop would scan now. It clears `rescan` before it does.
    pub fn wants_scan(&self) -> bool {
        self.here >= 0x80 && self.rescan != 0
    }

    /// Takes the event off the party's cell, until the map is loaded again.
    #[inline]
    pub fn clear_event(&mut self) {
        self.here &= 0x7F;
        self.cells[usize::from(self.cell())] &= 0x7F;
    }

    /// A quick hash of all of this, the same on every platform.
    pub fn digest(&self) -> u64 {
        let mut hasher = StateHasher::new();
        self.hash_into(&mut hasher);
        hasher.finish()
    }

    /// A hash of the variables, the map and the party, which are nearly all of the bytes.
    #[doc(hidden)]
    pub fn bulk_digest(&self) -> u64 {
        let mut hasher = StateHasher::new();
        self.hash_bulk_into(&mut hasher);
        hasher.finish()
    }

    /// Whether those are equal, which is quicker to tell.
    #[doc(hidden)]
    pub fn has_bulk_of(&self, other: &State) -> bool {
        (&self.cells, &self.walls, &self.variables, self.party())
            == (&other.cells, &other.walls, &other.variables, other.party())
    }

    pub(super) fn hash_into(&self, hasher: &mut StateHasher) {
        self.hash_fields_into(hasher);
        self.hash_bulk_into(hasher);
    }

    pub(super) fn hash_fields_into(&self, hasher: &mut StateHasher) {
        let (bytes, pair) =
            (u32::from_le_bytes, |low: u16, high: u16| u32::from(high) << 16 | u32::from(low));
        let day = |i: usize| pair(self.days[i], self.days[i + 1]);
        let item = |i: usize| {
            bytes([
                self.loot.items[i].item.0,
                self.loot.items[i].charge,
                self.loot.items[i].flag,
                0,
            ])
        };
        let typed =
            |i: usize| bytes(core::array::from_fn(|k| self.typed.get(i + k).copied().unwrap_or(0)));
        #[rustfmt::skip]
        hasher.words(&[
            bytes([self.cond, self.selected, self.era, self.gate]),
            bytes([self.screen, self.x, self.y, self.here]),
            bytes([self.won, self.rescan, self.redraw, self.ward]),
            pair(self.moved, self.year),
            day(0), day(2), day(4), day(6), day(8),
            typed(0), typed(4), typed(8),
            item(0), item(1), item(2),
            self.loot.gold, self.loot.gems.into(), self.loot.ready.into(), self.size.into(), self.random.0,
        ]);
    }

    fn hash_bulk_into(&self, hasher: &mut StateHasher) {
        hasher.bytes(&self.variables);
        hasher.bytes(&self.walls);
        hasher.bytes(&self.cells);
        for member in self.party() {
            let [most @ .., a, b] = &member.record;
            hasher.bytes(most);
            hasher.pair(u32::from_le_bytes([*a, *b, member.roster, 0]).into(), 0);
        }
    }
}
