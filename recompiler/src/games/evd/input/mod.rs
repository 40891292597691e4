//! Radiata Stories: loose scripts, and the containers that hold them on the disc.
//!
//! `reader` opens images, extraction folders and single files; `walk` descends through `kods` and
//! `slz`; `library` checks each script and files it under what `names` calls it.

mod census;
mod disc;
mod extent;
mod folder;
mod format;
mod image;
mod index;
mod kods;
mod library;
pub mod limits;
mod names;
mod reader;
mod slz;
mod trail;
mod walk;

use std::cell::Cell;
use std::collections::HashSet;

pub use census::{Census, Kind};
use format::Format;
pub use library::{Contained, Places};
pub use names::meant_name;
use reader::Reader;

use crate::input::{Contents, Evidence, GameData, InputFile, Loader, Log};
use crate::{Diagnostic, Error};

pub struct Files;

impl Loader for Files {
    fn accepted(&self) -> String {
        "a Radiata Stories disc image, its extraction folder or .evd files".into()
    }

    fn recognise(&self, file: &mut InputFile, head: &[u8]) -> Evidence {
        let Some((format, evidence)) = format::recognise(file, head) else { return Evidence::None };
        file.extras.insert(format);
        evidence
    }

    fn load(
        &self,
        files: &[InputFile],
        data: &mut GameData,
        log: &mut Log,
        progress: &dyn Fn(u64, u64),
    ) -> Result<(), Error> {
        report_lone_headers(files, log)?;
        let entries = folder::entries(files, log)?;
        let (done, total) = (Cell::new(0), files.iter().map(|file| file.size).sum());
        let advance = |file: &InputFile| {
            done.set(done.get() + file.size);
            progress(done.get(), total);
        };
        let mut reader = Reader::new(log);
        reader.folder(&entries, &advance)?;
        for file in files {
            match Format::of(file) {
                Format::Script => reader.script(file)?,
                Format::Container => reader.container(file)?,
                Format::Payload => reader.payload(file)?,
                Format::Image => reader.image(file, &|part| progress(done.get() + part, total))?,
                Format::Entry(_) | Format::Header => continue,
            }
            advance(file);
        }
        progress(total, total);
        reader.library.finish(data);
        Ok(())
    }

    fn review(&self, files: &mut Vec<InputFile>) {
        folder::mark_entries(files);
    }

    fn advise(&self, file: &InputFile, _: &[u8]) -> Option<Diagnostic> {
        format::advise(file)
    }

    fn script_extension(&self) -> Option<&str> {
        Some("evd")
    }

    fn is_piecemeal(&self, data: &GameData) -> bool {
        Places::of(data).census.is_none()
    }

    fn contents<'a>(&self, data: &'a GameData) -> Contents<'a> {
        Places::of(data).contents(&data.sources)
    }

    fn summary(&self, data: &GameData) -> Option<String> {
        Places::of(data).census.as_ref().map(census::table)
    }
}

fn report_lone_headers(files: &[InputFile], log: &mut Log) -> Result<(), Error> {
    let of =
        |format| files.iter().filter(move |file| Format::of(file) == format).map(|file| &file.path);
    let payloads: HashSet<_> = of(Format::Payload).map(|path| path.with_extension("")).collect();
    for path in of(Format::Header).filter(|path| !payloads.contains(&path.with_extension(""))) {
        let help = "name the pair NAME.header and NAME.bin, in one folder, and give NAME.bin";
        let lone = Diagnostic::error("no-payload", "this is a Kods header without its payload");
        log.add(lone.in_file(path.display()).help(help))?;
    }
    Ok(())
}
