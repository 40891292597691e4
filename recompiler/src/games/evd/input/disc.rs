//! The disc's hidden table of contents, and what its entry numbers mean.

use std::ops::RangeInclusive;

use super::extent::{Extent, damaged};
use crate::Diagnostic;

pub const SECTOR: u64 = 2048;
const ENTRIES: usize = 4608;

/// A place in the table of contents.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct EntryId(pub u16);

/// Where an entity pack's headers are, and whose pack it is.
pub struct Pack {
    /// The slot of entry 5 that holds the headers of this kind of entity.
    pub index_slot: u16,
    /// Its place among that kind.
    pub position: u16,
    pub character: u16,
}

impl EntryId {
    /// The table of contents itself.
    pub const TABLE: EntryId = EntryId(0);
    /// The archive of detached headers.
    pub const INDEX: EntryId = EntryId(5);

    /// The entry that the community tool writes to a file of this name: `NNNN_label.ext`.
    pub fn of_file(path: &std::path::Path) -> Option<EntryId> {
        let (digits, rest) = path.file_name()?.as_encoded_bytes().split_at_checked(4)?;
        let fits = digits.iter().all(u8::is_ascii_digit) && matches!(rest, [b'_' | b'.', ..]);
        let number = str::from_utf8(digits).ok().filter(|_| fits)?.parse().ok()?;
        (usize::from(number) < ENTRIES).then_some(EntryId(number))
    }

    /// The slot of entry 5 that holds this entry's header, if it is a bare payload.
    pub fn header_slot(self) -> Option<u16> {
        Some(match self.0 {
            186 => 0,
            204 => 1,
            185 => 7,
            187 => 9,
            203 => 10,
            189..=201 => self.0 - 189 + 11,
            206 => 25,
            176..=179 => 29 - (self.0 - 176),
            180 => 30,
            188 => 31,
            _ => return None,
        })
    }

    pub fn pack(self) -> Option<Pack> {
        // People, monsters, props, equipment and effects, each with its first character id.
        const KINDS: [(RangeInclusive<u16>, u16); 5] = [
            (1206..=1510, 0),
            (1511..=1687, 1000),
            (1688..=1938, 2000),
            (1939..=2125, 3000),
            (2126..=2425, 4000),
        ];
        let (index_slot, (entries, first)) =
            (2..).zip(KINDS).find(|(_, (entries, _))| entries.contains(&self.0))?;
        let position = self.0 - entries.start();
        Some(Pack { index_slot, position, character: first + position })
    }

    pub fn map(self) -> Option<u16> {
        (207..=1205).contains(&self.0).then(|| self.0 - 206)
    }

    pub fn needs_index(self) -> bool {
        self.header_slot().is_some() || self.pack().is_some()
    }
}

/// A used entry, in bytes of the image.
pub struct Entry {
    pub id: EntryId,
    pub start: u64,
    pub size: u64,
}

/// Descrambles the table of contents.
pub fn entries(image: &Extent, sector: u64) -> Result<Vec<Entry>, Diagnostic> {
    const SEED: u32 = 0x1357_8642;
    let table = image.read(sector * SECTOR, 12 * ENTRIES as u64)?;
    let words = table.as_chunks().0;
    if words.len() < 3 * ENTRIES {
        return Err(damaged("truncated", image.size, "the image ends in its table of contents"));
    }
    let bytes = |word, key| u64::from((u32::from_le_bytes(word) ^ key) & 0xFF_FFFF) * SECTOR;
    let mut key = SEED;
    let mut entries = Vec::new();
    for id in 0..ENTRIES {
        let start = bytes(words[id], key);
        key ^= key << 1;
        let size = bytes(words[ENTRIES + id], key);
        key ^= !SEED;
        // The third array, of logical ids, is not needed, but it moves the key on.
        key ^= (key << 2) ^ SEED;
        entries.push(Entry { id: EntryId(id as u16), start, size });
    }
    entries.retain(|entry| entry.size > 0 && entry.id != EntryId::TABLE);
    Ok(entries)
}
