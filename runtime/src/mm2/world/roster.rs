//! The 48 characters' records: `roster.dat`.

use alloc::vec::Vec;
use core::fmt;

use super::atlas::malformed;
use crate::hash::StateHasher;
use crate::mm2::{Field, Member};
use crate::{LoadError, Shared};

const RECORDS: usize = Roster::COUNT as usize;

/// The numbers that the file has little-endian, on both machines: offset and width.
const NUMBERS: [(usize, usize); 9] =
    [(88, 2), (90, 2), (92, 2), (94, 2), (96, 2), (98, 4), (102, 4), (116, 2), (118, 2)];

/// The records of 24 player characters and 24 hirelings. Cloning a roster is cheap.
#[derive(PartialEq, Eq)]
pub struct Roster {
    records: Shared<[[u8; 130]; RECORDS]>,
    hash: u64,
}

impl Clone for Roster {
    fn clone(&self) -> Roster {
        Roster { records: self.records.clone(), hash: self.hash }
    }

    fn clone_from(&mut self, source: &Roster) {
        if !Shared::ptr_eq(&self.records, &source.records) {
            *self = source.clone();
        }
    }
}

/// Nobody.
impl Default for Roster {
    fn default() -> Roster {
        Roster::new([[0; 130]; RECORDS])
    }
}

impl Roster {
    /// How many records there are.
    pub const COUNT: u8 = 48;
    /// The number of the first hireling.
    pub const FIRST_HIRELING: u8 = 24;

    /// A roster of records whose numbers are big-endian, as in a [`Member`].
    pub fn new(records: [[u8; 130]; RECORDS]) -> Roster {
        let mut hasher = StateHasher::new();
        hasher.bytes(records.as_flattened());
        Roster { records: Shared::new(records), hash: hasher.finish() }
    }

    /// Reads the records of either release's `roster.dat`. The calendar after them is not read.
    pub fn parse(file: &[u8]) -> Result<Roster, LoadError> {
        let records = file.as_chunks().0.first_chunk().filter(|_| file.len() <= 8320);
        let size = "it has not the size of a roster: 48 records of 130 bytes, and 8320 at most";
        let roster = Roster::new(records.ok_or(malformed(0, size))?.map(swap));
        if roster.players().next().is_none() {
            return Err(malformed(Field::TOWN.base.into(), "it has no player character at an inn"));
        }
        Ok(roster)
    }

    /// The records as `roster.dat` begins with them.
    pub fn to_file(&self) -> Vec<u8> {
        self.records.iter().copied().flat_map(swap).collect()
    }

    /// A record, in use or not.
    pub fn record(&self, number: u8) -> Option<&[u8; 130]> {
        self.records.get(usize::from(number))
    }

    /// The numbers of the player characters who exist.
    pub fn players(&self) -> impl Iterator<Item = u8> + '_ {
        (0..Roster::FIRST_HIRELING).filter(|&number| self.town(number) != 0)
    }

    /// 1 plus the map of the inn where a character waits, or 0 if there is no such character.
    pub(super) fn town(&self, number: u8) -> u8 {
        self.record(number).map_or(0, |record| record[usize::from(Field::TOWN.base)])
    }

    pub(super) fn hash(&self) -> u64 {
        self.hash
    }

    pub(super) fn store(&mut self, members: &[Member]) {
        let mut records = *self.records;
        for member in members.iter().filter(|member| member.roster < Roster::COUNT) {
            records[usize::from(member.roster)] = member.record;
        }
        *self = Roster::new(records);
    }
}

impl fmt::Debug for Roster {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Roster({:016x})", self.hash)
    }
}

fn swap(mut record: [u8; 130]) -> [u8; 130] {
    NUMBERS.iter().for_each(|&(at, width)| record[at..at + width].reverse());
    record
}
