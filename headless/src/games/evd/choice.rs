//! Dialogue choices. The messages are not in the scripts, so a question shows only when a script
//! reads the choice, in the middle of a frame. Answers are therefore given ahead, and queue.

use evrecomp_runtime::evd::{Context, Origin, Query, Value};

use super::engine::{Engine, Key};

/// A larger number is compared with for some other reason than to tell choices apart.
const MAX_OFFERED: i32 = 16;

/// What the scripts asked in the last step. No part of the state.
#[derive(Clone, Copy, Debug, Default)]
pub struct Questions {
    /// The first read that found no answer.
    pub unanswered: Option<Origin>,
    /// The highest choice that they told from lower ones, since the last answer was taken.
    pub highest: u8,
}

/// Whether a condition reads the choice. Bit 0 would pick another number of the player's.
#[inline]
pub fn is_read_by(query: Query) -> bool {
    query.base == 0x05 && query.payload[0] & 1 == 0
}

/// Whether an answer is queued or in force, so that the host must see each message.
#[inline]
pub fn is_held(engine: &Engine) -> bool {
    engine.get(Key::Choice) != 0 || engine.get(Key::Answer(0)) != 0
}

/// Queues an answer, and says whether there was room.
pub fn queue(engine: &mut Engine, choice: u8) -> bool {
    let free = (0..u8::MAX).map(Key::Answer).find(|&key| engine.get(key) == 0);
    free.is_some_and(|key| engine.set(key, choice.into()))
}

/// The choice in force, or else the next answer, which then is in force until the next message.
pub fn read(engine: &mut Engine, seen: &mut Questions, cx: &Context<'_>, query: Query) -> i32 {
    if engine.get(Key::Choice) == 0 && engine.set(Key::Choice, engine.get(Key::Answer(0))) {
        seen.highest = 0;
        for place in (0..u8::MAX).map(|place| (Key::Answer(place), Key::Answer(place + 1))) {
            engine.set(place.0, engine.get(place.1));
        }
    }
    match engine.get(Key::Choice) {
        0 => engine.answer(query).unwrap_or_else(|| {
            seen.unanswered.get_or_insert(cx.origin());
            0
        }),
        choice => {
            seen.highest = seen.highest.max(told_apart(cx, query));
            choice
        }
    }
}

/// The lowest choice that is on the high side of a condition's comparison.
fn told_apart(cx: &Context<'_>, Query { payload: [w0, w1], .. }: Query) -> u8 {
    let other = match (w0 >> 31, w1) {
        (0, _) => w1 as i32,
        (_, 1..=255) => cx.value(Value(w1 as u8)),
        (_, 1000..=1009) => cx.locals[w1 as usize - 1000],
        _ => 0,
    };
    let is_greater_than = w0 >> 29 & 3 == 3;
    match other.saturating_add(is_greater_than.into()) {
        choice @ 1..=MAX_OFFERED => choice as u8,
        _ => 0,
    }
}
