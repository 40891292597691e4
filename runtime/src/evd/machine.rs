//! A whole running game, and what the host can do to it.

use alloc::boxed::Box;

use super::compiled::Entry;
use super::launch::Request;
use super::scheduler::BUDGET;
use super::sleep::Sleepers;
use super::slots::Slots;
use super::still::pass_still_frames;
use super::*;
use crate::hash::StateHasher;
use crate::{Offset, Position};

/// What the marker at the end of a schedule step says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ScheduleStep {
    /// The second of the day at which the step ends.
    pub until: u32,
    /// Bit 19 of the marker's value, which the game copies to a flag of the person.
    pub person_flag: bool,
}

/// The host's request to start a script.
#[derive(Clone, Copy, Debug)]
pub struct Start {
    /// `None`: found by mode and number, as a script's start would.
    script: Option<ScriptId>,
    request: Request,
    slot: Option<SlotId>,
    hundredths: u32,
}

impl Start {
    /// Starts what this mode and number mean in the current state, as a script would.
    pub fn new(mode: StartMode, number: u16) -> Start {
        let request = Request { mode, number, character: Character::default() };
        Start { script: None, request, slot: None, hundredths: 0 }
    }

    /// Starts this very script. If its name is a start name, the slot gets that mode and number.
    pub fn script(script: ScriptId) -> Start {
        Start { script: Some(script), ..Start::new(StartMode(0), 0) }
    }

    /// Gives the script a default character.
    pub fn character(self, character: Character) -> Start {
        Start { request: Request { character, ..self.request }, ..self }
    }

    /// Uses this slot instead of the lowest free one.
    pub fn in_slot(self, slot: SlotId) -> Start {
        Start { slot: Some(slot), ..self }
    }

    /// Resumes an act script part of the way through, in hundredths of a percent.
    pub fn progress(self, hundredths: u32) -> Start {
        Start { hundredths, ..self }
    }
}

/// How much work the frames so far have needed. This is no part of the state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Activity {
    /// Frames run, skipped ones included.
    pub frames: u64,
    /// Frames passed over because nothing could happen in them.
    pub skipped_frames: u64,
    /// Slot-frames in which a script ran.
    pub slices: u64,
    /// Slot-frames spent waiting for a timer or trigger.
    pub waiting: u64,
    /// Slot-frames spent asleep in a waiting loop.
    pub asleep: u64,
}

/// The state and the slots of a running game.
///
/// Cloning, stepping and hashing are cheap, and `clone_from` copies only the slots in use.
#[derive(Debug)]
pub struct Machine {
    pub(super) game: Game,
    pub(super) state: State,
    pub(super) slots: Box<Slots>,
    sleepers: Sleepers,
    activity: Activity,
    tracing: bool,
}

impl Clone for Machine {
    fn clone(&self) -> Self {
        let Self { game, state, slots, sleepers, activity, tracing } = self;
        let (game, state, slots, sleepers) =
            (game.clone(), state.clone(), slots.clone(), sleepers.clone());
        Self { game, state, slots, sleepers, activity: *activity, tracing: *tracing }
    }

    fn clone_from(&mut self, source: &Self) {
        if !self.game.is_same(&source.game) {
            self.game = source.game.clone();
        }
        self.slots.copy_live(&source.slots);
        self.copy_all_but_slots(source);
    }
}

/// For a search, which copies and hashes a machine for each move.
#[doc(hidden)]
impl Machine {
    /// `clone_from` for a machine of the same game. It copies no slot that has had the same
    /// digest in both since their last [`key`](Self::key).
    pub fn copy_changed(&mut self, source: &Machine) {
        self.slots.copy_changed(&source.slots);
        self.copy_all_but_slots(source);
    }

    /// Like [`state_hash`](Self::state_hash), but not to be stored. It hashes only the slots that
    /// have changed since it was a copy of `parent`, which has had its key and no step since, and
    /// takes the [digest of the flags and values](State::words_digest).
    pub fn key(&mut self, parent: Option<&Machine>, words_digest: u64) -> u64 {
        let mut hasher = StateHasher::new();
        hasher.pair(words_digest, 0);
        self.state.hash_fields_into(&mut hasher);
        self.slots.digest_into(parent.map(|it| &*it.slots), &mut hasher);
        hasher.finish()
    }

    fn copy_all_but_slots(&mut self, source: &Machine) {
        self.state.clone_from(&source.state);
        self.sleepers.copy_from(&source.sleepers);
        (self.activity, self.tracing) = (source.activity, source.tracing);
    }
}

impl Machine {
    /// A machine with every flag clear, every value 0 and every slot free.
    pub fn new(game: &Game) -> Machine {
        let (state, slots, sleepers, activity) = Default::default();
        Machine { game: game.clone(), state, slots, sleepers, activity, tracing: false }
    }

    /// The game that this runs.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Flags, values and the rest.
    pub fn state(&self) -> &State {
        &self.state
    }

    /// The state, for setting the pad, the clock and the like between frames.
    pub fn state_mut(&mut self) -> &mut State {
        &mut self.state
    }

