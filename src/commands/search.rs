mod walk;

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use clap::value_parser;
use evrecomp::tools::stand_in::StandIn;
use evrecomp_headless::Search;
use evrecomp_headless::explore::Query;
use evrecomp_headless::jobs::{Job, SearchJob};

use crate::headless::{GameArgs, OneEngine, StartArgs};
use crate::output::Force;

/// Find the shortest inputs that lead to a goal, and write them as a movie
///
/// With MM2's map.dat and attrib.dat it plans a walk, key by key, and shortens it until the time is up.
/// Exits with 1 if it finds none. Each verdict lists what the search left out.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  evrecomp search samples/evd --goal quest_done -o best.movie
  evrecomp search samples/mm2 --goal 'item[18] and map == 1'
  evrecomp search games/mm2 --goal ending --time-limit 600
  evrecomp search event.dat --goal 'experience > 0' --maps 0,17")]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// What must hold at the end: an expression over flags, values, variables, items or place
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    goal: String,
    /// Where to write the movie [default: standard output]
    #[arg(short, long, value_name = "MOVIE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    /// What runs the scripts. Compiled code is built with cargo once, and then kept
    #[arg(long, value_enum, default_value_t = OneEngine::Compiled)]
    engine: OneEngine,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    start: StartArgs,
    #[command(flatten)]
    moves: Moves,
    #[command(flatten)]
    limits: Limits,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Moves")]
struct Moves {
    /// EVD: what may be held in a frame, as in talk,right,l1+r1 [default: what the scripts test]
    #[arg(long, value_delimiter = ',')]
    buttons: Vec<String>,
    /// EVD: how many frames each move lasts [default: 1]
    #[arg(long, value_name = "FRAMES", value_parser = value_parser!(u32).range(1..=100_000))]
    hold: Option<u32>,
    /// MM2: walk on these maps, from anywhere [default: on the party's map]
    #[arg(long, value_delimiter = ',', value_parser = value_parser!(u8).range(..60))]
    maps: Vec<u8>,
    /// MM2: the lines to type [default: those that the scripts test for]
    #[arg(long, value_delimiter = ',')]
    words: Vec<String>,
    /// MM2: leave out a move: yes, no, cancel, win, flee, lose, take, 'member N' or a cell X,Y; may be repeated
    #[arg(long, value_name = "MOVE")]
    avoid: Vec<String>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Limits")]
struct Limits {
    /// Give up after this long, not counting the build
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    time_limit: Duration,
    /// Give up when the states would take more than this
    #[arg(long, value_name = "MIB", default_value_t = 1024, value_parser = value_parser!(u64).range(1..))]
    memory_limit: u64,
    /// Give up on routes of more moves than this
    #[arg(long, value_name = "N")]
    max_moves: Option<u64>,
    /// How many threads to use; the result is the same [default: one for each core]
    #[arg(short = 'j', long, value_name = "N", value_parser = value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
}

fn seconds(text: &str) -> anyhow::Result<Duration> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?)
}

impl Args {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let began = Instant::now();
        let (game, engine) = (self.game.open()?, self.engine.into());
        let (Moves { buttons, hold, maps, words, avoid }, data) = (self.moves, &game.loaded.data);
        // These restrict the moves of the search without walls.
        let jumps = !(maps.is_empty() && words.is_empty() && avoid.is_empty());
        let mut search = Search::new(&self.goal);
        search.query = Query {
            survey: Some((data.game.tool::<StandIn>()?.survey)(data)),
            patched: game.is_patched(),
            buttons,
            hold,
            maps,
            words,
            avoid,
            threads: self.limits.threads.map_or(0, usize::from),
            time: self.limits.time_limit,
            memory: self.limits.memory_limit.saturating_mul(1 << 20).try_into().unwrap_or(!0),
            max_moves: self.limits.max_moves,
            ..Query::default()
        };
        let output = self.output.filter(|path| path.as_os_str() != "-");
        let output = output.map(|path| self.force.output(path));
        let (knowledge, start, json) = (game.knowledge(), self.start.into(), self.json);
        let mut job = SearchJob { knowledge, start, search, engine, output, json };
        job.start.without_maps |= jumps || game.is_patched();
        let job = Job::Search(job);
        game.check_outputs(&job)?;
        if let Job::Search(job) = &job
            && let Some(code) = walk::plan(&game, job, began)?
        {
            return Ok(code);
        }
        game.run(job, engine)
    }
}
