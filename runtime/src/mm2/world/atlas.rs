//! The 60 maps: `map.dat` and `attrib.dat`, and which steps they allow.

use alloc::borrow::Cow;
use alloc::vec::Vec;
use core::fmt;

use crate::mm2::release::unpack;
use crate::mm2::{Facing, RecordId};
use crate::{ContentHash, LoadError, Offset, Shared};

const MAPS: usize = RecordId::MAPS as usize;

/// What is drawn on one side of an indoor cell. Whether it can be passed is another matter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// Nothing.
    Open,
    /// A wall.
    Wall,
    /// A door.
    Door,
    /// A wall with a torch.
    Torch,
}

impl Side {
    /// One side of a cell with this wall byte.
    #[inline]
    pub const fn of(wall: u8, facing: Facing) -> Side {
        [Side::Open, Side::Wall, Side::Door, Side::Torch][(wall >> shift(facing) & 3) as usize]
    }

    /// The bit of a cell's byte that bars the way out of it.
    #[inline]
    pub const fn bar(facing: Facing) -> u8 {
        1 << shift(facing)
    }
}

const fn shift(facing: Facing) -> u8 {
    6 - 2 * facing as u8
}

/// What an outdoor cell is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Terrain {
    /// Anyone can cross it.
    Open,
    /// It takes two mountaineers.
    Mountain,
    /// It takes two pathfinders.
    Forest,
    /// Water on a sea map; elsewhere desert, snow or swamp, in which a party can get lost.
    Waste,
}

impl Terrain {
    /// The terrain of a cell with this wall byte.
    #[inline]
    pub const fn of(wall: u8) -> Terrain {
        match wall & 0x1F {
            1 | 2 => Terrain::Mountain,
            4 => Terrain::Forest,
            5..=12 | 28 => Terrain::Waste,
            _ => Terrain::Open,
        }
    }
}

/// What lies across a barred way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Barrier {
    /// Indoors: a force field, a wall or a locked door.
    Side(Side),
    /// Outdoors: a mountain, a forest or deep water. The right [`Travellers`] pass it.
    Terrain(Terrain),
}

/// Which terrain a party can cross.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Travellers {
    /// It has two mountaineers.
    pub mountains: bool,
    /// It has two pathfinders.
    pub forests: bool,
    /// It walks on water.
    pub water: bool,
}

impl Travellers {
    /// Whether the barrier lets them through.
    #[inline]
    pub fn pass(self, barrier: Barrier) -> bool {
        match barrier {
            Barrier::Terrain(Terrain::Mountain) => self.mountains,
            Barrier::Terrain(Terrain::Forest) => self.forests,
            Barrier::Terrain(_) => self.water,
            Barrier::Side(_) => false,
        }
    }
}

/// The next cell, wrapped, and whether the way there crosses the map's edge.
#[inline]
pub const fn ahead(cell: u8, facing: Facing) -> (u8, bool) {
    let (x, y) = (cell & 15, cell >> 4);
    match facing {
        Facing::North => (cell.wrapping_add(16), y == 15),
        Facing::East => (y << 4 | (x + 1) & 15, x == 15),
        Facing::South => (cell.wrapping_sub(16), y == 0),
        Facing::West => (y << 4 | (x + 15) & 15, x == 0),
    }
}

/// One map, as it is when entered. Its planes are indexed by `y * 16 + x`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Map {
    /// Its number.
    pub number: u8,
    /// Indoors four [`Side`]s for each cell, outdoors its [`Terrain`].
    pub walls: [u8; 256],
    /// Each cell's [bars](Side::bar), and the flags below.
    pub cells: [u8; 256],
    /// Its entry in `attrib.dat`.
    pub attributes: [u8; 64],
}

impl Map {
    /// In a cell's byte: it is scanned.
    pub const EVENT: u8 = 0x80;
    /// A step that ends here burns light.
    pub const DARK: u8 = 0x20;
    /// The party cannot rest here.
    pub const NO_REST: u8 = 0x08;
    /// Spells fail here.
    pub const NO_MAGIC: u8 = 0x02;

    /// Whether it has terrain in place of walls. The number decides that, not the files.
    #[inline]
    pub fn is_outdoors(&self) -> bool {
        matches!(self.number, 5..=16 | 33..=44)
    }

    /// Whether its waste is water.
    #[inline]
    pub fn is_sea(&self) -> bool {
        match self.number {
            41..=44 => self.number == 44,
            _ => self.is_outdoors() && self.attributes[4] & 15 == 10,
        }
    }

    /// The map across an edge.
    #[inline]
    pub fn neighbour(&self, facing: Facing) -> u8 {
        self.attributes[5 + facing as usize]
    }

    /// A turn or a bump starts a fight one time in this many.
    #[inline]
    pub fn encounter_odds(&self) -> u8 {
        self.attributes[9]
    }

    /// Where a party that flees or gets lost ends up.
    pub fn entry_cell(&self) -> u8 {
        self.attributes[14]
    }

    /// The era to which its scripts belong.
    pub fn gate(&self) -> u8 {
        self.attributes[15]
    }

    /// What two members' might and a roll must reach to bash a door.
    pub fn door_strength(&self) -> u8 {
        self.attributes[18]
    }

    /// The chance in 100 that a failed unlock sets off no trap.
    pub fn safe_locks(&self) -> u8 {
        self.attributes[19]
    }

    /// What a door's trap does to a member who resists nothing.
    pub fn trap_damage(&self) -> u16 {
        let base: u16 = match self.number {
            ..=4 => 3,
            5..=32 => 4,
            _ => 6,
        };
        base.checked_shl(self.attributes[20].into()).unwrap_or(0)
    }

