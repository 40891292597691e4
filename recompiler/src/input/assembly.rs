//! Assembly text as an input.

use std::path::{Path, PathBuf};

use super::file::{InputFile, read};
use super::log::Log;
use crate::tools::asm::{self, Assembled};
use crate::{Diagnostic, Error, Game};

/// The names that one text defines.
#[derive(Clone, Debug)]
pub struct Declarations {
    pub path: PathBuf,
    pub names: Vec<asm::Declared>,
    pub scripts: Vec<asm::NamedScript>,
}

/// The names in those of the chosen game's files that are assembly. Records their warnings.
pub fn declarations(files: &[InputFile], log: &mut Log) -> Result<Vec<Declarations>, Error> {
    let texts = files.iter().filter_map(|file| Some((&file.path, file.assembled.as_deref()?)));
    let of_text = |(path, text): (&PathBuf, &Assembled)| {
        report(&text.warnings, path, log)?;
        Ok(Declarations {
            path: path.clone(),
            names: text.names.clone(),
            scripts: text.scripts.clone(),
        })
    };
    texts.map(of_text).collect()
}

/// What the text stands for, or `None` after recording its mistakes.
pub fn assemble(path: &Path, games: &[Game], log: &mut Log) -> Result<Option<Assembled>, Error> {
    let Some(bytes) = log.accept(read(path, asm::MAX_SOURCE_BYTES as u64))? else {
        return Ok(None);
    };
    let text = evrecomp_common::read::decode(&bytes)
        .map_err(|error| vec![Diagnostic::error("encoding", error.to_string())]);
    match text.and_then(|text| asm::assemble_among(games, &text)) {
        Ok(assembled) => Ok(Some(assembled)),
        Err(mistakes) => report(&mistakes, path, log).map(|()| None),
    }
}

fn report(findings: &[Diagnostic], path: &Path, log: &mut Log) -> Result<(), Error> {
    findings.iter().try_for_each(|finding| log.add(finding.clone().in_file(path.display())))
}
