//! Might and Magic II: the Amiga event file, the DOS pair, and the maps' tables.

pub mod amiga;
pub mod dos;
mod lzw;
mod maps;
pub mod names;

use dos::Half;
use evrecomp_runtime::mm2::world::{Atlas, Roster};
use evrecomp_runtime::mm2::{RecordId, Release};
pub use maps::EventCells;

use crate::input::{Contents, Evidence, Fact, GameData, InputFile, Loader, Log, Source, has_name};
use crate::{Diagnostic, Error, Place};

/// The largest event file or table accepted. The Amiga's event file has 96 KB.
pub const MAX_FILE_BYTES: u64 = 8 << 20;

/// What the game's folder says besides its records: its extras.
#[derive(Clone, Debug, Default)]
pub struct Installation {
    /// Each map's era, from the `attrib.dat` beside the event file.
    pub gates: Option<[u8; 60]>,
    /// The cells that are scanned, from the `map.dat` beside the event file.
    pub event_cells: Option<EventCells>,
    /// The maps, if both of those files are there.
    pub atlas: Option<Atlas>,
    /// The characters in `roster.dat`. Only a walk needs them, so only a walk fails for them.
    pub roster: Option<Result<Roster, Diagnostic>>,
}

impl Installation {
    pub fn of(data: &GameData) -> &Installation {
        static BARE: Installation =
            Installation { gates: None, event_cells: None, atlas: None, roster: None };
        data.extras.get().unwrap_or(&BARE)
    }
}

/// Reads the 71 records, in order. A file of the DOS pair has its [`Half`] as an extra.
pub struct Files;

impl Loader for Files {
    fn accepted(&self) -> String {
        "the folder of Might and Magic II, its event.dat, or its EVENTSI.DAT and EVENTSO.DAT".into()
    }

    fn recognise(&self, file: &mut InputFile, head: &[u8]) -> Evidence {
        let named = Half::BOTH.into_iter().find(|half| has_name(&file.path, half.file_name()));
        if amiga::is_header(head) {
            return Evidence::Content;
        }
        let found = Half::of_header(head);
        found.or(named).inspect(|&half| file.extras.insert(half));
        match found {
            Some(_) => Evidence::Content,
            None if named.is_some() || has_name(&file.path, "event.dat") => Evidence::Name,
            None => Evidence::None,
        }
    }

    fn load(
        &self,
        files: &[InputFile],
        data: &mut GameData,
        log: &mut Log,
        _: &dyn Fn(u64, u64),
    ) -> Result<(), Error> {
        let Some((file, sources)) = records(files, log)? else { return Ok(()) };
        let packed = file.extras.get::<Half>().map(|_| Release::DOS_WORD);
        data.release = file.assembled.as_ref().map_or(packed, |text| text.release);
        data.sources = sources;
        data.extras.insert(maps::read_beside(&file.path, log)?);
        let (names, read, warnings) = names::read_beside(&file.path);
        data.extras.insert(names);
        read.iter().for_each(|path| log.was_read(path));
        warnings.into_iter().try_for_each(|warning| log.add(warning))?;
        let loaded = Release::named(data.release).loaded_bytes();
        for Source { name, origin, bytes } in data.sources.iter().filter(|s| s.bytes.len() > loaded)
        {
            let cause = format!("{name} has {} bytes, and only {loaded} are loaded", bytes.len());
            let help = "shorten it: a script that reads further faults";
            log.add(Diagnostic::warning("long-record", cause).in_file(origin).help(help))?;
        }
        Ok(())
    }

