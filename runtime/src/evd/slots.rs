//! All 48 slots, with one bit for each where a whole frame needs to see it at once.

use super::slot::Wait;
use super::{Slot, SlotId, Trigger};
use crate::hash::StateHasher;

const COUNT: usize = SlotId::COUNT as usize;

#[derive(Clone, Debug)]
pub(super) struct Slots {
    pub live: u64,
    pub suspended: u64,
    /// Value 1102: a duplicate of this slot's script was refused since its last visit.
    pub refused: u64,
    /// Those that wait for one timer and nothing else. An alarm counts for them, so that frames
    /// need not visit them.
    pub timed: u64,
    /// Set when a script starts, ends or is refused, so that a frame looks at the masks again.
    pub stirred: bool,
    /// Those whose digest is out of date.
    changed: u64,
    /// Those for which it may be, by their cursor or locals. Most have only gone round a loop.
    pub visited: u64,
    /// The number of the last frame that has begun. It wraps.
    now: u32,
    /// No alarm rings before this frame.
    next_alarm: u32,
    alarms: [u32; COUNT],
    /// For searches: a hash of each record, or 0 if it is free.
    digests: [u64; COUNT],
    /// The 48 slots, then the scratch record. What a free one holds means nothing.
    records: [Slot; COUNT + 1],
}

impl Default for Slots {
    fn default() -> Self {
        Self {
            live: 0,
            suspended: 0,
            refused: 0,
            timed: 0,
            stirred: false,
            changed: 0,
            visited: 0,
            now: 0,
            next_alarm: u32::MAX,
            alarms: [0; _],
            digests: [0; _],
            records: core::array::from_fn(|_| Slot::default()),
        }
    }
}

impl Slots {
    #[inline]
    pub fn is_live(&self, slot: SlotId) -> bool {
        self.live & slot.bit() != 0
    }

    /// Those that a frame visits.
    #[inline]
    pub fn active(&self) -> u64 {
        self.live & !self.suspended
    }

    pub fn lowest_free(&self) -> Option<SlotId> {
        SlotId::new(self.live.trailing_ones() as u8)
    }

    #[inline]
    pub fn free(&mut self, slot: SlotId) {
        self.live &= !slot.bit();
        self.suspended &= !slot.bit();
        self.refused &= !slot.bit();
        self.timed &= !slot.bit();
        self.changed |= slot.bit();
        self.stirred = true;
    }

    /// Keeps what the next slice of a `visited` slot needs.
    #[inline(always)]
    pub fn park(&mut self, slot: SlotId, cursor: u32, locals: &[i32; 10]) {
        let record = &mut self.records[usize::from(slot.0)];
        (record.cursor, record.locals) = (cursor, *locals);
    }

    /// The lowest live slot outside `excluded` that `matches`.
    pub fn find(&self, excluded: u64, matches: impl Fn(&Slot) -> bool) -> Option<SlotId> {
        SlotId::each(self.live & !excluded).find(|&slot| matches(&self[slot]))
    }
}

/// Alarms.
impl Slots {
    /// Hands an active slot's timer to an alarm, if it waits for nothing else. Its visit in the
    /// current frame must be over.
    pub fn set_alarm(&mut self, slot: SlotId) {
        let waits = &self[slot].waits;
        let index = waits.used.trailing_zeros() as usize;
        if waits.used.is_power_of_two()
            && let Wait { frames: frames @ 1.., trigger } = waits.records[index]
            && trigger.kind == Trigger::TIMER
        {
            let alarm = self.now.wrapping_add(frames as u32);
            if frames as u32 <= self.frames_to_alarm() {
                self.next_alarm = alarm;
            }
            (self.alarms[usize::from(slot.0)], self.timed) = (alarm, self.timed | slot.bit());
            self[slot].waits.records[index].frames = 0;
        }
    }

    /// Gives a slot its timer back, if an alarm has it.
    pub fn clear_alarm(&mut self, slot: SlotId) {
        if let Some(frames) = self.frames_to_alarm_of(slot) {
            let waits = &mut self[slot].waits;
            waits.indexes().for_each(|index| waits.records[index].frames = frames);
            self.timed &= !slot.bit();
        }
    }

    fn frames_to_alarm_of(&self, slot: SlotId) -> Option<i32> {
        let is_timed = self.timed & slot.bit() != 0;
        is_timed.then(|| self.alarms[usize::from(slot.0)].wrapping_sub(self.now) as i32)
    }

    /// How many frames pass before one in which an alarm may ring.
    #[inline]
    pub fn frames_to_alarm(&self) -> u32 {
        self.next_alarm.wrapping_sub(self.now).wrapping_sub(1)
    }

