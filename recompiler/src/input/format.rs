//! Recognises a file by its content. Its name counts only where the content cannot tell: for bare
//! payloads, and for whether an unknown file is a damaged game file or none at all.

use std::path::{Path, PathBuf};

use super::foreign;
use crate::games::evd::input::disc;
use crate::games::evd::input::disc::EntryId;
use crate::games::evd::input::extent::{Content, Extent};
use crate::games::evd::input::kods;
use crate::games::mm2::input::{amiga, dos};
use crate::{Diagnostic, Game, Place};

pub const ACCEPTED: &str = "a Radiata Stories disc image, its extraction folder or .evd files, \
    or the folder of Might and Magic II, its event.dat, or its EVENTSI.DAT and EVENTSO.DAT";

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
    Amiga,
    Dos(dos::Half),
}

impl Format {
    pub fn game(self) -> Game {
        match self {
            Format::Amiga | Format::Dos(_) => Game::Mm2,
            _ => Game::Evd,
        }
    }
}

pub enum Verdict {
    Data(Format),
    /// It should have been game data.
    Bad(Diagnostic),
    /// It was in a folder, and is worth a word only if the folder has nothing better.
    Hint(Diagnostic),
    Unrelated,
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|e| found.eq_ignore_ascii_case(e)))
}

pub fn has_name(path: &Path, name: &str) -> bool {
    path.file_name().is_some_and(|found| found.eq_ignore_ascii_case(name))
}

/// The file that holds this one's detached header.
pub fn header_of(path: &Path) -> Option<PathBuf> {
    let is_header = |header: &PathBuf| {
        header.is_file() && Extent::open(header).and_then(|f| f.content()) == Ok(Content::Archive)
    };
    ["header", "HEADER"].map(|extension| path.with_extension(extension)).into_iter().find(is_header)
}

/// What the name promises.
fn by_name(path: &Path) -> Option<Format> {
    let half = dos::Half::BOTH.into_iter().find(|half| has_name(path, half.file_name()));
    half.map(Format::Dos)
        .or(has_name(path, "event.dat").then_some(Format::Amiga))
        .or(has_extension(path, &["evd"]).then_some(Format::Script))
        .or(has_extension(path, CONTAINER_EXTENSIONS).then_some(Format::Container))
}

pub fn is_named_like_data(path: &Path) -> bool {
    by_name(path).is_some() || has_extension(path, &["evasm"])
}

fn by_content(path: &Path, file: &Extent, head: &[u8], named: bool) -> Option<Format> {
    let table = disc::TABLE_SECTOR * disc::SECTOR;
    let may_be_bare = named || has_extension(path, PAYLOAD_EXTENSIONS);
    Some(match Content::of(head) {
        Content::Archive if has_extension(path, &["header"]) => Format::Header,
        Content::Archive if kods::is_lone_header(head, file.size) => Format::Header,
        _ if may_be_bare && header_of(path).is_some() => Format::Payload,
        _ if file.read(table, 4).is_ok_and(|word| word == disc::SIGNATURE) => Format::Image,
        Content::Script => Format::Script,
        // A note may begin with the letters of a magic, but text has no zero in its first bytes.
        Content::Archive | Content::Stream if head.contains(&0) => Format::Container,
        _ if named && head.starts_with(b"EVD") && head.contains(&0) => Format::Script,
        _ if amiga::is_header(head) => Format::Amiga,
        _ => Format::Dos(dos::Half::of_header(head)?),
    })
}

/// `named` says whether the user gave this very file.
pub fn recognise(path: &Path, named: bool) -> Verdict {
    let opened = Extent::open(path).and_then(|file| {
        let head = file.read(0, amiga::HEADER_BYTES as u64);
        Ok((head.map_err(|error| error.in_file(path.display()))?, file))
    });
    let entry = EntryId::of_file(path);
    let has_entry_name = entry.is_some() && has_extension(path, PAYLOAD_EXTENSIONS);
    let (head, file) = match opened {
        Ok(opened) => opened,
        Err(error) if named || has_entry_name || is_named_like_data(path) => {
            return Verdict::Bad(error);
        }
        Err(error) => return Verdict::Hint(error),
    };
    let whole_sectors = file.size > 0 && file.size.is_multiple_of(disc::SECTOR);
    let entry = entry.filter(|_| has_entry_name || whole_sectors).map(Format::Entry);
    if let Some(format) = by_content(path, &file, &head, named) {
        // An entry's first bytes may be anything, even what looks like an event file's table.
        return Verdict::Data(match entry {
            Some(entry) if format.game() == Game::Mm2 && whole_sectors => entry,
            _ => format,
        });
    }
    match (foreign::explain(path, &file, &head), by_name(path).or(entry)) {
        (Some(explanation), _) if named && !has_entry_name => Verdict::Bad(explanation),
        (Some(explanation), None) => Verdict::Hint(explanation),
        (_, Some(format)) => Verdict::Data(format),
        (_, None) if named => {
            let cause = if head.is_empty() { "the file is empty" } else { "this is no game file" };
            let error = Diagnostic::error("unrecognised", cause).in_file(path.display());
            Verdict::Bad(error.at(Place::Offset(0)).help(format!("give {ACCEPTED}")))
        }
        (_, None) => Verdict::Unrelated,
    }
}
