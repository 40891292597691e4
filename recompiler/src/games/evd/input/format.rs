//! Recognises a file by its content. Its name counts only where the content cannot tell: for bare
//! payloads, and for whether an unknown file is a damaged game file or none at all.

use std::path::{Path, PathBuf};

use super::disc::{EntryId, SECTOR};
use super::extent::{Content, Extent};
use super::{image, kods};
use crate::Diagnostic;
use crate::input::{Evidence, InputFile, has_extension};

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

fn is_image(file: &InputFile) -> bool {
    // Spares most files from being opened again: the volume descriptor alone lies further in.
    file.size > 16 * SECTOR && Extent::open(&file.path).is_ok_and(|it| image::open(&it).is_some())
}

fn by_content(file: &InputFile, head: &[u8]) -> Option<Format> {
    let may_be_bare = file.named || has_extension(&file.path, PAYLOAD_EXTENSIONS);
    Some(match Content::of(head) {
        Content::Archive if has_extension(&file.path, &["header"]) => Format::Header,
        Content::Archive if kods::is_lone_header(head, file.size) => Format::Header,
        _ if may_be_bare && header_of(&file.path).is_some() => Format::Payload,
        _ if is_image(file) => Format::Image,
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

pub fn advise(file: &InputFile) -> Option<Diagnostic> {
    let has_volume = || Extent::open(&file.path).is_ok_and(|it| image::has_volume(&it));
    (has_extension(&file.path, &["iso"]) || has_volume()).then(|| {
        let help = "if it is that game's, copy the disc again, since the image is cut or damaged; \
            for another game, copy the files out, as `7z x FILE` does, and give their folder";
        Diagnostic::error("other-disc", "the image lacks Radiata Stories' table of contents")
            .help(help)
    })
}
