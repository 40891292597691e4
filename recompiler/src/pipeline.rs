//! The whole way from a game's bytes to Rust modules: parse, lift, optimise, structure, emit.
//!
//! Nothing else runs these stages, and they touch no file.

mod patches;
mod units;

use std::num::NonZeroUsize;

use patches::Patches;
use rayon::prelude::*;
pub use units::Unit;

use crate::config::Config;
pub use crate::emit::EJECTED_NAME;
use crate::emit::{Module, Names, Printer, Scope, Script};
pub use crate::game::Instrumentation;
use crate::game::{Annotate, Facts, Frontend, GameData, Ready, ScriptRef};
use crate::ir::Function;
use crate::structure::{Shape, Style};
use crate::workers::on_workers;
use crate::{Diagnostic, Error, Game, Tool};

/// How to compile.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Make scripts report each command to the host.
    pub tracing: bool,
    /// With `tracing`: make them explain each command too.
    pub explaining: bool,
    /// How the scripts are written.
    pub style: Style,
    /// Compile only the scripts of this shard, of so many.
    pub shard: Option<(usize, NonZeroUsize)>,
    /// Write only the script of this number, and as [`ejected`] gives it.
    pub ejected: Option<u16>,
}

/// A game as Rust modules.
#[derive(Debug)]
pub struct Compilation {
    /// The game.
    pub game: Game,
    /// In the order of their first sources.
    pub units: Vec<Unit>,
    /// The modules of constants that the symbols become.
    pub constants: String,
}

impl Compilation {
    /// The scripts of the game, counting identical ones each.
    pub fn scripts(&self) -> usize {
        self.units.iter().map(|unit| unit.sources.len() * unit.module.scripts).sum()
    }
}

/// What all sources of one compilation share.
pub struct Job<'a> {
    data: &'a GameData,
    config: &'a Config,
    options: &'a Options,
    names: Names,
    patches: Patches<'a>,
}

/// Takes one source through the stages.
fn translate<G: Frontend>(job: &Job<'_>, unit: &mut Unit) -> Result<(), Vec<Diagnostic>> {
    let (data, source, tracing) = (job.data, unit.sources[0].0, job.options.tracing);
    let located = |error: Diagnostic| vec![error.in_file(&data.sources[source].origin)];
    let parsed = G::parse(data, source).map_err(located)?;
    let (mut scripts, mut errors) = (Vec::new(), Vec::new());
    let annotate = data.game.tool().ok().filter(|_| tracing && job.options.explaining);
    let notes = annotate.map(|Annotate(notes)| notes(data, source, &job.config.symbols));
    let is_wanted = |it: &ScriptRef| job.options.ejected.is_none_or(|number| number == it.number());
    for script in G::scripts(data, source, tracing).into_iter().filter(is_wanted) {
        let instrumentation = Instrumentation { tracing, hooks: job.patches.hooks(&script) };
        let mut function = G::lift(&parsed, &script, &instrumentation).map_err(located)?;
        unit.commands += G::commands(&parsed, &function);
        errors.extend(job.patches.stray_hooks(&script, &function));
        if let Some(notes) = &notes {
            let symbol = job.config.symbols.script_symbol(&script.name).unwrap_or_default();
            let is_hooked = |offset| instrumentation.hooks.contains_key(&offset);
            crate::passes::explain(&mut function, notes, symbol, is_hooked);
        }
        G::optimise(&mut function);
        scripts.push(Script {
            number: script.number(),
            shape: Shape::of(&function, job.options.style),
            function,
            symbol: job.config.symbols.script_symbol(&script.name),
            patch: job.patches.replacement(&script),
            is_ejected: job.options.ejected.is_some(),
        });
    }
    let ready = Ready { source, hash: unit.hash, is_patched: job.patches.touches(source), scripts };
    let (mut scope, mut out) = (Scope::new(&job.names), Printer::default());
    G::emit(&parsed, &ready, &mut scope, &mut out);
    unit.module = Module::new(scope.imports(G::RUNTIME), out, &ready.scripts);
    if errors.is_empty() { Ok(()) } else { Err(errors) }
}

/// A script after the first two stages, with a block for each command.
pub fn lifted<G: Frontend>(data: &GameData, script: &ScriptRef) -> Result<Function<G>, Diagnostic> {
    G::parse(data, script.source)
        .and_then(|parsed| G::lift(&parsed, script, &Instrumentation::default()))
        .map_err(|error| error.in_file(&data.sources[script.source].origin))
}

/// [`translate`] for a game whose type is no longer known.
struct Stages(fn(&Job<'_>, &mut Unit) -> Result<(), Vec<Diagnostic>>);

impl Tool for Stages {
    const NAME: &'static str = "compiler";
}

impl Game {
    /// The handle of a game, as in `const TOY: Game = Game::of::<Toy>()`.
    pub const fn of<G: Frontend>() -> Game {
        Game(
            &const {
                Facts::new::<G>(|tools| {
                    tools.offer(&const { Stages(translate::<G>) });
                    G::tools(tools);
                })
            },
        )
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
    compile_each(data, config, options, &Vec::from_iter(sources), &|unit| {
        unit.sources.iter().for_each(|_| progress());
        Ok(())
    })
}

/// The same, with each unit given to `finished` as soon as it has its code.
pub fn compile_each(
    data: &GameData,
    config: &Config,
    options: &Options,
    sources: &[usize],
    finished: &(dyn Fn(&mut Unit) -> Result<(), Error> + Sync),
) -> Result<Compilation, Error> {
    let (patches, names) = (Patches::resolve(data, config)?, data.game.names(&config.symbols));
    let job = Job { data, config, options, names, patches };
    let mut units = units::distinct(
        data,
        &config.symbols,
        |source| job.patches.touches(source),
        sources.iter().copied(),
    )?;
    units.retain(|unit| options.shard.is_none_or(|(index, count)| unit.shard(count) == index));

    let Stages(translate) = data.game.tool()?;
    let errors = units.par_iter_mut().map(|unit| {
        let errors = translate(&job, unit).err().unwrap_or_default();
        finished(unit).map(|()| errors)
    });
    let errors = on_workers(|| errors.collect::<Result<Vec<_>, _>>())??.concat();
    if !errors.is_empty() {
        return Err(Error::Input(errors));
    }
    Ok(Compilation { game: data.game, units, constants: job.names.definitions() })
}

/// Refuses patches and hooks that do not fit the game.
pub fn check_patches(data: &GameData, config: &Config) -> Result<(), Error> {
    Patches::resolve(data, config).map(drop)
}

/// A script as the items of a module that the user keeps: in source style, with labels that last.
pub fn ejected(data: &GameData, config: &Config, script: &ScriptRef) -> Result<String, Error> {
    let config = Config { patches: Vec::new(), ..config.clone() };
    let options =
        Options { style: Style::Source, ejected: Some(script.number()), ..Options::default() };
    let compiled = compile_sources(data, &config, &options, [script.source], &|| ())?;
    let Module { text, excerpts, imports, .. } = &compiled.units[0].module;
    let code = String::from_iter(excerpts.iter().map(|excerpt| &text[excerpt.bytes.clone()]));
    Ok(format!("{}\n{}", &text[..*imports], code.trim_start()))
}
