//! Frames, visits and slices.

use super::game::Code;
use super::slot::Wait;
use super::{Activity, Exit, Script, ScriptId, SlotId, Trigger};

/// The backward jumps and starts that one turn may make.
pub(super) const BUDGET: u32 = 65_536;

impl Script<'_> {
    /// Runs `frames` frames, passing over those in which nothing can happen.
    pub(super) fn run_frames(&mut self, mut frames: u64, activity: &mut Activity) {
        self.sleepers.renew_promises(self.cx.policy);
        while frames > 0 && !self.cx.interrupted {
            let (still, for_sleepers) = self.still_frames();
            let skipped = u64::from(still).min(frames) as u32;
            if skipped > 0 {
                self.skip(skipped, activity);
                frames -= u64::from(skipped);
            }
            if frames > 0 {
                let undisturbed = if for_sleepers > skipped { self.sleepers.asleep } else { 0 };
                self.frame(undisturbed, activity);
                frames -= 1;
            }
        }
    }

    /// How many frames from now on are sure to run no script, and how many to wake no sleeper.
    #[inline]
    fn still_frames(&mut self) -> (u32, u32) {
        let slots = &*self.cx.slots;
        let active = slots.live & !slots.suspended;
        if !self.sleepers.enabled || slots.refused & active != 0 {
            return (0, 0);
        }
        let mut still = i32::MAX as u32;
        for slot in SlotId::each(active & !self.sleepers.asleep) {
            let waits = &slots[slot].waits;
            let until_fired = |wait: &Wait| match wait.trigger.kind {
                Trigger::TIMER => wait.frames.max(1) as u32 - 1,
                _ if self.sleepers.refused_by_host & slot.bit() != 0 => u32::MAX,
                _ => 0,
            };
            still = still.min(waits.iter().map(until_fired).min().unwrap_or(0));
            if still == 0 {
                return (0, 0);
            }
        }
        let for_sleepers = self.sleepers.sound_sleep(active, &self.cx.state);
        (still.min(for_sleepers), for_sleepers)
    }

    /// Visits every slot. The sleepers in `undisturbed` need no look until a script has run.
    #[inline]
    fn frame(&mut self, mut undisturbed: u64, activity: &mut Activity) {
        let mut later = u64::MAX;
        loop {
            // A slice can start and stop scripts, so the mask is read again after each visit.
            let active = self.cx.slots.live & !self.cx.slots.suspended & later;
            let due = active & !undisturbed;
            if undisturbed != 0 {
                activity.asleep +=
                    u64::from((active & undisturbed & (due ^ due.wrapping_sub(1))).count_ones());
            }
            if due == 0 {
                break;
            }
            let slot = SlotId(due.trailing_zeros() as u8);
            later = !1 << slot.0;
            if self.visit(slot, activity) {
                undisturbed = 0;
            }
            self.cx.slots.refused &= !slot.bit();
        }
        let state = &mut self.cx.state;
        state.clock = state.clock.wrapping_add(state.clock_running.into());
        activity.frames += 1;
    }

    /// Says whether the slot's script ran.
    #[inline]
    fn visit(&mut self, slot: SlotId, activity: &mut Activity) -> bool {
        if self.sleepers.still_asleep(slot, &self.cx.state) {
            activity.asleep += 1;
            return false;
        }
        self.cx.slot = slot;
        if self.current().waits.used != 0 && self.poll_waits() {
            activity.waiting += 1;
            return false;
        }
        activity.slices += 1;
        self.budget = BUDGET;
        if self.slice(slot) {
            self.doze();
        }
        if self.cx.interrupted {
            self.sleepers.wake_host_watchers();
        }
        true
    }

    /// Removes the waits that fire, and says whether any is left.
    #[inline]
    fn poll_waits(&mut self) -> bool {
        let slot = self.cx.slot;
        for index in self.cx.slots[slot].waits.indexes() {
            let wait = &mut self.cx.slots[slot].waits.records[index];
            let fired = if wait.trigger.kind == Trigger::TIMER {
                wait.frames = wait.frames.saturating_sub(1);
                wait.frames <= 0
            } else {
                self.cx.offset = wait.trigger.offset;
                self.cx.locals = self.cx.slots[slot].locals;
                self.sleepers.refused_by_host |= u64::from(self.cx.policy.steady_answers) << slot.0;
                self.host.trigger(&self.cx, &self.cx.slots[slot].waits.records[index].trigger)
            };
            if fired {
                self.cx.slots[slot].waits.remove(index);
            }
        }
        let is_waiting = self.cx.slots[slot].waits.used != 0;
        if !is_waiting {
            self.sleepers.refused_by_host &= !slot.bit();
        }
        is_waiting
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
        activity.frames += u64::from(frames);
        activity.skipped_frames += u64::from(frames);
        activity.waiting += u64::from(frames) * u64::from(waiting.count_ones());
        activity.asleep += u64::from(frames) * u64::from((active & !waiting).count_ones());
    }

    /// Runs `slot`, the current one, until it yields or ends. True if it only went round a waiting loop.
    #[inline(always)]
    pub(super) fn slice(&mut self, slot: SlotId) -> bool {
        let record = &self.cx.slots[slot];
        self.cx.locals = record.locals;
        let (script, began) = (record.script, record.cursor);
        // The usual exits are tested one by one: a jump table would often be mispredicted.
        match self.enter(script, began) {
            exit @ (Exit::Yield(resume) | Exit::Idle(resume)) => {
                self.park(slot, resume);
                exit == Exit::Idle(began)
            }
            exit => self.go_on(exit, began),
        }
    }

    #[inline(always)]
    fn enter(&mut self, script: ScriptId, cursor: u32) -> Exit {
        #[cfg(feature = "interpreter")]
        if self.tracing {
            self.host.entered(&self.cx);
        }
        match &self.code[script.index()] {
            Code::Compiled { function, .. } => function(self, cursor).unwrap_or(Exit::End),
            #[cfg(feature = "interpreter")]
            Code::Interpreted(program) => program.run(self, cursor),
        }
    }

    /// Keeps in the slot what its next slice needs.
    #[inline(always)]
    fn park(&mut self, slot: SlotId, resume: u32) {
        let record = &mut self.cx.slots[slot];
        (record.cursor, record.locals) = (resume, self.cx.locals);
    }

    /// The rest of a slice that began at `began` and has come to `exit`.
    #[inline(never)]
    fn go_on(&mut self, mut exit: Exit, began: u32) -> bool {
        let mut chained = false;
        loop {
            let cursor = match exit {
                Exit::Yield(resume) | Exit::Idle(resume) => {
                    self.park(self.cx.slot, resume);
                    return exit == Exit::Idle(began) && !chained;
                }
                Exit::Jump(target) => target,
                Exit::End => break self.cx.slots.free(self.cx.slot),
                Exit::Chain if self.replace_script() => {
                    chained = true;
                    0
                }
                Exit::Chain => break,
            };
            exit = self.enter(self.cx.slots[self.cx.slot].script, cursor);
        }
        false
    }

    /// Runs a slice of `slot` in the middle of the current script's, or for the host.
    #[inline(never)]
    pub(super) fn nested_slice(&mut self, slot: SlotId) {
        let caller = (self.cx.slot, self.cx.locals, self.callers);
        self.callers |= self.cx.slot.bit();
        self.cx.slot = slot;
        self.slice(slot);
        (self.cx.slot, self.cx.locals, self.callers) = caller;
    }
}
