//! Runs EVD scripts from their words. It is the reference for compiled code, so it shares no
//! decoding with the recompiler; and it is the speed baseline, so it is tight.

mod operands;
mod step;

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::compiled::Entry;
use crate::{LoadError, Offset};

/// The words before the first command. A cursor counts words from there.
const HEADER: usize = 3;

/// Keeps every offset, even after a wild jump, within 32 bits.
const MAX_BYTES: usize = 16 << 20;

pub(super) struct Program {
    words: Box<[u32]>,
    /// For each marker mode, and then for band and for exact seeks.
    seeks: [[Seeks; 2]; 8],
    pub entries: Vec<Entry>,
}

/// The value and word position of markers, by rising value.
type Seeks = Box<[(i32, u32)]>;

/// The game stops a band seek at the first marker that is not below the key, so only one that is
/// above all before it can stop it. Each row serves the keys from its own to the next row's.
fn bands(markers: &[(i32, u32)]) -> Seeks {
    let mut rows: Vec<(i32, u32)> = Vec::new();
    for &(value, position) in markers {
        // A row for the marker's own value, and one for the keys above it.
        match rows.last_mut() {
            Some((above, landing)) if value < *above => *landing = position,
            _ => rows.extend([(value, position), (value + 1, position)]),
        }
    }
    rows.into()
}

/// Of equal markers the first counts.
fn exact(markers: &[(i32, u32)]) -> Seeks {
    let mut rows = markers.to_vec();
    rows.sort_by_key(|row| row.0);
    rows.dedup_by_key(|row| row.0);
    rows.into()
}

impl Program {
    /// The command that ends at `end`, if going through the file in order comes to one.
    pub fn command_before(&self, end: Offset) -> Option<Offset> {
        let (mut position, end) = (HEADER, end.0 as usize / 4);
        loop {
            let [opcode, count, ..] = self.words.get(position)?.to_le_bytes();
            let next = position + 1 + if opcode >= 0xF0 { 0 } else { usize::from(count) };
            if next >= end {
                return (next == end).then_some(Offset(4 * position as i32));
            }
            position = next;
        }
    }

    pub fn load(bytes: &[u8]) -> Result<Program, LoadError> {
        let malformed =
            |offset: usize, cause| LoadError::Malformed { offset: Offset(offset as i32), cause };
        if bytes.len() < 4 * HEADER || !bytes.starts_with(b"EVD") {
            return Err(malformed(0, "there is no EVD header"));
        }
        if bytes.len() > MAX_BYTES {
            return Err(malformed(MAX_BYTES, "the file is over 16 MiB long"));
        }
        let words: Box<[u32]> =
            bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
        let inside = |position: usize, pointer: usize| match words.get(position) {
            Some(&word) if position >= HEADER => Ok(word),
            _ => Err(malformed(4 * pointer, "the marker table leads outside the file")),
        };
        let table = words[2] as usize;
        let count = if table == 0 { 0 } else { inside(table, 2)? as usize & 0xFFFF };

        let mut markers: [Vec<_>; 8] = Default::default();
        let mut entries = Vec::new();
        for pointer in table + 1..=table + count {
            let position = inside(pointer, table)?;
            let word = inside(position as usize, pointer)?;
            let (mode, value, at) =
                (word >> 28 & 7, word >> 8 & 0xF_FFFF, position - HEADER as u32);
            markers[mode as usize].push((value as i32, position));
            entries.extend(match mode {
                1 => Some(Entry::ScheduleStep {
                    second: value & 0x1_FFFF,
                    person_flag: word >> 27 & 1 != 0,
                    at: at + 1,
                }),
                2 => Some(Entry::Percent { hundredths: value, at: at + 1 }),
                3 => Some(Entry::Animation { frame: (word << 4) as i32 >> 12, at }),
                7 if markers[7].len() == 1 => Some(Entry::StopHandler { at }),
                _ => None,
            });
        }
        Ok(Program {
            words,
            seeks: markers.map(|markers| [bands(&markers), exact(&markers)]),
            entries,
        })
    }

    pub fn flags(&self) -> u8 {
        self.words[1] as u8
    }

    pub fn offset(cursor: u32) -> Offset {
        Offset((cursor + HEADER as u32) as i32 * 4)
    }

    pub fn cursor(&self, offset: Offset) -> Option<u32> {
        let position = usize::try_from(offset.0).ok().filter(|offset| offset % 4 == 0)? / 4;
        (HEADER..=self.words.len()).contains(&position).then(|| (position - HEADER) as u32)
    }

    /// The word position to which a seek jumps, if it does.
    fn seek(&self, arg: u8, key: i32, next: usize) -> Option<usize> {
        let [bands, exact] = &self.seeks[usize::from(arg >> 5)];
        if key < 0 {
            None
        } else if arg & 8 == 0 {
            let passed = &bands[..bands.partition_point(|row| row.0 <= key)];
            Some(passed.last().map_or(next, |row| row.1 as usize))
        } else {
            exact.binary_search_by_key(&key, |row| row.0).ok().map(|row| exact[row].1 as usize)
        }
    }
}
