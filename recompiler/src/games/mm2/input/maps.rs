//! The tables that lie beside an event file: `attrib.dat`, `map.dat` and `roster.dat`.
//!
//! The Amiga's are plain and the DOS release's packed. Neither has a magic, so a file is taken only
//! if it has, or unpacks to, exactly the table's size.

use std::path::{Path, PathBuf};

use evrecomp_runtime::mm2::RecordId;
use evrecomp_runtime::mm2::world::{Atlas, Map, Roster};
use evrecomp_runtime::{LoadError, Offset};

use super::{Installation, MAX_FILE_BYTES, lzw};
use crate::input::{Log, beside, has_name, read};
use crate::{Diagnostic, Error};

/// Which cells have their event bit when a map is entered. The game scans no others.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EventCells {
    /// The `map.dat` that says so.
    pub path: PathBuf,
    planes: Vec<u8>,
}

impl EventCells {
    /// What the `map.dat` in the same folder as `path` says, if there is one.
    pub fn beside(path: &Path) -> Result<Option<EventCells>, Diagnostic> {
        Ok(table(path, "map.dat", planes)?.map(|(path, planes)| EventCells { path, planes }))
    }

    /// `cell` is `y * 16 + x`. An overlay has no cells.
    pub fn has(&self, map: RecordId, cell: u8) -> bool {
        let flags = self.planes.get(512 * usize::from(map.0) + 256 + usize::from(cell));
        flags.is_some_and(|flags| flags & Map::EVENT != 0)
    }
}

/// The tables that lie beside `event_file`. Either may be absent, but neither may be wrong: going
/// on without it would give other results than the user has asked for.
pub(super) fn read_beside(event_file: &Path, log: &mut Log) -> Result<Installation, Error> {
    let attributes = table(event_file, "attrib.dat", |file| {
        Atlas::attributes(file).map(Vec::from).map_err(cause)
    });
    let attributes = attributes.map_err(|wrong| log.fail(wrong))?.map(|(_, table)| table);
    let event_cells = EventCells::beside(event_file).map_err(|wrong| log.fail(wrong))?;
    let roster = table(event_file, "roster.dat", |file| Roster::parse(file).map_err(cause));
    for path in beside(event_file, |path| {
        ["attrib.dat", "map.dat", "roster.dat"].iter().any(|name| has_name(path, name))
    }) {
        log.was_read(&path);
    }
    // Either table is of use without the other.
    let planes = event_cells.as_ref().map_or(&[0; 30720][..], |cells| &cells.planes);
    let atlas = attributes.and_then(|attributes| Atlas::parse(planes, &attributes).ok());
    Ok(Installation {
        gates: atlas.as_ref().map(|atlas| std::array::from_fn(|map| atlas.maps()[map].gate())),
        atlas: atlas.filter(|_| event_cells.is_some()),
        event_cells,
        roster: roster.transpose().map(|found| found.map(|(_, roster)| roster)),
    })
}

pub(super) fn table<T: PartialEq>(
    event_file: &Path,
    name: &str,
    parse: fn(&[u8]) -> Result<T, String>,
) -> Result<Option<(PathBuf, T)>, Diagnostic> {
    let mut found: Option<(PathBuf, T)> = None;
    for path in beside(event_file, |path| has_name(path, name)) {
        let table = parse(&read(&path, MAX_FILE_BYTES)?).map_err(|cause| {
            Diagnostic::error("map-table", format!("this is not the game's {name}: {cause}"))
                .in_file(path.display())
                .help(format!("copy {name} from the game again, or move this file elsewhere"))
        })?;
        match &found {
            None => found = Some((path, table)),
            Some((_, same)) if *same == table => {}
            Some((first, _)) => {
                let cause = format!("this file differs from {}", first.display());
                let two = Diagnostic::error("two-copies", cause).in_file(path.display());
                return Err(two.help("move the one that you do not want elsewhere"));
            }
        }
    }
    Ok(found)
}

/// The file itself if it has the table's size, and otherwise what the DOS release packs into it.
pub(super) fn plain(
    file: &[u8],
    size: usize,
    unpack: impl Fn() -> Option<Vec<u8>>,
) -> Result<Vec<u8>, String> {
    unpack().or_else(|| (file.len() == size).then(|| file.to_vec())).ok_or_else(|| {
        format!("its {} bytes are neither the Amiga's {size} nor a whole packed copy", file.len())
    })
}

/// A block that begins with its unpacked length, if that is `size` and all of it is there.
pub(super) fn block(bytes: &[u8], size: usize) -> Option<Vec<u8>> {
    lzw::unpack(bytes.strip_prefix(&(size as u32).to_le_bytes())?, size).ok()
}

fn planes(file: &[u8]) -> Result<Vec<u8>, String> {
    Atlas::planes(file).map(Vec::from).map_err(cause)
}

fn cause(error: LoadError) -> String {
    match error {
        LoadError::Malformed { offset: Offset(0), cause, .. } => cause.into(),
        other => other.to_string(),
    }
}
