//! One file among the inputs, and those that lie beside it.

use std::fs;
use std::path::{Path, PathBuf};

use super::Extras;
use super::log::unreadable;
use crate::Diagnostic;
use crate::tools::asm::Assembled;

/// A file that may hold game data.
pub struct InputFile {
    pub path: PathBuf,
    pub size: u64,
    /// Whether the user gave this very file, not a folder that holds it.
    pub named: bool,
    /// What the file stands for, if it is assembly text.
    pub assembled: Option<Box<Assembled>>,
    /// What its game's loader has noted about it.
    pub extras: Extras,
}

impl InputFile {
    pub(super) fn new(path: &Path, named: bool) -> Self {
        let size = fs::metadata(path).map_or(0, |metadata| metadata.len());
        InputFile { path: path.into(), size, named, assembled: None, extras: Extras::default() }
    }

    /// The whole content, or what the text assembles to. Refuses a file of over `limit` bytes.
    pub fn bytes(&self, limit: u64) -> Result<Vec<u8>, Diagnostic> {
        self.assembled.as_ref().map_or_else(|| read(&self.path, limit), |it| Ok(it.bytes.clone()))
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
    let mut paths: Vec<_> =
        paths.filter(|path| wanted(path) && !path.is_dir() && !is_clutter(path)).collect();
    paths.sort();
    paths
}

pub(super) fn not_a_file(path: &Path) -> Diagnostic {
    Diagnostic::error("not-a-file", "this is a pipe or a device")
        .in_file(path.display())
        .help("copy the data into a file, and give that")
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|e| found.eq_ignore_ascii_case(e)))
}

pub fn has_name(path: &Path, name: &str) -> bool {
    path.file_name().is_some_and(|found| found.eq_ignore_ascii_case(name))
}

/// Whether the name is one that editors, merge tools and file managers give to their own files.
/// Those hold stale or false copies of game files.
pub fn is_clutter(path: &Path) -> bool {
    const ENDINGS: [&str; 8] = ["bak", "backup", "old", "orig", "rej", "save", "swp", "tmp"];
    const FOLDERS: [&str; 4] = ["__macosx", "$recycle.bin", "@eadir", "system volume information"];
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let unnumbered = |text: &str| text.trim_end_matches(|c: char| c.is_ascii_digit()).to_owned();
    // As in `a.evd.bak2`, nano's `a.evd.save.1`, and git's `a_BACKUP_4711.evasm`.
    let bare = unnumbered(&name.to_ascii_lowercase());
    let ending = bare.trim_end_matches('.').rsplit_once('.').map_or("", |(_, ending)| ending);
    let stem = unnumbered(&path.file_stem().unwrap_or_default().to_string_lossy());
    // A person may choose such a name too, so the file that is being merged must be there.
    let is_merge_copy = ["_BACKUP_", "_BASE_", "_LOCAL_", "_REMOTE_"].iter().any(|end| {
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        stem.strip_suffix(end)
            .is_some_and(|it| path.with_file_name(format!("{it}.{extension}")).exists())
    });
    name.starts_with('.')
        || name.starts_with("~$")
        || name.ends_with('~')
        || name.starts_with('#') && name.ends_with('#')
        || name.contains("___jb_")
        || ENDINGS.contains(&ending)
        || FOLDERS.contains(&&*bare)
        || is_merge_copy
}
