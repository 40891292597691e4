//! Writes a folder of files without harming any that are someone else's.
//!
//! The folder keeps a list of the files written, with their hashes. A file that is not on it, or
//! has been edited, is never overwritten or removed. The list is also the lock that makes a second
//! writer wait.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::path::{Component, Path};

use evrecomp_common::notify;
use evrecomp_runtime::ContentHash;
use rayon::prelude::*;

use super::{Spool, write_if_changed};
use crate::text::printable;
use crate::{Diagnostic, Error};

/// Contents by relative path, with `/` between its parts.
pub type Files = BTreeMap<String, String>;

const LIST: &str = ".evrecomp-files";
const LIST_HEADING: &str = "# Version 1. What evrecomp wrote here, and may replace.";

/// A path can have two hashes, if a run was interrupted.
type Owned = BTreeSet<Entry>;
type Entry = (String, ContentHash);

/// Makes `folder` hold `files`, and no longer what an earlier call wrote besides.
///
/// `keystone` is the file without which the folder is of no use. While anything changes it is
/// missing, so an interrupted run leaves nothing that passes for finished.
pub fn write_folder(folder: &Path, files: &Files, keystone: &str) -> Result<(), Error> {
    write_spooled(folder, (files, &Spool::default()), keystone)
}

/// The same for files whose ends may be in a spool.
pub fn write_spooled(folder: &Path, files: (&Files, &Spool), keystone: &str) -> Result<(), Error> {
    if folder.is_file() {
        return Err(in_the_way(folder, "this is a file, not a folder"));
    }
    let path = folder.join(LIST);
    let mut list = List::open(folder).map_err(Error::io(&path))?;
    let written = update(folder, files, keystone, &mut list);
    if list.text.is_empty() {
        _ = std::fs::remove_file(path);
    }
    written
}

fn in_the_way(folder: &Path, cause: &str) -> Error {
    let refusal = Diagnostic::error("in-the-way", cause).in_file(folder.display());
    refusal.help("choose another folder").into()
}

fn update(
    folder: &Path,
    (files, spool): (&Files, &Spool),
    keystone: &str,
    list: &mut List,
) -> Result<(), Error> {
    let owned = list.entries();
    if owned.iter().all(|entry| entry.0 != keystone)
        && owned.iter().any(|entry| folder.join(&entry.0).exists())
    {
        return Err(in_the_way(folder, "this holds what another evrecomp command wrote"));
    }
    let whole = |path: &str| spool.complete(path, &files[path]);
    let write = |path: &str| write_if_changed(&folder.join(path), &whole(path)?);
    let wanted = files.par_iter().map(|(path, _)| Ok((path.clone(), hash(&whole(path)?))));
    let wanted = wanted.collect::<Result<Owned, Error>>()?;
    let paths: BTreeSet<&String> = owned.iter().chain(&wanted).map(|entry| &entry.0).collect();
    let inspect = |path: &String| {
        let full = folder.join(path);
        match std::fs::read(&full) {
            Ok(bytes) => Ok((path.clone(), Some(hash(&bytes)))),
            Err(cause) if cause.kind() == ErrorKind::NotFound => Ok((path.clone(), None)),
            Err(cause) => Err(Error::io(&full)(cause)),
        }
    };
    let present: Vec<_> = paths.into_par_iter().map(inspect).collect::<Result<_, _>>()?;

    let (mut outdated, mut refusals) = (Vec::new(), Vec::new());
    for (path, hash) in present {
        let is_in = |list: &Owned| hash.is_some_and(|hash| list.contains(&(path.clone(), hash)));
        if is_in(&wanted) {
            continue;
        } else if is_in(&owned) || hash.is_none() && files.contains_key(&path) {
            outdated.push(path);
        } else if files.contains_key(&path) {
            let refusal = Diagnostic::error(
                "not-ours",
                "this file was not written by evrecomp, or has been edited",
            );
            refusals.push(
                refusal
                    .in_file(folder.join(path).display())
                    .help("move it away, or choose another folder"),
            );
        }
    }
    if !refusals.is_empty() {
        return Err(Error::Input(refusals));
    }
    if !outdated.is_empty() {
        list.add(wanted.difference(&owned)).map_err(Error::io(folder))?;
        remove(folder, keystone)?;
        let rewritten = outdated.par_iter().filter(|&it| it != keystone && files.contains_key(it));
        rewritten.try_for_each(|path| write(path))?;
        outdated
            .iter()
            .filter(|&path| !files.contains_key(path))
            .try_for_each(|path| remove(folder, path))?;
        write(keystone)?;
    }
    list.set(&wanted).map_err(Error::io(folder))
}

/// Leaves out carriage returns, which Git adds to a committed crate on Windows.
fn hash(bytes: &[u8]) -> ContentHash {
    if !bytes.contains(&b'\r') {
        return ContentHash::of(bytes);
    }
    ContentHash::of(&bytes.iter().copied().filter(|&byte| byte != b'\r').collect::<Vec<_>>())
}

/// Removes a file, and the folders around it that are then empty.
fn remove(folder: &Path, path: &str) -> Result<(), Error> {
    let full = folder.join(path);
    match std::fs::remove_file(&full) {
        Err(cause) if cause.kind() != ErrorKind::NotFound => return Err(Error::io(&full)(cause)),
        _ => {}
    }
    _ = full
        .ancestors()
        .skip(1)
        .take_while(|&above| above != folder)
        .try_for_each(std::fs::remove_dir);
    Ok(())
}

/// A folder's list, locked. It is changed in place, since a new file would not have the lock.
struct List {
    file: File,
    text: String,
}

impl List {
    fn open(folder: &Path) -> io::Result<List> {
        std::fs::create_dir_all(folder)?;
        let mut options = File::options();
        let mut file = options.read(true).write(true).create(true).open(folder.join(LIST))?;
        if let Err(std::fs::TryLockError::WouldBlock) = file.try_lock() {
            let folder = printable(&folder.to_string_lossy());
            notify!("Waiting for another evrecomp to finish writing {folder}");
            file.lock()?;
        }
        let mut text = String::new();
        file.read_to_string(&mut text)?;
        Ok(List { file, text })
    }

    fn entries(&self) -> Owned {
        let entry = |line: &str| {
            let (hash, path) = line.split_once(' ')?;
            let is_inside =
                Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
            Some((path.to_owned(), hash.parse().ok().filter(|_| is_inside)?))
        };
        self.text.lines().filter_map(entry).collect()
    }

    /// Leaves the old entries as they are, so that an interruption loses none.
    fn add<'a>(&mut self, entries: impl Iterator<Item = &'a Entry>) -> io::Result<()> {
        let more = format!("\n{}", lines(entries));
        self.text += &more;
        self.file.write_all(more.as_bytes())
    }

    fn set(&mut self, entries: &Owned) -> io::Result<()> {
        let text = format!("{LIST_HEADING}\n{}", lines(entries.iter()));
        if text != self.text {
            self.text = text;
            self.file.rewind()?;
            self.file.write_all(self.text.as_bytes())?;
            self.file.set_len(self.text.len() as u64)?;
        }
        Ok(())
    }
}

fn lines<'a>(entries: impl Iterator<Item = &'a Entry>) -> String {
    entries.map(|(path, hash)| format!("{hash} {path}\n")).collect()
}
