//! Assembly text as an input.

use std::path::Path;

use super::format::Format;
use super::log::Log;
use crate::{Diagnostic, Error};

/// The file that the text stands for, or `None` after recording its mistakes.
pub fn assemble(path: &Path, log: &mut Log) -> Result<Option<(Format, Vec<u8>)>, Error> {
    let cause = "assembly text cannot be read yet";
    log.add(Diagnostic::error("assembly", cause).in_file(path.display())).map(|()| None)
}
