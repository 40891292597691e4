//! The names in the `items.dat` and `monsters.dat` beside an event file.

use std::path::{Path, PathBuf};

use super::maps::{block, plain, table};
use crate::games::mm2::names::MONSTER;
use crate::symbols::{GameNames, Kind};
use crate::{Diagnostic, Severity};

const ENTRIES: usize = 256;

/// The files that were read, and a warning for each that is of no use. Scripts run the same
/// without names, so that is no error.
pub fn read_beside(event_file: &Path) -> (GameNames, Vec<PathBuf>, Vec<Diagnostic>) {
    type Parse = fn(&[u8]) -> Result<Vec<String>, String>;
    let tables: [(_, _, Parse); 2] = [
        ("items.dat", Kind::Item, |file| names(file, 20, 12)),
        ("monsters.dat", MONSTER, |file| names(file, 26, 14)),
    ];
    let (mut found, mut read, mut warnings) = (Vec::new(), Vec::new(), Vec::new());
    for (name, kind, parse) in tables {
        read.extend(crate::input::beside(event_file, |path| crate::input::has_name(path, name)));
        match table(event_file, name, parse) {
            // Scripts use 0 for none.
            Ok(table) => {
                let names = (0..).zip(table.into_iter().flat_map(|table| table.1)).skip(1);
                found.extend(names.map(|(id, name)| (kind, id, name)));
            }
            Err(error) => warnings.push(Diagnostic {
                severity: Severity::Warning,
                code: "name-table",
                ..error
            }),
        }
    }
    (GameNames(found), read, warnings)
}

/// Each entry begins with its name. A monster's has bit 7 set in every letter.
fn names(file: &[u8], entry_bytes: usize, name_bytes: usize) -> Result<Vec<String>, String> {
    let size = ENTRIES * entry_bytes;
    let name = |entry: &[u8]| {
        let letters = entry[..name_bytes].iter().map(|byte| char::from(byte & 0x7F));
        letters.take_while(|&letter| letter != '\0').collect()
    };
    Ok(plain(file, size, || block(file, size))?.chunks(entry_bytes).map(name).collect())
}
