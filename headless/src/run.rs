//! A game in progress, with a headless host.

use std::ops::RangeInclusive;

use evrecomp_runtime as runtime;

use crate::expr::{Expr, Names, Scanner};
use crate::games::{evd, mm2};
use crate::movie::Statement;
use crate::observe::Taps;
use crate::{AnyGame, Error, Input, Refusal};

#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "both are large, and a box would cost a search time")]
pub enum Session {
    Evd(evd::Session),
    Mm2(mm2::Session),
}

/// A machine of either game, and everything that stands in for its engine.
///
/// Equal inputs give equal states, on either engine and on every platform. [`step`](Self::step),
/// [`state_hash`](Self::state_hash) and `clone_from` do not allocate once a run's tables have
/// grown, so a search can be built on them.
#[derive(Debug)]
pub struct Run {
    pub(crate) session: Session,
    pub(crate) frames: u64,
    /// The changes since the last frame that took no time. With `frames`, a place in a movie.
    pub(crate) edits: u32,
    /// Whether it was restored from a save state of version 1.
    pub(crate) is_from_version_1: bool,
}

impl Clone for Run {
    fn clone(&self) -> Self {
        Run { session: self.session.clone(), ..*self }
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        match (&mut self.session, &source.session) {
            (Session::Evd(session), Session::Evd(source)) => session.clone_from(source),
            (Session::Mm2(session), Session::Mm2(source)) => session.clone_from(source),
            (session, source) => *session = source.clone(),
        }
        (self.frames, self.edits) = (source.frames, source.edits);
        self.is_from_version_1 = source.is_from_version_1;
    }
}

impl Run {
    /// The default start. EVD: no script runs yet, the hero is character 1 and the clock runs from
    /// 0. MM2: a party of six on map 0 at 8,8 in era 9.
    pub fn new(game: impl Into<AnyGame>, seed: u32) -> Run {
        let session = match game.into() {
            AnyGame::Evd(game) => Session::Evd(evd::Session::new(&game, seed)),
            AnyGame::Mm2(game) => Session::Mm2(mm2::Session::new(&game, seed)),
        };
        Run { session, frames: 0, edits: 0, is_from_version_1: false }
    }

    /// Gives each MM2 map the era in which its scripts run. Without this they run in every era.
    pub fn set_gates(&mut self, gates: [u8; 60]) {
        if let Session::Mm2(session) = &mut self.session {
            session.set_gates(Some(gates));
        }
    }

    /// Applies one input.
    #[inline]
    pub fn step(&mut self, input: Input) -> Result<(), Refusal> {
        self.step_observed(input, &mut Taps::default())
    }

    #[inline]
    pub(crate) fn step_observed(
        &mut self,
        input: Input,
        taps: &mut Taps<'_>,
    ) -> Result<(), Refusal> {
        taps.frame = self.frames + 1;
        self.frames += match (&mut self.session, input) {
            (Session::Evd(_), Input::Pad { frames: 0, .. }) => return Ok(()),
            (Session::Evd(session), Input::Pad { buttons, frames }) => {
                session.pad(buttons, frames, taps);
                frames.into()
            }
            (Session::Evd(session), Input::Choose(choice)) => {
                if choice == 0 || !session.choose(choice) {
                    return Err(Refusal::NoSuchChoice);
                }
                self.edits = self.edits.saturating_add(1);
                return Ok(());
            }
            (Session::Evd(_), _) | (_, Input::Choose(_)) => return Err(Refusal::OtherGame),
            (Session::Mm2(session), _) => session.step(input, taps).map(|()| 1)?,
        };
        self.edits = 0;
        Ok(())
    }

    /// EVD: where a script read the dialogue choice in the last step, with no [`Input::Choose`]
    /// to answer it. It got 0, which no player can choose, so go back to the state before.
    #[inline]
    pub fn question(&self) -> Option<runtime::evd::Origin> {
        let Session::Evd(session) = &self.session else { return None };
        session.questions.unanswered
    }

    /// The answers to the [`question`](Self::question) that `input` would meet from this state:
    /// 1 and 2, and on to the highest that the scripts test for within the next 600 frames.
    pub fn choices(&self, input: Input) -> RangeInclusive<u8> {
        self.choices_at(&Statement::Input(input))
    }

