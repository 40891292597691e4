//! A game's scripts by number, and the running of one slice.

use alloc::vec::Vec;

use super::compiled::{Function, Row, Scripts, Source, hash_of_sources};
use super::{AnyHost, Cause, Context, Exit, Fault, Machine, Script, ScriptId, State};
use crate::{ContentHash, LoadError, Offset, Position, Shared, label};

/// How a slice ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// The script is over, and its thread is back at the start.
    Ended,
    /// The thread goes on in its next slice.
    Suspended,
}

/// A script and where its next slice begins.
///
/// A suspended thread belongs to the code that it ran in. To store it, or to move it to another
/// engine or build, use [`Game::position`] and [`Game::thread_at`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Thread {
    script: ScriptId,
    /// The script whose code it waits in. An engine may pair a position with another script.
    within: ScriptId,
    /// 0 is the start. Otherwise compiled code's resume point, or the interpreter's offset plus 1.
    cursor: u32,
    /// The code that gave the cursor; 0 at the start.
    tag: u32,
}

impl Thread {
    /// A thread at the start of a script.
    #[inline]
    pub const fn new(script: ScriptId) -> Thread {
        Thread { script, within: script, cursor: 0, tag: 0 }
    }

    /// Its script.
    pub const fn script(self) -> ScriptId {
        self.script
    }
}

enum Code<M: Machine> {
    Absent,
    Compiled(&'static Source<M>),
    #[cfg(feature = "interpreter")]
    Interpreted(ContentHash, Shared<[u8]>),
}

/// All that running a script needs, behind one lookup.
struct Entry<M: Machine> {
    function: Function<M>,
    /// Tells this code's cursors from any other's; 0 if there is no such script.
    tag: u32,
    start: u32,
}

/// The scripts of a game. Cloning it is cheap.
pub struct Game<M: Machine> {
    /// By script number.
    entries: Shared<[Entry<M>]>,
    sources: Vec<Code<M>>,
    /// Every compiled source, in use or not.
    compiled: Shared<[(usize, &'static str, &'static Source<M>)]>,
    tracing: bool,
}

impl<M: Machine> Game<M> {
    /// The game with the scripts of these shards. With none, it is empty until sources are loaded.
    pub fn new(shards: &[&Scripts<M>]) -> Self {
        let rows = || shards.iter().flat_map(|shard| shard.0);
        let compiled = rows().copied().collect();
        let mut game =
            Game { entries: Shared::new([]), sources: Vec::new(), compiled, tracing: false };
        rows().for_each(|&(index, _, source)| game.place(index, Code::Compiled(source)));
        game.index();
        game
    }

    /// Runs a thread until it ends or suspends. After a fault it is back at its start.
    ///
    /// Nothing limits a slice: a script that loops without suspending does not return.
    #[inline]
    pub fn run<'a>(
        &'a self,
        thread: &mut Thread,
        state: &'a mut State<M>,
        host: &'a mut M::Host<'a>,
    ) -> Result<Status, Fault> {
        let Thread { script, within, mut cursor, tag } = *thread;
        let fault = |cause, offset| Err(Fault { script, offset: Offset(offset), cause });
        *thread = Thread::new(script);
        let Some(mut entry) = self.entries.get(within.0 as usize) else {
            return fault(Cause::NoScript, 0);
        };
        if tag != entry.tag && tag != 0 {
            return fault(Cause::OtherCode, 0);
        }
        let cx = Context { state, game: self, script, irregular: None, allowed: u64::MAX };
        let mut running =
            Script { cx, host, locals: Default::default(), stack: Default::default(), within };
        loop {
            cursor = match (entry.function)(&mut running, cursor) {
                Exit::Yield(cursor) => {
                    *thread = Thread { script, within: running.within, cursor, tag: entry.tag };
                    return Ok(Status::Suspended);
                }
                Exit::End => return Ok(Status::Ended),
                Exit::Fault(cause, offset) => return fault(cause, offset),
                Exit::Jump(cursor) => cursor,
                Exit::Restart => {
                    entry = &self.entries[script.0 as usize];
                    (running.within, running.locals) = (script, Default::default());
                    0
                }
            };
        }
    }

    /// As [`run`](Self::run), for a tool that serves any machine.
    pub fn run_any(
        &self,
        thread: &mut Thread,
        state: &mut State<M>,
        host: &mut AnyHost<'_, M>,
    ) -> Result<Status, Fault> {
        self.run(thread, state, M::host(host))
    }

