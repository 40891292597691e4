use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::ensure;
use evrecomp::text::printable;
use evrecomp_headless::jobs::{Job, PlayJob};

use crate::headless::{GameArgs, OneEngine, StartArgs};

/// Play a game's scripts in the terminal, with undo, and record a movie
///
/// Each line that you type is a move. Type `help` for the list.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  evrecomp play samples/mm2 -o hearth.movie
  evrecomp play samples/evd --from shed.save")]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// Where to record [default: play.movie, or play-2.movie and so on if that exists]
    #[arg(short, long, value_name = "MOVIE", visible_alias = "record")]
    output: Option<PathBuf>,
    /// Replace MOVIE if it exists
    #[arg(long, requires = "output")]
    force: bool,
    /// What runs the scripts
    #[arg(long, value_enum, default_value_t = OneEngine::Interpreter)]
    engine: OneEngine,
    /// Show every engine command too
    #[arg(short, long)]
    verbose: bool,
    #[command(flatten)]
    start: StartArgs,
}

impl Args {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let output = self.output.unwrap_or_else(unused_name);
        ensure!(
            self.force || !output.metadata().is_ok_and(|file| file.is_file() && file.len() > 0),
            "{} exists; name another file, or pass --force to replace it",
            printable(&output.to_string_lossy())
        );
        let (game, engine) = (self.game.open()?, self.engine.into());
        let (knowledge, start) = (game.knowledge(), self.start.into());
        game.run(
            Job::Play(PlayJob { knowledge, start, engine, output, verbose: self.verbose }),
            engine,
        )
    }
}

fn unused_name() -> PathBuf {
    let numbered = (2..).map(|number| format!("play-{number}.movie"));
    let mut names = ["play.movie".to_owned()].into_iter().chain(numbered).map(PathBuf::from);
    names.find(|name| !name.exists()).expect("the names never run out")
}
