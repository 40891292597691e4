//! The scanner: from a cell to a script, through its waits, to the end of the scan.

use super::compiled::Found;
use super::game::position;
use super::*;
use crate::hash::StateHasher;
use crate::{Offset, Position};

/// What happens when a request has been answered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Then {
    Script {
        record: RecordId,
        script: u8,
        cursor: u32,
    },
    /// The script has ended with a fight or a service.
    HandedOver,
    /// The scan found no trigger on this cell.
    Encounter {
        cell: u8,
    },
}

/// The state of a running game, and the script that waits in it, if any.
///
/// Cloning, stepping and hashing are cheap.
#[derive(Debug)]
pub struct Machine {
    pub(super) game: Game,
    pub(super) state: State,
    pub(super) waiting: Option<(Request, Then)>,
    tracing: bool,
}

impl Clone for Machine {
    fn clone(&self) -> Self {
        Self { game: self.game.clone(), state: self.state.clone(), ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        if !self.game.is_same(&source.game) {
            self.game = source.game.clone();
        }
        self.state.clone_from(&source.state);
        (self.waiting, self.tracing) = (source.waiting, source.tracing);
    }
}

impl Machine {
    /// A machine in the default [`State`].
    pub fn new(game: &Game) -> Machine {
        Machine { game: game.clone(), state: State::default(), waiting: None, tracing: false }
    }

    /// The game that this runs.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The party and its world.
    #[inline]
    pub fn state(&self) -> &State {
        &self.state
    }

    /// The state, for moving the party and for the results of fights and services.
    #[inline]
    pub fn state_mut(&mut self) -> &mut State {
        &mut self.state
    }

    /// What the machine waits for, if anything.
    #[inline]
    pub fn request(&self) -> Option<Request> {
        self.waiting.map(|(request, _)| request)
    }

    /// The record, number and position of the script that waits, if one does.
    pub fn position(&self) -> Option<(RecordId, u8, Position)> {
        let (_, Then::Script { record, script, cursor }) = self.waiting? else { return None };
        Some((record, script, position(cursor)))
    }

    /// Scans the party's cell: runs the first trigger that fits, and the overlay script it queues.
    /// A cell without any trigger asks for a random encounter.
    #[inline]
    pub fn scan(&mut self, host: &mut dyn Host, facing: Facing) -> Result<Step, Error> {
        self.begin()?;
        let (record, cell) = (RecordId(self.state.screen), self.state.cell());
        match self.game.map(record.0).find(cell, facing) {
            Ok(Found::Script(script)) => self.run(host, record, script, 0),
            found => self.find_no_script(found),
        }
    }

    #[inline(never)]
    fn find_no_script(&mut self, found: Result<Found, FaultKind>) -> Result<Step, Error> {
        match found {
            Ok(Found::Unlisted) => {
                let then = Then::Encounter { cell: self.state.cell() };
                self.wait(Request::Combat { mode: 0, monsters: [0; 12] }, then)
            }
            Ok(_) => Ok(Step::Done),
            Err(kind) => Err(Failed { offset: 0, kind }.in_script(RecordId(self.state.screen), 0)),
        }
    }

    /// Runs a script by its number, as a scan would that found a trigger for it.
    pub fn enter(
        &mut self,
        host: &mut dyn Host,
        record: RecordId,
        script: u8,
    ) -> Result<Step, Error> {
        self.begin()?;
        self.run(host, record, script, 0)
    }

