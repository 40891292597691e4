//! The layout of one record: triggers, script pool and strings.

use evrecomp_runtime::Offset;
use evrecomp_runtime::mm2::{RecordId, Release};

use super::Action;

/// Ends a script or a string.
pub const END_MARK: u8 = 0xFF;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum RecordKind {
    Map,
    Overlay,
}

impl From<RecordId> for RecordKind {
    fn from(id: RecordId) -> Self {
        if id.is_overlay() { RecordKind::Overlay } else { RecordKind::Map }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Trigger {
    /// `y * 16 + x`.
    pub cell: u8,
    pub script: u8,
    pub facings: u8,
}

/// What entering a script by its number does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entrance {
    /// Runs the code at this offset, if the era gate lets it.
    Script(Offset),
    /// The number leads into the strings, to an FF: only finish runs.
    Finish,
    /// The number leads into the strings, to another byte.
    Nothing,
    /// The seek leaves the record.
    PastEnd,
}

#[derive(Clone, Debug)]
pub struct Record<'a> {
    /// The loaded part of the record.
    pub bytes: &'a [u8],
    /// Without the terminator; empty in an overlay.
    pub triggers: Vec<Trigger>,
    /// The first script byte.
    pub pool: usize,
    /// The first string byte. It may lie past the end.
    pub anchor: usize,
    /// Where the FF bytes are, in order.
    terminators: Vec<usize>,
}

impl<'a> Record<'a> {
    /// `None` if the record ends before its pool begins, so that loading it is a fault.
    pub fn parse(bytes: &'a [u8], kind: RecordKind) -> Option<Self> {
        Record::parse_as(bytes, kind, Release::Amiga)
    }

    /// As [`parse`](Self::parse), with as much of the record as this release loads.
    pub fn parse_as(bytes: &'a [u8], kind: RecordKind, release: Release) -> Option<Self> {
        let bytes = &bytes[..bytes.len().min(release.loaded_bytes())];
        let (triggers, distance_at) = match kind {
            RecordKind::Overlay => (Vec::new(), 0),
            RecordKind::Map => {
                let groups = bytes.as_chunks().0;
                let count = groups.iter().position(|&group| group == [0, 0, 0])?;
                let trigger =
                    |&[cell, script, facings]: &[u8; 3]| Trigger { cell, script, facings };
                (groups[..count].iter().map(trigger).collect(), 3 * count + 3)
            }
        };
        let distance = u16::from_le_bytes(*bytes[distance_at..].first_chunk()?);
        let terminators = (0..bytes.len()).filter(|&i| bytes[i] == END_MARK).collect();
        let anchor = distance_at + usize::from(distance);
        Some(Record { bytes, triggers, pool: distance_at + 2, anchor, terminators })
    }

    /// The position after `count` FF bytes from `start`, counting those inside operands too.
    fn seek(&self, start: usize, count: usize) -> Option<usize> {
        let Some(last) = count.checked_sub(1) else { return Some(start) };
        let first = self.terminators.partition_point(|&position| position < start);
        self.terminators.get(first + last).map(|position| position + 1)
    }

    pub fn entrance(&self, script: u8) -> Entrance {
        let Some(start) = self.seek(self.pool, script.into()) else { return Entrance::PastEnd };
        match self.bytes.get(start) {
            None => Entrance::PastEnd,
            Some(_) if start < self.anchor => Entrance::Script(Offset(start as i32)),
            Some(&END_MARK) => Entrance::Finish,
            Some(_) => Entrance::Nothing,
        }
    }

    /// The number and first offset of every script in the pool.
    pub fn scripts(&self) -> impl Iterator<Item = (u8, Offset)> + '_ {
        (0..=u8::MAX).map_while(|number| match self.entrance(number) {
            Entrance::Script(start) => Some((number, start)),
            _ => None,
        })
    }

    /// Whether the script that begins at `start` is only its end mark.
    pub fn is_empty_script(&self, start: Offset) -> bool {
        self.bytes[start.0 as usize] == END_MARK
    }

    /// Whether that script runs only in its map's era. One that begins by testing the era does not.
    pub fn is_gated(&self, start: Offset) -> bool {
        let first = Action::from_bits(self.bytes[start.0 as usize].into());
        !matches!(first, Some(Action::EraBetween { .. }))
    }

    /// A string as the engine shows it, or `None` if it is not wholly inside the record.
    pub fn string(&self, index: u8) -> Option<String> {
        let start = self.seek(self.anchor, index.into())?;
        let end = self.seek(start, 1)? - 1;
        let letters =
            self.bytes[start..end].iter().map(|byte| byte & 0x7F).take_while(|&byte| byte != 0);
        let shown = |byte| {
            if byte == b'@' { '\n' } else { char::from(byte) }
        };
        Some(letters.map(shown).collect())
    }
}
