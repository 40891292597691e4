//! The two releases of the game, and their event files.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use super::{Field, RecordId};
use crate::{LoadError, Offset};

/// The machine that a record was made for. A few bytes mean something else on each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Release {
    /// `event.dat`.
    #[default]
    Amiga,
    /// `EVENTSI.DAT` and `EVENTSO.DAT`.
    Dos,
}

impl Release {
    /// What assembly and the tools call the DOS release. The Amiga's has no word.
    #[doc(hidden)]
    pub const DOS_WORD: &'static str = "dos";

    #[doc(hidden)]
    pub fn named(word: Option<&str>) -> Release {
        if word == Some(Release::DOS_WORD) { Release::Dos } else { Release::Amiga }
    }

    /// How much of a record the game loads.
    pub const fn loaded_bytes(self) -> usize {
        match self {
            Release::Amiga => 2220,
            Release::Dos => 2300,
        }
    }

    /// Where a sum's low `count` bytes go. Both machines store from the field's address on, which
    /// is its highest byte on the Amiga and its lowest on DOS.
    pub(super) fn stored(self, field: Field, count: u8) -> Field {
        match self {
            Release::Amiga => Field::at(field.base, count),
            Release::Dos => {
                let count = count.min(field.width);
                Field::at(field.base + (field.width - count), count)
            }
        }
    }
}

/// The records that an event file holds.
pub(super) struct EventFile<'a> {
    pub release: Release,
    pub records: Vec<(RecordId, Cow<'a, [u8]>)>,
}

impl<'a> EventFile<'a> {
    pub fn parse(file: &'a [u8]) -> Result<Self, LoadError> {
        const DOS_TABLE: usize = 4 * RecordId::COUNT as usize;
        let malformed =
            |at: usize, cause| LoadError::Malformed { offset: Offset(at as i32), cause };
        let table = file.get(..DOS_TABLE).unwrap_or_default().as_chunks().0;
        let offsets = table.iter().map(|&word| u32::from_le_bytes(word) as usize);
        let present =
            (0..RecordId::COUNT).map(RecordId).zip(offsets).filter(|&(_, offset)| offset != 0);
        // Neither format has a magic, but the first packed record follows its table.
        let is_dos = present.clone().map(|(_, offset)| offset).min() == Some(DOS_TABLE)
            && present.clone().all(|(_, offset)| offset < 1 << 24);
        let packed = |(id, offset): (RecordId, usize)| {
            let bytes = file.get(offset..).and_then(unpack);
            Ok((id, bytes.ok_or(malformed(offset, "the packed record is damaged"))?.into()))
        };
        let plain = |id: RecordId| {
            let entry = 6 * usize::from(id.0);
            let bytes =
                file.get(entry..).and_then(<[u8]>::first_chunk).and_then(|&[a, b, c, d, e, f]| {
                    file.get(u32::from_be_bytes([a, b, c, d]) as usize..)?
                        .get(..u16::from_be_bytes([e, f]).into())
                });
            Ok((id, bytes.ok_or(malformed(entry, "the record is not inside the file"))?.into()))
        };
        let (release, records): (_, Result<_, _>) = match is_dos {
            true => (Release::Dos, present.map(packed).collect()),
            false => (Release::Amiga, RecordId::all().map(plain).collect()),
        };
        Ok(EventFile { release, records: records? })
    }
}

/// A length and an LZW stream. It is written out because ports get this crate without dependencies.
pub(super) fn unpack(block: &[u8]) -> Option<Vec<u8>> {
    const RESET: usize = 0x100;
    const FIRST_ENTRY: usize = 0x102;

    let &[low, high, 0, 0, ref stream @ ..] = block else { return None };
    let size = usize::from(u16::from_le_bytes([low, high]));
    // Entry n is the output of the nth code since a reset, and one byte more.
    let (mut bytes, mut starts, mut bit) = (Vec::new(), Vec::new(), 0);
    while bytes.len() < size {
        let width = (FIRST_ENTRY + starts.len() - 1).ilog2().min(11) as usize + 1;
        let code = (bit..bit + width).rev().try_fold(0, |code, at| {
            Some(code << 1 | usize::from(stream.get(at / 8)? >> (at % 8) & 1))
        })?;
        bit += width;
        starts.push(bytes.len());
        match code {
            ..RESET => bytes.push(code as u8),
            RESET => starts.clear(),
            _ => {
                let &[start, last] = starts.get(code.checked_sub(FIRST_ENTRY)?..)?.first_chunk()?;
                (start..=last).for_each(|at| bytes.push(bytes[at]));
            }
        }
    }
    bytes.truncate(size);
    Some(bytes)
}