    pub(crate) fn choices_at(&self, statement: &Statement) -> RangeInclusive<u8> {
        // Each is tried, since one branch may test for numbers that another does not.
        let (mut tried, mut highest, mut probe) = (0, 2, self.clone());
        while tried < highest {
            tried += 1;
            probe.clone_from(self);
            _ = probe.step(Input::Choose(tried));
            _ = statement.apply(&mut probe, &mut Taps::default());
            if let Session::Evd(session) = &mut probe.session {
                highest = highest.max(session.follow_choice());
            }
        }
        1..=highest
    }

    /// MM2: the era gates, unless they are all open.
    pub(crate) fn gates(&self) -> Option<mm2::Gates> {
        let Session::Mm2(session) = &self.session else { return None };
        session.world.gates
    }

    /// Carries out one line of a movie, such as `start 1_01` or `set flag[7] = 1`.
    pub fn execute(&mut self, line: &str) -> Result<(), Error> {
        let (game, mut scanner) = (self.game(), Scanner::new(line));
        let start = scanner;
        let statement = Statement::read(&mut scanner, &game, &Names::new(&game, &[]));
        let statement = statement.map_err(Error::in_text(line))?;
        statement
            .apply(self, &mut Taps::default())
            .map_err(|c| Error::in_text(line)(start.error(c)))?;
        match crate::Failure::of_check(&statement, self, 1) {
            Some((failure, _)) => Err(Error::Failed(Box::new(failure))),
            None => Ok(()),
        }
    }

    /// The value of an expression such as `value[3]` or `gold >= 100`; 1 is true and 0 false.
    pub fn evaluate(&self, expression: &str) -> Result<i64, Error> {
        let parsed = Expr::parse(expression, &Names::new(&self.game(), &[]));
        Ok(parsed.map_err(Error::in_text(expression))?.evaluate(self))
    }

    /// A hash of the machine and the host. The number of frames so far is no part of it.
    #[inline]
    pub fn state_hash(&self) -> u64 {
        match &self.session {
            Session::Evd(session) => session.state_hash(),
            Session::Mm2(session) => session.state_hash(),
        }
    }

    /// The frames (EVD) or inputs (MM2) so far.
    pub fn frames(&self) -> u64 {
        self.frames
    }

    /// How many times a script has gone wrong and been ended.
    pub fn faults(&self) -> u64 {
        match &self.session {
            Session::Evd(session) => session.faults,
            Session::Mm2(session) => session.faults,
        }
    }

    /// The game that this runs.
    pub fn game(&self) -> AnyGame {
        match &self.session {
            Session::Evd(session) => session.machine.game().clone().into(),
            Session::Mm2(session) => session.machine.game().clone().into(),
        }
    }

    /// The machine, if this is an EVD run.
    pub fn evd(&self) -> Option<&runtime::evd::Machine> {
        let Session::Evd(session) = &self.session else { return None };
        Some(&session.machine)
    }

    /// The machine for changing, if this is an EVD run.
    pub fn evd_mut(&mut self) -> Option<&mut runtime::evd::Machine> {
        let Session::Evd(session) = &mut self.session else { return None };
        session.machine.wake();
        Some(&mut session.machine)
    }

    /// The machine, if this is an MM2 run.
    pub fn mm2(&self) -> Option<&runtime::mm2::Machine> {
        let Session::Mm2(session) = &self.session else { return None };
        Some(&session.machine)
    }

    /// The machine for changing, if this is an MM2 run.
    pub fn mm2_mut(&mut self) -> Option<&mut runtime::mm2::Machine> {
        let Session::Mm2(session) = &mut self.session else { return None };
        Some(&mut session.machine)
    }

    /// What is running, one line each, for messages.
    pub(crate) fn waiting(&self) -> Vec<String> {
        match &self.session {
            Session::Evd(session) => session.waiting(),
            Session::Mm2(session) => session.waiting(),
        }
    }

    pub(crate) fn set_tracing(&mut self) {
        match &mut self.session {
            Session::Evd(session) => session.machine.set_tracing(true),
            Session::Mm2(session) => session.machine.set_tracing(true),
        }
    }
}

/// Adds a word to a hash. Movies store the results, so this never changes.
#[inline]
pub fn mix(hash: u64, word: u64) -> u64 {
    let product = u128::from(hash ^ word ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}