    /// Every script, by rising number.
    pub fn scripts(&self) -> impl Iterator<Item = ScriptId> + '_ {
        (0..).zip(self.entries.iter()).filter(|row| row.1.tag != 0).map(|row| ScriptId(row.0))
    }

    /// The first script of the source that was compiled under this name, as `evrecomp list` has it.
    pub fn script(&self, name: &str) -> Option<ScriptId> {
        let first = self.compiled.iter().find(|row| row.1 == name)?.0 as u32
            * u32::from(M::SCRIPTS_PER_SOURCE);
        let mut scripts = (first..).take(M::SCRIPTS_PER_SOURCE.into()).map(ScriptId);
        scripts.find(|&script| self.entry(script).is_some())
    }

    /// Whether the script runs as compiled code.
    pub fn is_compiled(&self, script: ScriptId) -> bool {
        self.row(script).is_some()
    }

    /// The hash of the source that holds this script.
    pub fn content_hash(&self, script: ScriptId) -> Option<ContentHash> {
        self.entry(script)?;
        self.code(script).hash()
    }

    /// The hash of all sources, for `evrecomp::Build::check`.
    pub fn hash(&self) -> ContentHash {
        hash_of_sources(self.sources.iter().map(|code| code.hash().unwrap_or(ContentHash::of(&[]))))
    }

    /// Where a thread's next slice begins. `None` if it does not belong to this game's code.
    pub fn position(&self, thread: Thread) -> Option<Position> {
        let entry = self.entry(thread.within).filter(|e| [0, e.tag].contains(&thread.tag))?;
        let offset = match (thread.cursor, self.row(thread.within)) {
            (0, _) => entry.start as i32,
            (cursor, None) => cursor as i32 - 1,
            (cursor, _) if label::is_added(cursor) && thread.within != thread.script => {
                return None;
            }
            (cursor, Some((_, row))) => match label::position(cursor) {
                None => *row.2.get(cursor as usize)?,
                position => return position,
            },
        };
        Some(Position::Offset(Offset(offset)))
    }

    /// The thread that goes on at a position. Compiled code has one for each place at which a
    /// script of the same source starts or can be suspended.
    pub fn thread_at(&self, script: ScriptId, position: Position) -> Option<Thread> {
        let entry = self.entry(script)?;
        let (within, cursor) = match (position, self.row(script)) {
            (_, Some((source, own))) => {
                let cursor_in = |&(_, _, points): &Row<M>, Offset(at)| {
                    let later = || Some(points[1..].binary_search(&at).ok()? as u32 + 1);
                    (points[0] == at).then_some(0).or_else(later)
                };
                let mut rows = [own].into_iter().chain(source.scripts);
                let row = match position {
                    Position::Offset(at) => rows.find(|row| cursor_in(row, at).is_some())?,
                    _ => own,
                };
                let patch = source.replaced.iter().find(|it| it.0 == row.0).map(|it| it.1);
                let cursor = label::cursor(patch, position, |at| cursor_in(row, at))?;
                (ScriptId(script.0 - u32::from(own.0) + u32::from(row.0)), cursor)
            }
            (Position::Offset(at), None) if at.0 == entry.start as i32 => (script, 0),
            (Position::Offset(at), None) => (script, u32::try_from(at.0).ok()? + 1),
            (_, None) => return None,
        };
        let tag = if (within, cursor) == (script, 0) { 0 } else { entry.tag };
        Some(Thread { script, within, cursor, tag })
    }

    /// Replaces or adds the source with this number, as a mod does. Bytes that were compiled into
    /// the game, under any number, run as compiled code. Others need the feature `interpreter`.
    pub fn load(&mut self, source: u16, bytes: &[u8]) -> Result<(), LoadError> {
        self.install([(source.into(), bytes)], false)
    }

    /// As [`load`](Self::load), giving up any patches and hooks of that source.
    pub fn load_over_patches(&mut self, source: u16, bytes: &[u8]) -> Result<(), LoadError> {
        self.install([(source.into(), bytes)], true)
    }

    /// [Loads](Self::load) the sources from number 0 on. After an error, nothing has changed.
    pub fn load_all<'a>(
        &mut self,
        sources: impl IntoIterator<Item = &'a [u8]>,
    ) -> Result<(), LoadError> {
        self.install(sources.into_iter().enumerate(), false)
    }

    /// Makes the interpreter tell the host of each statement, as code built with tracing does.
    pub fn set_tracing(&mut self, tracing: bool) {
        self.tracing = tracing;
        self.index();
    }

    fn install<'a>(
        &mut self,
        sources: impl IntoIterator<Item = (usize, &'a [u8])>,
        over_patches: bool,
    ) -> Result<(), LoadError> {
        let mut changed = self.clone();
        for (index, bytes) in sources {
            let hash = ContentHash::of(bytes);
            match self.sources.get(index) {
                Some(Code::Compiled(old)) if old.patched && !over_patches && old.hash != hash => {
                    return Err(LoadError::Patched { record: None });
                }
                Some(Code::Compiled(old)) if old.hash == hash && !(old.patched && over_patches) => {
                    continue;
                }
                _ => {}
            }
            let mut compiled = self.compiled.iter().map(|row| row.2);
            let code = match compiled.find(|code| code.hash == hash && !code.patched) {
                Some(compiled) => Code::Compiled(compiled),
                #[cfg(feature = "interpreter")]
                None => Code::Interpreted(hash, bytes.into()),
                #[cfg(not(feature = "interpreter"))]
                None => return Err(LoadError::NotCompiled),
            };
            changed.place(index, code);
        }
        changed.index();
        *self = changed;
        Ok(())
    }

    fn place(&mut self, index: usize, code: Code<M>) {
        self.sources.resize_with(self.sources.len().max(index + 1), || Code::Absent);
        self.sources[index] = code;
    }

    /// Makes `entries` anew.
    fn index(&mut self) {
        let mut entries = Vec::new();
        for (index, code) in self.sources.iter().enumerate() {
            let mut add = |number: u16, function: Function<M>, start: u32, engine: u32| {
                if number < M::SCRIPTS_PER_SOURCE {
                    let at = index * usize::from(M::SCRIPTS_PER_SOURCE) + usize::from(number);
                    let absent = || Entry { function: no_script, tag: 0, start: 0 };
                    entries.resize_with(entries.len().max(at + 1), absent);
                    let content = code.hash().map_or(0, |hash| (hash.0 >> 32) as u32);
                    entries[at] = Entry { function, tag: content << 2 | engine, start };
                }
            };
            match code {
                Code::Absent => {}
                Code::Compiled(source) => {
                    for &(number, function, points) in source.scripts {
                        add(number, function, points[0] as u32, 1 + u32::from(source.patched));
                    }
                }
                #[cfg(feature = "interpreter")]
                Code::Interpreted(_, bytes) => {
                    let function: Function<M> =
                        if self.tracing { interpret::<M, true> } else { interpret::<M, false> };
                    for (number, start) in M::scripts(bytes) {
                        add(number, function, start as u32, 3);
                    }
                }
            }
        }
        self.entries = entries.into();
    }

    fn entry(&self, script: ScriptId) -> Option<&Entry<M>> {
        self.entries.get(script.0 as usize).filter(|entry| entry.tag != 0)
    }

    #[inline]
    fn code(&self, script: ScriptId) -> &Code<M> {
        let index = script.0 / u32::from(M::SCRIPTS_PER_SOURCE);
        self.sources.get(index as usize).unwrap_or(&Code::Absent)
    }

    fn row(&self, script: ScriptId) -> Option<(&'static Source<M>, &'static Row<M>)> {
        let Code::Compiled(source) = *self.code(script) else { return None };
        let number = (script.0 % u32::from(M::SCRIPTS_PER_SOURCE)) as u16;
        let index = source.scripts.binary_search_by_key(&number, |row| row.0).ok()?;
        Some((source, &source.scripts[index]))
    }
}

