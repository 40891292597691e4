//! Takes the script modules out of `sky.dsk`, by the directory in `sky.dnr`.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use evrecomp::{Diagnostic, Place};

use crate::unpack::{MAGIC, unpack};

/// The file number of module 0.
pub const FIRST_MODULE: u16 = 60400;
/// A script number has four bits for its module.
pub const MODULES: u16 = 16;
/// Positions in a module are 16 bits, and count words.
pub const MODULE_BYTES: usize = 2 * 0xFFFF;

/// The only release that has been tried.
pub const TRIED: &str = "CD 0.0372";

const COPY_AGAIN: &str = "copy sky.dnr and sky.dsk from the game again";

/// What a file has before its packed data.
const HEADER_BYTES: usize = 22;

pub struct Directory {
    pub release: &'static str,
    pub modules: Vec<Entry>,
}

pub struct Entry {
    pub module: u16,
    position: u64,
    length: usize,
    drops_header: bool,
    may_be_packed: bool,
}

/// The size of the directory that begins with these bytes.
pub fn directory_size(head: &[u8]) -> Option<u64> {
    Some(4 + 8 * u64::from(u32::from_le_bytes(*head.first_chunk()?)))
}

/// Reads `sky.dnr`. The size of `sky.dsk` tells two releases apart.
pub fn directory(bytes: &[u8], disk_size: u64) -> Result<Directory, Diagnostic> {
    let rows = directory_size(bytes).and_then(|size| bytes.get(4..usize::try_from(size).ok()?));
    let Some((rows, _)) = rows.map(<[u8]>::as_chunks::<8>) else {
        let error = Diagnostic::error("truncated", "the directory is shorter than its count says");
        return Err(error.at(Place::Offset(bytes.len() as u64)).help(COPY_AGAIN));
    };
    let (release, unit) = match rows.len() {
        5097 => (TRIED, 16),
        5099 => ("CD 0.0368", 16),
        1711 => ("CD demo", 16),
        1404 => ("floppy 0.0288", 16),
        1413 => ("floppy 0.0303", 16),
        1445 if disk_size == 8_830_435 => ("floppy 0.0348", 16),
        1445 => ("floppy 0.0331", 8),
        232 | 243 | 247 => ("floppy demo", 16),
        count => {
            let cause = format!("this is an unknown release, with {count} files");
            let help = format!("use the free release {TRIED}, which has 5097");
            return Err(Diagnostic::error("unknown-release", cause).help(help));
        }
    };
    let entry = |&[low, high, p0, p1, p2, l0, l1, l2]: &[u8; 8]| {
        let module = u16::from_le_bytes([low, high]).checked_sub(FIRST_MODULE)?;
        let position = u64::from(u32::from_le_bytes([p0, p1, p2 & 0x7F, 0]));
        (module < MODULES).then_some(Entry {
            module,
            position: if p2 & 0x80 == 0 { position } else { position * unit },
            length: u32::from_le_bytes([l0, l1, l2 & 0x3F, 0]) as usize,
            drops_header: l2 & 0x40 != 0,
            may_be_packed: l2 & 0x80 == 0,
        })
    };
    let mut modules: Vec<_> = rows.iter().filter_map(entry).collect();
    // Of two entries for one file, the first counts.
    modules.sort_by_key(|entry| entry.module);
    modules.dedup_by_key(|entry| entry.module);
    if modules.is_empty() {
        let cause = format!("this release, {release}, has no script modules");
        return Err(Diagnostic::error("no-scripts", cause).help(format!("use the release {TRIED}")));
    }
    Ok(Directory { release, modules })
}

impl Entry {
    /// The module, unpacked.
    pub fn read(&self, disk: &Path) -> Result<Vec<u8>, Diagnostic> {
        let refuse = |code, cause: &str| {
            let error = Diagnostic::error(code, format!("module {}: {cause}", self.module));
            error.in_file(disk.display()).at(Place::Offset(self.position)).help(COPY_AGAIN)
        };
        let mut stored = Vec::new();
        let read = File::open(disk).and_then(|mut file| {
            file.seek(SeekFrom::Start(self.position))?;
            file.take(self.length as u64).read_to_end(&mut stored)
        });
        if read.map_err(|cause| refuse("unreadable", &cause.to_string()))? < self.length {
            return Err(refuse("truncated", "it lies past the end of the file"));
        }
        if let Some((header, stream)) = stored.split_at_checked(HEADER_BYTES)
            && self.may_be_packed
            && header[0] & 0x80 != 0
            && stream.starts_with(MAGIC)
        {
            let body = unpack(stream, MODULE_BYTES).map_err(|cause| refuse("damaged", cause))?;
            stored = if self.drops_header { body } else { [header, &body].concat() };
        }
        if stored.len() > MODULE_BYTES {
            return Err(refuse("too-large", "it is longer than a module can be"));
        }
        Ok(stored)
    }
}
