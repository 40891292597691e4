//! Tells the community tool's extraction folder, one file for each disc entry, from loose files.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use super::disc::{EntryId, SECTOR};
use super::extent::{Content, Extent};
use super::format::Format;
use super::names::is_script_name;
use crate::input::{InputFile, Log, beside};
use crate::{Diagnostic, Error, Place};

/// Settles which files are entries. A name such as `2024_notes.evd` proves nothing alone, so a file
/// that is no container counts only if a container that is an entry lies beside it.
pub fn mark_entries(files: &mut Vec<InputFile>) {
    let numbered = |file: &&InputFile| EntryId::of_file(&file.path).is_some();
    let containers =
        files.iter().filter(|file| Format::of(file) == Format::Container).filter(numbered);
    let mut folders: HashMap<_, _> =
        containers.map(|file| (file.path.with_file_name(""), true)).collect();
    files.retain_mut(|file| {
        let Some(entry) = EntryId::of_file(&file.path) else { return true };
        // A file that was given singly may have its fellows outside the inputs.
        let among_entries = *folders.entry(file.path.with_file_name("")).or_insert_with(|| {
            index_beside(&file.path).is_some_and(|index| {
                Extent::open(&index).and_then(|index| index.content()) == Ok(Content::Archive)
            })
        });
        let is_entry = match Format::of(file) {
            Format::Container => true,
            Format::Script => {
                among_entries && file.assembled.is_none() && !is_script_name(&file.stem())
            }
            Format::Entry(_) => return among_entries || file.named,
            _ => false,
        };
        if is_entry {
            file.extras.insert(Format::Entry(entry));
        }
        true
    });
}

/// The file of entry 5 in the same folder.
pub fn index_beside(path: &Path) -> Option<PathBuf> {
    let named = beside(path, |name| EntryId::of_file(name) == Some(EntryId::INDEX));
    named.into_iter().find(|path| path.is_file())
}

/// The one file to read for each entry.
pub fn entries<'a>(
    files: &'a [InputFile],
    log: &mut Log,
) -> Result<BTreeMap<EntryId, &'a InputFile>, Error> {
    let mut claims: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for file in files {
        if let Format::Entry(entry) = Format::of(file) {
            claims.entry(entry).or_default().push(file);
        }
    }
    // The tool writes whole sectors for an entry, and names what it unpacks from one after it.
    let rank = |file: &InputFile| (!file.size.is_multiple_of(SECTOR), file.stem().len());
    let mut entries = BTreeMap::new();
    for (entry, mut files) in claims {
        files.sort_by_key(|file| rank(file));
        let used = files[0];
        for other in &files[1..] {
            let path = used.path.display();
            let cause =
                format!("two files claim entry {}: {path} is used, and this one is not", entry.0);
            let derived = rank(used) < rank(other) && other.stem().starts_with(&used.stem());
            let report = if derived { Diagnostic::warning } else { Diagnostic::error };
            let help =
                "keep only what the tool wrote from the disc in the folder, or give the image";
            log.add(report("duplicate-entry", cause).in_file(other.path.display()).help(help))?;
        }
        if !used.size.is_multiple_of(SECTOR) {
            let cause = format!("entry {} does not fill whole sectors, so it may be cut", entry.0);
            let cut = Diagnostic::warning("cut-entry", cause).at(Place::Offset(used.size));
            log.add(cut.in_file(used.path.display()).help("extract it from the disc again"))?;
        }
        entries.insert(entry, used);
    }
    Ok(entries)
}
