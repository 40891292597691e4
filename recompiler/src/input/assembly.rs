//! Assembly text as an input.

use std::path::{Path, PathBuf};

use super::discover::read;
use super::format::Format;
use super::log::Log;
use crate::tools::asm;
use crate::tools::asm::Assembled;
use crate::{Diagnostic, Error, Game};

/// The names that one text defines.
#[derive(Clone, Debug)]
pub struct Declarations {
    pub path: PathBuf,
    pub names: Vec<asm::Declared>,
    pub scripts: Vec<asm::NamedScript>,
}

/// The file that the text stands for, or `None` after recording its mistakes.
pub fn assemble(path: &Path, log: &mut Log) -> Result<Option<(Format, Vec<u8>)>, Error> {
    let Some(bytes) = log.accept(read(path, asm::MAX_SOURCE_BYTES as u64))? else {
        return Ok(None);
    };
    let text = evrecomp_common::read::decode(&bytes)
        .map_err(|error| vec![Diagnostic::error("encoding", error.to_string())]);
    match text.and_then(|text| asm::assemble(&text)) {
        Ok(Assembled { game, bytes, dos, warnings, names, scripts }) => {
            warnings
                .into_iter()
                .try_for_each(|warning| log.add(warning.in_file(path.display())))?;
            log.declared.push(Declarations { path: path.to_owned(), names, scripts });
            let _ = dos;
            Ok(Some((if game == Game::Evd { Format::Script } else { Format::Amiga }, bytes)))
        }
        Err(mistakes) => {
            mistakes
                .into_iter()
                .try_for_each(|mistake| log.add(mistake.in_file(path.display())))?;
            Ok(None)
        }
    }
}
