//! For verification, which sets up states that no host could.
#![doc(hidden)]

use alloc::vec::Vec;

use super::compiled::Entry;
use super::slot::Wait;
use super::*;
use crate::{Offset, Position};

/// Whether a script is at-once, its duplicate scope, and its entries with their positions.
type Description = (bool, (bool, bool), Vec<(Entry, Position)>);

#[doc(hidden)]
impl Machine {
    /// Puts a new script in a slot, about to run from `offset`, if it can be resumed there.
    pub fn place(&mut self, slot: SlotId, script: ScriptId, offset: Offset) -> Option<&mut Slot> {
        let (code, position) = (self.game.code(script), Position::Offset(offset));
        let cursor = if code.position(0) == position { 0 } else { code.cursor(position)? };
        self.slots.free(slot);
        self.slots.live |= slot.bit();
        let record = self.slot_mut(slot)?;
        record.reset(script, StartMode(0), 0, Character::default());
        record.cursor = cursor;
        Some(record)
    }

    /// Lets `change` do to a live slot what a host can do while that slot runs. It is not woken.
    pub fn meddle(
        &mut self,
        host: &mut dyn Host,
        slot: SlotId,
        change: impl FnOnce(&mut Context<'_>),
    ) {
        self.turn(host, |Script { cx, .. }| {
            (cx.slot, cx.locals) = (slot, cx.slots[slot].locals);
            change(cx);
            cx.slots[slot].locals = cx.locals;
        });
    }

    /// Runs one slice of a live slot, whatever it waits for.
    pub fn force_slice(&mut self, host: &mut dyn Host, slot: SlotId, budget: u32) {
        self.slots.clear_alarm(slot);
        self.turn(host, |script| {
            (script.cx.slot, script.budget) = (slot, budget);
            script.slice(slot);
        });
    }

    /// What is left of the timer of each of a slot's waits.
    pub fn timers(&self, slot: SlotId) -> impl Iterator<Item = i32> {
        self.slots.waits(slot).map(|wait| wait.frames)
    }

    /// What the host can learn of a script without running it.
    pub fn describe(&self, script: ScriptId) -> Description {
        let code = self.game.code(script);
        let located = |&(mut entry): &Entry| {
            let (Entry::ScheduleStep { at, .. }
            | Entry::Percent { at, .. }
            | Entry::Animation { at, .. }
            | Entry::StopHandler { at }) = &mut entry;
            let position = code.position(core::mem::take(at));
            (entry, position)
        };
        (code.at_once(), code.duplicate_scope(), code.entries().iter().map(located).collect())
    }
}

#[doc(hidden)]
impl Context<'_> {
    pub fn running_slot(&mut self) -> &mut Slot {
        &mut self.slots[self.slot]
    }

    /// Sets value 1100.
    pub fn set_waiting(&mut self, waiting: bool) {
        self.slots.clear_alarm(self.slot);
        let waits = &mut self.running_slot().waits;
        waits.used = 0;
        if waiting {
            waits.push(Wait { frames: 1, trigger: Trigger::new(Trigger::TIMER, 0, 0, &[]) });
        }
    }

    /// Sets value 1102.
    pub fn set_refused(&mut self, refused: bool) {
        self.slots.refused = u64::from(refused) << self.slot.0;
    }

    /// Fills a slot that a script can find, but that never runs.
    pub fn add_bystander(&mut self, mode: StartMode, number: u16, character: Character) {
        if let Some(slot) = self.slots.lowest_free() {
            let script = self.origin().script;
            self.slots[slot].reset(script, mode, number, character);
            self.slots[slot].past_stop_marker = true;
            self.slots.live |= slot.bit();
            self.slots.suspended |= slot.bit();
        }
    }

    pub fn remove_bystanders(&mut self) {
        SlotId::each(self.slots.suspended).for_each(|slot| self.slots.free(slot));
    }
}
