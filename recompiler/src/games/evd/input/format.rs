//! Recognises a file by its content. Its name counts only where the content cannot tell: for bare
//! payloads, and for whether an unknown file is a damaged game file or none at all.

use std::path::{Path, PathBuf};

use super::disc::{EntryId, SECTOR, SIGNATURE, TABLE_SECTOR};
use super::extent::{Content, Extent};
use super::kods;
use crate::input::{Evidence, InputFile, has_extension};
use crate::{Diagnostic, Place};

const CONTAINER_EXTENSIONS: &[&str] = &["kods", "slz", "sle"];
/// What the community tool calls data that may be a bare payload.
const PAYLOAD_EXTENSIONS: &[&str] =
    &["bin", "kods", "slz", "sle", "evd", "rmf", "pk3", "000", "010", "020"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Script,
    /// Kods, SLZ or SLE.
    Container,
    /// A detached Kods header.
    Header,
    /// What a `Header` of the same stem describes.
    Payload,
    /// A file of an extraction folder.
    Entry(EntryId),
    Image,
}

impl Format {
    /// Assembly text stands for a script.
    pub fn of(file: &InputFile) -> Format {
        file.extras.get().copied().unwrap_or(Format::Script)
    }
}

/// The file that holds this one's detached header.
pub fn header_of(path: &Path) -> Option<PathBuf> {
    let is_header = |header: &PathBuf| {
        header.is_file() && Extent::open(header).and_then(|f| f.content()) == Ok(Content::Archive)
    };
    ["header", "HEADER"].map(|extension| path.with_extension(extension)).into_iter().find(is_header)
}

/// What the name promises.
pub fn by_name(path: &Path) -> Option<Format> {
    (has_extension(path, &["evd"]).then_some(Format::Script)).or(has_extension(
        path,
        CONTAINER_EXTENSIONS,
    )
    .then_some(Format::Container))
}

fn holds(file: &InputFile, offset: u64, magic: &[u8]) -> bool {
    let read = || Extent::open(&file.path)?.read(offset, magic.len() as u64);
    offset < file.size && read().is_ok_and(|found| found == magic)
}

fn by_content(file: &InputFile, head: &[u8]) -> Option<Format> {
    let may_be_bare = file.named || has_extension(&file.path, PAYLOAD_EXTENSIONS);
    Some(match Content::of(head) {
        Content::Archive if has_extension(&file.path, &["header"]) => Format::Header,
        Content::Archive if kods::is_lone_header(head, file.size) => Format::Header,
        _ if may_be_bare && header_of(&file.path).is_some() => Format::Payload,
        _ if holds(file, TABLE_SECTOR * SECTOR, &SIGNATURE) => Format::Image,
        Content::Script => Format::Script,
        // A note may begin with the letters of a magic, but text has no zero in its first bytes.
        Content::Archive | Content::Stream if head.contains(&0) => Format::Container,
        _ if file.named && head.starts_with(b"EVD") && head.contains(&0) => Format::Script,
        _ => return None,
    })
}

pub fn recognise(file: &InputFile, head: &[u8]) -> Option<(Format, Evidence)> {
    if let Some(format) = by_content(file, head) {
        return Some((format, Evidence::Content));
    }
    let whole_sectors = file.size > 0 && file.size.is_multiple_of(SECTOR);
    let has_entry_extension = has_extension(&file.path, PAYLOAD_EXTENSIONS);
    let entry = EntryId::of_file(&file.path).filter(|_| has_entry_extension || whole_sectors);
    // An entry's first bytes may be anything, even what looks like another game's file.
    let is_sure = entry.is_some() && whole_sectors && (has_entry_extension || !file.named);
    let format = by_name(&file.path).or(entry.map(Format::Entry))?;
    Some((format, if is_sure { Evidence::Content } else { Evidence::Name }))
}

pub fn advise(file: &InputFile, head: &[u8]) -> Option<Diagnostic> {
    const SECTOR_SYNC: &[u8] = b"\0\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\0";
    /// The size of a raw sector, and where its data starts.
    const RAW_SECTORS: [(u64, u64); 6] =
        [(2352, 16), (2352, 24), (2448, 16), (2448, 24), (2336, 8), (2064, 12)];

    let raw = |&(size, data): &(u64, u64)| holds(file, TABLE_SECTOR * size + data, &SIGNATURE);
    Some(if head.starts_with(SECTOR_SYNC) || RAW_SECTORS.iter().any(raw) {
        Diagnostic::error("raw-image", "this image has raw sectors, not plain ones of 2048 bytes")
            .help("convert it to a plain .iso, for example with `bchunk`, or copy the disc as one")
    } else if has_extension(&file.path, &["cue", "mds", "ccd"]) {
        Diagnostic::error("raw-image", "this file only describes a disc image")
            .help("give the image beside it; if that has raw sectors, convert it to a plain .iso")
    } else if holds(file, 0x8001, b"CD001") || has_extension(&file.path, &["iso"]) {
        let table = TABLE_SECTOR * SECTOR;
        let cause = match file.size < table + 4 {
            true => "the image ends before the place of Radiata Stories' table of contents",
            false => "the image lacks Radiata Stories' table of contents",
        };
        Diagnostic::error("other-disc", cause)
            .at(Place::Offset(table.min(file.size)))
            .help("give a whole, plain image of that game, which has about 4.6 GB")
    } else {
        return None;
    })
}
