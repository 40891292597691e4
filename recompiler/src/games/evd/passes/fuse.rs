//! Joins a yield with the wait or the backward jump just before it, as a reader sees them: one step.

use crate::games::evd::dialect::{Evd, Op, Pause};
use crate::ir::{Function, Terminator};

pub fn fuse_pauses(function: &mut Function<Evd>) {
    for block in &mut function.blocks {
        let (Terminator::Yield { pause, .. }, Some(last)) =
            (&mut block.terminator, block.statements.last())
        else {
            continue;
        };
        let is_own = last.offset == block.last_offset;
        *pause = match (&last.op, &mut *pause) {
            (&Op::Sleep(frames), Pause::Frame) if is_own => Pause::Sleep(frames),
            (&Op::Wait(trigger), Pause::Frame) if is_own => Pause::Wait(trigger),
            (Op::Spend, Pause::Frame) => Pause::Repeat(last.offset),
            (Op::Spend, Pause::Idle(watches)) => Pause::Poll(last.offset, std::mem::take(watches)),
            _ => continue,
        };
        block.statements.pop();
    }
}
