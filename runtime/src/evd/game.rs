//! A set of named scripts, each compiled or interpreted.

use crate::Shared;
use alloc::borrow::Cow;
use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::fmt;

use super::compiled::{Compiled, Entry, Function};
#[cfg(feature = "interpreter")]
use super::interpreter::Program;
use super::launch::Request;
use super::{Address, Scripts, StartMode, State};
use crate::hash::StateHasher;
use crate::{ContentHash, LoadError, Offset, Position, label};

/// A script of one [`Game`]. Ids are not stable between builds: store names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ScriptId(u32);

impl ScriptId {
    /// The script's place among the game's, from 0.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone)]
pub(super) enum Code {
    /// The function is repeated here, one load nearer to the scheduler.
    Compiled { function: Function, script: &'static Compiled },
    #[cfg(feature = "interpreter")]
    Interpreted(Shared<Program>),
}

impl Code {
    fn compiled(script: &'static Compiled) -> Code {
        Code::Compiled { function: script.function, script }
    }

    fn flags(&self) -> u8 {
        match self {
            Code::Compiled { script, .. } => script.flags,
            #[cfg(feature = "interpreter")]
            Code::Interpreted(program) => program.flags(),
        }
    }

    /// Whether the first slice runs inside the start.
    pub fn at_once(&self) -> bool {
        self.flags() & 1 != 0
    }

    /// Whether a duplicate is a slot with the same mode and number, and with the same character.
    pub fn duplicate_scope(&self) -> (bool, bool) {
        (self.flags() & 2 != 0, self.flags() & 4 != 0)
    }

    pub fn entries(&self) -> &[Entry] {
        match self {
            Code::Compiled { script, .. } => script.entries,
            #[cfg(feature = "interpreter")]
            Code::Interpreted(program) => &program.entries,
        }
    }

    pub fn position(&self, cursor: u32) -> Position {
        label::position(cursor).unwrap_or_else(|| match self {
            Code::Compiled { script, .. } => {
                Position::Offset(Offset(script.resume_points[cursor as usize]))
            }
            #[cfg(feature = "interpreter")]
            Code::Interpreted(_) => Position::Offset(Program::offset(cursor)),
        })
    }

    /// The command that ends at `end`, which only bytecode can tell.
    #[allow(unused_variables, reason = "without the interpreter")]
    pub fn command_before(&self, end: Offset) -> Option<Offset> {
        match self {
            Code::Compiled { .. } => None,
            #[cfg(feature = "interpreter")]
            Code::Interpreted(program) => program.command_before(end),
        }
    }

    /// The cursor for `position`, if the script can be resumed there.
    pub fn cursor(&self, position: Position) -> Option<u32> {
        match self {
            Code::Compiled { script, .. } => label::cursor(script.replaced, position, |offset| {
                script.resume_points.binary_search(&offset.0).ok().map(|index| index as u32)
            }),
            #[cfg(feature = "interpreter")]
            Code::Interpreted(program) => label::cursor(None, position, |at| program.cursor(at)),
        }
    }

    /// Whether the cursor is at the start, and its position would lead to a wait instead. That is
    /// so in an ejected script that loops back to its first command, before which an edit may stand.
    pub fn is_before_first_wait(&self, cursor: u32) -> bool {
        cursor == 0 && self.cursor(self.position(0)) != Some(0)
    }

    pub fn is_replaced(&self) -> bool {
        matches!(self, Code::Compiled { script, .. } if script.replaced.is_some())
    }
}

#[derive(Clone)]
struct Label {
    name: Cow<'static, str>,
    /// Where starts find it, if its name is a start name.
    address: Option<Address>,
    hash: ContentHash,
    /// A hash of name and content together.
    identity: u64,
}

#[derive(Clone, Default)]
struct Library {
    /// By id. Apart from the labels, so that the scheduler reads a dense table.
    code: Vec<Code>,
    labels: Vec<Label>,
    by_name: BTreeMap<Cow<'static, str>, ScriptId>,
    by_address: BTreeMap<Address, ScriptId>,
    /// The compiled code that can stand in for any bytes with that hash.
    by_content: BTreeMap<ContentHash, &'static Compiled>,
    /// Code with patches or hooks, which stands only for the script that they were written for.
    patched: BTreeMap<&'static str, &'static Compiled>,
}

/// A game's scripts. Cloning one is cheap. The default has no scripts.
#[derive(Clone, Default)]
pub struct Game(Shared<Library>);

impl Game {
    /// The game made of these compiled scripts: the `SCRIPTS` of a build, or of each of its shards.
    pub fn new(shards: &[&Scripts]) -> Game {
        let mut scripts: Vec<_> = shards.iter().flat_map(|shard| shard.0).collect();
        scripts.sort_by_key(|script| script.0);
        let mut library = Library::default();
        for &&(name, script) in &scripts {
            library.insert(name.into(), script.hash, Code::compiled(script));
            if script.patched {
                library.patched.insert(name, script);
            } else {
                library.by_content.insert(script.hash, script);
            }
        }
        Game(Shared::new(library))
    }

    /// Adds or replaces the script `name`, as a mod does. Machines made before do not see it.
    ///
    /// Bytes that were compiled, under any name, run as compiled code. Others run on the
    /// interpreter if the feature `interpreter` is on, and are refused if it is not.
    /// Other bytes for a script that has patches or hooks are refused, since those would be lost.
    pub fn load(&mut self, name: &str, bytes: &[u8]) -> Result<ScriptId, LoadError> {
        if let Some(Code::Compiled { script, .. }) = self.script(name).map(|id| self.code(id))
            && script.patched
            && script.hash != ContentHash::of(bytes)
        {
            return Err(LoadError::Patched { record: None });
        }
        self.load_over_patches(name, bytes)
    }

