//! Recognises a file by its content. Its name only decides whether a failure is worth reporting.

use std::path::Path;

use super::discover::head;
use super::log::unreadable;
use super::mm2::{amiga, dos};
use crate::{Diagnostic, Game, Place};

pub const ACCEPTED: &str = "a Radiata Stories disc image, its extraction folder or .evd files, \
    or the folder of Might and Magic II, its event.dat, or its EVENTSI.DAT and EVENTSO.DAT";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Script,
    Amiga,
    Dos(dos::Half),
}

impl Format {
    pub fn game(self) -> Game {
        match self {
            Format::Script => Game::Evd,
            Format::Amiga | Format::Dos(_) => Game::Mm2,
        }
    }
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|e| found.eq_ignore_ascii_case(e)))
}

fn has_name(path: &Path, name: &str) -> bool {
    path.file_name().is_some_and(|found| found.eq_ignore_ascii_case(name))
}

/// What the name promises.
fn by_name(path: &Path) -> Option<Format> {
    let half = dos::Half::BOTH.into_iter().find(|half| has_name(path, half.file_name()));
    half.map(Format::Dos)
        .or(has_name(path, "event.dat").then_some(Format::Amiga))
        .or(has_extension(path, &["evd"]).then_some(Format::Script))
}

pub fn is_named_like_data(path: &Path) -> bool {
    by_name(path).is_some() || has_extension(path, &["evasm"])
}

fn by_content(head: &[u8], named: bool) -> Option<Format> {
    // Without the version byte, a note that begins with these letters would count as a script.
    if head.starts_with(if named { b"EVD" } else { b"EVD\x01" }) {
        Some(Format::Script)
    } else if amiga::is_header(head) {
        Some(Format::Amiga)
    } else {
        dos::Half::of_header(head).map(Format::Dos)
    }
}

/// `None` for an unrelated file that the user did not name.
pub fn recognise(path: &Path, named: bool) -> Result<Option<Format>, Diagnostic> {
    let expected = named || is_named_like_data(path);
    let head = match head(path, amiga::HEADER_BYTES) {
        Ok(head) => head,
        Err(cause) if expected => return Err(unreadable(path, &cause)),
        Err(_) => return Ok(None),
    };
    match by_content(&head, named).or_else(|| by_name(path)) {
        None if expected => {
            let cause = if head.is_empty() { "the file is empty" } else { "this is no game file" };
            Err(Diagnostic::error("unrecognised", cause)
                .in_file(path.display())
                .at(Place::Offset(0))
                .help(format!("give {ACCEPTED}")))
        }
        format => Ok(format),
    }
}
