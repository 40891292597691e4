//! Assembly text as an input.

use std::path::Path;

use super::discover::read;
use super::format::Format;
use super::log::Log;
use crate::asm::{self, Assembled};
use crate::{Diagnostic, Error, Game, Place};

/// The file that the text stands for, or `None` after recording its mistakes.
pub fn assemble(path: &Path, log: &mut Log) -> Result<Option<(Format, Vec<u8>)>, Error> {
    let Some(bytes) = log.accept(read(path, asm::MAX_SOURCE_BYTES as u64))? else {
        return Ok(None);
    };
    let text = str::from_utf8(&bytes).map_err(|error| {
        let offset = Place::Offset(error.valid_up_to() as u64);
        vec![
            Diagnostic::error("encoding", "the text is not UTF-8")
                .at(offset)
                .help("save it as UTF-8"),
        ]
    });
    match text.and_then(asm::assemble) {
        Ok(Assembled { game: Game::Evd, bytes, .. }) => Ok(Some((Format::Script, bytes))),
        Ok(Assembled { game: Game::Mm2, bytes, .. }) => Ok(Some((Format::Amiga, bytes))),
        Err(mistakes) => {
            mistakes
                .into_iter()
                .try_for_each(|mistake| log.add(mistake.in_file(path.display())))?;
            Ok(None)
        }
    }
}