    /// Answers the request that the machine waits for, and goes on with the scan.
    #[inline]
    pub fn resume(&mut self, host: &mut dyn Host, answer: Answer<'_>) -> Result<Step, Error> {
        let (request, then) = self.waiting.ok_or(Error::NotWaiting)?;
        let state = &mut self.state;
        match (request, answer) {
            (Request::YesNo { .. }, Answer::Yes | Answer::No) => {
                state.cond = (answer == Answer::Yes).into()
            }
            (Request::Member { .. }, Answer::Member(number @ 1..)) => {
                match state.party().get(usize::from(number - 1)) {
                    Some(member) if member.status() < 0x81 => {
                        (state.cond, state.selected) = (number, number)
                    }
                    _ => return Ok(Step::Wait(request)),
                }
            }
            (Request::Member { .. }, Answer::Cancel) => {
                host.finish(core::mem::take(&mut state.redraw));
                self.waiting = None;
                return Ok(Step::Done);
            }
            (Request::Line, Answer::Line("")) => return Ok(Step::Wait(request)),
            (Request::Line, Answer::Line(line)) if line.len() <= 10 && line.is_ascii() => {
                state.typed =
                    core::array::from_fn(|i| line.as_bytes().get(i).copied().unwrap_or(b' '));
            }
            (Request::YesNo { .. } | Request::Member { .. } | Request::Line, _) => {
                return Err(Error::Unanswered(request));
            }
            (_, Answer::Continue) => {}
            _ => return Err(Error::Unanswered(request)),
        }
        self.waiting = None;
        match then {
            Then::Script { record, script, cursor } => {
                return self.run(host, record, script, cursor);
            }
            Then::Encounter { cell } if state.cell() == cell => state.clear_event(),
            Then::Encounter { .. } => state.rescan = 1,
            // A fight is no resume point: the trigger fires again, and skips the fight if it was won.
            Then::HandedOver => {
                let decided = matches!(request, Request::Combat { .. })
                    && (state.won != 0 || state.moved != 0);
                if decided && state.party().iter().any(Member::is_able) {
                    state.rescan = 1;
                }
            }
        }
        Ok(Step::Done)
    }

    #[inline]
    fn begin(&mut self) -> Result<(), Error> {
        if let Some((request, _)) = self.waiting {
            return Err(Error::Unanswered(request));
        }
        (self.state.selected, self.state.redraw) = (0, 0);
        Ok(())
    }

    #[inline]
    fn wait(&mut self, request: Request, then: Then) -> Result<Step, Error> {
        self.waiting = Some((request, then));
        Ok(Step::Wait(request))
    }

    #[inline(always)]
    fn run(
        &mut self,
        host: &mut dyn Host,
        record: RecordId,
        number: u8,
        cursor: u32,
    ) -> Result<Step, Error> {
        let (game, state) = (&self.game, &mut self.state);
        let mut script = Script { state, host, game, record, number, request: Request::Line };
        let mut outcome = game.code(record).run(&mut script, cursor, self.tracing);
        // The two usual exits are tested one by one: a jump table would mostly be mispredicted.
        let then = loop {
            if outcome == Ok(Exit::End) {
                return Ok(Step::Done);
            }
            if let Ok(Exit::Wait(cursor)) = outcome {
                break Then::Script { record: script.record, script: script.number, cursor };
            }
            match go_on(&mut script, outcome, self.tracing) {
                Ok(Exit::HandOver) => break Then::HandedOver,
                Err(failed) => return Err(failed.in_script(script.record, script.number)),
                next => outcome = next,
            }
        };
        let request = script.request;
        self.wait(request, then)
    }

    /// A hash of the state and of what waits: the same on both engines and on every platform.
    pub fn state_hash(&self) -> u64 {
        let mut hasher = StateHasher::new();
        self.state.hash_into(&mut hasher);
        self.finish_hash(hasher)
    }

    /// For a search: a like hash that is not to be stored, given the state's
    /// [`bulk_digest`](State::bulk_digest).
    #[doc(hidden)]
    pub fn key(&self, bulk_digest: u64) -> u64 {
        let mut hasher = StateHasher::new();
        hasher.pair(bulk_digest, 0);
        self.state.hash_fields_into(&mut hasher);
        self.finish_hash(hasher)
    }