    /// Runs one frame: each live slot that is not waiting gets a slice.
    pub fn frame(&mut self, host: &mut dyn Host) {
        self.run(host, 1);
    }

    /// Runs several frames with the same input. Frames in which nothing can happen cost nothing.
    pub fn run(&mut self, host: &mut dyn Host, frames: u64) {
        let (mut activity, policy) = (self.activity, host.policy());
        let Machine { slots, sleepers, state, .. } = self;
        sleepers.renew_promises(policy);
        sleepers.wake_disturbed(state);
        let left = frames - pass_still_frames(slots, sleepers, state, frames, &mut activity);
        // A turn copies the state, so there is none unless a script may run.
        if left > 0 {
            self.turn_under(policy, host, |script| script.run_frames(left, &mut activity));
        }
        self.activity = activity;
    }

    /// Starts a script and returns its slot, which an at-once script may already have left.
    ///
    /// `None` if the slot is taken, there is no such script, or it refuses to run twice.
    pub fn start(&mut self, host: &mut dyn Host, start: Start) -> Option<SlotId> {
        let slot = start
            .slot
            .or_else(|| self.slots.lowest_free())
            .filter(|&slot| !self.slots.is_live(slot))?;
        let mut request = start.request;
        let script = start.script.or_else(|| self.game.find(request, &self.state))?;
        if let Some(address) = start.script.and_then(|script| self.game.address(script)) {
            (request.mode, request.number) = (address.mode, address.number);
        }
        self.wake();
        let code = self.game.code(script);
        if !self.slots.fill(slot, script, code, request, &mut self.sleepers) {
            return None;
        }
        // A turn copies the state, so there is none unless a script runs.
        if code.at_once() {
            self.turn(host, |script| script.nested_slice(slot));
        }
        if start.hundredths != 0 && self.slots.is_live(slot) {
            let record = &mut self.slots[slot];
            for entry in self.game.code(record.script).entries() {
                match *entry {
                    Entry::Percent { hundredths, .. } if hundredths > start.hundredths => break,
                    Entry::Percent { at, .. } => record.cursor = at,
                    _ => {}
                }
            }
        }
        Some(slot)
    }

    /// Stops the script in a slot, running its stop handler to the end.
    pub fn stop(&mut self, host: &mut dyn Host, slot: SlotId) {
        if self.slots.is_live(slot) {
            self.turn_between_frames(host, |script| script.stop_slot(slot));
        }
    }

    /// Makes frames pass over a live slot, or visit it again.
    pub fn suspend(&mut self, slot: SlotId, suspended: bool) {
        let bit = slot.bit() & self.slots.live;
        self.slots.clear_alarm(slot);
        self.slots.suspended =
            if suspended { self.slots.suspended | bit } else { self.slots.suspended & !bit };
    }

    /// Whether a slot is suspended.
    pub fn is_suspended(&self, slot: SlotId) -> bool {
        self.slots.suspended & slot.bit() != 0
    }

    /// Runs what an animation script does as the animation moves from frame `after` to `until`.
    pub fn animate(
        &mut self,
        host: &mut dyn Host,
        script: ScriptId,
        character: Character,
        after: i32,
        until: i32,
    ) {
        for index in 0..self.game.code(script).entries().len() {
            if let Entry::Animation { frame, at } = self.game.code(script).entries()[index]
                && after < frame
                && frame <= until
            {
                self.run_in_scratch(host, script, at, StartMode(0), character);
            }
        }
    }

    /// Runs and returns the step of a schedule list that covers this second of the day, if one does.
    pub fn schedule(
        &mut self,
        host: &mut dyn Host,
        script: ScriptId,
        character: Character,
        second: u32,
    ) -> Option<ScheduleStep> {
        let mut step_start = 0;
        let step = self.game.code(script).entries().iter().find_map(|entry| match *entry {
            Entry::ScheduleStep { second: until, person_flag, .. } if second < until => {
                Some(ScheduleStep { until, person_flag })
            }
            Entry::ScheduleStep { at, .. } => {
                step_start = at;
                None
            }
            _ => None,
        })?;
        self.run_in_scratch(host, script, step_start, StartMode::SCHEDULE, character);
        Some(step)
    }

    fn run_in_scratch(
        &mut self,
        host: &mut dyn Host,
        script: ScriptId,
        at: u32,
        mode: StartMode,
        who: Character,
    ) {
        let record = &mut self.slots[SlotId::SCRATCH];
        record.reset(script, mode, 0, who);
        record.cursor = at;
        self.turn_between_frames(host, |script| script.nested_slice(SlotId::SCRATCH));
    }

    /// The slots that hold a script, in order.
    pub fn slots(&self) -> impl Iterator<Item = (SlotId, &Slot)> {
        SlotId::each(self.slots.live).map(|slot| (slot, &self.slots[slot]))
    }

    /// The script in a slot, if there is one.
    pub fn slot(&self, slot: SlotId) -> Option<&Slot> {
        self.slots.is_live(slot).then(|| &self.slots[slot])
    }

