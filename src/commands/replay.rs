use std::path::PathBuf;
use std::process::ExitCode;

use evrecomp_headless::jobs::{Engine, Job, ReplayJob};

use crate::headless::{EitherEngine, GameArgs};
use crate::input::take_last;
use crate::output::Force;

const INPUTS_HELP: &str = "A disc image, a game's folder, or single files; and last MOVIE, from \
                           `play`, from `search` or from an editor";

/// Replay a movie, and check its assertions and checkpoints
///
/// This runs the scripts, not the whole game: collision, combat and shops come from the movie or
/// from stated defaults. Exits with 1 if a check fails, a script faults unexpectedly, the engines
/// disagree, or the movie ends before the place to stop at.
#[derive(clap::Args)]
#[command(override_usage = "evrecomp replay [OPTIONS] <INPUT>... <MOVIE>")]
#[command(mut_arg("inputs", |inputs| inputs.help(INPUTS_HELP)))]
#[command(after_help = "Examples:
  evrecomp replay samples/evd samples/evd/demo.movie --engine both
  evrecomp replay samples/mm2 samples/mm2/demo.movie --transcript --watch gold
  evrecomp replay samples/evd samples/evd/demo.movie --until has_oil --save shed.save")]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// What runs the scripts. Compiled code is built with cargo once, and then kept
    #[arg(long, value_enum, default_value_t = EitherEngine::Compiled)]
    engine: EitherEngine,
    /// Print every input, text and engine command
    #[arg(short, long)]
    transcript: bool,
    /// Print each statement as it runs, with what it tests, and why a trigger does not fire. Runs the interpreter
    #[arg(long)]
    explain: bool,
    /// Print each change of an expression, such as 'flag[100]' or a symbol; may be repeated
    #[arg(long, value_name = "EXPR")]
    watch: Vec<String>,
    /// Stop after this frame (EVD) or step (MM2)
    #[arg(long, value_name = "FRAME")]
    stop_at: Option<u64>,
    /// Stop as soon as this holds
    #[arg(long, value_name = "EXPR")]
    until: Option<String>,
    /// Write everything that happens to a JSON Lines file
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Write a save state at the end or stop
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Begin at a save state, and play the movie from that frame on
    #[arg(long, value_name = "FILE")]
    load: Option<PathBuf>,
    /// Record the checkpoints again, in MOVIE itself. Its other lines stay, and assertions must hold
    #[arg(long, conflicts_with_all = ["stop_at", "until", "load"])]
    update: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    force: Force,
}

impl Args {
    pub fn run(mut self) -> anyhow::Result<ExitCode> {
        let movie = take_last(&mut self.game.inputs, "MOVIE");
        let Args { transcript, watch, stop_at, until, trace, save, load, json, .. } = self;
        let game = self.game.open()?;
        let engine = if self.explain { Engine::Interpreter } else { self.engine.into() };
        let job = ReplayJob {
            knowledge: game.knowledge(),
            movie,
            engine,
            transcript,
            explain: self.explain,
            watches: watch,
            stop_at,
            until,
            trace: trace.map(|path| self.force.output(path).replacing(ReplayJob::TRACE_MARK)),
            load,
            save: save.map(|path| self.force.output(path)),
            update: self.update,
            json,
        };
        game.run(Job::Replay(job), engine)
    }
}
