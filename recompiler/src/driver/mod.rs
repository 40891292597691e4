//! Builds and runs driver programs: a recompiled game linked with the headless tools.
//!
//! Programs are cached by the hash of everything that they are made from. All builds share one
//! folder, so the runtime and its dependencies are compiled once, and unchanged shards stay built.

mod cargo;
mod session;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use evrecomp_runtime::ContentHash;

use crate::compile::{Options, compile};
use crate::config::Config;
use crate::input::GameData;
use crate::output::{
    Files, Package, Runtime, default_shards, embedded_files, runtime_files, write_folder,
    write_if_changed,
};
use crate::{Diagnostic, Error};

/// How many programs the cache keeps. The least recently used go first.
const KEPT_PROGRAMS: usize = 24;

/// What a long build is doing.
#[derive(Clone, Copy, Debug)]
pub enum Progress {
    /// Another process is building in the cache.
    Waiting,
    /// One more file or record has been translated.
    Translated,
    /// So many crates of the game have been compiled, of so many.
    Compiled(usize, usize),
}

pub struct Cache {
    root: PathBuf,
    /// The versions of the dependencies that this release was tested with.
    lock_file: &'static str,
}

#[derive(Debug)]
pub struct Driver {
    pub program: PathBuf,
    /// How long rustc took; `None` if the program was in the cache.
    pub compile_time: Option<Duration>,
    /// What translating noticed; nothing if the program was in the cache.
    pub warnings: Vec<Diagnostic>,
}

/// The source of a program with its own `main`.
#[derive(Clone, Debug, Default)]
pub struct Program {
    /// The crates of games, by name.
    pub games: Vec<(String, Files)>,
    /// The program's `src` folder.
    pub sources: Files,
    /// Further lines for `[dependencies]`.
    pub dependencies: String,
}

impl Program {
    /// Adds a game as the crate `name`, just as `evrecomp build` would write it.
    pub fn add_game(&mut self, name: &str, compilation: crate::compile::Compilation) {
        let runtime = Runtime::At("../../runtime".into());
        let package = Package {
            name: name.into(),
            shards: default_shards(&compilation),
            runtime,
            patches: None,
        };
        self.games.push((name.into(), package.files(compilation)));
    }

    /// Makes this the program that serves requests about the games that these expressions give.
    pub fn serve(mut self, games: impl IntoIterator<Item = String>) -> Program {
        let games: String = games.into_iter().map(|game| format!("|| {game}.into(), ")).collect();
        let main = format!(
            "fn main() -> std::process::ExitCode {{\n    evrecomp_headless::driver::main(&[{games}])\n}}\n"
        );
        self.sources.insert("src/main.rs".into(), main);
        self
    }
}

impl Cache {
    /// The folder in `EVRECOMP_CACHE`, or else the user's cache folder.
    pub fn open(lock_file: &'static str) -> Result<Cache, Error> {
        let chosen =
            std::env::var_os("EVRECOMP_CACHE").filter(|path| !path.is_empty()).map(PathBuf::from);
        let root = chosen.or_else(|| Some(dirs::cache_dir()?.join("evrecomp")));
        let missing =
            || Error::Driver("there is no cache folder; name one in EVRECOMP_CACHE".into());
        Cache::at(&root.ok_or_else(missing)?, lock_file)
    }

    pub fn at(root: &Path, lock_file: &'static str) -> Result<Cache, Error> {
        let root = std::path::absolute(root).map_err(Error::io(root))?;
        fs::create_dir_all(root.join("programs")).map_err(Error::io(&root))?;
        Ok(Cache { root, lock_file })
    }

    /// The driver for a game. `config` must have no patches.
    ///
    /// `maker` identifies the recompiler. With it the cache can answer without translating.
    pub fn driver(
        &self,
        data: &GameData,
        config: &Config,
        options: &Options,
        maker: &str,
        progress: &(dyn Fn(Progress) + Sync),
    ) -> Result<Driver, Error> {
        let sources: Vec<_> = data
            .sources
            .iter()
            .map(|source| (&source.name, ContentHash::of(&source.bytes)))
            .collect();
        let recipe = format!(
            "{maker} {:?} {options:?} {:?} {sources:?}",
            crate::planted::current(),
            config.symbols
        );
        let key = ContentHash::of(recipe.as_bytes());
        let shortcut = self.root.join("programs").join(format!("{key}.link"));
        if let Some(driver) =
            fs::read_to_string(&shortcut).ok().and_then(|key| self.cached(key.parse().ok()?))
        {
            return Ok(driver);
        }
        let mut compilation = compile(data, config, options, &|| progress(Progress::Translated))?;
        let warnings = std::mem::take(&mut compilation.warnings);
        // Small games get a folder apart from large ones, whose shards are worth keeping.
        let name = format!("{}_{}", data.game.id(), default_shards(&compilation));
        let mut program = Program::default();
        program.add_game(&name, compilation);
        let (key, driver) =
            self.build_keyed(program.serve([format!("{name}::game()")]), progress)?;
        write_if_changed(&shortcut, key.to_string().as_bytes())?;
        Ok(Driver { warnings, ..driver })
    }

