//! The options that `replay`, `play` and `search` share.

use std::collections::HashMap;
use std::path::PathBuf;
use std::process::ExitCode;

use evrecomp::Error;
use evrecomp::config::{Config, Kind};
use evrecomp::input::Loaded;
use evrecomp::tools::stand_in::{OwnMaps, StandIn};
use evrecomp_headless::jobs::{Engine, Job, Knowledge, Start, Symbol, Target};

use crate::engine::PatchArgs;
use crate::input::InputArgs;
use crate::output;

#[derive(clap::Args)]
pub struct GameArgs {
    /// A disc image, a game's folder, or single files
    #[arg(required = true, value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,
    /// The symbols to use [default: evrecomp.toml in or beside INPUT]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    patches: PatchArgs,
    #[command(flatten)]
    options: InputArgs,
}

/// A game that has been read.
pub struct Opened {
    pub loaded: Loaded,
    pub config: Config,
}

impl GameArgs {
    pub fn open(&self) -> anyhow::Result<Opened> {
        let loaded = self.options.load_without_census(&self.inputs)?;
        let mut config = Config::for_game(self.config.as_deref(), &self.inputs, &loaded)?;
        self.patches.apply(&mut config);
        Ok(Opened { loaded, config })
    }
}

impl Opened {
    /// Whether it runs with patches or hooks, which only compiled code has.
    pub fn is_patched(&self) -> bool {
        !self.config.patches.is_empty()
    }

    /// The interpreter, which needs no build, if that can run the game.
    pub fn quickest_engine(&self) -> Engine {
        if self.is_patched() { Engine::Compiled } else { Engine::Interpreter }
    }

    pub fn knowledge(&self) -> Knowledge {
        let (symbols, file) = (&self.config.symbols, self.config.file().display());
        let declared = symbols.declared().iter();
        let places: HashMap<_, _> =
            declared.map(|name| ((name.kind, name.symbol.as_str(), name.id), name.place)).collect();
        let numbers = symbols.entries().filter_map(|entry @ (kind, name, id)| {
            let target = match kind {
                Kind::Flag => Target::Place("flag".into(), id),
                Kind::Value => Target::Place("value".into(), id),
                Kind::Variable => Target::Place("var".into(), id),
                Kind::Item => Target::Place("item".into(), id),
                Kind("bit" | "byte" | "skill" | "spell") => Target::Place(kind.word().into(), id),
                Kind("map" | "event" | "music") => Target::Number(id),
                Kind::Character => Target::Character(id),
                _ => return None,
            };
            let place = places.get(&entry);
            let source = match place {
                Some(place) => format!("{file}, {place}"),
                None => "a name list or the game's files".into(),
            };
            Some(Symbol { name: name.into(), target, source, gives_way: place.is_none() })
        });
        let scripts = symbols.scripts().iter().map(|name| Symbol {
            name: name.symbol.clone(),
            target: Target::Script(name.script.clone()),
            source: format!("{file}, {}", name.place),
            gives_way: false,
        });
        let data = &self.loaded.data;
        Knowledge {
            symbols: scripts.chain(numbers).collect(),
            world: data.game.tool().ok().and_then(|tool: &StandIn| (tool.world)(data)),
            maps: data.game.tool().ok().and_then(|OwnMaps(maps)| maps(data)),
        }
    }

    /// Refuses outputs that would replace an input.
    pub fn check_outputs(&self, job: &Job) -> anyhow::Result<()> {
        let read = [output::game_files(&self.loaded, &self.config), job.inputs()].concat();
        Ok(output::check(job.outputs(), read)?)
    }

    pub fn run(&self, mut job: Job, engine: Engine) -> anyhow::Result<ExitCode> {
        self.check_outputs(&job)?;
        if let Some(patch) = self.config.patches.first().filter(|_| engine != Engine::Compiled) {
            let cause = "the interpreter cannot run the configuration's patches and hooks".into();
            let help =
                "pass --no-patches for the original scripts, or leave out --engine and --explain";
            return Err(
                Error::from(self.config.error("patch", patch.place, cause).help(help)).into()
            );
        }
        // The interpreter cannot judge a state that was saved in a patch.
        let needs_compiled = self.is_patched()
            || engine != Engine::Interpreter && job.check(&self.loaded.data.interpret()?)?;
        crate::engine::run_job(&self.loaded, &self.config, job, needs_compiled)
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum OneEngine {
    Compiled,
    Interpreter,
}

impl From<OneEngine> for Engine {
    fn from(engine: OneEngine) -> Engine {
        match engine {
            OneEngine::Compiled => Engine::Compiled,
            OneEngine::Interpreter => Engine::Interpreter,
        }
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum EitherEngine {
    Compiled,
    Interpreter,
    Both,
}

impl From<EitherEngine> for Engine {
    fn from(engine: EitherEngine) -> Engine {
        match engine {
            EitherEngine::Compiled => Engine::Compiled,
            EitherEngine::Interpreter => Engine::Interpreter,
            EitherEngine::Both => Engine::Both,
        }
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Start state")]
pub struct StartArgs {
    /// Begin at a save state, or at the end of a movie
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// The seed of the game's random numbers
    #[arg(long, default_value_t = 1, conflicts_with = "from")]
    seed: u32,
    /// Change the state first, as in 'gold = 500' or 'flag[7] = 1'; may be repeated
    #[arg(long, value_name = "PLACE=N")]
    set: Vec<String>,
    /// EVD: a script to start; may be repeated [default: the first by name]
    #[arg(long, value_name = "SCRIPT")]
    start: Vec<String>,
    /// MM2: let every script run in every era [default: as attrib.dat says; without it, era 9 only]
    #[arg(long, value_parser = ["open"])]
    gates: Option<String>,
    /// MM2: run only the scripts, with every cell one move away [default: walk, if map.dat and attrib.dat are there]
    #[arg(long, conflicts_with = "from")]
    no_walls: bool,
}

impl From<StartArgs> for Start {
    fn from(StartArgs { from, seed, set, start, gates, no_walls }: StartArgs) -> Start {
        Start {
            from,
            seed,
            sets: set,
            scripts: start,
            opens_world: gates.is_some(),
            without_maps: no_walls,
        }
    }
}
