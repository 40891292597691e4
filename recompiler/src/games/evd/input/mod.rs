//! Radiata Stories: loose scripts, and the containers that hold them on the disc.
//!
//! `reader` opens images, extraction folders and single files; `walk` descends through `kods` and
//! `slz`; `library` checks each script and files it under what `names` calls it.

mod census;
pub(crate) mod disc;
pub(crate) mod extent;
pub(crate) mod folder;
mod index;
pub(crate) mod kods;
mod library;
mod memory;
mod names;
mod reader;
mod slz;
mod trail;
mod walk;

use std::cell::Cell;
use std::collections::HashSet;

pub use census::{Census, Kind};
pub use library::Contained;
pub use memory::{Leaf, load_entries, start_name, unpack};
pub use names::meant_name;
use reader::Reader;

use crate::input::discover::Candidate;
use crate::input::format::Format;
use crate::input::{Loaded, Log};
use crate::{Diagnostic, Error};

pub(crate) fn load(
    files: &[Candidate],
    log: &mut Log,
    progress: &dyn Fn(u64, u64),
) -> Result<Option<Loaded>, Error> {
    report_lone_headers(files, log)?;
    let entries = folder::entries(files, log)?;
    let (done, total) = (Cell::new(0), files.iter().map(|file| file.size).sum());
    let advance = |file: &Candidate| {
        done.set(done.get() + file.size);
        progress(done.get(), total);
    };
    let mut reader = Reader::new(log);
    reader.folder(&entries, &advance)?;
    for file in files {
        match file.format {
            Format::Script => reader.script(file)?,
            Format::Container => reader.container(file)?,
            Format::Payload => reader.payload(file)?,
            Format::Image => reader.image(file, &|part| progress(done.get() + part, total))?,
            Format::Entry(_) | Format::Header | Format::Amiga | Format::Dos(_) => continue,
        }
        advance(file);
    }
    progress(total, total);
    Ok(reader.finish())
}

fn report_lone_headers(files: &[Candidate], log: &mut Log) -> Result<(), Error> {
    let of = |format| files.iter().filter(move |file| file.format == format).map(|file| &file.path);
    let payloads: HashSet<_> = of(Format::Payload).map(|path| path.with_extension("")).collect();
    for path in of(Format::Header).filter(|path| !payloads.contains(&path.with_extension(""))) {
        let help = "name the pair NAME.header and NAME.bin, in one folder, and give NAME.bin";
        let lone = Diagnostic::error("no-payload", "this is a Kods header without its payload");
        log.add(lone.in_file(path.display()).help(help))?;
    }
    Ok(())
}
