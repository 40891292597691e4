//! Frames, visits and slices.

use super::compiled::Flow;
use super::game::Code;
use super::still::pass_still_frames;
use super::{Activity, Exit, Script, ScriptId, SlotId, Trigger};

/// The backward jumps and starts that one turn may make.
pub(super) const BUDGET: u32 = 65_536;

impl Script<'_> {
    /// Runs a frame, and `frames` in all, passing over those in which nothing can happen.
    pub(super) fn run_frames(&mut self, mut frames: u64, activity: &mut Activity) {
        while frames > 0 {
            self.frame(activity);
            frames -= 1;
            if frames == 0 || self.cx.interrupted {
                break;
            }
            let Script { cx, sleepers, .. } = self;
            sleepers.wake_disturbed(&cx.state);
            frames -= pass_still_frames(cx.slots, sleepers, &mut cx.state, frames, activity);
        }
    }

    /// Visits every slot that is due. The sleepers must have seen the state as it is.
    #[inline]
    fn frame(&mut self, activity: &mut Activity) {
        self.cx.slots.begin_frame();
        let (mut later, mut slices_seen) = (u64::MAX, activity.slices);
        loop {
            let (slots, sleepers) = (&mut *self.cx.slots, &mut *self.sleepers);
            let (active, timed, asleep) = (slots.active() & later, slots.timed, sleepers.asleep);
            let due = active & !timed & !asleep;
            // The slots up to and with the next that is due.
            let reached = active & (due ^ due.wrapping_sub(1));
            if activity.slices != slices_seen && sleepers.watching() & reached != 0 {
                slices_seen = activity.slices;
                sleepers.wake_disturbed(&self.cx.state);
                sleepers.wake_by_clock(&self.cx.state);
                continue;
            }
            slots.refused &= !(reached & !due);
            // All run in a row, unless some slot must learn what those before it have done.
            let is_plain = (sleepers.watching() | slots.refused) & active == 0;
            let row = if is_plain { due } else { due & reached };
            let rest = if row == 0 { 0 } else { self.visit_row(row, activity) };
            let passed = active & !rest;
            if (timed | asleep) & passed != 0 {
                activity.waiting += u64::from((timed & passed).count_ones());
                activity.asleep += u64::from((asleep & passed).count_ones());
            }
            later = rest;
            if self.cx.slots.active() & later == 0 {
                break;
            }
        }
        let state = &mut self.cx.state;
        state.clock = state.clock.wrapping_add(state.clock_running.into());
        activity.frames += 1;
    }

    /// Visits these slots until one starts or ends a script. Gives the mask of all later slots.
    #[inline(never)]
    fn visit_row(&mut self, mut row: u64, activity: &mut Activity) -> u64 {
        self.cx.slots.stirred = false;
        self.cx.slots.visited |= row;
        while row != 0 {
            let slot = SlotId(row.trailing_zeros() as u8);
            (self.cx.slot, row) = (slot, row & (row - 1));
            if self.cx.slots[slot].waits.used != 0 && self.poll_waits() {
                activity.waiting += 1;
                continue;
            }
            activity.slices += 1;
            self.budget = BUDGET;
            if self.slice(slot) && self.sleepers.enabled {
                self.doze();
            }
            let waits = self.cx.slots[slot].waits.used != 0;
            if (waits | self.cx.interrupted | self.cx.slots.stirred) && self.settle() {
                break;
            }
        }
        self.cx.slots.refused &= !self.cx.slot.bit();
        !1 << self.cx.slot.0
    }

    /// What follows an unusual slice. True if the row ends here.
    #[cold]
    #[inline(never)]
    fn settle(&mut self) -> bool {
        let slot = self.cx.slot;
        if self.cx.slots[slot].waits.used != 0 && self.cx.slots.is_live(slot) {
            self.cx.slots.set_alarm(slot);
        }
        if self.cx.interrupted {
            self.sleepers.wake_host_watchers();
        }
        self.cx.slots.stirred
    }

    /// Removes the waits that fire, and says whether any is left.
    #[cold]
    #[inline(never)]
    fn poll_waits(&mut self) -> bool {
        let slot = self.cx.slot;
        for index in self.cx.slots[slot].waits.indexes() {
            let trigger = &self.cx.slots[slot].waits.records[index].trigger;
            let fired = if trigger.kind == Trigger::TIMER {
                let wait = &mut self.cx.slots[slot].waits.records[index];
                wait.frames = wait.frames.saturating_sub(1);
                wait.frames <= 0
            } else {
                self.cx.offset = trigger.offset;
                self.cx.locals = self.cx.slots[slot].locals;
                self.sleepers.refused_by_host |= u64::from(self.cx.policy.steady_answers) << slot.0;
                self.host.trigger(&self.cx, &self.cx.slots[slot].waits.records[index].trigger)
            };
            if fired {
                self.cx.slots[slot].waits.remove(index);
            }
        }
        let is_waiting = self.cx.slots[slot].waits.used != 0;
        match is_waiting {
            true => self.cx.slots.set_alarm(slot),
            false => self.sleepers.refused_by_host &= !slot.bit(),
        }
        is_waiting
    }

    /// Runs `slot`, the current one, until it yields or ends. True if it only went round a waiting loop.
    #[inline(always)]
    pub(super) fn slice(&mut self, slot: SlotId) -> bool {
        let record = &self.cx.slots[slot];
        self.cx.locals = record.locals;
        let (script, began) = (record.script, record.cursor);
        // The usual exits are tested one by one: a jump table would often be mispredicted.
        match self.enter(script, began) {
            Ok(Exit::Yield(resume)) => {
                self.cx.slots.park(slot, resume, &self.cx.locals);
                false
            }
            Ok(Exit::Idle(resume)) => {
                self.cx.slots.park(slot, resume, &self.cx.locals);
                resume == began
            }
            flow => self.go_on(flow, began),
        }
    }

    #[inline(always)]
    fn enter(&mut self, script: ScriptId, cursor: u32) -> Flow {
        #[cfg(feature = "interpreter")]
        if self.tracing {
            self.announce();
        }
        match &self.code[script.index()] {
            Code::Compiled { function, .. } => function(self, cursor),
            #[cfg(feature = "interpreter")]
            Code::Interpreted(program) => Ok(program.run(self, cursor)),
        }
    }

    #[cfg(feature = "interpreter")]
    #[cold]
    #[inline(never)]
    fn announce(&mut self) {
        self.host.entered(&self.cx);
    }

    /// The rest of a slice that began at `began` and has come to `flow`.
    #[cold]
    #[inline(never)]
    fn go_on(&mut self, mut flow: Flow, began: u32) -> bool {
        let mut chained = false;
        loop {
            let exit = flow.unwrap_or(Exit::End);
            let cursor = match exit {
                Exit::Yield(resume) | Exit::Idle(resume) => {
                    self.cx.slots.park(self.cx.slot, resume, &self.cx.locals);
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
            flow = self.enter(self.cx.slots[self.cx.slot].script, cursor);
        }
        false
    }

    /// Runs a slice of `slot` in the middle of the current script's, or for the host.
    #[inline(never)]
    pub(super) fn nested_slice(&mut self, slot: SlotId) {
        let caller = (self.cx.slot, self.cx.locals, self.callers);
        self.callers |= self.cx.slot.bit();
        self.cx.slot = slot;
        self.cx.slots.visited |= slot.bit();
        self.slice(slot);
        (self.cx.slot, self.cx.locals, self.callers) = caller;
    }
}
