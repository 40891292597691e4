//! From the files that people own to a game's scripts.
//!
//! `discover` finds the files and `format` recognises each by its content. `evd` and `mm2` then
//! read those of their game. A bad file costs a diagnostic, and the rest is still read.

mod assembly;
pub(crate) mod discover;
use crate::games::evd::input as evd;
mod foreign;
pub(crate) mod format;
mod game_data;
pub mod limits;
pub(crate) mod log;
use crate::games::mm2::input as mm2;

use std::collections::BTreeMap;
use std::path::PathBuf;

pub use assembly::Declarations;
use discover::Candidate;
pub use game_data::{GameData, Source};
pub(crate) use log::Log;

use crate::{Diagnostic, Error, Game, Severity};

/// How to read the inputs.
#[derive(Clone, Copy, Debug, Default)]
pub struct LoadOptions {
    /// The game to look for. Without it, the inputs must hold only one.
    pub game: Option<Game>,
    /// Stop at the first error.
    pub strict: bool,
}

/// A game, and what was noticed while reading it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loaded {
    pub data: GameData,
    pub diagnostics: Vec<Diagnostic>,
    /// Every file and folder that was read, for Cargo.
    pub read: Vec<PathBuf>,
    /// Each MM2 map's era, from the `attrib.dat` beside the event file.
    pub gates: Option<[u8; 60]>,
    /// The MM2 cells that are scanned, from the `map.dat` beside the event file.
    pub event_cells: Option<mm2::EventCells>,
    /// From a further address of a script to its name. Both are in `data`, with the same bytes.
    pub aliases: BTreeMap<String, String>,
    /// The scripts that came out of containers, in the order of the walk.
    pub contained: Vec<evd::Contained>,
    /// The counts, if scripts came from the entries of a disc.
    pub census: Option<evd::Census>,
    /// Whether the records came from the DOS release.
    pub dos: bool,
    /// The names in each input that is assembly.
    pub declared: Vec<Declarations>,
}

impl Loaded {
    pub fn new(game: Game, sources: Vec<Source>) -> Self {
        Loaded {
            data: GameData { game, sources },
            diagnostics: Vec::new(),
            read: Vec::new(),
            gates: None,
            event_cells: None,
            aliases: BTreeMap::new(),
            contained: Vec::new(),
            census: None,
            dos: false,
            declared: Vec::new(),
        }
    }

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
    options: &LoadOptions,
    progress: &(dyn Fn(u64, u64) + Sync),
) -> Result<Loaded, Error> {
    let mut log = Log::new(options.strict);
    let mut found = discover::discover(inputs, &mut log)?;
    let game = choose_game(&mut found.files, options.game, &mut log)?;
    let loaded = match game {
        Some(Game::Evd) => evd::load(&found.files, &mut log, progress)?,
        Some(Game::Mm2) => mm2::load(&found.files, &mut log)?,
        None => None,
    };
    let Some(mut loaded) = loaded else {
        found.hints.into_iter().try_for_each(|hint| log.add(hint))?;
        return Err(log.fail_unless_explained(nothing_found(inputs, options.game)));
    };
    loaded.declared = std::mem::take(&mut log.declared);
    loaded.diagnostics = log.finish();
    loaded.read.append(&mut found.read);
    loaded.read.sort();
    loaded.read.dedup();
    Ok(loaded)
}

/// Keeps the files of one game.
fn choose_game(
    files: &mut Vec<Candidate>,
    wanted: Option<Game>,
    log: &mut Log,
) -> Result<Option<Game>, Error> {
    let Some(game) = wanted.or(files.first().map(|file| file.format.game())) else {
        return Ok(None);
    };
    for other in files.iter().filter(|file| file.format.game() != game) {
        let (path, its_game) = (other.path.display(), other.format.game());
        if wanted.is_none() {
            let first = files[0].path.display();
            let cause = format!("this is {its_game} data, but {first} is {game} data");
            let help = "give one game's files, or choose with `--game evd` or `--game mm2`";
            return Err(log.fail(Diagnostic::error("two-games", cause).in_file(path).help(help)));
        }
        if other.named {
            let cause = format!("this is {its_game} data, not {game} data");
            let help = format!("leave the file out, or choose the game `{}`", its_game.id());
            log.add(Diagnostic::error("wrong-game", cause).in_file(path).help(help))?;
        }
    }
    files.retain(|file| file.format.game() == game);
    Ok(Some(game))
}

fn nothing_found(inputs: &[PathBuf], game: Option<Game>) -> Diagnostic {
    let paths: Vec<_> = inputs.iter().map(|path| path.display().to_string()).collect();
    let game = game.map_or("game".into(), |game| game.to_string());
    let cause = match paths.is_empty() {
        true => "no input was given".into(),
        false => format!("no {game} scripts were found in {}", paths.join(", ")),
    };
    Diagnostic::error("no-scripts", cause).help(format!("give {}", format::ACCEPTED))
}