    fn contents<'a>(&self, data: &'a GameData) -> Contents<'a> {
        let row = |(id, source): (RecordId, &'a Source)| {
            let (triggers, scripts) = super::Record::parse(&source.bytes, id.into())
                .map(|record| {
                    let filled = record.scripts().filter(|&(_, at)| !record.is_empty_script(at));
                    (record.triggers.len(), filled.count())
                })
                .unwrap_or_default();
            let count = |count| Fact::Count(Some(count));
            (source, vec![("triggers", count(triggers)), ("scripts", count(scripts))])
        };
        let rows = RecordId::all().zip(&data.sources).map(row).collect();
        Contents { noun: "record", rows, counts: None }
    }

    fn note(&self, data: &GameData) -> Option<&str> {
        data.release
            .map(|_| "DOS data runs with the Amiga engine's behaviour, but for how sums are stored")
    }
}

/// One of the 71 records of an event file, or why it cannot be read.
pub type Record = Result<Vec<u8>, Diagnostic>;

fn damaged(code: &'static str, offset: usize, cause: impl Into<String>) -> Diagnostic {
    Diagnostic::error(code, cause)
        .at(Place::Offset(offset as u64))
        .help("copy the file from the game again")
}

/// The records that all the files agree on, and the first file that has them.
fn records<'a>(
    files: &'a [InputFile],
    log: &mut Log,
) -> Result<Option<(&'a InputFile, Vec<Source>)>, Error> {
    let of = |half| Vec::from_iter(files.iter().filter(|file| file.extras.get().copied() == half));
    let mut copies = Vec::new();
    for file in of(None) {
        copies.extend(read_amiga(file, log)?.map(|sources| (file, sources)));
    }
    let [indoor, outdoor] = Half::BOTH.map(|half| of(Some(half)));
    for file in &indoor {
        let beside = outdoor.iter().find(|other| other.path.parent() == file.path.parent());
        match beside.or(outdoor.first()) {
            Some(other) => copies.extend(read_dos([file, other], log)?.map(|read| (*file, read))),
            None => log.add(alone(file, Half::Outdoor))?,
        }
    }
    for file in &outdoor {
        let paired = indoor.iter().any(|other| other.path.parent() == file.path.parent());
        if indoor.is_empty() || !paired && outdoor.len() > 1 {
            log.add(alone(file, Half::Indoor))?;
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
    Ok(Some((file, sources)))
}

fn alone(file: &InputFile, missing: Half) -> Diagnostic {
    let missing = missing.file_name();
    Diagnostic::error("half-a-pair", format!("the other DOS records are in {missing}"))
        .in_file(file.path.display())
        .help(format!("give {missing} too, or the folder that holds both"))
}

fn parse_file<T>(
    file: &InputFile,
    parse: fn(&[u8]) -> Result<T, Diagnostic>,
) -> Result<T, Diagnostic> {
    parse(&file.bytes(MAX_FILE_BYTES)?).map_err(|e| e.in_file(file.path.display()))
}

/// A damaged record is reported and left empty, so that the others keep their numbers.
fn source(id: RecordId, record: Record, file: &InputFile, log: &mut Log) -> Result<Source, Error> {
    let origin = file.path.display().to_string();
    let bytes = log.accept(record.map_err(|diagnostic| diagnostic.in_file(&origin)))?;
    let bytes = bytes.unwrap_or_default();
    Ok(Source { name: id.to_string(), origin, bytes: bytes.into() })
}

fn read_amiga(file: &InputFile, log: &mut Log) -> Result<Option<Vec<Source>>, Error> {
    let Some(records) = log.accept(parse_file(file, amiga::parse))? else { return Ok(None) };
    let records = RecordId::all().zip(records);
    records.map(|(id, record)| source(id, record, file, log).map(Some)).collect()
}

fn read_dos(files: [&InputFile; 2], log: &mut Log) -> Result<Option<Vec<Source>>, Error> {
    let indoor = log.accept(parse_file(files[0], dos::parse))?;
    let outdoor = log.accept(parse_file(files[1], dos::parse))?;
    let Some((indoor, outdoor)) = indoor.zip(outdoor) else { return Ok(None) };
    let records = dos::merge(indoor, outdoor);
    records
        .map(|(id, half, record)| source(id, record, files[half as usize], log).map(Some))
        .collect()
}
