//! The 71 records, each compiled or interpreted.

use crate::Shared;
use alloc::vec::Vec;
use core::fmt;

use super::compiled::{Found, Record, Row, START, Triggers};
#[cfg(feature = "interpreter")]
use super::interpreter::Program;
use super::release::EventFile;
use super::{Exit, Facing, FaultKind, Outcome, RecordId, Release, Script, Scripts};
use crate::hash::StateHasher;
use crate::label::{self, Replacement};
use crate::{ContentHash, LoadError, Offset, Position};

#[derive(Clone)]
pub(super) enum Code {
    Missing,
    /// The tables are repeated here, one load nearer to the scanner.
    Compiled {
        record: &'static Record,
        triggers: Option<&'static Triggers>,
        scripts: &'static [Row],
    },
    #[cfg(feature = "interpreter")]
    Interpreted(Shared<Program>),
}

impl Code {
    fn compiled(record: &'static Record) -> Code {
        Code::Compiled { record, triggers: record.triggers, scripts: record.scripts }
    }

    pub fn hash(&self) -> Option<ContentHash> {
        match self {
            Code::Missing => None,
            Code::Compiled { record, .. } => Some(record.hash),
            #[cfg(feature = "interpreter")]
            Code::Interpreted(program) => Some(program.hash),
        }
    }

    #[inline]
    pub fn find(&self, cell: u8, facing: Facing) -> Result<Found, FaultKind> {
        match self {
            Code::Missing => Err(FaultKind::Record),
            Code::Compiled { triggers, .. } => {
                Ok(triggers.ok_or(FaultKind::PastEnd)?.0[usize::from(cell)][facing as usize])
            }
            #[cfg(feature = "interpreter")]
            Code::Interpreted(program) => program.find(cell, facing).ok_or(FaultKind::PastEnd),
        }
    }

    /// Runs `script` from a resume point, 0 being its start.
    #[inline(always)]
    pub fn run(&self, script: &mut Script<'_>, cursor: u32, tracing: bool) -> Outcome {
        if tracing {
            let closed = cursor == START && self.is_closed(script);
            script.host.entered(script.record, script.number, closed);
        }
        match self {
            Code::Missing => Err(script.fault(0, FaultKind::Record)),
            Code::Compiled { record, scripts, .. } => match scripts.get(usize::from(script.number))
            {
                Some(_) if cursor == START && script.era != script.gate => {
                    enter_other_era(record, script)
                }
                Some((function, _)) => function(script, cursor),
                None => enter_strings(record, script),
            },
            #[cfg(feature = "interpreter")]
            Code::Interpreted(program) => program.run(script, cursor, tracing),
        }
    }

    /// Whether the era keeps a script from starting.
    pub fn is_closed(&self, script: &Script<'_>) -> bool {
        script.era != script.gate && self.is_gated(script.number)
    }

    /// Whether the pool has a script of this number.
    pub fn has_script(&self, script: u8) -> bool {
        match self {
            Code::Missing => false,
            Code::Compiled { scripts, .. } => usize::from(script) < scripts.len(),
            #[cfg(feature = "interpreter")]
            Code::Interpreted(program) => program.first_opcode(script).is_some(),
        }
    }

    /// Whether a script runs only in the era of the party's map.
    pub fn is_gated(&self, script: u8) -> bool {
        match self {
            #[cfg(feature = "interpreter")]
            Code::Interpreted(program) => program.first_opcode(script).is_some_and(|it| it != 0x22),
            Code::Compiled { record, .. } => {
                self.has_script(script) && !record.any_era.contains(&script)
            }
            Code::Missing => false,
        }
    }

    /// The cursor for `position`, if the script can be resumed there after a wait.
    pub fn cursor(&self, script: u8, position: Position) -> Option<u32> {
        match self {
            Code::Missing => None,
            Code::Compiled { record, .. } => {
                let (_, points) = record.scripts.get(usize::from(script))?;
                label::cursor(replacement(record, script), position, |Offset(at)| {
                    points.contains(&(at as u32)).then_some(at as u32)
                })
            }
            #[cfg(feature = "interpreter")]
            Code::Interpreted(program) => label::cursor(None, position, |at| program.cursor(at)),
        }
    }
}

/// Where a waiting script goes on. In both engines a cursor is an offset, or a patch's label.
pub(super) fn position(cursor: u32) -> Position {
    label::position(cursor).unwrap_or(Position::Offset(Offset(cursor as i32)))
}