    fn finish_hash(&self, mut hasher: StateHasher) -> u64 {
        if let Some((request, then)) = self.waiting {
            hasher.bytes(&request.to_bytes());
            match then {
                Then::Script { record, script, cursor } => {
                    hasher.pair(
                        u64::from_le_bytes([1, record.0, script, 0, 0, 0, 0, 0]),
                        position(cursor).to_bits(),
                    );
                }
                Then::HandedOver => hasher.pair(2, 0),
                Then::Encounter { cell } => hasher.pair(3, cell.into()),
            }
        }
        hasher.finish()
    }

    /// Moves a waiting script over to another build of the game, such as the other engine's.
    ///
    /// Fails with that script's record if `game` has changed it, and then changes nothing.
    pub fn switch_game(&mut self, game: &Game) -> Result<(), RecordId> {
        if let Some((_, Then::Script { record, script, cursor })) = &mut self.waiting {
            let (old, new) = (self.game.code(*record), game.code(*record));
            let moved = new.cursor(*script, position(*cursor));
            *cursor = moved.filter(|_| old.hash() == new.hash()).ok_or(*record)?;
        }
        self.game = game.clone();
        Ok(())
    }

    /// Whether interpreted scripts call [`Host::trace`]. Compiled ones do if they were built to.
    pub fn set_tracing(&mut self, enabled: bool) {
        self.tracing = enabled;
    }

    /// For verification: makes the machine wait for a key at a resume point, if `offset` is one.
    #[doc(hidden)]
    pub fn place(&mut self, record: RecordId, script: u8, offset: Offset) -> Option<()> {
        let cursor = self.game.code(record).cursor(script, Position::Offset(offset))?;
        self.waiting =
            Some((Request::Key { animate: false }, Then::Script { record, script, cursor }));
        Some(())
    }
}

/// What the engine does around a scan.
impl State {
    /// Puts the party on a map that is loaded afresh, and asks for a scan. Call it to begin, and
    /// from [`Host::travel`] when the map changes.
    ///
    /// `gate` is the era in which the map's scripts run: byte 15 of its entry in `attrib.dat`.
    /// `cells` is its second plane in `map.dat`, or [`Game::event_cells`].
    pub fn enter_map(&mut self, map: u8, (x, y): (u8, u8), gate: u8, cells: [u8; 256]) {
        (self.screen, self.x, self.y) = (map, x & 15, y & 15);
        (self.gate, self.cells, self.redraw) = (gate, cells, 0);
        self.refresh();
    }

    /// Walks to a cell of the current map, and asks for a scan. The last fight and its loot are
    /// left behind. Walls are not tested.
    pub fn step_to(&mut self, x: u8, y: u8) {
        (self.x, self.y, self.moved, self.won) = (x & 15, y & 15, 1, 0);
        self.drop_loot();
        self.refresh();
    }

    /// Brings `here` up to date, and asks for a scan: after a turn, or travel within a map.
    pub fn refresh(&mut self) {
        (self.here, self.rescan) = (self.cells[usize::from(self.cell())], 1);
    }

    /// Whether to [`scan`](Machine::scan) now. If so, the wish is used up.
    pub fn take_scan(&mut self) -> bool {
        let wanted = self.wants_scan();
        if wanted {
            self.rescan = 0;
        }
        wanted
    }
}

/// Runs the code that a script has jumped to, if it has. Other outcomes are passed on.
#[inline(never)]
fn go_on(script: &mut Script<'_>, outcome: Outcome, tracing: bool) -> Outcome {
    let cursor = match outcome? {
        Exit::Jump(cursor) => cursor,
        // What an overlay script queues is dropped.
        Exit::Overlay(..) if script.record.is_overlay() => return Ok(Exit::End),
        Exit::Overlay(overlay, number) => {
            script.host.overlay(script.state, overlay);
            (script.record, script.number) = (overlay, number);
            0
        }
        _ => return outcome,
    };
    script.game.code(script.record).run(script, cursor, tracing)
}
