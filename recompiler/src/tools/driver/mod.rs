//! Builds and runs driver programs: a recompiled game linked with the headless tools.
//!
//! Programs are cached by the hash of everything that they are made from. All builds share one
//! folder, so the runtime and its dependencies are compiled once, and unchanged shards stay built.

mod cache;
mod cargo;
mod program;
mod session;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

pub use cache::Cache;
use evrecomp_runtime::ContentHash;
pub use program::{Crate, Linkage, Program};
use rayon::prelude::*;

use crate::Error;
use crate::config::Config;
use crate::input::GameData;
use crate::output::{Files, default_shards, write_if_changed};
use crate::pipeline::{Options, compile};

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

#[derive(Debug)]
pub struct Driver {
    pub program: PathBuf,
    /// How long rustc took; `None` if the program was in the cache.
    pub compile_time: Option<Duration>,
}

impl Cache {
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
        let recipe =
            format!("{maker} {options:?} {:?} {:?} {sources:?}", config.symbols, data.release);
        let key = key_of(recipe);
        if let Some(program) = self.find(key) {
            return Ok(Driver { program: self.program_path(program), compile_time: None });
        }
        data.game.tool::<Linkage>()?;
        let compilation = compile(data, config, options, &|| progress(Progress::Translated))?;
        // Small games get a folder apart from large ones, whose shards are worth keeping.
        let name = format!("{}_{}", data.game.id(), default_shards(&compilation));
        let mut program = Program::default();
        program.add_game(&name, compilation);
        let (hash, driver) = self.find_or_build(program.serve()?, progress)?;
        self.link(key, hash)?;
        Ok(driver)
    }

    pub fn build(
        &self,
        program: Program,
        progress: &(dyn Fn(Progress) + Sync),
    ) -> Result<Driver, Error> {
        self.find_or_build(program, progress).map(|(_, driver)| driver)
    }

    fn find_or_build(
        &self,
        program: Program,
        progress: &(dyn Fn(Progress) + Sync),
    ) -> Result<(ContentHash, Driver), Error> {
        let folders = program.folders()?;
        let games = folders.iter().filter(|folder| folder.0.starts_with("games/"));
        let game_crates = games
            .flat_map(|game| game.1.keys())
            .filter(|path| path.ends_with("Cargo.toml"))
            .count();
        let hashes = folders
            .iter()
            .flat_map(|(_, files)| files)
            .map(|(path, text)| (path, ContentHash::of(text.as_bytes())));
        let key = key_of(hashes.collect::<Vec<_>>());
        let driver =
            |hash, compile_time| (hash, Driver { program: self.program_path(hash), compile_time });
        if let Some(hash) = self.find(key) {
            return Ok(driver(hash, None));
        }
        let _lock = self.lock(|| progress(Progress::Waiting))?;
        if let Some(hash) = self.find(key) {
            return Ok(driver(hash, None));
        }
        let (began, toolchain) = (Instant::now(), cargo::toolchain(self.folder())?);
        let work = self.work_folder(&toolchain);
        let attempt = || {
            write_crates(&work, &folders)?;
            write_if_changed(&work.join("driver/Cargo.lock"), self.lock_file.as_bytes())?;
            cargo::build(&work, &toolchain, &|done| progress(Progress::Compiled(done, game_crates)))
        };
        // What earlier builds left may be damaged, which Cargo does not notice.
        let is_used = work.exists();
        let built =
            attempt().or_else(|error| match is_used && fs::remove_dir_all(&work).is_ok() {
                true => attempt(),
                false => Err(error),
            })?;
        write_if_changed(&work.join("toolchain"), toolchain.as_bytes())?;
        Ok(driver(self.keep(key, &built)?, Some(began.elapsed())))
    }
}

fn key_of(recipe: impl std::fmt::Debug) -> ContentHash {
    ContentHash::of(format!("{:?} {recipe:?}", cargo::profile()).as_bytes())
}

/// Makes each folder hold just its files. Those that are unchanged keep their times, but for the
/// driver's own: it is always linked anew, in case the last one was damaged.
fn write_crates(work: &Path, folders: &[(String, Files)]) -> Result<(), Error> {
    _ = fs::remove_dir_all(work.join("driver"));
    for (name, files) in folders {
        let folder = work.join(name);
        let wanted: BTreeMap<_, _> =
            files.iter().map(|(path, text)| (folder.join(path), text)).collect();
        let present = walkdir::WalkDir::new(&folder).into_iter().flatten();
        let stale = present.filter(|entry| !wanted.contains_key(entry.path()));
        stale.for_each(|entry| _ = fs::remove_file(entry.path()));
        wanted.par_iter().try_for_each(|(path, text)| write_if_changed(path, text.as_bytes()))?;
    }
    Ok(())
}