    pub fn build(
        &self,
        program: Program,
        progress: &(dyn Fn(Progress) + Sync),
    ) -> Result<Driver, Error> {
        self.build_keyed(program, progress).map(|(_, driver)| driver)
    }

    fn build_keyed(
        &self,
        program: Program,
        progress: &(dyn Fn(Progress) + Sync),
    ) -> Result<(ContentHash, Driver), Error> {
        let game_crates = program
            .games
            .iter()
            .flat_map(|game| game.1.keys())
            .filter(|path| path.ends_with("Cargo.toml"))
            .count();
        let folders = folders(program);
        let hashes = folders
            .iter()
            .flat_map(|(_, files)| files)
            .map(|(path, text)| (path, ContentHash::of(text.as_bytes())));
        let key = ContentHash::of(format!("{:?}", hashes.collect::<Vec<_>>()).as_bytes());

        let lock_path = self.root.join("lock");
        let lock = File::create(&lock_path).map_err(Error::io(&lock_path))?;
        if let Some(driver) = self.cached(key) {
            return Ok((key, driver));
        }
        if lock.try_lock().is_err() {
            progress(Progress::Waiting);
            lock.lock().map_err(Error::io(&lock_path))?;
        }
        if let Some(driver) = self.cached(key) {
            return Ok((key, driver));
        }
        let work = self.root.join("work");
        folders
            .into_iter()
            .try_for_each(|(name, files)| write_folder(&work.join(name), &files, "Cargo.toml"))?;
        write_if_changed(&work.join("driver/Cargo.lock"), self.lock_file.as_bytes())?;
        let began = Instant::now();
        let built = cargo::build(&work, &|done| progress(Progress::Compiled(done, game_crates)))?;

        let (program, partial) = (self.program_path(key), self.root.join("partial"));
        fs::copy(&built, &partial)
            .and_then(|_| fs::rename(&partial, &program))
            .map_err(Error::io(&program))?;
        self.prune();
        Ok((key, Driver { program, compile_time: Some(began.elapsed()), warnings: Vec::new() }))
    }

    fn program_path(&self, key: ContentHash) -> PathBuf {
        self.root.join("programs").join(format!("driver-{key}{}", std::env::consts::EXE_SUFFIX))
    }

    fn cached(&self, key: ContentHash) -> Option<Driver> {
        let program = self.program_path(key);
        // The time only orders the pruning, so a failure to set it does not matter.
        _ = File::open(&program).ok()?.set_modified(SystemTime::now());
        Some(Driver { program, compile_time: None, warnings: Vec::new() })
    }

    fn prune(&self) {
        let entries = fs::read_dir(self.root.join("programs")).into_iter().flatten().flatten();
        let mut dated: Vec<_> = entries
            .filter_map(|entry| Some((entry.metadata().ok()?.modified().ok()?, entry.path())))
            .collect();
        dated.sort();
        let (links, programs): (Vec<_>, Vec<_>) =
            dated.iter().rev().partition(|entry| entry.1.extension().is_some_and(|e| e == "link"));
        let old = programs
            .into_iter()
            .skip(KEPT_PROGRAMS)
            .chain(links.into_iter().skip(10 * KEPT_PROGRAMS));
        old.for_each(|(_, path)| _ = fs::remove_file(path));
    }
}

/// Every crate of a build, by its folder.
fn folders(Program { games, sources: mut driver, dependencies }: Program) -> Vec<(String, Files)> {
    let mut headless = embedded_files(&evrecomp_headless::SOURCE, "src/");
    headless.insert("Cargo.toml".into(), include_str!("headless.toml").into());
    let mut common = embedded_files(&evrecomp_common::SOURCE, "src/");
    common.insert("Cargo.toml".into(), include_str!("common.toml").into());
    let paths: String = games
        .iter()
        .map(|(name, _)| format!("{name} = {{ path = \"../games/{name}\" }}\n"))
        .collect();
    driver.insert(
        "Cargo.toml".into(),
        format!("{}{paths}{dependencies}", include_str!("driver.toml")),
    );
    let fixed = [
        ("runtime", runtime_files()),
        ("common", common),
        ("headless", headless),
        ("driver", driver),
    ];
    let games = games.into_iter().map(|(name, files)| (format!("games/{name}"), files));
    fixed.into_iter().map(|(name, files)| (name.to_owned(), files)).chain(games).collect()
}
