//! Divides an `event.dat` into records, and says how they lie where that is unusual.

use std::collections::BTreeMap;

use evrecomp_runtime::mm2::RecordId;

use super::list_record::{heading, list_record, script_numbers};
use super::{DIRECTORY_BYTES, empty_record};
use crate::tools::asm::Line;
use crate::tools::asm::disassemble::byte_lines;
use crate::tools::asm::syntax::Printer;

enum Section<'a> {
    Record(RecordId, &'a [u8]),
    Padding(&'a [u8]),
    /// A directory entry without bytes of its own.
    Entry(String),
}

/// `None` if the file is shorter than its directory.
pub fn disassemble(bytes: &[u8], printer: &mut Printer<'_>) -> Option<Vec<Line>> {
    let sections = sections(bytes)?;
    let records = || {
        sections.iter().filter_map(|section| match *section {
            Section::Record(id, bytes) => Some((id, bytes)),
            _ => None,
        })
    };
    let in_order = sections.len() == usize::from(RecordId::COUNT)
        && records().map(|(id, _)| id).eq(RecordId::all());
    let is_left_out = |id, bytes: &[u8]| in_order && bytes == empty_record(id);
    let overlays = records().filter(|&(id, bytes)| id.is_overlay() && !is_left_out(id, bytes));
    let scripts: BTreeMap<_, _> = overlays.map(|(id, b)| (id, script_numbers(id, b))).collect();
    let exists = |id, script| scripts.get(&id).is_some_and(|numbers| numbers.contains(&script));

    let mut lines = Vec::from_iter((!in_order).then(|| Line::plain("layout as_written")));
    for section in &sections {
        let more = match *section {
            Section::Record(id, bytes) if is_left_out(id, bytes) => continue,
            Section::Record(id, bytes) => list_record(id, bytes, &exists, printer),
            Section::Padding(bytes) => {
                [vec![Line::plain("padding")], byte_lines("byte", 0, bytes)].concat()
            }
            Section::Entry(ref text) => vec![Line::plain(text)],
        };
        lines.extend((!lines.is_empty()).then(|| Line::plain("")));
        lines.extend(more);
    }
    Some(lines)
}

/// In the order of the file.
fn sections(bytes: &[u8]) -> Option<Vec<Section<'_>>> {
    let entry = |(id, &[a, b, c, d, high, low]): (RecordId, &[u8; 6])| {
        (
            u32::from_be_bytes([a, b, c, d]) as usize,
            usize::from(u16::from_be_bytes([high, low])),
            id,
        )
    };
    let directory = bytes.get(..DIRECTORY_BYTES)?.as_chunks().0;
    let mut entries: Vec<_> = RecordId::all().zip(directory).map(entry).collect();
    entries.sort();

    let (mut sections, mut placed, mut end) = (Vec::new(), BTreeMap::new(), DIRECTORY_BYTES);
    for (start, length, id) in entries {
        let record = bytes.get(start..).and_then(|rest| rest.get(..length));
        if let Some(record) = record.filter(|_| start >= end) {
            sections.extend((start > end).then(|| Section::Padding(&bytes[end..start])));
            sections.push(Section::Record(id, record));
            placed.insert((start, length), id);
            end = start + length;
        } else {
            sections.push(Section::Entry(match placed.get(&(start, length)) {
                Some(&original) => format!("{} like {}", heading(id), heading(original)),
                None => format!("{} at {start:#x} length {length}", heading(id)),
            }));
        }
    }
    sections.extend((end < bytes.len()).then(|| Section::Padding(&bytes[end..])));
    Some(sections)
}
