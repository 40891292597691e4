//! Notices when a run stops being one that the game could have, or that the user has asked for.

use std::fmt;

use crate::Run;
use crate::movie::Statement;

/// The era in which MM2 begins. A game without attrib.dat is taken to have its maps in it.
pub const HOME_ERA: u8 = 9;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Breach {
    Fault,
    NoFault,
    Question,
    Gates,
}

impl Breach {
    pub fn summary(self) -> &'static str {
        match self {
            Breach::Fault => "a script faulted",
            Breach::NoFault => "an expected fault had not come",
            Breach::Question => "a script asked for a dialogue choice and got none",
            Breach::Gates => "the era is not 9, and the era of each map's scripts is not known",
        }
    }

    pub fn remedy(self) -> &'static str {
        match self {
            Breach::Fault => {
                "if that is meant, put `expect fault` (or `expect N faults`) before this line"
            }
            Breach::NoFault => "if the script has been mended, take out the `expect` line",
            Breach::Question => "put `choose N` before this line",
            Breach::Gates => {
                "put the game's attrib.dat beside its event file, or `gates open` in the header"
            }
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
    needs_gates: bool,
    /// The MM2 era and map in which the current input began.
    setting: Option<(u8, u8)>,
}

impl Referee {
    /// `opened_gates` says whether the user has stated that a run without gates is meant.
    pub fn new(start: &Run, opened_gates: bool) -> Referee {
        let needs_gates = !opened_gates && start.gates().is_none();
        Referee { faults: start.faults(), needs_answers: true, needs_gates, setting: None }
    }

    pub fn expect(&mut self, faults: u64) {
        self.faults = self.faults.saturating_add(faults);
    }

    /// Says no more about a guess.
    pub fn overlook(&mut self, breach: Breach) {
        self.needs_answers &= breach != Breach::Question;
        self.needs_gates &= breach != Breach::Gates;
    }

    #[inline]
    pub fn before(&mut self, statement: &Statement, run: &Run) {
        self.setting = match (statement, run.mm2().map(|machine| machine.state())) {
            (&Statement::Input(crate::Input::Go { map: Some(map), .. }), Some(state)) => {
                Some((state.era, map))
            }
            (Statement::Input(_), Some(state)) => Some((state.era, state.screen)),
            _ => None,
        };
    }

    #[inline]
    pub fn after(&self, statement: &Statement, run: &Run) -> Option<Breach> {
        // A gate is passed when a script starts: at a walk, and at the end of a journey.
        let met_gate = self.setting.zip(run.mm2()).is_some_and(|((era, map), machine)| {
            let now = machine.state();
            era != HOME_ERA || now.era != HOME_ERA && now.screen != map
        });
        if run.faults() > self.faults {
            Some(Breach::Fault)
        } else if self.needs_answers && statement.runs_scripts() && run.question().is_some() {
            Some(Breach::Question)
        } else {
            (self.needs_gates && met_gate).then_some(Breach::Gates)
        }
    }

    pub fn finish(&self, run: &Run) -> Option<Breach> {
        (run.faults() < self.faults).then_some(Breach::NoFault)
    }
}