    /// Whether the cell is indoors and under a roof.
    pub fn has_roof(&self, cell: u8) -> bool {
        !self.is_outdoors() && self.attributes[32 + usize::from(cell / 8)] >> (cell % 8) & 1 != 0
    }

    /// What bars the way out of a cell whose bytes are `here` and `near`, to one with `far`.
    #[inline]
    pub fn barrier(&self, [here, near, far]: [u8; 3], facing: Facing) -> Option<Barrier> {
        if here & Side::bar(facing) == 0 {
            return None;
        }
        if !self.is_outdoors() {
            return Some(Barrier::Side(Side::of(near, facing)));
        }
        let bars = |&terrain: &Terrain| match terrain {
            Terrain::Waste => self.is_sea(),
            _ => terrain != Terrain::Open,
        };
        [far, near].map(Terrain::of).into_iter().find(bars).map(Barrier::Terrain)
    }
}

/// Where a script can send the party, though no map is there. The scan that follows reports it.
static NOWHERE: Map =
    Map { number: RecordId::MAPS, walls: [0x55; 256], cells: [0xD5; 256], attributes: [0; 64] };

/// The game's maps. Cloning an atlas is cheap.
#[derive(PartialEq, Eq)]
pub struct Atlas(Shared<Vec<Map>>);

impl Clone for Atlas {
    fn clone(&self) -> Atlas {
        Atlas(self.0.clone())
    }

    fn clone_from(&mut self, source: &Atlas) {
        if !Shared::ptr_eq(&self.0, &source.0) {
            *self = source.clone();
        }
    }
}

impl Atlas {
    /// Reads `map.dat` and `attrib.dat`, each of either release.
    pub fn parse(map_dat: &[u8], attrib_dat: &[u8]) -> Result<Atlas, LoadError> {
        let (planes, entries) = (Atlas::planes(map_dat)?, Atlas::attributes(attrib_dat)?);
        let tables = planes.as_chunks().0.as_chunks().0.iter().zip(entries.as_chunks().0);
        let maps = (0..).zip(tables).map(|(number, (&[walls, cells], &attributes))| Map {
            number,
            walls,
            cells,
            attributes,
        });
        Ok(Atlas(Shared::new(maps.collect())))
    }

    /// The Amiga's `map.dat`, from that of either release.
    pub fn planes(file: &[u8]) -> Result<Cow<'_, [u8]>, LoadError> {
        let offsets = file.get(..2 * MAPS).map(|table| table.as_chunks().0.iter());
        let map = |&offset| block(file.get(u16::from_le_bytes(offset).into()..)?, 512);
        match offsets.and_then(|offsets| offsets.map(map).collect::<Option<Vec<_>>>()) {
            Some(maps) => Ok(maps.concat().into()),
            None if file.len() == MAPS * 512 => Ok(file.into()),
            None => Err(malformed(0, "it has neither the Amiga's 30720 bytes nor a packed copy")),
        }
    }

    /// The Amiga's `attrib.dat`, from that of either release.
    pub fn attributes(file: &[u8]) -> Result<Cow<'_, [u8]>, LoadError> {
        let table: Cow<'_, [u8]> = match block(file, MAPS * 64) {
            Some(table) => table.into(),
            None if file.len() == MAPS * 64 => file.into(),
            None => Err(malformed(0, "it has neither the Amiga's 3840 bytes nor a packed copy"))?,
        };
        for (at, &byte) in table.iter().enumerate() {
            match at % 64 {
                5..=8 if byte >= RecordId::MAPS => Err(malformed(at, "a neighbour is above 59"))?,
                15 if byte > 9 => Err(malformed(at, "a map's era is above 9"))?,
                _ => {}
            }
        }
        Ok(table)
    }

    /// The Amiga's `map.dat` and `attrib.dat` with these maps.
    pub fn to_files(&self) -> [Vec<u8>; 2] {
        let planes = self.0.iter().flat_map(|map| [map.walls, map.cells]).flatten();
        [planes.collect(), self.0.iter().flat_map(|map| map.attributes).collect()]
    }

    /// A hash of the maps, whichever release they came from.
    pub fn hash(&self) -> ContentHash {
        ContentHash::of(&self.to_files().concat())
    }

    /// The 60 maps, in order.
    pub fn maps(&self) -> &[Map] {
        &self.0
    }

    /// A map. One above 59 is solid rock.
    #[inline]
    pub fn map(&self, number: u8) -> &Map {
        self.0.get(usize::from(number)).unwrap_or(&NOWHERE)
    }

    /// The map and cell one step on, whether or not the way is barred.
    #[inline]
    pub fn step(&self, map: u8, cell: u8, facing: Facing) -> (u8, u8) {
        match ahead(cell, facing) {
            (next, true) => (self.map(map).neighbour(facing), next),
            (next, false) => (map, next),
        }
    }

    /// What bars a step on a map that was just entered.
    pub fn barrier(&self, map: u8, cell: u8, facing: Facing) -> Option<Barrier> {
        let ((beyond, next), map) = (self.step(map, cell, facing), self.map(map));
        let (cell, far) = (usize::from(cell), self.map(beyond).walls[usize::from(next)]);
        map.barrier([map.cells[cell], map.walls[cell], far], facing)
    }
}

impl fmt::Debug for Atlas {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Atlas({})", self.hash())
    }
}

/// A packed block, if it holds exactly `size` bytes. Neither release's files have a magic.
fn block(bytes: &[u8], size: usize) -> Option<Vec<u8>> {
    bytes.starts_with(&(size as u32).to_le_bytes()).then(|| unpack(bytes))?
}

pub(super) fn malformed(at: usize, cause: &'static str) -> LoadError {
    LoadError::Malformed { offset: Offset(at as i32), cause }
}
