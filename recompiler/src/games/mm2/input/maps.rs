//! The two tables of the maps that lie beside an event file: `attrib.dat` and `map.dat`.
//!
//! The Amiga's are plain and the DOS release's packed. Neither has a magic, so a file is taken only
//! if it has, or unpacks to, exactly the table's size.

use std::path::{Path, PathBuf};

use evrecomp_runtime::mm2::RecordId;

use super::{Installation, MAX_FILE_BYTES, lzw};
use crate::input::{Log, beside, has_name, read};
use crate::{Diagnostic, Error};

const MAPS: usize = RecordId::MAPS as usize;
const ATTRIBUTE_BYTES: usize = 64;
const GATE_BYTE: usize = 15;
const LAST_ERA: u8 = 9;
/// A map's plane of walls, which its plane of cells follows.
const PLANE_BYTES: usize = 256;
const EVENT_BIT: u8 = 0x80;

/// Which cells have their event bit when a map is entered. The game scans no others.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EventCells {
    /// The `map.dat` that says so.
    pub path: PathBuf,
    cells: Vec<bool>,
}

impl EventCells {
    /// What the `map.dat` in the same folder as `path` says, if there is one.
    pub fn beside(path: &Path) -> Result<Option<EventCells>, Diagnostic> {
        let cells = table(path, "map.dat", event_cells)?;
        Ok(cells.map(|(path, cells)| EventCells { path, cells }))
    }

    /// `cell` is `y * 16 + x`. An overlay has no cells.
    pub fn has(&self, map: RecordId, cell: u8) -> bool {
        self.cells.get(usize::from(map.0) * PLANE_BYTES + usize::from(cell)) == Some(&true)
    }
}

/// The tables that lie beside `event_file`. Either may be absent, but neither may be wrong: going
/// on without it would give other results than the user has asked for.
pub(super) fn read_beside(event_file: &Path, log: &mut Log) -> Result<Installation, Error> {
    let gates = table(event_file, "attrib.dat", gates).map_err(|wrong| log.fail(wrong))?;
    let event_cells = EventCells::beside(event_file).map_err(|wrong| log.fail(wrong))?;
    for path in beside(event_file, |path| has_name(path, "attrib.dat") || has_name(path, "map.dat"))
    {
        log.was_read(&path);
    }
    Ok(Installation { gates: gates.map(|(_, gates)| gates), event_cells })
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

fn gates(file: &[u8]) -> Result<[u8; MAPS], String> {
    let size = MAPS * ATTRIBUTE_BYTES;
    let table = plain(file, size, || block(file, size))?;
    let gates = std::array::from_fn(|map| table[ATTRIBUTE_BYTES * map + GATE_BYTE]);
    match gates.iter().enumerate().find(|&(_, &era)| era > LAST_ERA) {
        Some((map, era)) => {
            Err(format!("it gives map {map} era {era}, and the last is {LAST_ERA}"))
        }
        None => Ok(gates),
    }
}

fn event_cells(file: &[u8]) -> Result<Vec<bool>, String> {
    let unpack = || {
        let offsets = file.get(..2 * MAPS)?.as_chunks().0.iter();
        let map = |&offset| block(file.get(u16::from_le_bytes(offset).into()..)?, 2 * PLANE_BYTES);
        Some(offsets.map(map).collect::<Option<Vec<_>>>()?.concat())
    };
    let table = plain(file, MAPS * 2 * PLANE_BYTES, unpack)?;
    let cells = table.chunks(PLANE_BYTES).skip(1).step_by(2).flatten();
    Ok(cells.map(|cell| cell & EVENT_BIT != 0).collect())
}
