//! Recompiling from a build script.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use crate::compile::{Options, compile};
use crate::config::Config;
use crate::input::{self, LoadOptions};
use crate::text::printable;
use crate::{Diagnostic, Error, Game, Severity, output};

/// Recompiles a game into one Rust file, for `evrecomp_runtime::include_game!`.
///
/// The file defines:
///
/// | Item | What it is |
/// |---|---|
/// | `game()` | The runtime's `Game`, made of the compiled scripts |
/// | `SCRIPTS` | Those scripts, for `Game::new(&[a::SCRIPTS, b::SCRIPTS])` over several shards |
/// | `scripts`, `flags`, `values`, `locals`, `variables`, `characters`, `items` | A constant for each name in the configuration |
#[derive(Clone, Debug)]
#[must_use = "nothing is written until `compile` is called"]
pub struct Build {
    game: Game,
    inputs: Vec<PathBuf>,
    config: Option<PathBuf>,
    out_dir: Option<PathBuf>,
    name: String,
    shard: Option<(usize, usize)>,
    tracing: bool,
    strict: bool,
    rerun_if_changed: bool,
}

impl Build {
    /// A build of this game's scripts, as yet without input.
    pub fn new(game: Game) -> Build {
        Build {
            game,
            inputs: Vec::new(),
            config: None,
            out_dir: None,
            name: game.id().into(),
            shard: None,
            tracing: false,
            strict: false,
            rerun_if_changed: true,
        }
    }

    /// Adds a file or folder: a disc image, a game's folder, single scripts or assembly text.
    pub fn input(mut self, path: impl AsRef<Path>) -> Build {
        self.inputs.push(path.as_ref().into());
        self
    }

    /// Reads symbols, patches and hooks from this file. The default is the `evrecomp.toml` in or
    /// beside an input, if there is one. Cargo cannot watch for a file that does not exist, so
    /// name it here if you add one beside an input file after the first build.
    pub fn config(self, path: impl AsRef<Path>) -> Build {
        Build { config: Some(path.as_ref().into()), ..self }
    }

    /// Writes to this folder instead of Cargo's `OUT_DIR`.
    pub fn out_dir(self, path: impl AsRef<Path>) -> Build {
        Build { out_dir: Some(path.as_ref().into()), ..self }
    }

    /// Writes `NAME.rs`. The default name is `evd` or `mm2`.
    pub fn name(self, name: impl Into<String>) -> Build {
        Build { name: name.into(), ..self }
    }

    /// Compiles only shard `index` of `count`, counted from 0, for a game too large for one crate.
    pub fn shard(self, index: usize, count: usize) -> Build {
        Build { shard: Some((index, count)), ..self }
    }

    /// Makes scripts call the host's `trace` before each command. Off by default.
    pub fn tracing(self, tracing: bool) -> Build {
        Build { tracing, ..self }
    }

    /// Fails at the first bad file, instead of leaving it out with a warning. Off by default.
    pub fn strict(self, strict: bool) -> Build {
        Build { strict, ..self }
    }

    /// Whether to tell Cargo about each file and folder read. On by default.
    pub fn rerun_if_changed(self, tell: bool) -> Build {
        Build { rerun_if_changed: tell, ..self }
    }

    /// Writes the file, unless it is up to date, and passes what was noticed to Cargo as warnings.
    pub fn compile(&self) -> Result<(), Error> {
        let out_dir = self.out_dir.clone().or_else(|| std::env::var_os("OUT_DIR").map(Into::into));
        let out_dir = out_dir.ok_or_else(|| {
            Diagnostic::error("no-out-dir", "OUT_DIR is not set")
                .help("call this from a build script, or call `out_dir`")
        })?;
        let (text, diagnostics, read) = self.translate()?;
        for path in read.iter().filter(|_| self.rerun_if_changed) {
            println!("cargo::rerun-if-changed={}", printable(&path.display().to_string()));
        }
        for diagnostic in diagnostics {
            // Cargo calls everything a warning, which would hide that scripts are missing.
            let loss = if diagnostic.severity == Severity::Error { "left out: " } else { "" };
            format!("{loss}{diagnostic}")
                .lines()
                .for_each(|line| println!("cargo::warning={line}"));
        }
        output::write_if_changed(&out_dir.join(format!("{}.rs", self.name)), text.as_bytes())
    }

    /// Returns the file's text and what was noticed. Writes and prints nothing.
    pub fn generate(&self) -> Result<(String, Vec<Diagnostic>), Error> {
        self.translate().map(|(text, diagnostics, _)| (text, diagnostics))
    }

    fn translate(&self) -> Result<(String, Vec<Diagnostic>, Vec<PathBuf>), Error> {
        let checked = |(index, count)| match NonZeroUsize::new(count) {
            Some(count) if index < count.get() => Ok((index, count)),
            _ => Err(Diagnostic::error("shard", format!("there is no shard {index} of {count}"))
                .help("shards are counted from 0")),
        };
        let options =
            Options { tracing: self.tracing, shard: self.shard.map(checked).transpose()? };
        let loaded = input::load(
            &self.inputs,
            &LoadOptions { game: Some(self.game), strict: self.strict },
            &|_, _| {},
        )?;
        let config = Config::for_game(self.config.as_deref(), &self.inputs, &loaded)?;
        let compilation = compile(&loaded.data, &config, &options, &|| {})?;
        let text = output::single_file(&compilation);
        let read = loaded.read.into_iter().chain(config.path).collect();
        Ok((text, [loaded.diagnostics, compilation.warnings].concat(), read))
    }
}
