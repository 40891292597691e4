//! The DOS `EVENTSI.DAT` and `EVENTSO.DAT`: a table of 71 offsets, then records packed with LZW.

use evrecomp_runtime::mm2::RecordId;

use super::{Record, damaged, lzw};
use crate::Diagnostic;

const HEADER_BYTES: usize = 4 * RecordId::COUNT as usize;

/// One file of the pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Half {
    Indoor,
    Outdoor,
}

impl Half {
    pub const BOTH: [Half; 2] = [Half::Indoor, Half::Outdoor];

    pub fn file_name(self) -> &'static str {
        match self {
            Half::Indoor => "EVENTSI.DAT",
            Half::Outdoor => "EVENTSO.DAT",
        }
    }

    pub fn of_record(id: RecordId) -> Half {
        match id.0 {
            5..=16 | 33..=44 | 64 | 65 | 68 => Half::Outdoor,
            _ => Half::Indoor,
        }
    }

    /// The format has no magic, so look for a table that lists one half's records, bar damage.
    pub fn of_header(head: &[u8]) -> Option<Half> {
        let fits = |half| {
            let agrees =
                |&(id, offset): &(RecordId, usize)| (offset != 0) == (Half::of_record(id) == half);
            offsets(head).filter(agrees).count() >= usize::from(RecordId::COUNT) - 4
        };
        let after_table = offsets(head).any(|(_, offset)| offset == HEADER_BYTES);
        Half::BOTH.into_iter().find(|&half| after_table && fits(half))
    }
}

fn offsets(bytes: &[u8]) -> impl Iterator<Item = (RecordId, usize)> {
    RecordId::all().zip(bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word) as usize))
}

/// The 71 records, `None` for those in the other file. The caller adds the file's name to errors.
pub fn parse(bytes: &[u8]) -> Result<Vec<Option<Record>>, Diagnostic> {
    if bytes.len() < HEADER_BYTES {
        let cause = format!("the file ends inside its {HEADER_BYTES}-byte table of records");
        return Err(damaged("truncated", bytes.len(), cause));
    }
    if !offsets(bytes).any(|(_, offset)| (HEADER_BYTES..=bytes.len()).contains(&offset)) {
        return Err(damaged("unrecognised", 0, "this is no Might and Magic II event file"));
    }
    Ok(offsets(bytes)
        .map(|(id, offset)| (offset != 0).then(|| record(bytes, id, offset)))
        .collect())
}

/// Each record of the pair, with the file that it is taken from or missed in.
pub fn merge(
    indoor: Vec<Option<Record>>,
    outdoor: Vec<Option<Record>>,
) -> impl Iterator<Item = (RecordId, Half, Record)> {
    RecordId::all().zip(indoor.into_iter().zip(outdoor)).map(|(id, pair)| {
        // The file where the game looks wins, should both claim the record.
        match (Half::of_record(id), pair) {
            (Half::Indoor, (Some(it), _)) | (_, (Some(it), None)) => (id, Half::Indoor, it),
            (_, (_, Some(it))) => (id, Half::Outdoor, it),
            (home, (None, None)) => {
                let cause = format!("{id} is in neither file of the pair");
                (id, home, Err(damaged("record-table", 4 * usize::from(id.0), cause)))
            }
        }
    })
}

fn record(bytes: &[u8], id: RecordId, offset: usize) -> Record {
    let entry = 4 * usize::from(id.0);
    if offset < HEADER_BYTES {
        return Err(damaged("record-table", entry, format!("{id} starts inside the table")));
    }
    let Some(&[low, high, 0, 0, ref stream @ ..]) = bytes.get(offset..) else {
        return Err(if offset.saturating_add(4) > bytes.len() {
            let cause =
                format!("{id} starts at {offset:#x}, but the file ends at {:#x}", bytes.len());
            damaged("truncated", entry, cause)
        } else {
            damaged("record-table", offset, format!("{id} does not begin with its length"))
        });
    };
    let size = u16::from_le_bytes([low, high]).into();
    lzw::unpack(stream, size).map_err(|lzw::Short { code, cause, read, written }| {
        let cause = format!("{cause} after {written} of the {size} bytes of {id}");
        damaged(code, offset + 4 + read, cause)
    })
}
