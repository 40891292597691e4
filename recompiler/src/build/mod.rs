//! Recompiling from a build script.

mod watch;

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use evrecomp_runtime::ContentHash;
use watch::Watch;

use crate::config::Config;
use crate::input::{self, LoadOptions, Loaded};
use crate::pipeline::{Options, compile};
use crate::tools::check;
use crate::{Diagnostic, Error, Game, Severity, Style, output};

/// The build that each file of this process came from, by folder and name in lower case, since
/// some file systems ignore case.
static WRITTEN: Mutex<BTreeMap<(PathBuf, String), Build>> = Mutex::new(BTreeMap::new());

/// Recompiles a game into one Rust file, for `evrecomp_runtime::include_game!`.
///
/// The file defines:
///
/// | Item | What it is |
/// |---|---|
/// | `game()` | The runtime's `Game`, made of the compiled scripts |
/// | `SCRIPTS` | Those scripts, for `Game::new(&[a::SCRIPTS, b::SCRIPTS])` over several shards |
/// | `scripts`, `flags`, `values`, `locals`, `variables`, `characters`, `items` | A constant for each name in the configuration |
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use = "nothing is written until `compile` is called"]
pub struct Build {
    game: Game,
    inputs: Vec<PathBuf>,
    config: Option<PathBuf>,
    out_dir: Option<PathBuf>,
    name: String,
    shard: Option<(usize, usize)>,
    style: Style,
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
            style: Style::Machine,
            tracing: false,
            strict: true,
            rerun_if_changed: true,
        }
    }

    /// Adds a file or folder: a disc image, a game's folder, single scripts or assembly text.
    pub fn input(mut self, path: impl AsRef<Path>) -> Build {
        self.inputs.push(path.as_ref().into());
        self
    }

    /// Reads symbols, patches and hooks from this file. The default is the `evrecomp.toml` in or
    /// beside an input, if there is one.
    pub fn config(self, path: impl AsRef<Path>) -> Build {
        Build { config: Some(path.as_ref().into()), ..self }
    }

    /// Writes to this folder instead of Cargo's `OUT_DIR`.
    pub fn out_dir(self, path: impl AsRef<Path>) -> Build {
        Build { out_dir: Some(path.as_ref().into()), ..self }
    }

    /// Writes `NAME.rs`. The default name is `evd` or `mm2`, so a second build needs its own.
    pub fn name(self, name: impl Into<String>) -> Build {
        Build { name: name.into(), ..self }
    }

    /// Compiles only shard `index` of `count`, counted from 0, for a game too large for one crate.
    pub fn shard(self, index: usize, count: usize) -> Build {
        Build { shard: Some((index, count)), ..self }
    }

    /// How the scripts are written. The default is [`Style::Machine`].
    pub fn style(self, style: Style) -> Build {
        Build { style, ..self }
    }

    /// Makes scripts call the host's `trace` before each command. Off by default.
    pub fn tracing(self, tracing: bool) -> Build {
        Build { tracing, ..self }
    }

    /// Whether a bad file fails the build. On by default. If off, its scripts are left out with
    /// a warning, which Cargo hides in a dependency.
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
        let file = self.claim_file(&out_dir)?;
        let (text, mut diagnostics, loaded, config) = self.translate()?;
        if self.rerun_if_changed {
            let watch = self.watch(&loaded, &config, &out_dir)?;
            watch.lines().for_each(|path| println!("cargo::rerun-if-changed={path}"));
            diagnostics.extend(watch.warnings);
        }
        for diagnostic in diagnostics {
            // Cargo calls everything a warning, which would hide that scripts are missing.
            let loss = if diagnostic.severity == Severity::Error { "left out: " } else { "" };
            format!("{loss}{diagnostic}")
                .lines()
                .for_each(|line| println!("cargo::warning={line}"));
        }
        output::write_if_changed(&file, text.as_bytes())
    }

    /// Returns the file's text and what was noticed. Writes and prints nothing.
    pub fn generate(&self) -> Result<(String, Vec<Diagnostic>), Error> {
        self.translate().map(|(text, diagnostics, ..)| (text, diagnostics))
    }

    /// Fails unless the inputs, as they are now, hold the game with this `Game::hash`.
    ///
    /// Cargo compares only times, so it misses a file that is overwritten by an older one. Call
    /// this from a test, with `generated::game().hash()`.
    pub fn check(&self, compiled: ContentHash) -> Result<(), Error> {
        let now = (self.game.facts().hash)(&self.load()?.data);
        if now == compiled {
            return Ok(());
        }
        let cause = format!("the game was compiled with hash {compiled}, but its data has {now}");
        let help = "save or `touch` build.rs, so that Cargo compiles the game again";
        Err(Diagnostic::error("stale", cause).help(help).into())
    }

    /// The file to write, unless another build of this process has it.
    fn claim_file(&self, out_dir: &Path) -> Result<PathBuf, Error> {
        let name = &self.name;
        let is_odd = |c: char| c.is_control() || r#"/\<>:"|?*"#.contains(c);
        if name.is_empty() || name.ends_with(".rs") || name.contains(is_odd) {
            let error = Diagnostic::error("name", format!("{name:?} cannot be a build's name"));
            let help = "use a word such as \"intro\", without `.rs`; `out_dir` sets the folder";
            return Err(error.help(help).into());
        }
        std::fs::create_dir_all(out_dir).map_err(Error::io(out_dir))?;
        let key = (out_dir.canonicalize().map_err(Error::io(out_dir))?, name.to_lowercase());
        let mut written = WRITTEN.lock().unwrap_or_else(PoisonError::into_inner);
        let first = written.entry(key).or_insert_with(|| self.clone());
        if first != self {
            let cause = format!(
                "two builds write {name}.rs: one of {:?}, then one of {:?}",
                first.inputs, self.inputs
            );
            let help = "give each its own `name`, or give all the inputs to one `Build`";
            return Err(Diagnostic::error("name", cause).help(help).into());
        }
        Ok(out_dir.join(format!("{name}.rs")))
    }

    fn watch(&self, loaded: &Loaded, config: &Config, out_dir: &Path) -> Result<Watch, Error> {
        let [named, read] = [&self.inputs, &loaded.read]
            .map(|paths| paths.iter().chain(config.files()).cloned().collect::<Vec<_>>());
        let mut watch = Watch::new(&named, &read, out_dir)?;
        // The links go in Cargo's folder, never in one of the user's.
        if let (None, Some(scratch)) = (&self.config, std::env::var_os("OUT_DIR")) {
            let links = Path::new(&scratch).join(format!("{}.awaited", self.name));
            // A file system without links only leaves Cargo as blind as it is on Windows.
            _ = watch.await_files(&Config::usual_places(&self.inputs, loaded), &links);
        }
        Ok(watch)
    }

    fn load(&self) -> Result<Loaded, Error> {
        let options =
            LoadOptions { game: Some(self.game), strict: self.strict, ..Default::default() };
        input::load(&self.inputs, &options, &|_, _| {})
    }

    fn translate(&self) -> Result<(String, Vec<Diagnostic>, Loaded, Config), Error> {
        let checked = |(index, count)| match NonZeroUsize::new(count) {
            Some(count) if index < count.get() => Ok((index, count)),
            _ => Err(Diagnostic::error("shard", format!("there is no shard {index} of {count}"))
                .help("shards are counted from 0")),
        };
        let options = Options {
            tracing: self.tracing,
            explaining: true,
            style: self.style,
            ejected: None,
            shard: self.shard.map(checked).transpose()?,
        };
        let loaded = self.load()?;
        let config = Config::for_game(self.config.as_deref(), &self.inputs, &loaded)?;
        let compilation = compile(&loaded.data, &config, &options, &|| {})?;
        let text = output::single_file(&compilation);
        let diagnostics = [&loaded.diagnostics[..], &check::warnings(&loaded, &config)].concat();
        Ok((text, diagnostics, loaded, config))
    }
}
