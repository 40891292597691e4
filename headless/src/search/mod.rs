//! Searching for the shortest route to a goal.

mod bounds;
mod breadth_first;
pub(crate) mod effects;
mod left_out;
mod moves;
mod numbers;
mod obstacle;
mod trail;

use std::time::{Duration, Instant};

use breadth_first::{Explorer, generator};
use effects::ScriptEffects;
pub use left_out::LeftOut;
use moves::Moves;

use crate::expr::{Expr, Names, Place};
use crate::movie::{Origin, Recording, Statement};
use crate::{Error, Input, Run, Word};

/// Why a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// It has a route.
    Found,
    /// It has seen every state that the moves can reach, so they make no route.
    Exhausted,
    /// The bytecode shows that no script which can come to run brings the goal about.
    Unreachable,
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
    /// The route, if one was found. No route of the allowed moves has fewer. A dialogue choice
    /// comes before the move that it is for, and is no move itself.
    pub route: Option<Vec<Input>>,
    /// A movie of the route, which asserts the goal and has checkpoints.
    pub movie: Option<String>,
    /// Whether the route is the shortest in frames too: false if moves last several frames.
    pub proven_shortest: bool,
    /// No route of the allowed moves has fewer than this.
    pub lower_bound: u64,
    /// How many distinct states were seen.
    pub states: u64,
    /// How many moves were tried.
    pub steps: u64,
    /// What was not tried. Neither a proof nor the lack of a route says anything about that.
    pub left_out: Vec<LeftOut>,
    /// With [`Ending::Unreachable`]: the cause and the remedy.
    pub obstacle: Option<String>,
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
    /// Whether `words` has all that the scripts test for.
    pub(crate) every_word: bool,
    /// The seed of a fresh start, to tell whether starting its scripts drew a number.
    pub(crate) seed: Option<u32>,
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
            every_word: false,
            seed: None,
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

    /// MM2: the maps on which the party can walk, from anywhere. By default it walks only on
    /// the map that it is on, and only scripts take it to another.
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

    /// The verdict, if what the scripts can do rules the goal out.
    pub(crate) fn rule_out(
        &self,
        start: &Run,
        names: &Names,
        scripts: &ScriptEffects,
    ) -> Result<Option<Findings>, Error> {
        let obstacle = obstacle::obstacle(&self.goal(names)?, start, &self.maps, scripts);
        Ok(obstacle.map(|obstacle| Findings {
            ending: Ending::Unreachable,
            route: None,
            movie: None,
            proven_shortest: false,
            lower_bound: 1,
            states: 1,
            steps: 0,
            left_out: vec![left_out::by_the_engine(start)],
            obstacle: Some(obstacle),
        }))
    }

    fn goal(&self, names: &Names) -> Result<Expr, Error> {
        Expr::parse(&self.goal, names).map_err(Error::in_text(&self.goal))
    }

    pub(crate) fn run_from(&self, origin: Origin, names: &Names) -> Result<Findings, Error> {
        let deadline = Instant::now().checked_add(self.time);
        let goal = self.goal(names)?;
        let moves = Moves::new(self, &origin.run, &places(&goal))?;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads).build();
        let pool = pool.map_err(|error| Error::Option(format!("cannot start threads: {error}")))?;

        let mut explorer = Explorer::new(&origin.run, &moves, &goal, deadline);
        let result = pool.install(|| explorer.explore(self.memory, self.max_moves));
        let (states, steps, depth) = (explorer.states(), explorer.steps, explorer.depth);
        explorer.met.roll |= self.seed.is_some_and(|seed| seed != generator(&origin.run));
        let left_out = left_out::left_out(self, &moves, &explorer.trail, &explorer.met);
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
            lower_bound: route.as_ref().map_or(depth + 1, |route| moves_in(route)),
            route,
            movie,
            states,
            steps,
            left_out,
            obstacle: None,
        })
    }
}

fn moves_in(route: &[Input]) -> u64 {
    route.iter().filter(|input| !matches!(input, Input::Choose(_))).count() as u64
}

/// The places that an expression reads.
fn places(expr: &Expr) -> Vec<Place> {
    match expr {
        Expr::Number(_) => Vec::new(),
        Expr::Place(place) => vec![*place],
        Expr::Not(inner) => places(inner),
        Expr::Compare(sides, _) => sides.iter().flat_map(places).collect(),
        Expr::Bits(parts) | Expr::All(parts) | Expr::Any(parts) => {
            parts.iter().flat_map(places).collect()
        }
    }
}

/// `a`, `a or b`, `a, b or c`.
pub(crate) fn listed(parts: impl IntoIterator<Item = String>, word: &str) -> String {
    match &Vec::from_iter(parts)[..] {
        [most @ .., last] if !most.is_empty() => format!("{} {word} {last}", most.join(", ")),
        few => few.concat(),
    }
}