    /// As [`load`](Self::load), but the script's patches and hooks are given up until it has the
    /// bytes again that they were written for.
    pub fn load_over_patches(&mut self, name: &str, bytes: &[u8]) -> Result<ScriptId, LoadError> {
        let hash = ContentHash::of(bytes);
        if let Some(script) = self.script(name).filter(|&script| self.content_hash(script) == hash)
        {
            return Ok(script);
        }
        let patched = self.0.patched.get(name).filter(|script| script.hash == hash);
        let code = match patched.or_else(|| self.0.by_content.get(&hash)) {
            Some(script) => Code::compiled(script),
            #[cfg(feature = "interpreter")]
            None => Code::Interpreted(Shared::new(Program::load(bytes)?)),
            #[cfg(not(feature = "interpreter"))]
            None => return Err(LoadError::NotCompiled),
        };
        Ok(Shared::make_mut(&mut self.0).insert(Cow::Owned(name.into()), hash, code))
    }

    /// The script with this name.
    pub fn script(&self, name: &str) -> Option<ScriptId> {
        self.0.by_name.get(name).copied()
    }

    /// The reverse of [`ScriptId::index`].
    pub fn script_at(&self, index: usize) -> Option<ScriptId> {
        (index < self.all_code().len()).then_some(ScriptId(index as u32))
    }

    /// Every script, in the order of their names.
    pub fn scripts(&self) -> impl ExactSizeIterator<Item = ScriptId> + '_ {
        self.0.by_name.values().copied()
    }

    /// The scripts that run on the interpreter.
    pub fn interpreted(&self) -> impl Iterator<Item = ScriptId> + '_ {
        self.scripts().filter(|&script| !matches!(self.code(script), Code::Compiled { .. }))
    }

    /// A script's name. Like every method that takes an id, it may panic on another game's.
    pub fn name(&self, script: ScriptId) -> &str {
        &self.0.labels[script.index()].name
    }

    /// The hash of a script's bytecode.
    pub fn content_hash(&self, script: ScriptId) -> ContentHash {
        self.0.labels[script.index()].hash
    }

    /// A hash of every script's name and bytecode, whichever engine runs it.
    pub fn hash(&self) -> ContentHash {
        Game::hash_of(self.scripts().map(|script| (self.name(script), self.content_hash(script))))
    }

    /// The [`hash`](Self::hash) of a game of these scripts, given in the order of their names.
    #[doc(hidden)]
    pub fn hash_of<'a>(scripts: impl Iterator<Item = (&'a str, ContentHash)>) -> ContentHash {
        let mut hasher = StateHasher::new();
        scripts.for_each(|(name, hash)| hasher.pair(identity(name, hash), 0));
        ContentHash(hasher.finish())
    }

    /// For verification: the same scripts, none of which a start can find.
    #[doc(hidden)]
    pub fn isolated(&self) -> Game {
        Game(Shared::new(Library { by_address: BTreeMap::new(), ..Library::clone(&self.0) }))
    }

    pub(super) fn address(&self, script: ScriptId) -> Option<Address> {
        self.0.labels[script.index()].address
    }

    pub(super) fn identity(&self, script: ScriptId) -> u64 {
        self.0.labels[script.index()].identity
    }

    pub(super) fn is_same(&self, other: &Game) -> bool {
        Shared::ptr_eq(&self.0, &other.0)
    }

    #[inline]
    pub(super) fn code(&self, script: ScriptId) -> &Code {
        &self.0.code[script.index()]
    }

    #[inline]
    pub(super) fn all_code(&self) -> &[Code] {
        &self.0.code
    }

    /// The script that a start means in this state.
    pub(super) fn find(
        &self,
        Request { mode, number, character }: Request,
        state: &State,
    ) -> Option<ScriptId> {
        let at = |container, list, number| {
            self.0.by_address.get(&Address::new(mode, container, list, number)).copied()
        };
        let personal = |number| {
            at(character.id, Some(state.list(character.id)), number)
                .or_else(|| at(character.id, None, number))
        };
        match mode {
            StartMode::EVENT if state.event_file != 0 => at(state.event_file, None, number),
            StartMode::MAP => at(state.map, None, number),
            StartMode::SELECTION => at(0, None, number),
            StartMode::ACT | StartMode::SECOND_ACT => personal(number),
            StartMode::KICK | StartMode::TALK => personal(0),
            _ => None,
        }
    }
}

fn identity(name: &str, content: ContentHash) -> u64 {
    let mut hasher = StateHasher::new();
    hasher.pair(ContentHash::of(name.as_bytes()).0, content.0);
    hasher.finish()
}

impl Library {
    fn insert(&mut self, name: Cow<'static, str>, hash: ContentHash, code: Code) -> ScriptId {
        let address = name.parse().ok();
        let label = Label { name: name.clone(), address, hash, identity: identity(&name, hash) };
        if let Some(&script) = self.by_name.get(&name) {
            (self.code[script.index()], self.labels[script.index()]) = (code, label);
            return script;
        }
        let script = ScriptId(self.code.len() as u32);
        self.code.push(code);
        self.labels.push(label);
        self.by_address.extend(address.map(|address| (address, script)));
        self.by_name.insert(name, script);
        script
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Game({} scripts)", self.0.code.len())
    }
}
