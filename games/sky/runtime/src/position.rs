//! Threads in the original's terms: a script number and a position in words, 0 being the start.

use evrecomp_runtime::{Offset, Position};

use crate::{Game, ScriptId, Thread};

/// The thread that goes on at a word of its module. `None` if the script never waits there.
pub fn thread_at(game: &Game, script: ScriptId, word: u16) -> Option<Thread> {
    match word {
        0 => Some(Thread::new(script)),
        _ => game.thread_at(script, Position::Offset(Offset(2 * i32::from(word)))),
    }
}

/// What the original's slice would have returned. `None` if the thread waits inside a patch, or
/// does not belong to this game.
pub fn word_position(game: &Game, thread: Thread) -> Option<u16> {
    match game.position(thread) {
        _ if thread == Thread::new(thread.script()) => Some(0),
        Some(Position::Offset(offset)) => u16::try_from(offset.0 / 2).ok(),
        _ => None,
    }
}