    /// Lets frames pass in which no alarm rings.
    #[inline]
    pub fn pass(&mut self, frames: u32) {
        self.now = self.now.wrapping_add(frames);
    }

    #[inline]
    pub fn begin_frame(&mut self) {
        if self.frames_to_alarm() == 0 {
            self.ring();
        }
        self.pass(1);
    }

    /// Gives back the timers that fire in the coming frame.
    #[inline(never)]
    fn ring(&mut self) {
        let mut soonest = i32::MAX;
        for slot in SlotId::each(self.timed) {
            match self.frames_to_alarm_of(slot) {
                Some(frames @ 2..) => soonest = soonest.min(frames),
                _ => self.clear_alarm(slot),
            }
        }
        self.next_alarm = self.now.wrapping_add(soonest as u32);
    }

    /// A slot's waits, with what is left of their timers between two frames.
    pub fn waits(&self, slot: SlotId) -> impl Iterator<Item = Wait> {
        let alarm = self.frames_to_alarm_of(slot);
        self[slot]
            .waits
            .iter()
            .map(move |&wait| Wait { frames: alarm.unwrap_or(wait.frames), ..wait })
    }
}

/// Copying and hashing, at the cost of what has changed.
impl Slots {
    /// Like `clone_from`, but copies only the live slots.
    pub fn copy_live(&mut self, source: &Slots) {
        self.copy(source, source.live);
    }

    /// The same for slots of the same game, where records with equal digests are taken to be equal.
    pub fn copy_changed(&mut self, source: &Slots) {
        let mut unequal = self.changed | self.visited | source.changed | source.visited;
        if self.digests != source.digests {
            let pairs = (0..).zip(self.digests.iter().zip(&source.digests));
            unequal |= pairs.fold(0, |mask, (slot, (a, b))| mask | u64::from(a != b) << slot);
        }
        self.copy(source, source.live & unequal);
    }

    fn copy(&mut self, source: &Slots, records: u64) {
        SlotId::each(records).for_each(|slot| self[slot].clone_from(&source[slot]));
        let Slots { live, suspended, refused, timed, changed, visited, now, next_alarm, .. } =
            *source;
        (self.live, self.suspended, self.refused, self.visited) =
            (live, suspended, refused, visited);
        (self.timed, self.changed, self.now, self.next_alarm) = (timed, changed, now, next_alarm);
        (self.alarms, self.digests) = (source.alarms, source.digests);
    }

    /// Hashes all slots between two frames, in terms that hold only within one build. `parent` is
    /// what they were at their last digest.
    pub fn digest_into(&mut self, parent: Option<&Slots>, hasher: &mut StateHasher) {
        for slot in SlotId::each(core::mem::take(&mut self.visited) & !self.changed) {
            let now = &self[slot];
            let is_same = |old: &Slot| old.cursor == now.cursor && old.locals == now.locals;
            self.changed |= u64::from(!parent.is_some_and(|it| is_same(&it[slot]))) << slot.0;
        }
        // Equal states must have the same timers with alarms.
        SlotId::each(self.changed & self.active()).for_each(|slot| self.set_alarm(slot));
        for slot in SlotId::each(core::mem::take(&mut self.changed) & !SlotId::SCRATCH.bit()) {
            self.digests[usize::from(slot.0)] =
                if self.is_live(slot) { self.digest(slot) } else { 0 };
        }
        let mut timers = [0; COUNT];
        for slot in SlotId::each(self.timed).map(|slot| usize::from(slot.0)) {
            timers[slot] = self.alarms[slot].wrapping_sub(self.now);
        }
        hasher.words(&timers);
        hasher.pair(self.digests.iter().fold(0, |sum, &it| it.wrapping_add(sum)), self.live);
        hasher.pair(self.suspended, self.refused);
    }

    fn digest(&self, slot: SlotId) -> u64 {
        let (record, mut hasher) = (&self[slot], StateHasher::new());
        hasher.pair((record.script.index() as u64) << 8 | u64::from(slot.0), record.cursor.into());
        record.hash_into(&mut hasher);
        record.waits.iter().for_each(|wait| wait.trigger.hash_into(&mut hasher, wait.frames));
        hasher.finish()
    }
}

impl core::ops::Index<SlotId> for Slots {
    type Output = Slot;

    #[inline]
    fn index(&self, slot: SlotId) -> &Slot {
        &self.records[usize::from(slot.0)]
    }
}

impl core::ops::IndexMut<SlotId> for Slots {
    #[inline]
    fn index_mut(&mut self, slot: SlotId) -> &mut Slot {
        self.changed |= slot.bit();
        &mut self.records[usize::from(slot.0)]
    }
}
