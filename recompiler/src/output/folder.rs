//! Writes a folder of files without harming any that are someone else's.
//!
//! The folder keeps a list of the files written, with their hashes. A file that is not on it, or
//! has been edited, is never overwritten or removed.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::io::ErrorKind;
use std::path::{Component, Path};

use evrecomp_runtime::ContentHash;
use rayon::prelude::*;

use super::write_if_changed;
use crate::{Diagnostic, Error};

/// Contents by relative path, with `/` between its parts.
pub type Files = BTreeMap<String, String>;

const LIST: &str = ".evrecomp-files";
const LIST_HEADING: &str = "# Version 1. What evrecomp wrote here, and may replace.";

/// A path can have two hashes, if a run was interrupted.
type Owned = BTreeSet<(String, ContentHash)>;

/// Makes `folder` hold `files`, and no longer what an earlier call wrote besides.
///
/// `keystone` is the file without which the folder is of no use. While anything changes it is
/// missing, so an interrupted run leaves nothing that passes for finished.
pub fn write_folder(folder: &Path, files: &Files, keystone: &str) -> Result<(), Error> {
    let refuse = |cause| {
        let refusal = Diagnostic::error("in-the-way", cause).in_file(folder.display());
        Err(refusal.help("choose another folder").into())
    };
    if folder.is_file() {
        return refuse("this is a file, not a folder");
    }
    let owned = read_list(folder)?;
    if owned.iter().all(|entry| entry.0 != keystone)
        && owned.iter().any(|entry| folder.join(&entry.0).exists())
    {
        return refuse("this holds what another evrecomp command wrote");
    }
    let wanted: Owned =
        files.par_iter().map(|(path, text)| (path.clone(), hash(text.as_bytes()))).collect();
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
        write_list(folder, owned.union(&wanted))?;
        remove(folder, keystone)?;
        outdated.par_iter().filter(|&path| path != keystone).try_for_each(|path| {
            match files.get(path) {
                Some(text) => write_if_changed(&folder.join(path), text.as_bytes()),
                None => Ok(()),
            }
        })?;
        outdated
            .iter()
            .filter(|&path| !files.contains_key(path))
            .try_for_each(|path| remove(folder, path))?;
        write_if_changed(&folder.join(keystone), files[keystone].as_bytes())?;
    }
    write_list(folder, wanted.iter())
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

fn read_list(folder: &Path) -> Result<Owned, Error> {
    let path = folder.join(LIST);
    let text = match std::fs::read_to_string(&path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(Owned::new()),
        read => read.map_err(Error::io(&path))?,
    };
    let entry = |line: &str| {
        let (hash, path) = line.split_once(' ')?;
        let is_inside =
            Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
        Some((path.to_owned(), hash.parse().ok().filter(|_| is_inside)?))
    };
    Ok(text.lines().filter_map(entry).collect())
}

fn write_list<'a>(
    folder: &Path,
    entries: impl Iterator<Item = &'a (String, ContentHash)>,
) -> Result<(), Error> {
    let mut text = format!("{LIST_HEADING}\n");
    entries.for_each(|(path, hash)| _ = writeln!(text, "{hash} {path}"));
    write_if_changed(&folder.join(LIST), text.as_bytes())
}