fn replacement(record: &Record, script: u8) -> Option<Replacement> {
    record.replaced.iter().find(|row| row.0 == script).map(|row| row.1)
}

/// Enters a script of the pool in another era than the map's. A patch with steps runs in every
/// era, and leaves the gate to its original.
#[cold]
fn enter_other_era(record: &Record, script: &mut Script<'_>) -> Outcome {
    let has_steps = matches!(replacement(record, script.number), Some(Replacement::Steps));
    match has_steps || record.any_era.contains(&script.number) {
        true => record.scripts[usize::from(script.number)].0(script, START),
        false => Ok(Exit::End),
    }
}

/// Enters a script number that lies past the pool.
#[cold]
fn enter_strings(record: &Record, script: &mut Script<'_>) -> Outcome {
    if u16::from(script.number) >= record.past_end {
        Err(script.fault(0, FaultKind::PastEnd))
    } else if record.finishing.contains(&script.number) {
        script.finish()
    } else {
        Ok(Exit::End)
    }
}

#[derive(Clone)]
struct Library {
    records: [Code; RecordId::COUNT as usize],
    releases: [Release; RecordId::COUNT as usize],
    /// By the number that it was built for. Unless patched, it can stand in for any with its hash.
    compiled: Vec<(u8, &'static Record)>,
}

/// What loading other bytes does about a record's patches and hooks.
#[derive(Clone, Copy, PartialEq)]
enum Patches {
    Keep,
    GiveUp,
}

/// A game's records. Cloning one is cheap. The default has no records.
#[derive(Clone)]
pub struct Game(Shared<Library>);

impl Default for Game {
    fn default() -> Self {
        Game::empty(Release::Amiga)
    }
}

impl Game {
    /// Whether a record has a script of this number, if only an empty one.
    pub fn has_script(&self, record: RecordId, script: u8) -> bool {
        self.code(record).has_script(script)
    }

    /// The game made of these compiled records: the `SCRIPTS` of a build, or of each of its shards.
    pub fn new(shards: &[&Scripts]) -> Game {
        let records = || shards.iter().flat_map(|shard| shard.0);
        let mut game =
            Game::empty(records().next().map_or(Release::Amiga, |first| first.1.release));
        let library = Shared::make_mut(&mut game.0);
        for &(number, record) in records() {
            if let Some(code) = library.records.get_mut(usize::from(number)) {
                *code = Code::compiled(record);
            }
            library.compiled.push((number, record));
        }
        game
    }

    /// A game without records, in which [`load`](Self::load) takes bytes to be of this release.
    pub fn empty(release: Release) -> Game {
        let records = [const { Code::Missing }; _];
        Game(Shared::new(Library { records, releases: [release; _], compiled: Vec::new() }))
    }

    /// The release by whose rules a record runs.
    pub fn release(&self, record: RecordId) -> Release {
        self.0.releases.get(usize::from(record.0)).copied().unwrap_or_default()
    }

    /// Replaces a record with one of the same release, as a mod does. Machines made before do not
    /// see it.
    ///
    /// Bytes that were compiled, under any number of the same kind, run as compiled code. Others
    /// run on the interpreter if the feature `interpreter` is on, and are refused if it is not.
    /// Other bytes for a record that has patches or hooks are refused, since those would be lost.
    pub fn load(&mut self, record: RecordId, bytes: &[u8]) -> Result<(), LoadError> {
        self.put(record, bytes, self.release(record), Patches::Keep)
    }

    /// As [`load`](Self::load), but the record's patches and hooks are given up until it has the
    /// bytes again that they were written for.
    pub fn load_over_patches(&mut self, record: RecordId, bytes: &[u8]) -> Result<(), LoadError> {
        self.put(record, bytes, self.release(record), Patches::GiveUp)
    }

    /// [`load`](Self::load)s every record of an Amiga `event.dat`, or of one of the two DOS files;
    /// on failure, none. They run by the rules of that file's release.
    pub fn load_file(&mut self, file: &[u8]) -> Result<(), LoadError> {
        self.put_file(file, Patches::Keep)
    }

    /// As [`load_file`](Self::load_file), with [`load_over_patches`](Self::load_over_patches).
    pub fn load_file_over_patches(&mut self, file: &[u8]) -> Result<(), LoadError> {
        self.put_file(file, Patches::GiveUp)
    }

