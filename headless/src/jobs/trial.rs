//! A start and a goal, for a tool that makes its own moves.

use super::{Knowledge, Start, refusal};
use crate::expr::Expr;
use crate::movie::{Origin, Recording, Statement};
use crate::observe::Taps;
use crate::replay::{Breach, Referee};
use crate::{AnyGame, Error, Run};

pub struct Trial {
    pub goal: Expr,
    origin: Origin,
    traced: Run,
    referee: Referee,
}

impl Trial {
    pub fn new(
        game: &AnyGame,
        knowledge: &Knowledge,
        start: &Start,
        goal: &str,
    ) -> Result<Trial, Error> {
        // Such a tool's moves jump from cell to cell.
        let start = Start { without_maps: true, ..start.clone() };
        let (origin, names, mut referee) = start.origin(game, knowledge, &mut Taps::default())?;
        let goal = Expr::parse(goal, &names).map_err(Error::in_text(goal))?;
        // The tool sees to faults and questions itself.
        referee.expect(u64::MAX);
        referee.overlook(Breach::Question);
        let mut traced = origin.run.clone();
        traced.session.trace(true);
        Ok(Trial { goal, origin, traced, referee })
    }

    /// It tells a tracer of each command.
    pub fn start(&self) -> &Run {
        &self.traced
    }

    /// Refuses a line whose outcome rests on a guess about the world.
    pub fn check(&self, line: &Statement, after: &Run) -> Result<(), String> {
        self.referee.after(line, after).map_or(Ok(()), |breach| Err(refusal(breach)))
    }

    /// The movie of lines that have been played from the start.
    pub fn movie(&self, statements: Vec<Statement>) -> String {
        Recording { origin: self.origin.clone(), statements }.to_text()
    }

    /// The part of a run's state that is not the machine's.
    pub fn stand_in(run: &Run) -> Vec<u8> {
        let [_, stand_in] = run.session.save();
        stand_in
    }
}
