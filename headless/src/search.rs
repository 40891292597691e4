//! The library's way to ask for a search, and the movie of its route.

use std::time::Duration;

use crate::explore::{Findings, Query};
use crate::expr::{Expr, Names};
use crate::movie::{Origin, Recording, Statement};
use crate::{Error, Input, Run};

/// A breadth-first search that merges equal states.
#[must_use]
#[derive(serde::Serialize, serde::Deserialize)]
pub struct Search {
    goal: String,
    #[doc(hidden)]
    pub query: Query,
}

impl Search {
    /// A search for a state in which this expression holds, on all cores, within 60 s and 1 GiB.
    pub fn new(goal: &str) -> Search {
        let query = Query { time: Duration::from_secs(60), memory: 1 << 30, ..Query::default() };
        Search { goal: goal.into(), query }
    }

    /// Keeps only the moves that `allow` accepts.
    pub fn allow(self, allow: impl Fn(&Input) -> bool + Send + Sync + 'static) -> Search {
        Search { query: Query { filter: Some(Box::new(allow)), ..self.query }, ..self }
    }

    /// How many threads to use; 0 for one on each core.
    pub fn threads(self, threads: usize) -> Search {
        Search { query: Query { threads, ..self.query }, ..self }
    }

    /// Gives up after this long.
    pub fn time_limit(self, time: Duration) -> Search {
        Search { query: Query { time, ..self.query }, ..self }
    }

    /// Gives up when its states would take more bytes than this.
    pub fn memory_limit(self, bytes: usize) -> Search {
        Search { query: Query { memory: bytes, ..self.query }, ..self }
    }

    /// Gives up on routes of more moves than this.
    pub fn max_moves(self, moves: u64) -> Search {
        Search { query: Query { max_moves: Some(moves), ..self.query }, ..self }
    }

    /// Searches from `start`. The movie holds that state as a snapshot.
    pub fn run(&self, start: &Run) -> Result<Findings, Error> {
        self.run_from(Origin::snapshot(start.clone()), &start.game.names(&[]))
    }

    pub(crate) fn run_from(&self, origin: Origin, names: &Names) -> Result<Findings, Error> {
        let goal = self.goal(names)?;
        let findings = origin.run.game.search(&*origin.run.session, &goal, &self.query)?;
        let movie = findings.route.as_ref().map(|route| self.movie(origin, route, goal));
        Ok(Findings { movie, ..findings })
    }

    pub(crate) fn goal(&self, names: &Names) -> Result<Expr, Error> {
        Expr::parse(&self.goal, names).map_err(Error::in_text(&self.goal))
    }

    pub(crate) fn movie(&self, origin: Origin, route: &[Input], goal: Expr) -> String {
        let inputs = route.iter().copied().map(Statement::Input);
        let check = Statement::Assert(goal, self.goal.trim().into());
        Recording { origin, statements: inputs.chain([check]).collect() }.to_text()
    }
}
