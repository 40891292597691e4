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
use crate::config::{Config, Patch};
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
    /// The driver for a game with its patches and hooks.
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
        let (Config { symbols, patches, .. }, patch_text) = (config, patch_text(config)?);
        let recipe = format!(
            "{maker} {options:?} {symbols:?} {patches:?} {patch_text:?} {:?} {sources:?}",
            data.release
        );
        let key = key_of(recipe);
        if let Some(program) = self.find(key) {
            return Ok(Driver { program: self.program_path(program), compile_time: None });
        }
        data.game.tool::<Linkage>()?;
        let compilation = compile(data, config, options, &|| progress(Progress::Translated))?;
        // Small games get a folder apart from large ones, whose shards are worth keeping.
        let name = format!("{}_{}", data.game.id(), default_shards(&compilation));
        let mut program = Program::default();
        program.add_patched_game(&name, compilation, patch_text);
        let built = self.find_or_build(program.serve()?, progress);
        let (hash, driver) = built.map_err(|error| match (error, &config.patch_file) {
            (Error::Driver(log), Some(file)) => Error::Driver(with_users_path(&log, file)),
            (error, _) => error,
        })?;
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
        // What earlier builds left may be damaged, which Cargo does not notice. A mistake in a
        // patch is no reason to think so.
        let is_used = work.exists();
        write_if_changed(&work.join("toolchain"), toolchain.as_bytes())?;
        let built = attempt().or_else(|error| {
            if !is_used || is_users_mistake(&error) || fs::remove_dir_all(&work).is_err() {
                return Err(error);
            }
            write_if_changed(&work.join("toolchain"), toolchain.as_bytes())?;
            attempt()
        })?;
        Ok(driver(self.keep(key, &built)?, Some(began.elapsed())))
    }
}

/// The patch file, unless nothing in it is used. It is all of a port that a driver has.
fn patch_text(config: &Config) -> Result<Option<String>, Error> {
    let is_outside = |patch: &&Patch| !patch.function.starts_with("crate::patches::");
    let outside = config.patches.iter().find(is_outside);
    if let Some(patch) = outside.or(config.patches.first().filter(|_| config.patch_file.is_none()))
    {
        let cause =
            format!("`{}` is not in a patch file, so only the port can run it", patch.function);
        let help = "name its file in `patch_file`, which becomes `crate::patches`; or pass \
                    --no-patches for the original scripts";
        return Err(config.error("patch", patch.place, cause).help(help).into());
    }
    if config.patches.is_empty() { Ok(None) } else { config.patch_text() }
}

/// Whether rustc has found fault with the patches, as against failing to read what it once wrote.
fn is_users_mistake(error: &Error) -> bool {
    matches!(error, Error::Driver(log) if log.contains("patches.rs:") || log.contains("crate::patches::"))
}

/// rustc's messages, pointing into the user's patch file instead of its copy.
fn with_users_path(log: &str, file: &Path) -> String {
    let line = |line: &str| match (line.split_once("--> "), line.split_once("patches.rs:")) {
        (Some((indent, _)), Some((_, place))) => format!("{indent}--> {}:{place}", file.display()),
        _ => line.into(),
    };
    Vec::from_iter(log.lines().map(line)).join("\n")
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