fn no_script<M: Machine>(_: &mut Script<'_, M>, _: u32) -> Exit {
    Exit::Fault(Cause::NoScript, 0)
}

#[cfg(feature = "interpreter")]
fn interpret<M: Machine, const TRACE: bool>(script: &mut Script<'_, M>, cursor: u32) -> Exit {
    let (game, id) = (script.cx.game, script.cx.script);
    let Code::Interpreted(_, bytes) = game.code(id) else { return no_script(script, cursor) };
    let start = game.entries[id.0 as usize].start;
    let position = cursor.checked_sub(1).unwrap_or(start);
    let mut code = super::Reader::new(bytes, start as usize, position as usize);
    match M::interpret::<TRACE>(script, &mut code) {
        Ok(Status::Ended) => Exit::End,
        Ok(Status::Suspended) => Exit::Yield((code.position as u32).wrapping_add(1)),
        Err(cause) => Exit::Fault(cause, code.instruction().0),
    }
}

impl<M: Machine> Code<M> {
    fn hash(&self) -> Option<ContentHash> {
        match self {
            Code::Absent => None,
            Code::Compiled(source) => Some(source.hash),
            #[cfg(feature = "interpreter")]
            Code::Interpreted(hash, _) => Some(*hash),
        }
    }
}

impl<M: Machine> Clone for Code<M> {
    fn clone(&self) -> Self {
        match self {
            Code::Absent => Code::Absent,
            Code::Compiled(source) => Code::Compiled(source),
            #[cfg(feature = "interpreter")]
            Code::Interpreted(hash, bytes) => Code::Interpreted(*hash, bytes.clone()),
        }
    }
}

impl<M: Machine> Clone for Game<M> {
    fn clone(&self) -> Self {
        let (entries, compiled) = (self.entries.clone(), self.compiled.clone());
        Game { entries, sources: self.sources.clone(), compiled, tracing: self.tracing }
    }
}
