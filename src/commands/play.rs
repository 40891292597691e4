use std::path::PathBuf;
use std::process::ExitCode;

use evrecomp_headless::jobs::{Job, PlayJob};

use crate::headless::{GameArgs, OneEngine, StartArgs};
use crate::output::Force;

/// Play a game's scripts in the terminal, with undo and a debugger, and record a movie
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
    #[command(flatten)]
    force: Force,
    /// What runs the scripts [default: interpreter, or compiled if there are patches]
    #[arg(long, value_enum)]
    engine: Option<OneEngine>,
    /// Show every engine command too
    #[arg(short, long)]
    verbose: bool,
    #[command(flatten)]
    start: StartArgs,
}

impl Args {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let output = self.output.map(|path| self.force.output(path));
        let game = self.game.open()?;
        let engine = self.engine.map_or(game.quickest_engine(), Into::into);
        let (knowledge, start) = (game.knowledge(), self.start.into());
        game.run(
            Job::Play(PlayJob { knowledge, start, engine, output, verbose: self.verbose }),
            engine,
        )
    }
}
