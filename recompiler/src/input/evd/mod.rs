//! Radiata Stories: loose scripts, and the containers that hold them on the disc.

mod library;

use library::Library;

use super::discover::Candidate;
use super::{Loaded, Log};
use crate::Error;
use crate::frontend::evd::MAX_FILE_BYTES;

pub(super) fn load(
    files: &[Candidate],
    log: &mut Log,
    progress: &dyn Fn(u64, u64),
) -> Result<Option<Loaded>, Error> {
    let mut library = Library::default();
    let (mut done, total) = (0, files.iter().map(|file| file.size).sum());
    for file in files {
        if let Some(bytes) = log.accept(file.bytes(MAX_FILE_BYTES as u64))? {
            library.add(file.stem(), file.path.display().to_string(), &bytes, log)?;
        }
        done += file.size;
        progress(done, total);
    }
    Ok(library.finish())
}
