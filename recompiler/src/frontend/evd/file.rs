//! The header and marker table of an EVD file.

use std::collections::BTreeMap;

use evrecomp_runtime::Offset;

use super::{Action, Command, decode};
use crate::{Diagnostic, Place};

/// Where every script begins.
pub const FIRST_COMMAND: Offset = Offset(0x0C);

/// The largest file accepted. The largest known real one has 18 KB.
pub const MAX_FILE_BYTES: usize = 16 << 20;

/// An entry of the marker table. Mode and value come from whatever word it points at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Marker {
    pub offset: Offset,
    pub mode: u8,
    pub value: u32,
}

/// A file that has passed the load checks.
#[derive(Clone, Debug)]
pub struct File {
    /// The whole file, without a last partial word.
    pub words: Vec<u32>,
    /// In table order.
    pub markers: Vec<Marker>,
}

impl File {
    /// Checks the header and the marker table. The caller adds the file's name to the error.
    pub fn parse(bytes: &[u8]) -> Result<File, Diagnostic> {
        let refuse = |code, offset: usize, cause: String| {
            Diagnostic::error(code, cause)
                .at(Place::Offset(offset as u64))
                .help("extract the file from the game again")
        };
        if bytes.len() > MAX_FILE_BYTES {
            let cause = format!("an EVD file may have {MAX_FILE_BYTES} bytes, not {}", bytes.len());
            return Err(refuse("too-large", 0, cause));
        }
        if !bytes.starts_with(&b"EVD"[..bytes.len().min(3)]) {
            return Err(refuse(
                "not-evd",
                0,
                "the file does not begin with the letters EVD".into(),
            ));
        }
        if bytes.len() < 12 {
            return Err(refuse(
                "truncated",
                bytes.len(),
                "the file ends inside its 12-byte header".into(),
            ));
        }
        let words: Vec<u32> =
            bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
        let inside = |position: usize| words.get(position).filter(|_| position >= 3).copied();

        let table = words[2] as usize;
        let mut markers = Vec::new();
        if table != 0 {
            let count = inside(table).map(|word| word as usize & 0xFFFF);
            let entries = count
                .and_then(|count| words.get(table + 1..table + 1 + count))
                .ok_or_else(|| {
                    refuse(
                        "marker-table",
                        8,
                        "the marker table does not lie inside the file".into(),
                    )
                })?;
            for (i, &position) in entries.iter().enumerate() {
                let word = inside(position as usize).ok_or_else(|| {
                    refuse(
                        "marker-table",
                        4 * (table + 1 + i),
                        format!("marker {i} points outside the code"),
                    )
                })?;
                let (mode, value) = ((word >> 28 & 7) as u8, word >> 8 & 0xF_FFFF);
                markers.push(Marker { offset: Offset(position as i32 * 4), mode, value });
            }
        }
        Ok(File { words, markers })
    }

    /// The header's second word: bit 0 is at-once, bits 1-2 the duplicate scope.
    pub fn flags(&self) -> u32 {
        self.words[1]
    }

    /// Where the host can enter, other than after a yield: the first command, after the markers
    /// of schedule steps and percentages, at animation markers and at the stop handler.
    pub fn entries(&self) -> Vec<Offset> {
        let stop_handler = self.markers.iter().find(|marker| marker.mode == 7);
        let mut entries = vec![FIRST_COMMAND];
        entries.extend(stop_handler.map(|marker| marker.offset));
        entries.extend(self.markers.iter().filter_map(|marker| match marker.mode {
            1 | 2 => Some(Offset(marker.offset.0 + 4)),
            3 => Some(marker.offset),
            _ => None,
        }));
        entries
    }

    /// Every command that an entry or a marker leads to, for listings. `None` is a bounds fault.
    pub fn commands(&self) -> BTreeMap<Offset, Option<Command>> {
        let mut pending = self.entries();
        pending.extend(self.markers.iter().map(|marker| marker.offset));
        let mut commands = BTreeMap::new();
        while let Some(offset) = pending.pop() {
            commands.entry(offset).or_insert_with(|| {
                let command = decode(self, offset)?;
                pending.extend(command.can_continue().then_some(command.next));
                if let Action::Branch { target, .. } = command.action {
                    pending.push(target);
                }
                Some(command)
            });
        }
        commands
    }
}
