//! The options and messages of every command that reads a game.

use std::path::PathBuf;

use evrecomp::games::evd::input::Census;
use evrecomp::input::{LoadOptions, Loaded};
use evrecomp::{Error, Game};
use evrecomp_headless::notify;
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
        let loaded = self.load_without_census(inputs)?;
        if let Some(census) = &loaded.census {
            notify!("{}", census_table(census).trim_end());
        }
        Ok(loaded)
    }

    /// For a command that shows a disc's counts itself.
    pub fn load_without_census(&self, inputs: &[PathBuf]) -> anyhow::Result<Loaded> {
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
                if loaded.dos {
                    notify!("note: DOS data runs with the Amiga engine's behaviour");
                }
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

/// Takes the argument that follows the inputs. If clap kept the two apart, it would allow no
/// option between them.
pub fn take_last(inputs: &mut Vec<PathBuf>, name: &str) -> PathBuf {
    if inputs.len() < 2 {
        let cause = format!("give <INPUT> and then <{name}>; `--help` has examples\n");
        clap::Error::raw(clap::error::ErrorKind::MissingRequiredArgument, cause).exit();
    }
    inputs.remove(inputs.len() - 1)
}

/// A disc's scripts by kind of container, beside the published counts.
pub fn census_table(census: &Census) -> String {
    let row = |kind: &str, entries: &str, found: &str, published: &str| {
        format!("{kind:<10}  {entries:<20}  {found:>6}  {published:>9}\n")
    };
    let mut table = row("container", "entries", "found", "published");
    for (kind, found) in census {
        let published = kind.published().map_or("-".into(), |count| count.to_string());
        table += &row(kind.id(), kind.entries(), &found.to_string(), &published);
    }
    let found: usize = census.values().sum();
    let published: usize = census.keys().filter_map(|kind| kind.published()).sum();
    table + &row("total", "", &found.to_string(), &published.to_string())
}
