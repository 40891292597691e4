//! The whole way from a game's bytes to Rust modules. It touches no file.

use crate::games::evd::compile as evd;
use crate::games::mm2::compile as mm2;
pub mod limits;
mod patches;

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroUsize;

use evrecomp_runtime::ContentHash;
use evrecomp_runtime::mm2::RecordId;
use patches::Patches;
use rayon::prelude::*;

use crate::config::Config;
use crate::emit::{Module, Names, module_name};
use crate::input::GameData;
use crate::{Diagnostic, Error, Game};

/// The structurer, syn and prettyplease recurse, to a bounded depth, in frames that are large
/// in an unoptimised build script.
const STACK_BYTES: usize = 64 << 20;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Make scripts report each command to the host.
    pub tracing: bool,
    /// Compile only the scripts of this shard, of so many.
    pub shard: Option<(usize, NonZeroUsize)>,
}

/// The code of one file or record, and of all that are identical to it.
#[derive(Debug)]
pub struct Unit {
    /// A Rust identifier that no other unit has.
    pub name: String,
    pub hash: ContentHash,
    /// Indexes into the game's sources, each with its name.
    pub sources: Vec<(usize, String)>,
    pub bytes: usize,
    pub commands: usize,
    pub module: Module,
}

impl Unit {
    pub fn shard(&self, count: NonZeroUsize) -> usize {
        shard_of(self.hash, count)
    }
}

/// By content alone, so that a script stays where it is when others change.
fn shard_of(hash: ContentHash, count: NonZeroUsize) -> usize {
    // The low bits of FNV depend only on the low bits of the bytes.
    ((hash.0 >> 24) % count.get() as u64) as usize
}

#[derive(Debug)]
pub struct Compilation {
    pub game: Game,
    pub units: Vec<Unit>,
    /// The modules of constants that the symbols become.
    pub constants: String,
    pub warnings: Vec<Diagnostic>,
}

/// What is woven into a script as it is lifted.
#[derive(Clone, Debug, Default)]
pub struct Instrumentation {
    /// Report each command to the host before it runs.
    pub tracing: bool,
    /// The Rust path of the function to call before the command at each offset.
    pub hooks: BTreeMap<evrecomp_runtime::Offset, String>,
}

/// What each game's part of this module is given.
pub(crate) struct Job<'a> {
    pub data: &'a GameData,
    pub config: &'a Config,
    pub names: &'a Names,
    pub patches: &'a Patches<'a>,
    pub tracing: bool,
}

pub(crate) struct Translation {
    pub module: Module,
    pub commands: usize,
    pub diagnostics: Vec<Diagnostic>,
}

/// Runs `work` where it may use all cores and has the stack that compiling needs.
pub fn on_workers<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    match rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build() {
        Ok(pool) => pool.install(work),
        Err(_) => work(),
    }
}

/// Translates the game. `progress` is called once for each source.
pub fn compile(
    data: &GameData,
    config: &Config,
    options: &Options,
    progress: &(dyn Fn() + Sync),
) -> Result<Compilation, Error> {
    compile_sources(data, config, options, 0..data.sources.len(), progress)
}

/// Translates only these sources of the game.
pub fn compile_sources(
    data: &GameData,
    config: &Config,
    options: &Options,
    sources: impl IntoIterator<Item = usize>,
    progress: &(dyn Fn() + Sync),
) -> Result<Compilation, Error> {
    let patches = Patches::resolve(data, config)?;
    let names = Names::new(data.game, &config.symbols);
    let mut units = distinct_units(data, config, &patches, sources)?;
    units.retain(|unit| options.shard.is_none_or(|(index, count)| unit.shard(count) == index));

    let job = Job { data, config, names: &names, patches: &patches, tracing: options.tracing };
    let translate = |unit: &mut Unit| {
        let (source, hash) = (unit.sources[0].0, unit.hash);
        let translation = match data.game {
            Game::Evd => evd::translate(&job, source, hash)?,
            Game::Mm2 => mm2::translate(&job, source, hash)?,
        };
        (unit.module, unit.commands) = (translation.module, translation.commands);
        unit.module.text.shrink_to_fit();
        unit.sources.iter().for_each(|_| progress());
        Ok(translation.diagnostics)
    };
    let errors: Vec<_> = on_workers(|| {
        units
            .par_iter_mut()
            .flat_map_iter(|unit| translate(unit).unwrap_or_else(|error| vec![error]))
            .collect()
    });
    if !errors.is_empty() {
        return Err(Error::Input(errors));
    }
    Ok(Compilation { game: data.game, units, constants: names.definitions(), warnings: Vec::new() })
}

/// A unit, as yet without code, for each set of sources that can share it.
fn distinct_units(
    data: &GameData,
    config: &Config,
    patches: &Patches<'_>,
    sources: impl IntoIterator<Item = usize>,
) -> Result<Vec<Unit>, Error> {
    let (mut units, mut by_content, mut taken) =
        (Vec::<Unit>::new(), BTreeMap::<_, usize>::new(), BTreeSet::new());
    for index in sources {
        let source = &data.sources[index];
        let (hash, member) = (ContentHash::of(&source.bytes), (index, source.name.clone()));
        let is_overlay = data.game == Game::Mm2 && RecordId(index as u8).is_overlay();
        match by_content.entry((hash, is_overlay, patches.touches(index).then_some(index))) {
            Entry::Vacant(entry) => _ = entry.insert(units.len()),
            Entry::Occupied(entry) => {
                let twin = &mut units[*entry.get()];
                if data.sources[twin.sources[0].0].bytes != source.bytes {
                    let cause =
                        format!("it differs from {}, but has the same hash", twin.sources[0].1);
                    let error = Diagnostic::error("hash-collision", cause).in_file(&source.origin);
                    return Err(error.help("append a zero word to one of them").into());
                }
                twin.sources.push(member);
                continue;
            }
        }
        let base = module_name(
            data.game,
            config.symbols.script_symbol(&source.name).unwrap_or(&source.name),
        );
        let name =
            if taken.insert(base.clone()) { base } else { format!("{base}_x{hash}_{index}") };
        let (bytes, module) = (source.bytes.len(), Module::default());
        units.push(Unit { name, hash, sources: vec![member], bytes, commands: 0, module });
    }
    Ok(units)
}

impl Compilation {
    /// The scripts of the game, counting identical ones each.
    pub fn scripts(&self) -> usize {
        self.units.iter().map(|unit| unit.sources.len() * unit.module.scripts).sum()
    }
}
