//! Searching for the shortest route to a goal.

mod breadth_first;
mod moves;
mod trail;

use std::time::{Duration, Instant};

use breadth_first::Explorer;
use moves::Moves;

use crate::expr::{Expr, Names};
use crate::movie::{Origin, Recording, Statement};
use crate::{Error, Input, Run, Word};

/// Why a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// It has a route.
    Found,
    /// It has seen every state that the moves can reach, so there is no route.
    Exhausted,
    /// It ran out of time.
    TimeLimit,
    /// It ran out of memory.
    MemoryLimit,
    /// No route is as short as was asked.
    MoveLimit,
}

/// The result of a search. Unless time ran out, it is the same for any number of threads.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Findings {
    /// Why it ended.
    pub ending: Ending,
    /// The route, if one was found. No route of the allowed moves has fewer.
    pub route: Option<Vec<Input>>,
    /// A movie of the route, which asserts the goal and has checkpoints.
    pub movie: Option<String>,
    /// Whether the route is the shortest in frames too: false if moves last several frames.
    pub proven_shortest: bool,
    /// No route has fewer moves than this.
    pub lower_bound: u64,
    /// How many distinct states were seen.
    pub states: u64,
    /// How many moves were tried.
    pub steps: u64,
}

type Filter = Box<dyn Fn(&Input) -> bool + Send + Sync>;

/// A breadth-first search that merges equal states.
#[must_use]
pub struct Search {
    goal: String,
    pads: Option<Vec<u16>>,
    hold: u32,
    maps: Vec<u8>,
    words: Vec<Word>,
    filter: Option<Filter>,
    threads: usize,
    time: Duration,
    memory: usize,
    max_moves: u64,
}

impl Search {
    /// A search for a state in which this expression holds, on all cores, within 60 s and 1 GiB.
    pub fn new(goal: &str) -> Search {
        Search {
            goal: goal.into(),
            pads: None,
            hold: 1,
            maps: Vec::new(),
            words: Vec::new(),
            filter: None,
            threads: 0,
            time: Duration::from_secs(60),
            memory: 1 << 30,
            max_moves: u64::MAX,
        }
    }

    /// EVD: the pad words to try, with 0 for no button. The default is 0 and each single button.
    pub fn pads(self, pads: impl IntoIterator<Item = u16>) -> Search {
        Search { pads: Some(pads.into_iter().collect()), ..self }
    }

    /// EVD: how many frames each move lasts. The default is 1.
    pub fn hold(self, frames: u32) -> Search {
        Search { hold: frames.max(1), ..self }
    }

    /// MM2: the maps whose triggers the party can walk to from anywhere. By default it walks to
    /// those of the map that it is on, and only scripts take it to another.
    pub fn maps(self, maps: impl IntoIterator<Item = u8>) -> Search {
        Search { maps: maps.into_iter().collect(), ..self }
    }

    /// MM2: the lines to type when asked for one. A wrong one is always tried too.
    pub fn words(self, words: impl IntoIterator<Item = Word>) -> Search {
        Search { words: words.into_iter().collect(), ..self }
    }

    /// Keeps only the moves that `allow` accepts.
    pub fn allow(self, allow: impl Fn(&Input) -> bool + Send + Sync + 'static) -> Search {
        Search { filter: Some(Box::new(allow)), ..self }
    }

    /// How many threads to use; 0 for one on each core.
    pub fn threads(self, threads: usize) -> Search {
        Search { threads, ..self }
    }

    /// Gives up after this long.
    pub fn time_limit(self, time: Duration) -> Search {
        Search { time, ..self }
    }

    /// Gives up when its states would take more bytes than this.
    pub fn memory_limit(self, bytes: usize) -> Search {
        Search { memory: bytes, ..self }
    }

    /// Gives up on routes of more moves than this.
    pub fn max_moves(self, moves: u64) -> Search {
        Search { max_moves: moves, ..self }
    }

    /// Searches from `start`. The movie holds that state as a snapshot.
    pub fn run(&self, start: &Run) -> Result<Findings, Error> {
        self.run_from(Origin::snapshot(start.clone()), &Names::new(&start.game(), &[]))
    }

    pub(crate) fn run_from(&self, origin: Origin, names: &Names) -> Result<Findings, Error> {
        let deadline = Instant::now().checked_add(self.time);
        let goal = Expr::parse(&self.goal, names).map_err(Error::in_text(&self.goal))?;
        let moves = Moves::new(self, &origin.run)?;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads).build();
        let pool = pool.map_err(|error| Error::Option(format!("cannot start threads: {error}")))?;

        let mut explorer = Explorer::new(&origin.run, &moves, &goal, deadline);
        let result = pool.install(|| explorer.explore(self.memory, self.max_moves));
        let (states, steps, depth) = (explorer.states(), explorer.steps, explorer.depth);
        drop(explorer);

        let (ending, route) = match result {
            Ok(route) => (Ending::Found, Some(route)),
            Err(ending) => (ending, None),
        };
        let frame_by_frame = self.hold == 1 || origin.run.mm2().is_some();
        let movie = route.as_ref().map(|route| {
            let inputs = route.iter().copied().map(Statement::Input);
            let check = Statement::Assert(goal, self.goal.trim().into());
            Recording { origin, statements: inputs.chain([check]).collect() }.to_text()
        });
        Ok(Findings {
            ending,
            proven_shortest: route.as_ref().is_some_and(|route| frame_by_frame || route.is_empty()),
            lower_bound: route.as_ref().map_or(depth + 1, |route| route.len() as u64),
            route,
            movie,
            states,
            steps,
        })
    }
}
