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
    /// For each mode, the value and word position of its table entries, in table order.
    markers: [Vec<(i32, u32)>; 8],
    pub entries: Vec<Entry>,
}

impl Program {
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
                1 => Some(Entry::ScheduleStep { second: value & 0x1_FFFF, at: at + 1 }),
                2 => Some(Entry::Percent { hundredths: value, at: at + 1 }),
                3 => Some(Entry::Animation { frame: (word << 4) as i32 >> 12, at }),
                7 if markers[7].len() == 1 => Some(Entry::StopHandler { at }),
                _ => None,
            });
        }
        Ok(Program { words, markers, entries })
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
        let band = arg & 8 == 0;
        if key < 0 {
            return None;
        }
        let mut landing = next;
        for &(value, position) in &self.markers[usize::from(arg >> 5)] {
            if key == value {
                return Some(position as usize);
            }
            if band && key < value {
                break;
            }
            landing = position as usize;
        }
        band.then_some(landing)
    }
}
