//! The options and messages of every command that reads a game.

use std::path::PathBuf;

use evrecomp::input::{LoadOptions, Loaded};
use evrecomp::{Error, Game};
use indicatif::{ProgressBar, ProgressStyle};

use crate::terminal;

#[derive(clap::Args)]
pub struct InputArgs {
    /// The game to look for, if the input holds both: evd or mm2
    #[arg(long)]
    pub game: Option<Game>,
    /// Stop at the first bad file instead of going on with the rest
    #[arg(long)]
    pub strict: bool,
}

impl InputArgs {
    /// Reads the game and reports what was wrong. Exit with 1 in the end if it `has_errors`.
    pub fn load(&self, inputs: &[PathBuf]) -> anyhow::Result<Loaded> {
        let style = ProgressStyle::with_template("Reading {wide_bar} {bytes}/{total_bytes}")?;
        let bar = ProgressBar::no_length().with_style(style);
        let options = LoadOptions { game: self.game, strict: self.strict };
        let result = evrecomp::input::load(inputs, &options, &|done, total| {
            bar.set_length(total);
            bar.set_position(done);
        });
        bar.finish_and_clear();
        match result {
            Ok(loaded) => {
                terminal::report(&loaded.diagnostics);
                Ok(loaded)
            }
            Err(Error::Input(diagnostics)) if diagnostics.len() > 1 => {
                terminal::report(&diagnostics);
                anyhow::bail!("the input cannot be used")
            }
            Err(error) => Err(error.into()),
        }
    }
}
