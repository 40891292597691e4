//! `evrecomp.toml`: names for a game's numbers, and hand-written Rust in place of its scripts.

mod parse;
mod symbols;

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use evrecomp_runtime::{ContentHash, Offset};
pub use symbols::{Kind, NumberName, ScriptName, Symbols};

use crate::input::Loaded;
use crate::{Diagnostic, Error, Game, Place};

/// What a configuration is called when it lies with the game's files.
pub const FILE_NAME: &str = "evrecomp.toml";

/// A real configuration has a few thousand lines at most.
const MAX_BYTES: u64 = 16 << 20;

#[derive(Clone, Debug, Default)]
pub struct Config {
    /// `None` if there is no configuration.
    pub path: Option<PathBuf>,
    pub symbols: Symbols,
    pub patches: Vec<Patch>,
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
    pub place: Place,
}

impl Config {
    /// Reads `explicit`, or else the first `evrecomp.toml` in or beside an input, if there is one.
    pub fn find(explicit: Option<&Path>, inputs: &[PathBuf]) -> Result<Config, Error> {
        let beside = |input: &PathBuf| {
            if input.is_dir() { input.join(FILE_NAME) } else { input.with_file_name(FILE_NAME) }
        };
        let found = || inputs.iter().map(beside).find(|path| path.is_file());
        explicit
            .map(Path::to_owned)
            .or_else(found)
            .map_or(Ok(Config::default()), |path| Config::read(&path))
    }

    /// [`find`](Self::find)s the configuration for what was loaded from `inputs`.
    pub fn for_game(
        explicit: Option<&Path>,
        inputs: &[PathBuf],
        loaded: &Loaded,
    ) -> Result<Config, Error> {
        let picked_files = explicit.is_none()
            && loaded.data.game == Game::Evd
            && loaded.census.is_none()
            && inputs.iter().all(|input| input.is_file());
        let for_a_part = picked_files || loaded.has_errors();
        Ok(Config { for_a_part, ..Config::find(explicit, inputs)? })
    }

    pub fn read(path: &Path) -> Result<Config, Error> {
        let refuse = |code, cause: &str, help| {
            Diagnostic::error(code, cause).in_file(path.display()).help(help)
        };
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
            .map_err(Error::io(path))?;
        if bytes.len() as u64 > MAX_BYTES {
            return Err(refuse(
                "too-large",
                "a configuration may have 16 MiB",
                "check that this is the right file",
            )
            .into());
        }
        let text = String::from_utf8(bytes)
            .map_err(|_| refuse("encoding", "the file is not UTF-8", "save it as UTF-8"))?;
        let mut config = Config::parse(&text).map_err(|error| error.in_file(path.display()))?;
        config.patch_file = config.patch_file.map(|file| path.with_file_name("").join(file));
        Ok(Config { path: Some(path.to_owned()), ..config })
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
