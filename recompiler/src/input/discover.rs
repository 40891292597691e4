//! Finds the game files among the inputs, in an order that the file system does not affect.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use walkdir::{DirEntry, WalkDir};

use super::format::{self, Format, Verdict};
use super::log::{Log, unreadable};
use super::{assembly, limits};
use crate::{Diagnostic, Error};

/// A file that holds game data.
pub struct Candidate {
    pub path: PathBuf,
    pub format: Format,
    pub size: u64,
    /// Whether the user gave this very file, not a folder that holds it.
    pub named: bool,
    /// What an assembly file stands for.
    assembled: Option<Vec<u8>>,
}

impl Candidate {
    /// The whole content, unless the file has more than `limit` bytes.
    pub fn bytes(&self, limit: u64) -> Result<Vec<u8>, Diagnostic> {
        self.assembled.clone().map_or_else(|| read(&self.path, limit), Ok)
    }

    pub fn is_assembly(&self) -> bool {
        self.assembled.is_some()
    }

    pub fn stem(&self) -> String {
        self.path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }
}

pub fn read(path: &Path, limit: u64) -> Result<Vec<u8>, Diagnostic> {
    let metadata = fs::metadata(path).map_err(|cause| unreadable(path, &cause))?;
    if !metadata.is_file() {
        return Err(not_a_file(path));
    }
    let size = metadata.len();
    if size > limit {
        let cause = format!("a file of this kind may have {limit} bytes, not {size}");
        let help = "check that this is the right file";
        return Err(Diagnostic::error("too-large", cause).in_file(path.display()).help(help));
    }
    fs::read(path).map_err(|cause| unreadable(path, &cause))
}

/// What lies in the same folder under a name that is `wanted`, in order.
pub fn beside(path: &Path, wanted: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    let entries = fs::read_dir(folder.unwrap_or(Path::new("."))).into_iter().flatten().flatten();
    let paths = entries.map(|entry| path.with_file_name(entry.file_name()));
    let mut paths: Vec<_> = paths.filter(|path| wanted(path) && !path.is_dir()).collect();
    paths.sort();
    paths
}

#[derive(Default)]
pub struct Found {
    pub files: Vec<Candidate>,
    pub read: Vec<PathBuf>,
    /// Why files in folders were passed over, in case there is nothing else.
    pub hints: Vec<Diagnostic>,
    /// Real paths, so that what is given twice, or linked to, is read once.
    seen: HashSet<PathBuf>,
}

pub fn discover(inputs: &[PathBuf], log: &mut Log) -> Result<Found, Error> {
    let mut found = Found::default();
    let mut folders = Vec::new();
    for input in inputs {
        match fs::metadata(input) {
            Ok(metadata) if metadata.is_dir() => folders.push(input),
            Ok(metadata) if metadata.is_file() => found.add_file(input, true, log)?,
            Ok(_) => log.add(not_a_file(input))?,
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => {
                return Err(log.fail(missing(input)));
            }
            Err(cause) => log.add(unreadable(input, &cause))?,
        }
    }
    for folder in folders {
        found.add_folder(folder, log)?;
    }
    found.files.sort_by(|a, b| a.path.cmp(&b.path));
    super::evd::folder::mark_entries(&mut found.files);
    Ok(found)
}

fn not_a_file(path: &Path) -> Diagnostic {
    Diagnostic::error("not-a-file", "this is a pipe or a device")
        .in_file(path.display())
        .help("copy the data into a file, and give that")
}

fn missing(path: &Path) -> Diagnostic {
    let help = format!(
        "evrecomp comes with no game data; put your own copy at {}: {}",
        std::path::absolute(path).as_deref().unwrap_or(path).display(),
        format::ACCEPTED
    );
    Diagnostic::error("missing", "there is no such file or folder")
        .in_file(path.display())
        .help(help)
}

/// Hidden files, backups and build output, which hold stale or false copies of game files.
fn is_clutter(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy().to_ascii_lowercase();
    name.starts_with('.')
        || ["~", ".bak", ".orig"].iter().any(|ending| name.ends_with(ending))
        || entry.file_type().is_dir() && entry.path().join("CACHEDIR.TAG").exists()
}

impl Found {
    fn add_folder(&mut self, folder: &Path, log: &mut Log) -> Result<(), Error> {
        let mut entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
        for _ in 0..limits::FOLDER_ENTRIES {
            let entry = match entries.next() {
                None => return Ok(()),
                Some(Ok(entry)) => entry,
                Some(Err(error)) => {
                    let path = error.path().unwrap_or(folder);
                    let matters = path == folder || format::is_named_like_data(path);
                    match error.io_error() {
                        Some(cause) if matters => log.add(unreadable(path, cause))?,
                        Some(cause) if path.is_dir() => log.add(Diagnostic {
                            severity: crate::Severity::Warning,
                            ..unreadable(path, cause)
                        })?,
                        _ => {}
                    }
                    continue;
                }
            };
            let wanted = entry.depth() == 0 || !is_clutter(&entry);
            if entry.file_type().is_dir() {
                let real = entry.path().canonicalize().unwrap_or_else(|_| entry.path().into());
                match wanted && self.seen.insert(real) {
                    true => self.read.push(entry.into_path()),
                    false => entries.skip_current_dir(),
                }
            } else if wanted && entry.file_type().is_file() {
                self.add_file(entry.path(), false, log)?;
            }
        }
        let cause = format!("it holds more than {} files and folders", limits::FOLDER_ENTRIES);
        let help = "give the folder that holds just the game";
        Err(log.fail(Diagnostic::error("too-many", cause).in_file(folder.display()).help(help)))
    }

    fn add_file(&mut self, path: &Path, named: bool, log: &mut Log) -> Result<(), Error> {
        // A link's own name counts, since a script is named after its file.
        let real = path.canonicalize().unwrap_or_else(|_| path.into());
        if !self.seen.insert(real.join(path.file_name().unwrap_or_default())) {
            return Ok(());
        }
        let (format, assembled) = if format::has_extension(path, &["evasm"]) {
            self.read.push(path.into());
            let Some((format, bytes)) = assembly::assemble(path, log)? else { return Ok(()) };
            (format, Some(bytes))
        } else {
            let format = match format::recognise(path, named) {
                Verdict::Data(format) => Ok(format),
                Verdict::Bad(diagnostic) => Err(diagnostic),
                Verdict::Hint(hint) => {
                    self.hints.push(hint);
                    return Ok(());
                }
                Verdict::Unrelated => return Ok(()),
            };
            self.read.push(path.into());
            let Some(format) = log.accept(format)? else { return Ok(()) };
            (format, None)
        };
        let size = fs::metadata(path).map_or(0, |metadata| metadata.len());
        self.files.push(Candidate { path: path.into(), format, size, named, assembled });
        Ok(())
    }
}
