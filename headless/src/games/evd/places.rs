//! The places of an EVD run.

use evrecomp_runtime::evd::{Flag, Query, State, Value};

use super::engine::Key;
use super::host::Getter;
use super::session::{Session, Setter};
use crate::expr::*;

fn state(session: &mut Session) -> &mut State {
    session.machine.state_mut()
}

fn change(session: &mut Session, change: impl FnOnce(&mut State)) -> Stored {
    change(state(session));
    Ok(())
}

/// Hashing or changing the engine's table takes time in proportion to its length.
const MAX_ENTRIES: usize = 10_000;

fn hold(session: &mut Session, key: Key, number: i64) -> Stored {
    let engine = &session.engine;
    if engine.entries().len() >= MAX_ENTRIES && !engine.has(key) {
        return Err("the stand-in engine holds 10,000 different answers, items and properties at \
                    most; `set condition[BASE]` answers all conditions of a base at once");
    }
    session.engine.set(key, number as i32);
    Ok(())
}

fn set_item(session: &mut Session, i: Indexes, count: i64) -> Stored {
    let (item, holder) = (i[0] as u16, i.get(1).map(|id| id as u16));
    if holder.is_none() {
        session.engine.take_from_everyone(item);
    }
    let character = holder.unwrap_or(session.machine.state().hero);
    hold(session, Key::Item { character, item }, count)
}

const LOCAL: &str = "a local of each running script; only global values can be read or set";

#[rustfmt::skip]
pub static PLACES: &[Family] = crate::families! { Getter, Setter:
    "flag" [0..=8191; 1] in BIT,
        |v, i| v.state.flag(Flag(i[0] as u16)).into(),
        |s, i, n| change(s, |state| state.set_flag(Flag(i[0] as u16), n != 0)), named_by: "flag";
    "flags" [0..=8191, 1..=32; 2] in WORD,
        |v, i| (v.state.flags(Flag(i[0] as u16), i[1]) as u32).into(),
        |s, i, n| match n >> i[1] {
            0 => change(s, |state| state.set_flags(Flag(i[0] as u16), i[1], n as i32)),
            _ => Err("the number does not fit in that many flags"),
        }, named_by: "flag";
    "value" [1..=255; 1] in SIGNED,
        |v, i| v.state.value(Value(i[0] as u8)).into(),
        |s, i, n| change(s, |state| state.set_value(Value(i[0] as u8), n as i32)),
        named_by: "value", lacks: |id| (1000..=1009).contains(&id).then(|| LOCAL.into());
    "item" [HALF, HALF; 1] in HALF,
        |v, i| v.engine.count(i.get(1).map(|id| id as u16), Some(i[0] as u16)).into(),
        set_item, named_by: "item";
    "map" in HALF, |v, _| v.state.map.into(), |s, _, n| store(&mut state(s).map, n as u16);
    "event_file" in HALF,
        |v, _| v.state.event_file.into(),
        |s, _, n| store(&mut state(s).event_file, n as u16);
    "clock" in WORD, |v, _| v.state.clock.into(), |s, _, n| store(&mut state(s).clock, n as u32),
        is_recorded: false;
    "clock_running" in BIT,
        |v, _| v.state.clock_running.into(),
        |s, _, n| store(&mut state(s).clock_running, n != 0);
    "fading" in BIT, |v, _| v.state.fading.into(), |s, _, n| store(&mut state(s).fading, n != 0);
    "hero" in HALF, |v, _| v.state.hero.into(), |s, _, n| store(&mut state(s).hero, n as u16);
    "party" [1..=5; 1] in HALF,
        |v, i| v.state.party[i[0] as usize - 1].into(),
        |s, i, n| store(&mut state(s).party[i[0] as usize - 1], n as u16);
    "list" [HALF; 1] in HALF,
        |v, i| v.state.list(i[0] as u16).into(),
        |s, i, n| change(s, |state| state.set_list(i[0] as u16, n as u16));
    "random" in WORD,
        |v, _| v.state.random.0.into(),
        |s, _, n| store(&mut state(s).random.0, n as u32), is_recorded: false;
    "condition" [4..=0x13, WORD, WORD; 1] in SIGNED,
        |v, i| v.engine.answer(Query::new(i[0] as u8, [i[1], i[2]])).unwrap_or(0).into(),
        |s, i, n| hold(s, Key::Condition(i[0] as u8, i.get(1), i.get(2)), n);
    "trigger" [BYTE; 1] in BIT,
        |v, i| v.engine.get(Key::Trigger(i[0] as u8)).into(),
        |s, i, n| hold(s, Key::Trigger(i[0] as u8), n);
    "property" [2..=5, WORD; 2] in SIGNED,
        |v, i| v.engine.get(Key::Property(i[0] as u8, i[1])).into(),
        |s, i, n| hold(s, Key::Property(i[0] as u8, i[1]), n);
    "character" [HALF; 1] in HALF,
        |v, i| v.engine.get(Key::Character(i[0] as u16)).into(),
        |s, i, n| hold(s, Key::Character(i[0] as u16), n);
    "reply" [BYTE; 1] in SIGNED,
        |v, i| v.engine.get(Key::Reply(i[0] as u8)).into(),
        |s, i, n| hold(s, Key::Reply(i[0] as u8), n);
};
