//! Frames in which no script runs: only timers and the clock move, and many pass at once.

use super::sleep::Sleepers;
use super::slot::Wait;
use super::slots::Slots;
use super::{Activity, SlotId, State, Trigger};

/// Lets up to `most` such frames pass, and says how many did. The sleepers must have seen every
/// change of the state but the clock's, and afterwards those that the clock disturbs are awake.
#[inline]
pub(super) fn pass_still_frames(
    slots: &mut Slots,
    sleepers: &mut Sleepers,
    state: &mut State,
    most: u64,
    activity: &mut Activity,
) -> u64 {
    let mut left = most;
    while left > 0 && sleepers.enabled {
        let frames = still_frames(slots, sleepers, state).min(left.try_into().unwrap_or(u32::MAX));
        if frames == 0 {
            break;
        }
        pass(slots, sleepers, state, frames, activity);
        left -= u64::from(frames);
    }
    most - left
}

#[inline]
fn still_frames(slots: &Slots, sleepers: &mut Sleepers, state: &State) -> u32 {
    let mut still = sleepers.wake_by_clock(state).min(slots.frames_to_alarm()).min(i32::MAX as u32);
    if slots.refused & slots.active() != 0 {
        return 0;
    }
    for slot in SlotId::each(slots.active() & !sleepers.asleep & !slots.timed) {
        let until_fired = |wait: &Wait| match wait.trigger.kind {
            Trigger::TIMER => wait.frames.max(1) as u32 - 1,
            _ if sleepers.refused_by_host & slot.bit() != 0 => u32::MAX,
            _ => 0,
        };
        still = still.min(slots[slot].waits.iter().map(until_fired).min().unwrap_or(0));
        if still == 0 {
            break;
        }
    }
    still
}

fn pass(
    slots: &mut Slots,
    sleepers: &Sleepers,
    state: &mut State,
    frames: u32,
    activity: &mut Activity,
) {
    let (asleep, waiting) = (slots.active() & sleepers.asleep, slots.active() & !sleepers.asleep);
    for slot in SlotId::each(waiting & !slots.timed) {
        for index in slots[slot].waits.indexes() {
            if slots[slot].waits.records[index].trigger.kind == Trigger::TIMER {
                slots[slot].waits.records[index].frames -= frames as i32;
            }
        }
    }
    slots.pass(frames);
    if state.clock_running {
        state.clock = state.clock.wrapping_add(frames);
    }
    activity.frames += u64::from(frames);
    activity.skipped_frames += u64::from(frames);
    activity.waiting += u64::from(frames) * u64::from(waiting.count_ones());
    activity.asleep += u64::from(frames) * u64::from(asleep.count_ones());
}
