//! The one way in which a file gets its content: whole, or not at all.

use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

/// Content on its way to a file. It has no name, so nothing is left if the process dies.
#[derive(Debug)]
pub(crate) struct Draft {
    pub file: File,
    path: PathBuf,
}

impl Draft {
    pub fn new(path: &Path) -> io::Result<Draft> {
        let path = real_path(path);
        Ok(Draft { file: tempfile::tempfile_in(folder_of(&path))?, path })
    }

    /// Gives the content its name. Unless it may `replace` a file, this fails if there is one.
    pub fn publish(mut self, replace: bool) -> io::Result<File> {
        // Opened here, since a temporary file is by default for its owner's eyes only.
        let mut named = tempfile::Builder::new()
            .make_in(folder_of(&self.path), |path| File::create_new(path))?;
        if let Ok(old) = self.path.metadata() {
            named.as_file().set_permissions(old.permissions())?;
        }
        self.file.rewind()?;
        io::copy(&mut self.file, named.as_file_mut())?;
        Ok(if replace { named.persist(&self.path) } else { named.persist_noclobber(&self.path) }?)
    }
}

/// Replaces a file that is evrecomp's own, unless it has these bytes already.
///
/// A file that the user names goes through an [`Output`](crate::output::Output).
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let is_as_long = path.metadata().is_ok_and(|old| old.len() == bytes.len() as u64);
    if is_as_long && fs::read(path).is_ok_and(|old| old == bytes) {
        return Ok(());
    }
    fs::create_dir_all(folder_of(path))?;
    let mut draft = Draft::new(path)?;
    draft.file.write_all(bytes)?;
    draft.publish(true).map(drop)
}

/// Where a write to `path` ends up, whether or not the file exists.
pub(crate) fn real_path(path: &Path) -> PathBuf {
    let follow = |link: &PathBuf| Some(folder_of(link).join(link.read_link().ok()?));
    // The system gives up on a loop of links after as many.
    let path = std::iter::successors(Some(path.to_owned()), follow).take(40).last();
    let path = path.unwrap_or_default();
    let in_folder = || Some(folder_of(&path).canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_folder).unwrap_or(path)
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Like `eprintln!`, but it does not panic if nobody is reading any more.
#[macro_export]
macro_rules! notify {
    ($($words:tt)*) => {{
        use std::io::Write;
        _ = writeln!(std::io::stderr(), $($words)*);
    }};
}

/// Standard output. What a closed pipe refuses is dropped, so `| head` cannot change an exit code.
#[derive(Debug)]
pub struct Stdout;

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        unless_closed(io::stdout().write(bytes), bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        unless_closed(io::stdout().flush(), ())
    }
}

fn unless_closed<T>(result: io::Result<T>, instead: T) -> io::Result<T> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(instead),
        other => other,
    }
}
