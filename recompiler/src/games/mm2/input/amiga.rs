//! The Amiga `event.dat`: a table of 71 offsets and lengths, then the records.

use std::ops::Range;

use evrecomp_runtime::mm2::RecordId;

use super::{Record, damaged};
use crate::Diagnostic;

pub const HEADER_BYTES: usize = 6 * RecordId::COUNT as usize;

fn extents(bytes: &[u8]) -> impl Iterator<Item = Range<usize>> {
    bytes.as_chunks().0.iter().take(RecordId::COUNT.into()).map(|&[a, b, c, d, high, low]| {
        let start = u32::from_be_bytes([a, b, c, d]) as usize;
        start..start.saturating_add(u16::from_be_bytes([high, low]).into())
    })
}

/// The format has no magic, so look for records that follow the table and each other.
pub fn is_header(head: &[u8]) -> bool {
    let extents: Vec<_> = extents(head).collect();
    let after_table = extents.iter().any(|extent| extent.start == HEADER_BYTES);
    let follows = |extent: &&Range<usize>| {
        extent.start >= HEADER_BYTES && extents.iter().any(|other| other.end == extent.start)
    };
    let following = extents.iter().filter(follows).count();
    let shared = extents.iter().filter(|extent| extent.start == HEADER_BYTES).count();
    after_table && 2 * (following + shared) > extents.len()
}

/// The 71 records. The caller adds the file's name to the errors.
pub fn parse(bytes: &[u8]) -> Result<Vec<Record>, Diagnostic> {
    let size = bytes.len();
    if size < HEADER_BYTES {
        let cause = format!("the file ends inside its {HEADER_BYTES}-byte table of records");
        return Err(damaged("truncated", size, cause));
    }
    let inside = |extent: &Range<usize>| extent.start >= HEADER_BYTES && extent.end <= size;
    if !is_header(bytes) && !extents(bytes).any(|extent| inside(&extent)) {
        return Err(damaged("unrecognised", 0, "this is no Might and Magic II event file"));
    }
    let record = |(id, extent): (RecordId, Range<usize>)| {
        let (entry, Range { start, end }) = (6 * usize::from(id.0), extent.clone());
        if extent.is_empty() {
            Ok(Vec::new())
        } else if start < HEADER_BYTES {
            Err(damaged("record-table", entry, format!("{id} starts inside the table")))
        } else if end > size {
            let cause = format!("{id} ends at {end:#x}, but the file at {size:#x}");
            Err(damaged("truncated", entry, cause))
        } else {
            Ok(bytes[extent].to_vec())
        }
    };
    Ok(RecordId::all().zip(extents(bytes)).map(record).collect())
}
