//! The header and marker table of an EVD file.

use std::collections::{BTreeMap, HashSet};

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

/// Why the host may enter at a marker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MarkerEntry {
    ScheduleStep { second: u32, flagged: bool },
    Percent { hundredths: u32 },
    Animation { frame: i32 },
    StopHandler,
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

    /// Like [`File::parse`], for a file that will be lifted: it also refuses one with too much code.
    pub fn parse_for_lifting(bytes: &[u8]) -> Result<File, Diagnostic> {
        let file = File::parse(bytes)?;
        // Most files are too short to pass a limit, even with the longest command at every word.
        if check_size(file.words.len(), 1024 * file.words.len()).is_err() {
            let mut bytes = 0;
            for (count, (_, command)) in (1..).zip(file.walk()) {
                bytes += command.map_or(0, |command| command.next.0 - command.offset.0) as usize;
                check_size(count, bytes)?;
            }
        }
        Ok(file)
    }

    /// The header's second word: bit 0 is at-once, bits 1-2 the duplicate scope.
    pub fn flags(&self) -> u32 {
        self.words[1]
    }

    /// Where the host can enter, other than after a yield: the first command, after the markers
    /// of schedule steps and percentages, at animation markers and at the stop handler.
    pub fn entries(&self) -> Vec<Offset> {
        std::iter::once(FIRST_COMMAND).chain(self.marker_entries().map(|entry| entry.0)).collect()
    }

    /// The entries that the marker table gives, in its order, each with the offset at which it begins.
    pub fn marker_entries(&self) -> impl Iterator<Item = (Offset, MarkerEntry)> + '_ {
        let mut has_stop_handler = false;
        self.markers.iter().filter_map(move |&Marker { offset, mode, value }| {
            let after = Offset(offset.0 + 4);
            Some(match mode {
                1 => (
                    after,
                    MarkerEntry::ScheduleStep {
                        second: value & 0x1_FFFF,
                        flagged: value >> 19 != 0,
                    },
                ),
                2 => (after, MarkerEntry::Percent { hundredths: value }),
                3 => (offset, MarkerEntry::Animation { frame: (value << 12) as i32 >> 12 }),
                7 if !std::mem::replace(&mut has_stop_handler, true) => {
                    (offset, MarkerEntry::StopHandler)
                }
                _ => return None,
            })
        })
    }

    /// Every command that an entry or a marker leads to, for listings. `None` is a bounds fault.
    pub fn commands(&self) -> BTreeMap<Offset, Option<Command>> {
        self.walk().collect()
    }

    /// The same commands, in no order.
    fn walk(&self) -> impl Iterator<Item = (Offset, Option<Command>)> {
        let (mut pending, mut seen) = (self.entries(), HashSet::new());
        pending.extend(self.markers.iter().map(|marker| marker.offset));
        std::iter::from_fn(move || {
            let offset =
                std::iter::from_fn(|| pending.pop()).find(|offset| seen.insert(offset.0))?;
            let command = decode(self, offset).inspect(|command| {
                pending.extend(command.can_continue().then_some(command.next));
                if let Action::Branch { target, .. } = command.action {
                    pending.push(target);
                }
            });
            Some((offset, command))
        })
    }
}

/// Checks the code that can be reached so far, since that is what costs time and memory. The largest
/// known real file has room for 4,600 commands. Bytes that commands share count again.
fn check_size(commands: usize, bytes: usize) -> Result<(), Diagnostic> {
    const COMMANDS: usize = 1 << 18;
    const BYTES: usize = 16 << 20;
    let cause = if commands > COMMANDS {
        format!("the script has over {COMMANDS} commands, which is more than is compiled")
    } else if bytes > BYTES {
        format!("the script's commands overlap, and written out have over {BYTES} bytes")
    } else {
        return Ok(());
    };
    Err(Diagnostic::error("too-large", cause)
        .help("divide it into several scripts, each of which ends with a `chain` to the next"))
}
