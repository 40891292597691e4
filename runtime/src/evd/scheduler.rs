//! Frames, visits and slices.

use super::game::Code;
use super::{Activity, Exit, Script, SlotId, Trigger};

/// The backward jumps and starts that one turn may make.
pub(super) const BUDGET: u32 = 65_536;

impl Script<'_> {
    /// Runs `frames` frames, passing over those in which nothing can happen.
    pub(super) fn run_frames(&mut self, mut frames: u64, activity: &mut Activity) {
        self.sleepers.wake_host_watchers();
        activity.frames += frames;
        while frames > 0 {
            let quiet = self.frame(activity);
            if self.cx.interrupted {
                activity.frames -= frames - 1;
                return;
            }
            let skipped = u64::from(quiet).min(frames - 1) as u32;
            if skipped > 0 {
                self.skip(skipped, activity);
            }
            frames -= 1 + u64::from(skipped);
        }
    }

    /// Visits every slot. Returns how many further frames are sure to run no script.
    #[inline]
    fn frame(&mut self, activity: &mut Activity) -> u32 {
        let mut quiet = if self.sleepers.enabled { i32::MAX as u32 } else { 0 };
        let mut later = u64::MAX;
        loop {
            // A slice can start and stop scripts, so the mask is read again after each visit.
            let due = self.cx.slots.live & !self.cx.slots.suspended & later;
            if due == 0 {
                break;
            }
            let slot = SlotId(due.trailing_zeros() as u8);
            later = !1 << slot.0;
            quiet = quiet.min(self.visit(slot, activity));
            self.cx.slots.refused &= !slot.bit();
        }
        let state = &mut *self.cx.state;
        state.clock = state.clock.wrapping_add(state.clock_running.into());
        quiet
    }

    /// Returns for how many further frames this slot stays still if no other runs.
    #[inline]
    fn visit(&mut self, slot: SlotId, activity: &mut Activity) -> u32 {
        if let Some(quiet) = self.sleepers.still_asleep(slot, self.cx.state) {
            activity.asleep += 1;
            return quiet;
        }
        self.cx.slot = slot;
        if self.current().waits.used != 0
            && let Some(quiet) = self.poll_waits()
        {
            activity.waiting += 1;
            return quiet;
        }
        activity.slices += 1;
        self.budget = BUDGET;
        if self.slice() {
            self.doze();
        }
        if self.cx.interrupted {
            self.sleepers.wake_host_watchers();
        }
        0
    }

    /// Removes the waits that fire. `None` if that leaves none; else as for `visit`.
    #[inline]
    fn poll_waits(&mut self) -> Option<u32> {
        let slot = self.cx.slot;
        let mut quiet = u32::MAX;
        for index in self.cx.slots[slot].waits.indexes() {
            let wait = &mut self.cx.slots[slot].waits.records[index];
            let still = if wait.trigger.kind == Trigger::TIMER {
                wait.frames = wait.frames.saturating_sub(1);
                (wait.frames > 0).then(|| wait.frames as u32 - 1)
            } else {
                self.cx.offset = wait.trigger.offset;
                self.cx.locals = self.cx.slots[slot].locals;
                let fired =
                    self.host.trigger(&self.cx, &self.cx.slots[slot].waits.records[index].trigger);
                (!fired).then_some(if self.cx.policy.steady_answers { u32::MAX } else { 0 })
            };
            match still {
                Some(frames) => quiet = quiet.min(frames),
                None => self.cx.slots[slot].waits.remove(index),
            }
        }
        (self.cx.slots[slot].waits.used != 0).then_some(quiet)
    }

    /// Lets frames pass in which no script runs: only timers and the clock move.
    fn skip(&mut self, frames: u32, activity: &mut Activity) {
        let active = self.cx.slots.live & !self.cx.slots.suspended;
        let waiting = active & !self.sleepers.asleep;
        for slot in SlotId::each(waiting) {
            let waits = &mut self.cx.slots[slot].waits;
            for index in waits.indexes() {
                let wait = &mut waits.records[index];
                if wait.trigger.kind == Trigger::TIMER {
                    wait.frames -= frames as i32;
                }
            }
        }
        if self.cx.state.clock_running {
            self.cx.state.clock = self.cx.state.clock.wrapping_add(frames);
        }
        activity.skipped_frames += u64::from(frames);
        activity.waiting += u64::from(frames) * u64::from(waiting.count_ones());
        activity.asleep += u64::from(frames) * u64::from((active & !waiting).count_ones());
    }

    /// Runs the current slot until it yields or ends. True if it only went round a waiting loop.
    #[inline(always)]
    pub(super) fn slice(&mut self) -> bool {
        let game = self.cx.game;
        let record = &self.cx.slots[self.cx.slot];
        self.cx.locals = record.locals;
        let (mut script, mut cursor) = (record.script, record.cursor);
        let mut began = Some(cursor);
        loop {
            let exit = match game.code(script) {
                Code::Compiled { function, .. } => function(self, cursor),
                #[cfg(feature = "interpreter")]
                Code::Interpreted(program) => program.run(self, cursor),
            };
            match exit {
                Exit::Yield(resume) | Exit::Idle(resume) => {
                    let record = &mut self.cx.slots[self.cx.slot];
                    (record.cursor, record.locals) = (resume, self.cx.locals);
                    return matches!(exit, Exit::Idle(_)) && began == Some(resume);
                }
                Exit::Jump(target) => cursor = target,
                Exit::End => break self.cx.slots.free(self.cx.slot),
                Exit::Chain if self.replace_script() => {
                    (script, cursor, began) = (self.current().script, 0, None)
                }
                Exit::Chain => break,
            }
        }
        false
    }

    /// Runs a slice of `slot` in the middle of the current script's, or for the host.
    #[inline(never)]
    pub(super) fn nested_slice(&mut self, slot: SlotId) {
        let caller = (self.cx.slot, self.cx.locals, self.callers);
        self.callers |= self.cx.slot.bit();
        self.cx.slot = slot;
        self.slice();
        (self.cx.slot, self.cx.locals, self.callers) = caller;
    }
}
