//! `evrecomp.toml`: names for a game's numbers, and hand-written Rust in place of its scripts.

mod advice;
mod agree;
mod lists;
mod locate;
mod parse;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

pub use crate::symbols::{Kind, NumberName, ScriptName, Symbols};
use evrecomp_runtime::{ContentHash, Offset};

pub use lists::List;

use crate::input::{Loaded, Loader};
use crate::{Diagnostic, Error, Game, Place, Style};

/// What a configuration is called when it lies with the game's files.
pub const FILE_NAME: &str = "evrecomp.toml";

/// A real configuration has a few thousand lines at most.
const MAX_BYTES: u64 = 16 << 20;

#[derive(Clone, Debug, Default)]
pub struct Config {
    /// `None` if there is no configuration.
    pub path: Option<PathBuf>,
    pub symbols: Symbols,
    /// The files whose names [`read`](Self::read) has added to `symbols`.
    pub lists: Vec<List>,
    pub patches: Vec<Patch>,
    /// Those for scripts whose files are there, but were not given or could not be read.
    pub idle_patches: Vec<Patch>,
    /// The Rust file that a whole generated crate takes in as its module `patches`.
    pub patch_file: Option<PathBuf>,
    /// Whether only a part of the game is at hand, so that a missing script need not be a typo.
    pub for_a_part: bool,
}

/// A function that replaces a script or, given an offset, hooks one of its commands.
#[derive(Clone, Debug)]
pub struct Patch {
    /// The script's name in the game, or its symbol.
    pub script: String,
    pub hash: Option<ContentHash>,
    pub offset: Option<Offset>,
    /// A Rust path.
    pub function: String,
    /// Whether the function is a `#[script]`, or one that is told why it is called.
    pub style: Style,
    pub place: Place,
}

impl Config {
    /// Reads `explicit`, or else the `evrecomp.toml` in or beside an input, if there is one.
    pub fn find(explicit: Option<&Path>, inputs: &[PathBuf], game: Game) -> Result<Config, Error> {
        let path = match explicit {
            Some(path) => Some(path.to_owned()),
            None => locate::only_one(&locate::input_folders(inputs))?,
        };
        path.map_or(Ok(Config::default()), |path| Config::read(&path, game))
    }

    /// The configuration for what was loaded from `inputs`. It may also lie in a folder of scripts
    /// below them. Its symbols include the names in the game's data.
    pub fn for_game(
        explicit: Option<&Path>,
        inputs: &[PathBuf],
        loaded: &Loaded,
    ) -> Result<Config, Error> {
        let folders = locate::game_folders(inputs, loaded);
        let path = match explicit {
            Some(path) => Some(path.to_owned()),
            None => locate::only_one(&folders)?,
        };
        let mut config =
            path.map_or(Ok(Config::default()), |path| Config::read(&path, loaded.data.game))?;
        loaded.data.extras.get().into_iter().for_each(|names| config.symbols.adopt(names));
        if config.path.is_none() {
            return Ok(config);
        }
        let errors = agree::disagreements(&config, &loaded.declared);
        if !errors.is_empty() {
            return Err(Error::Input(errors));
        }

        let picked_files = explicit.is_none()
            && loaded.data.game.tool::<dyn Loader>()?.is_piecemeal(&loaded.data)
            && inputs.iter().all(|input| input.is_file());
        config.for_a_part = picked_files || loaded.has_errors();
        if config.for_a_part {
            // Only a file of the script's name shows that the name is no typo.
            let files = folders.iter().flat_map(|folder| locate::files_in(folder));
            let stems: HashSet<_> = files
                .chain(loaded.read.iter().cloned())
                .filter_map(|file| Some(file.file_stem()?.to_str()?.to_owned()))
                .collect();
            (config.idle_patches, config.patches) = config.patches.into_iter().partition(|patch| {
                let script = config.symbols.script(&patch.script);
                stems.contains(script) && loaded.data.find_script(script).is_none()
            });
        }
        Ok(config)
    }

    /// Where [`for_game`](Self::for_game) would find a configuration.
    pub fn usual_places(inputs: &[PathBuf], loaded: &Loaded) -> Vec<PathBuf> {
        locate::game_folders(inputs, loaded).iter().map(|folder| folder.join(FILE_NAME)).collect()
    }

    pub fn read(path: &Path, game: Game) -> Result<Config, Error> {
        let text = evrecomp_common::read::text(path, MAX_BYTES).map_err(Error::io(path))?;
        let mut config =
            Config::parse(&text, game).map_err(|error| error.in_file(path.display()))?;
        let named =
            config.lists.iter_mut().map(|list| &mut list.path).chain(&mut config.patch_file);
        named.for_each(|file| *file = path.with_file_name("").join(&file));
        config.path = Some(path.to_owned());
        for list in &config.lists {
            config.symbols.adopt(&list.read(&config)?);
        }
        Ok(config)
    }

    /// The configuration and its lists.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.path.iter().chain(self.lists.iter().map(|list| &list.path))
    }

    /// The text of the patch file, for a crate that has to hold all its patches.
    pub fn patch_text(&self) -> Result<Option<String>, Error> {
        if let (None, Some(patch)) = (&self.patch_file, self.patches.first()) {
            let cause = "the configuration has patches or hooks, but no file with their functions";
            let help =
                "add patch_file = \"patches.rs\" at its top; that file becomes `crate::patches`";
            return Err(self.error("patch", patch.place, cause.into()).help(help).into());
        }
        let read =
            |path: &PathBuf| evrecomp_common::read::text(path, MAX_BYTES).map_err(Error::io(path));
        self.patch_file.as_ref().map(read).transpose()
    }

    /// An error at a place in this configuration.
    pub fn error(&self, code: &'static str, place: Place, cause: String) -> Diagnostic {
        Diagnostic::error(code, cause).in_file(self.file().display()).at(place)
    }

    /// What diagnostics call this configuration.
    pub fn file(&self) -> &Path {
        self.path.as_deref().unwrap_or(Path::new(FILE_NAME))
    }
}
