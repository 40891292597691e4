//! Chooses the paths that Cargo is told to watch.
//!
//! Cargo reruns a build script if a watched path is missing, or if it or anything below it, through
//! links, is newer than the last run. A file that is moved or linked into place keeps its old time,
//! so only its folder shows the change. But a folder that changes with each build must not be watched.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{env, fs};

use walkdir::WalkDir;

use crate::Diagnostic;

/// Cargo walks a watched folder at each build. One that is no input may have this many entries.
const NEIGHBOURS: usize = 10_000;

/// How far a file server's clock may run ahead without a warning.
const CLOCK_SLACK: Duration = Duration::from_secs(60);

pub struct Watch {
    /// Real paths, like the next.
    package: Option<PathBuf>,
    out_dir: PathBuf,
    /// Each folder among these stands for all that is below it.
    watched: BTreeSet<PathBuf>,
    tried: BTreeSet<PathBuf>,
    pub warnings: Vec<Diagnostic>,
}

impl Watch {
    /// Watches what was `read`, and the folders in which the `named` paths can be replaced.
    pub fn new(named: &[PathBuf], read: &[PathBuf], out_dir: &Path) -> Result<Watch, Diagnostic> {
        let mut watch = Watch {
            package: env::var_os("CARGO_MANIFEST_DIR").map(|path| real(path.as_ref())),
            out_dir: real(out_dir),
            watched: BTreeSet::new(),
            tried: BTreeSet::new(),
            warnings: Vec::new(),
        };
        let read: BTreeSet<_> = read.iter().map(|path| plain(path)).collect();
        let (folders, files): (Vec<_>, Vec<_>) = read.iter().partition(|path| path.is_dir());
        folders.iter().for_each(|folder| watch.add_folder(folder, usize::MAX));
        named.iter().for_each(|path| watch.add_surroundings(&plain(path)));
        for file in files {
            if file.is_symlink() {
                watch.add_folder(&parent(&real(file)), NEIGHBOURS);
            }
            watch.add_file(file)?;
        }
        Ok(watch)
    }

    /// The values for `cargo::rerun-if-changed`.
    pub fn lines(&self) -> impl Iterator<Item = String> {
        self.watched.iter().filter_map(|path| spelling(path))
    }

    fn covers(&self, path: &Path) -> bool {
        let below = path.ancestors().take_while(|above| above.file_name().is_some());
        below.map(parent).any(|above| self.watched.contains(&above))
    }

    /// Each file is listed even in a watched folder, so that Cargo misses it if that is replaced.
    fn add_file(&mut self, file: &Path) -> Result<(), Diagnostic> {
        let modified = fs::metadata(file).and_then(|metadata| metadata.modified());
        if modified.is_ok_and(|time| time > SystemTime::now() + CLOCK_SLACK) {
            let cause = "its date lies in the future, so Cargo builds the game again each time";
            let warning = Diagnostic::warning("future-date", cause).in_file(file.display());
            self.warnings.push(warning.help("give it today's date, as `touch` does"));
        }
        if spelling(file).is_some() {
            self.watched.insert(file.into());
        } else if !self.covers(file) {
            return Err(Diagnostic::error(
                "unwatchable",
                "Cargo cannot be told to watch this path",
            )
            .in_file(file.display())
            .help("rename it, or put it in a folder with a plain name and give that"));
        }
        Ok(())
    }

    fn add_surroundings(&mut self, path: &Path) {
        // What lies beside an input folder outside the package has nothing to do with the port.
        let is_ours = self.package.as_ref().is_some_and(|ours| real(path).starts_with(ours));
        if path.is_file() || is_ours {
            self.add_folder(&parent(path), NEIGHBOURS);
        }
        for link in path.ancestors().skip(1).filter(|above| above.is_symlink()) {
            self.add_folder(link, NEIGHBOURS);
        }
    }

    fn add_folder(&mut self, folder: &Path, most_entries: usize) {
        if self.covers(folder) || spelling(folder).is_none() || !self.tried.insert(folder.into()) {
            return;
        }
        let changes_by_itself = |folder: &Path| {
            let folder = real(folder);
            self.out_dir.starts_with(&folder)
                || self.package.as_ref().is_some_and(|package| package.starts_with(&folder))
                || folder.join("CACHEDIR.TAG").exists()
        };
        let entries = WalkDir::new(folder).follow_links(true).into_iter().flatten();
        let is_quiet = entries.enumerate().all(|(count, entry)| {
            count < most_entries && !(entry.file_type().is_dir() && changes_by_itself(entry.path()))
        });
        if is_quiet {
            self.watched.insert(folder.into());
        }
    }

    /// Makes Cargo notice when one of these files comes to exist.
    ///
    /// Cargo would take a missing path as changed, but it passes over a dangling link in a watched
    /// folder. So `links` becomes a folder of such links, and is given an old date.
    #[cfg(unix)]
    pub fn await_files(&mut self, files: &[PathBuf], links: &Path) -> std::io::Result<()> {
        let unseen = |file: &&PathBuf| !file.exists() && !self.covers(&plain(file));
        let files: Vec<_> = files.iter().filter(unseen).collect();
        if files.is_empty() {
            return Ok(());
        }
        fs::create_dir_all(links)?;
        for (index, file) in files.into_iter().enumerate() {
            let link = links.join(index.to_string());
            _ = fs::remove_file(&link);
            std::os::unix::fs::symlink(std::path::absolute(file)?, link)?;
        }
        fs::File::open(links)?.set_modified(SystemTime::UNIX_EPOCH)?;
        self.watched.insert(links.into());
        Ok(())
    }

    /// Other systems need a privilege to make links.
    #[cfg(not(unix))]
    pub fn await_files(&mut self, _: &[PathBuf], _: &Path) -> std::io::Result<()> {
        Ok(())
    }
}

fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}

/// Without `./`, and without a final `/`, which would hide from Cargo that a folder is a link.
fn plain(path: &Path) -> PathBuf {
    let parts: PathBuf = path.components().filter(|part| *part != Component::CurDir).collect();
    if parts.as_os_str().is_empty() { ".".into() } else { parts }
}

fn parent(path: &Path) -> PathBuf {
    plain(path.parent().unwrap_or(path))
}

/// Cargo reads lines of UTF-8, and trims their ends.
fn spelling(path: &Path) -> Option<String> {
    let text = path.to_str().filter(|text| !text.contains('\n'))?;
    match text.ends_with(char::is_whitespace) {
        true => path.is_dir().then(|| format!("{text}/.")),
        false => Some(text.into()),
    }
}
