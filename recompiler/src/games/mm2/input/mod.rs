//! Might and Magic II: the Amiga event file, the DOS pair, and the maps' tables.

pub mod amiga;
pub mod dos;
mod lzw;
mod maps;

use evrecomp_runtime::mm2::RecordId;
pub use maps::EventCells;

use super::LOADED_BYTES;
use crate::input::discover::Candidate;
use crate::input::format::Format;
use crate::input::{Loaded, Log, Source, limits};
use crate::{Diagnostic, Error, Game, Place};

/// One of the 71 records of an event file, or why it cannot be read.
pub type Record = Result<Vec<u8>, Diagnostic>;

fn damaged(code: &'static str, offset: usize, cause: impl Into<String>) -> Diagnostic {
    Diagnostic::error(code, cause)
        .at(Place::Offset(offset as u64))
        .help("copy the file from the game again")
}

pub(crate) fn load(files: &[Candidate], log: &mut Log) -> Result<Option<Loaded>, Error> {
    let of = |format| files.iter().filter(move |file| file.format == format).collect::<Vec<_>>();
    let mut copies = Vec::new();
    for file in of(Format::Amiga) {
        copies.extend(read_amiga(file, log)?.map(|sources| (file, sources)));
    }
    let [indoor, outdoor] = dos::Half::BOTH.map(|half| of(Format::Dos(half)));
    for file in &indoor {
        let beside = outdoor.iter().find(|other| other.path.parent() == file.path.parent());
        match beside.or(outdoor.first()) {
            Some(other) => copies.extend(read_dos([file, other], log)?.map(|read| (*file, read))),
            None => log.add(alone(file, dos::Half::Outdoor))?,
        }
    }
    for file in &outdoor {
        let paired = indoor.iter().any(|other| other.path.parent() == file.path.parent());
        if indoor.is_empty() || !paired && outdoor.len() > 1 {
            log.add(alone(file, dos::Half::Indoor))?;
        }
    }

    let mut copies = copies.into_iter();
    let Some((file, sources)) = copies.next() else { return Ok(None) };
    for (other, theirs) in copies {
        if sources.iter().zip(&theirs).any(|(ours, theirs)| ours.bytes != theirs.bytes) {
            let cause = format!("this event file differs from {}", file.path.display());
            let two = Diagnostic::error("two-copies", cause).in_file(other.path.display());
            return Err(log.fail(two.help("give just the one that you want")));
        }
    }
    let mut loaded = Loaded::new(Game::Mm2, sources);
    loaded.dos = file.format != Format::Amiga;
    maps::read_beside(&file.path, &mut loaded, log)?;
    Ok(Some(loaded))
}

fn alone(file: &Candidate, missing: dos::Half) -> Diagnostic {
    let missing = missing.file_name();
    Diagnostic::error("half-a-pair", format!("the other DOS records are in {missing}"))
        .in_file(file.path.display())
        .help(format!("give {missing} too, or the folder that holds both"))
}

fn parse_file<T>(
    file: &Candidate,
    parse: fn(&[u8]) -> Result<T, Diagnostic>,
) -> Result<T, Diagnostic> {
    parse(&file.bytes(limits::EVENT_FILE_BYTES)?).map_err(|e| e.in_file(file.path.display()))
}

/// A damaged record is reported and left empty, so that the others keep their numbers.
fn source(id: RecordId, record: Record, file: &Candidate, log: &mut Log) -> Result<Source, Error> {
    let origin = file.path.display().to_string();
    let bytes = log.accept(record.map_err(|diagnostic| diagnostic.in_file(&origin)))?;
    let bytes = bytes.unwrap_or_default();
    if bytes.len() > LOADED_BYTES {
        let cause = format!("{id} has {} bytes, and only {LOADED_BYTES} are loaded", bytes.len());
        let help = "shorten it: a script that reads further faults, also with DOS data";
        log.add(Diagnostic::warning("long-record", cause).in_file(&origin).help(help))?;
    }
    Ok(Source { name: id.to_string(), origin, bytes: bytes.into() })
}

fn read_amiga(file: &Candidate, log: &mut Log) -> Result<Option<Vec<Source>>, Error> {
    let Some(records) = log.accept(parse_file(file, amiga::parse))? else { return Ok(None) };
    let records = RecordId::all().zip(records);
    records.map(|(id, record)| source(id, record, file, log).map(Some)).collect()
}

fn read_dos(files: [&Candidate; 2], log: &mut Log) -> Result<Option<Vec<Source>>, Error> {
    let indoor = log.accept(parse_file(files[0], dos::parse))?;
    let outdoor = log.accept(parse_file(files[1], dos::parse))?;
    let Some((indoor, outdoor)) = indoor.zip(outdoor) else { return Ok(None) };
    let choose = |(id, pair): (RecordId, (Option<Record>, Option<Record>))| {
        let found = [pair.0, pair.1];
        // The file where the game looks wins, should both claim the record.
        let home = dos::Half::of_record(id) as usize;
        let (half, record) = [home, 1 - home]
            .into_iter()
            .find_map(|half| Some((half, found[half].clone()?)))
            .unwrap_or_else(|| {
                let cause = format!("{id} is in neither file of the pair");
                (home, Err(damaged("record-table", 4 * usize::from(id.0), cause)))
            });
        source(id, record, files[half], log).map(Some)
    };
    RecordId::all().zip(indoor.into_iter().zip(outdoor)).map(choose).collect()
}