    fn put_file(&mut self, file: &[u8], patches: Patches) -> Result<(), LoadError> {
        let (EventFile { release, records }, mut game) = (EventFile::parse(file)?, self.clone());
        records
            .iter()
            .try_for_each(|(record, bytes)| game.put(*record, bytes, release, patches))?;
        *self = game;
        Ok(())
    }

    fn put(
        &mut self,
        record: RecordId,
        bytes: &[u8],
        release: Release,
        patches: Patches,
    ) -> Result<(), LoadError> {
        let (hash, overlay) = (ContentHash::of(bytes), record.is_overlay());
        let old = self.0.records.get(usize::from(record.0)).ok_or(LoadError::NoSuchRecord)?;
        if old.hash() == Some(hash) && self.release(record) == release {
            return Ok(());
        }
        // Code is the same for both releases, unless they load different amounts.
        let fits = |known: &Record| {
            (known.hash, known.overlay) == (hash, overlay)
                && (known.release == release || bytes.len() <= Release::Amiga.loaded_bytes())
        };
        if patches == Patches::Keep
            && matches!(old, Code::Compiled { record: old, .. } if old.patched && !fits(old))
        {
            return Err(LoadError::Patched { record: Some(record.0) });
        }
        let same = self.0.compiled.iter().filter(|(_, known)| fits(known));
        let own = same.clone().find(|(number, _)| *number == record.0);
        let code = match own.or_else(|| same.clone().find(|(_, known)| !known.patched)) {
            Some((_, known)) => Code::compiled(known),
            #[cfg(feature = "interpreter")]
            None => Code::Interpreted(Shared::new(Program::load(bytes, overlay, release))),
            #[cfg(not(feature = "interpreter"))]
            None => return Err(LoadError::NotCompiled),
        };
        let (library, index) = (Shared::make_mut(&mut self.0), usize::from(record.0));
        (library.records[index], library.releases[index]) = (code, release);
        Ok(())
    }

    /// The records that run on the interpreter.
    pub fn interpreted(&self) -> impl Iterator<Item = RecordId> + '_ {
        RecordId::all()
            .filter(|&record| !matches!(self.code(record), Code::Missing | Code::Compiled { .. }))
    }

    /// The hash of a record's bytes, if the game has that record.
    pub fn content_hash(&self, record: RecordId) -> Option<ContentHash> {
        self.code(record).hash()
    }

    /// A hash of every record, whichever engine runs it.
    pub fn hash(&self) -> ContentHash {
        Game::hash_of(self.0.records.iter().map(Code::hash))
    }

    /// The [`hash`](Self::hash) of a game of these records.
    #[doc(hidden)]
    pub fn hash_of(records: impl Iterator<Item = Option<ContentHash>>) -> ContentHash {
        let mut hasher = StateHasher::new();
        records.for_each(|hash| hasher.pair(hash.map_or(0, |hash| hash.0), 0));
        ContentHash(hasher.finish())
    }

    /// The script that a scan of this cell and facing enters, if there is one.
    #[inline]
    pub fn trigger(&self, map: u8, x: u8, y: u8, facing: Facing) -> Option<u8> {
        match self.map(map).find(y << 4 | x & 15, facing) {
            Ok(Found::Script(script)) => Some(script),
            _ => None,
        }
    }

    /// A stand-in for a map's cell plane in `map.dat`: the event bit wherever a trigger can fire.
    pub fn event_cells(&self, map: u8) -> [u8; 256] {
        core::array::from_fn(|cell| {
            let fires = |facing| self.trigger(map, cell as u8 & 15, cell as u8 >> 4, facing);
            if Facing::ALL.into_iter().any(|facing| fires(facing).is_some()) { 0x80 } else { 0 }
        })
    }

    pub(super) fn is_same(&self, other: &Game) -> bool {
        Shared::ptr_eq(&self.0, &other.0)
    }

    #[inline]
    pub(super) fn code(&self, record: RecordId) -> &Code {
        self.0.records.get(usize::from(record.0)).unwrap_or(&Code::Missing)
    }

    #[inline]
    pub(super) fn map(&self, map: u8) -> &Code {
        if map < RecordId::MAPS { self.code(RecordId(map)) } else { &Code::Missing }
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Game({})", self.hash())
    }
}
