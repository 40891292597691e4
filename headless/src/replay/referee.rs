//! Notices when a run stops being one that the game could have, or that the user has asked for.

use std::fmt;

use crate::Run;
use crate::game::WorldLine;
use crate::movie::Statement;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Breach {
    Fault,
    NoFault,
    Question,
    World(&'static WorldLine),
}

impl Breach {
    pub fn summary(self) -> &'static str {
        match self {
            Breach::Fault => "a script faulted",
            Breach::NoFault => "an expected fault had not come",
            Breach::Question => "a script asked for a dialogue choice and got none",
            Breach::World(line) => line.unknown,
        }
    }

    pub fn remedy(self) -> &'static str {
        match self {
            Breach::Fault => {
                "if that is meant, put `expect fault` (or `expect N faults`) before this line"
            }
            Breach::NoFault => "if the script has been mended, take out the `expect` line",
            Breach::Question => "put `choose N` before this line",
            Breach::World(line) => line.remedies[0],
        }
    }
}

impl fmt::Display for Breach {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}; {}", self.summary(), self.remedy())
    }
}

#[derive(Clone, Copy)]
pub struct Referee {
    /// The count of faults that the run is to end with.
    faults: u64,
    needs_answers: bool,
    /// The header line that the run lacks.
    unknown: Option<&'static WorldLine>,
}

impl Referee {
    /// `opens_world` says whether the user has stated that a run without the world is meant.
    pub fn new(start: &Run, opens_world: bool) -> Referee {
        let is_unknown = !opens_world && start.session.world().is_none();
        let unknown = start.game.kind().world.as_ref().filter(|_| is_unknown);
        Referee { faults: start.faults(), needs_answers: true, unknown }
    }

    pub fn expect(&mut self, faults: u64) {
        self.faults = self.faults.saturating_add(faults);
    }

    /// Says no more about a guess.
    pub fn overlook(&mut self, breach: Breach) {
        self.needs_answers &= breach != Breach::Question;
        self.unknown.take_if(|_| matches!(breach, Breach::World(_)));
    }

    #[inline]
    pub fn after(&self, statement: &Statement, run: &Run) -> Option<Breach> {
        if run.faults() > self.faults {
            Some(Breach::Fault)
        } else if !statement.runs_scripts() {
            None
        } else if self.needs_answers && run.has_question() {
            Some(Breach::Question)
        } else {
            self.unknown.filter(|_| run.session.needs_world()[0]).map(Breach::World)
        }
    }

    /// What the next step would run into.
    pub fn ahead(&self, run: &Run) -> Option<Breach> {
        self.unknown.filter(|_| run.session.needs_world()[1]).map(Breach::World)
    }

    pub fn finish(&self, run: &Run) -> Option<Breach> {
        (run.faults() < self.faults).then_some(Breach::NoFault)
    }
}
