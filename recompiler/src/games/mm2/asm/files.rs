//! The files that a text stands for: an `event.dat`, or the DOS pair in its folder.

use std::path::{Path, PathBuf};

use evrecomp_runtime::mm2::Release;

use super::dos::{join, pack};
use crate::games::mm2::input::dos::{self, Half};
use crate::games::mm2::input::{MAX_FILE_BYTES, amiga};
use crate::input::{beside, has_extension, has_name, read};
use crate::tools::asm::{Assembled, Binary};
use crate::{Diagnostic, Error};

impl Assembled {
    /// The names and bytes of `EVENTSI.DAT` and `EVENTSO.DAT`, if the text is for DOS.
    pub fn dos_files(&self) -> Option<[(&'static str, Vec<u8>); 2]> {
        let file = |half: Half| (half.file_name(), pack(&self.bytes, half));
        (self.game == crate::Game::Mm2 && self.release == Some(Release::DOS_WORD))
            .then(|| Half::BOTH.map(file))
    }
}

fn refuse(path: &Path, cause: impl Into<String>, help: impl Into<String>) -> Diagnostic {
    Diagnostic::error("event-files", cause).in_file(path.display()).help(help)
}

/// The file of this name in any letter case, since copies of old games come in all of them.
fn find(folder: &Path, name: &str) -> Result<Option<PathBuf>, Diagnostic> {
    let mut found = beside(&folder.join(name), |path| has_name(path, name));
    if found.len() > 1 {
        let cause = format!("several files are named {name}, in different letter case");
        return Err(refuse(&found[0], cause, "move all but one to another folder"));
    }
    Ok(found.pop())
}

pub fn outputs(text: &Assembled, output: &Path) -> Result<Vec<(PathBuf, Vec<u8>)>, Diagnostic> {
    let names_a_half = Half::BOTH.iter().any(|half| has_name(output, half.file_name()));
    let Some(pair) = text.dos_files() else {
        let cause = "this is a file of the DOS release, and the text is not for DOS";
        let help = "name another file, or begin the text with `evasm 2 mm2 dos`";
        let file = (!names_a_half).then(|| vec![(output.into(), text.bytes.clone())]);
        return file.ok_or_else(|| refuse(output, cause, help));
    };
    let folder = if names_a_half { &output.with_file_name("") } else { output };
    if !folder.is_dir()
        && (folder.exists() || has_extension(folder, &["dat"]) || folder.as_os_str() == "-")
    {
        let help =
            "name a folder for them, or remove `dos` from the first line to get an event.dat";
        return Err(refuse(folder, "the text is for DOS, which has two event files", help));
    }
    let place = |(name, bytes)| Ok((find(folder, name)?.unwrap_or(folder.join(name)), bytes));
    pair.into_iter().map(place).collect()
}

pub fn open(input: &Path, chosen: bool) -> Result<Option<Binary>, Error> {
    let Some(file) = Binary::read(input)? else {
        let [indoor, outdoor] = Half::BOTH.map(|half| find(input, half.file_name()));
        return match (find(input, "event.dat")?, indoor?.or(outdoor?)) {
            (Some(amiga), Some(dos)) => {
                let help = format!("name {} or {}", amiga.display(), dos.display());
                Err(refuse(input, "this folder has the event files of two releases", help).into())
            }
            (amiga, dos) => amiga.or(dos).map_or(Ok(None), |file| open(&file, chosen)),
        };
    };
    match Half::of_header(&file.bytes).map(|half| open_pair(input, half)) {
        Some(Ok(pair)) => Ok(Some(pair)),
        _ if chosen || amiga::is_header(&file.bytes) => Ok(Some(file)),
        failure => Ok(failure.transpose()?),
    }
}

fn open_pair(file: &Path, half: Half) -> Result<Binary, Diagnostic> {
    let missing = Half::BOTH[1 - half as usize].file_name();
    let other = find(&file.with_file_name(""), missing)?.ok_or_else(|| {
        let help = "copy it from the game into the same folder";
        refuse(file, format!("the other DOS records are in {missing}"), help)
    })?;
    let paths = if half == Half::Indoor { [file.into(), other] } else { [other, file.into()] };
    let parse = |path: &Path| {
        dos::parse(&read(path, MAX_FILE_BYTES)?).map_err(|error| error.in_file(path.display()))
    };
    let records = dos::merge(parse(&paths[0])?, parse(&paths[1])?)
        .map(|(_, half, record)| record.map_err(|e| e.in_file(paths[half as usize].display())));
    let bytes = join(&records.collect::<Result<Vec<_>, _>>()?);
    Ok(Binary { bytes, release: Some(Release::DOS_WORD), read: paths.into() })
}
