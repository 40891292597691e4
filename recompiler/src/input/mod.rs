//! From the files that people own to a game's scripts.
//!
//! `discover` finds the files and asks each game's [`Loader`] about them. The one game that has
//! files then reads them. A bad file costs a diagnostic, and the rest is still read.

mod assembly;
mod discover;
mod file;
mod foreign;
pub mod limits;
mod loader;
mod log;
mod loose;

use std::path::PathBuf;

pub use crate::game::{Extras, GameData, Source};
pub use assembly::Declarations;
use discover::{Claim, Found};
pub use file::{InputFile, beside, has_extension, has_name, read};
pub use loader::{Contents, Evidence, Fact, Facts, Loader};
pub use log::{Log, unreadable};
pub use loose::{LooseFiles, Sources};

use crate::{Diagnostic, Error, Game, Severity};

/// How to read the inputs.
#[derive(Clone, Copy, Debug)]
pub struct LoadOptions<'a> {
    /// The games whose files are known, besides `game`.
    pub games: &'a [Game],
    /// The game to look for. Without it, the inputs must hold only one.
    pub game: Option<Game>,
    /// Stop at the first error.
    pub strict: bool,
}

impl Default for LoadOptions<'_> {
    fn default() -> Self {
        LoadOptions { games: Game::ALL, game: None, strict: false }
    }
}

/// A game, and what was noticed while reading it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loaded {
    pub data: GameData,
    pub diagnostics: Vec<Diagnostic>,
    /// Every file and folder that was read, for Cargo.
    pub read: Vec<PathBuf>,
    /// The names in each input that is assembly.
    pub declared: Vec<Declarations>,
}

impl Loaded {
    /// Whether a part of the input was left out.
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error)
    }
}

/// Reads one game from files and folders. `progress` is told the bytes done and their total.
///
/// Fails if an input is missing, if nothing usable is found, or at any error under `strict`.
pub fn load(
    inputs: &[PathBuf],
    options: &LoadOptions<'_>,
    progress: &(dyn Fn(u64, u64) + Sync),
) -> Result<Loaded, Error> {
    let mut log = Log::new(options.strict);
    let mut found = Found::new(options)?;
    found.search(inputs, &mut log)?;
    if let Some(Claim { game, loader, files }) = choose_game(&found.claims, options.game, &mut log)?
    {
        let declared = assembly::declarations(files, &mut log)?;
        let mut data = GameData::new(*game, Vec::new());
        loader.load(files, &mut data, &mut log, progress)?;
        if !data.sources.is_empty() {
            let (diagnostics, read) = log.finish();
            return Ok(Loaded { data, diagnostics, read, declared });
        }
    }
    let paths: Vec<_> = inputs.iter().map(|path| path.display().to_string()).collect();
    let game = options.game.map_or("game".into(), |game| game.to_string());
    let cause = match paths.is_empty() {
        true => "no input was given".into(),
        false => format!("no {game} scripts were found in {}", paths.join(", ")),
    };
    let nothing = Diagnostic::error("no-scripts", cause).help(format!("give {}", found.accepted()));
    found.hints.into_iter().try_for_each(|hint| log.add(hint))?;
    Err(log.fail_unless_explained(nothing))
}

fn choose_game<'a>(
    claims: &'a [Claim],
    wanted: Option<Game>,
    log: &mut Log,
) -> Result<Option<&'a Claim>, Error> {
    let present = || claims.iter().filter(|claim| !claim.files.is_empty());
    let first = present().min_by_key(|claim| &claim.files[0].path);
    let Some(game) = wanted.or(first.map(|claim| claim.game)) else { return Ok(None) };
    for Claim { game: other, files, .. } in present().filter(|claim| claim.game != game) {
        if let (None, Some(first)) = (wanted, first) {
            let first = first.files[0].path.display();
            let cause = format!("this is {other} data, but {first} is {game} data");
            let options: Vec<_> =
                present().map(|it| format!("`--game {}`", it.game.id())).collect();
            let help = format!("give one game's files, or choose with {}", options.join(" or "));
            let two = Diagnostic::error("two-games", cause).in_file(files[0].path.display());
            return Err(log.fail(two.help(help)));
        }
        for file in files.iter().filter(|file| file.named) {
            let cause = format!("this is {other} data, not {game} data");
            let help = format!("leave the file out, or choose the game `{}`", other.id());
            log.add(
                Diagnostic::error("wrong-game", cause).in_file(file.path.display()).help(help),
            )?;
        }
    }
    Ok(present().find(|claim| claim.game == game))
}
