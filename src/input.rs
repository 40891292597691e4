//! The options and messages of every command that reads a game.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use evrecomp::Game;
use evrecomp::input::{LoadOptions, Loaded, Loader};
use evrecomp_common::notify;
use indicatif::{ProgressBar, ProgressStyle};

use crate::terminal;

/// The games that this program knows.
pub fn games() -> &'static [Game] {
    crate::GAMES.get().map_or(&[], Vec::as_slice)
}

/// Reads the value of `--game`.
pub fn game_parser() -> impl TypedValueParser<Value = Game> {
    PossibleValuesParser::new(games().iter().map(|game| game.id())).map(|id| {
        *games().iter().find(|game| game.id().eq_ignore_ascii_case(&id)).expect("it is possible")
    })
}

#[derive(clap::Args)]
pub struct InputArgs {
    /// The game to look for, if the input holds several
    #[arg(long, value_parser = game_parser(), ignore_case = true)]
    pub game: Option<Game>,
    /// Stop at the first bad file instead of going on with the rest
    #[arg(long)]
    pub strict: bool,
}

impl InputArgs {
    /// Reads the game and reports what was wrong. Exit with 1 in the end if it `has_errors`.
    pub fn load(&self, inputs: &[PathBuf]) -> anyhow::Result<Loaded> {
        let loaded = self.load_without_census(inputs)?;
        if let Some(summary) = loaded.data.game.tool::<dyn Loader>()?.summary(&loaded.data) {
            notify!("{}", summary.trim_end());
        }
        Ok(loaded)
    }

    /// The same without the game's summary, for a command that is not about the whole game.
    pub fn load_without_census(&self, inputs: &[PathBuf]) -> anyhow::Result<Loaded> {
        let style = ProgressStyle::with_template("Reading {wide_bar} {bytes}/{total_bytes}")?;
        let bar = ProgressBar::no_length().with_style(style);
        let options = LoadOptions { games: games(), game: self.game, strict: self.strict };
        let result = evrecomp::input::load(inputs, &options, &|done, total| {
            bar.set_length(total);
            bar.set_position(done);
        });
        bar.finish_and_clear();
        let loaded = result?;
        terminal::report(&loaded.diagnostics);
        if let Some(note) = loaded.data.game.tool::<dyn Loader>()?.note(&loaded.data) {
            notify!("note: {note}");
        }
        Ok(loaded)
    }
}

/// Takes the argument that follows the inputs. If clap kept the two apart, it would allow no
/// option between them.
pub fn take_last(inputs: &mut Vec<PathBuf>, name: &str) -> PathBuf {
    if inputs.len() < 2 {
        let cause = format!("give <INPUT> and then <{name}>; `--help` has examples\n");
        clap::Error::raw(clap::error::ErrorKind::MissingRequiredArgument, cause).exit();
    }
    inputs.remove(inputs.len() - 1)
}