    /// The script in a slot, for changing its locals and the like.
    pub fn slot_mut(&mut self, slot: SlotId) -> Option<&mut Slot> {
        self.sleepers.wake(slot);
        self.slots.is_live(slot).then(|| &mut self.slots[slot])
    }

    /// Where the script in a slot goes on.
    pub fn position(&self, slot: SlotId) -> Option<Position> {
        self.slot(slot).map(|record| self.game.code(record.script).position(record.cursor))
    }

    /// The command that the script in a slot waits in. `None` before its first slice, and after a
    /// plain yield of compiled code, which knows only where it goes on.
    pub fn waiting_at(&self, slot: SlotId) -> Option<crate::Offset> {
        let record = self.slot(slot)?;
        record.waits().last().map(|trigger| trigger.offset).or_else(|| {
            match self.position(slot)? {
                Position::Offset(next) => self.game.code(record.script).command_before(next),
                _ => None,
            }
        })
    }

    /// A hash of the state and all slots: the same on both engines and on every platform.
    pub fn state_hash(&self) -> u64 {
        let mut hasher = StateHasher::new();
        self.state.hash_into(&mut hasher);
        hasher.pair(self.slots.live, self.slots.suspended);
        hasher.pair(self.slots.refused, 0);
        for (id, slot) in self.slots() {
            // The numbers of script and cursor depend on the build.
            let position = self.game.code(slot.script).position(slot.cursor);
            hasher.pair(self.game.identity(slot.script), position.to_bits());
            slot.hash_into(&mut hasher);
            self.slots.waits(id).for_each(|wait| wait.trigger.hash_into(&mut hasher, wait.frames));
        }
        hasher.finish()
    }

    /// Moves the running scripts over to another build of the game, such as the other engine's.
    ///
    /// Fails with the first slot whose script `game` lacks or has changed, and then changes nothing.
    pub fn switch_game(&mut self, game: &Game) -> Result<(), SlotId> {
        let translate = |slot: &Slot| {
            let script = game.script(self.game.name(slot.script))?;
            let position = self.game.code(slot.script).position(slot.cursor);
            let unchanged = game.content_hash(script) == self.game.content_hash(slot.script);
            let is_unbegun = self.game.code(slot.script).is_before_first_wait(slot.cursor);
            let cursor = if is_unbegun { Some(0) } else { game.code(script).cursor(position) };
            Some((script, cursor.filter(|_| unchanged)?))
        };
        let moved: alloc::vec::Vec<_> = self
            .slots()
            .map(|(id, slot)| Ok((id, translate(slot).ok_or(id)?)))
            .collect::<Result<_, _>>()?;
        for (id, (script, cursor)) in moved {
            (self.slots[id].script, self.slots[id].cursor) = (script, cursor);
        }
        self.game = game.clone();
        self.sleepers.wake_all();
        Ok(())
    }

    /// Whether waiting scripts may sleep and still frames be skipped. On by default; the results
    /// are the same either way, but a sleeping script is not traced.
    pub fn set_sleeping(&mut self, enabled: bool) {
        self.sleepers.enabled = enabled;
        self.sleepers.wake_all();
    }

    /// Ends the promises of a [lasting](Policy::lasting) policy, when the host's answers change.
    pub fn wake(&mut self) {
        self.sleepers.wake_host_watchers();
    }

    /// Whether interpreted scripts call [`Host::trace`]. Compiled ones do if they were built to.
    pub fn set_tracing(&mut self, enabled: bool) {
        self.tracing = enabled;
    }

    /// How much work the frames so far have needed.
    pub fn activity(&self) -> Activity {
        self.activity
    }

    /// The scheduler for a script that runs outside a frame and so may end promises unnoticed.
    fn turn_between_frames(&mut self, host: &mut dyn Host, act: impl FnOnce(&mut Script<'_>)) {
        self.wake();
        self.turn(host, act);
    }

    /// The scheduler for one call by the host, with a full budget and no script running.
    #[inline]
    pub(super) fn turn(&mut self, host: &mut dyn Host, act: impl FnOnce(&mut Script<'_>)) {
        self.turn_under(host.policy(), host, act);
    }

    #[inline(always)]
    fn turn_under(
        &mut self,
        policy: Policy,
        host: &mut dyn Host,
        act: impl FnOnce(&mut Script<'_>),
    ) {
        let cx = Context {
            locals: [0; 10],
            state: State::default(),
            home: &mut self.state,
            slots: &mut self.slots,
            game: &self.game,
            slot: SlotId::SCRATCH,
            offset: Offset(0),
            policy,
            interrupted: false,
        };
        let mut script = Script {
            cx,
            host,
            sleepers: &mut self.sleepers,
            code: self.game.all_code(),
            budget: BUDGET,
            callers: 0,
            chain: Request::default(),
            watching: &[],
            #[cfg(feature = "interpreter")]
            tracing: self.tracing,
        };
        script.cx.state.carry_from(script.cx.home);
        act(&mut script);
    }
}
