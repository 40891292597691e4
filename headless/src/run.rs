//! A game in progress, with a headless host.

use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::error::Error;
use crate::expr::{Expr, Family, Happening, Place, Reading};
use crate::game::AnyGame;
use crate::heard::Heard;
use crate::input::{Input, Refusal};
use crate::observe::Taps;
use crate::session::{Session, choices};

/// A machine of any game, and everything that stands in for its engine.
///
/// Equal inputs give equal states, on either engine and on every platform. [`step`](Self::step),
/// [`state_hash`](Self::state_hash) and `clone_from` do not allocate once a run's tables have
/// grown, so a search can be built on them.
#[derive(Debug)]
pub struct Run {
    pub(crate) game: AnyGame,
    pub(crate) session: Box<dyn Session>,
    pub(crate) frames: u64,
    /// The changes since the last frame that took no time. With `frames`, a place in a movie.
    pub(crate) edits: u32,
    /// Whether it was restored from a save state of version 1.
    pub(crate) is_from_version_1: bool,
    /// `Some` while it listens for `said` and `ran`. No part of the state.
    pub(crate) heard: Option<Box<Heard>>,
}

impl Clone for Run {
    fn clone(&self) -> Self {
        Run { game: self.game(), session: self.session.boxed(), heard: self.heard.clone(), ..*self }
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        if !self.session.copy_from(&*source.session) {
            self.session = source.session.boxed();
        }
        if !Arc::ptr_eq(&self.game.0, &source.game.0) {
            self.game = source.game();
        }
        (self.frames, self.edits) = (source.frames, source.edits);
        self.is_from_version_1 = source.is_from_version_1;
        self.heard.clone_from(&source.heard);
    }
}

impl Run {
    /// The default start. EVD: no script runs yet, the hero is character 1 and the clock runs from
    /// 0. MM2: a party of six on map 0 at 8,8 in era 9.
    pub fn new(game: impl Into<AnyGame>, seed: u32) -> Run {
        let game = game.into();
        Run::of(game.start(seed), game)
    }

    pub(crate) fn of(session: Box<dyn Session>, game: AnyGame) -> Run {
        Run { session, game, frames: 0, edits: 0, is_from_version_1: false, heard: None }
    }

    /// Begins or ends listening for what assertions can say has happened.
    pub(crate) fn listen(&mut self, enabled: bool) {
        self.heard = enabled.then(|| self.heard.take().unwrap_or_default());
        self.session.trace(enabled);
    }

    /// The places that hold other numbers in `other`, which is a run of the same kind of game.
    pub(crate) fn differences(&self, other: &Run) -> Vec<Place> {
        let families = self.game.kind().places.iter().filter(|family| family.alias.is_none());
        let differs = |place: &Place| self.read(place) != other.read(place);
        let mut places = Vec::from_iter(families.flat_map(Family::places).filter(differs));
        let (ours, theirs) = (self.session.sparse_places(), other.session.sparse_places());
        let mut sparse = Vec::from_iter(ours.into_iter().chain(theirs).filter(differs));
        sparse.sort_by(|a, b| {
            (a.family.name, a.indexes.as_slice()).cmp(&(b.family.name, b.indexes.as_slice()))
        });
        sparse.dedup();
        places.extend(sparse);
        places
    }

    pub(crate) fn on_maps(game: &AnyGame, maps: &[u8], seed: u32) -> Option<Run> {
        Some(Run::of(game.start_on(maps, seed)?, game.clone()))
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
        self.session.step(input, taps)?;
        match input.frames() {
            0 => self.edits = self.edits.saturating_add(matches!(input, Input::Choose(_)).into()),
            frames => (self.frames, self.edits) = (self.frames + frames, 0),
        }
        Ok(())
    }

    /// Whether a script read the dialogue choice in the last step, with no [`Input::Choose`] to
    /// answer it. It got 0, which no player can choose, so go back to the state before.
    pub fn has_question(&self) -> bool {
        self.session.question().is_some()
    }

    /// The answers to the [question](Self::has_question) that `input` would meet from this state:
    /// 1 and 2, and on to the highest that the scripts test for within the next 600 frames.
    pub fn choices(&self, input: Input) -> RangeInclusive<u8> {
        choices(&*self.session, |probe| _ = probe.step(input, &mut Taps::default()))
    }

    /// The value of an expression such as `value[3]` or `gold >= 100`; 1 is true and 0 false.
    pub fn evaluate(&self, expression: &str) -> Result<i64, Error> {
        let parsed = Expr::parse(expression, &self.game.names(&[]));
        Ok(parsed.map_err(Error::in_text(expression))?.evaluate(self))
    }

    /// A hash of the machine and the host. The number of frames so far is no part of it.
    #[inline]
    pub fn state_hash(&self) -> u64 {
        self.session.state_hash()
    }

    /// The frames (EVD) or inputs (MM2) so far.
    pub fn frames(&self) -> u64 {
        self.frames
    }

    /// How many times a script has gone wrong and been ended.
    pub fn faults(&self) -> u64 {
        self.session.faults()
    }

    /// The game that this runs.
    pub fn game(&self) -> AnyGame {
        self.game.clone()
    }
}

impl Reading for Run {
    fn read(&self, place: &Place) -> i64 {
        self.session.read(place)
    }

    fn has_happened(&self, happening: &Happening) -> bool {
        self.heard.as_ref().is_some_and(|heard| match happening {
            Happening::Said(words) => heard.has_words(words),
            Happening::Ran(name) => {
                self.game.script_number(name).is_some_and(|it| heard.scripts.contains(&it))
            }
        })
    }
}
