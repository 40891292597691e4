//! What the headless host takes engine commands to do. The game's engine is largely undocumented,
//! so these are stated defaults, listed in docs/replay.md. Movies depend on them: keep them.

use evrecomp_runtime::evd::{
    CharacterWord, Command, CommandView as View, Context, Opcode, Value, Watch,
};

use super::engine::{Engine, Key};

const RESULT: Value = Value(17);
const WINDOW_REPLY: Value = Value(18);

/// The id that a character word names.
pub fn resolve(engine: &Engine, cx: &Context<'_>, word: CharacterWord) -> u16 {
    cx.resolve(word).map_or_else(|| engine.get(Key::Character(word.code())) as u16, |who| who.id)
}

/// Whose items are meant. A script without a default character deals with the hero.
pub fn holder(cx: &Context<'_>, character: u16) -> u16 {
    if character == 0 { cx.hero } else { character }
}

/// All the state that a command reads or writes, if repeating it changes nothing more.
pub fn touches(opcode: Opcode) -> Option<&'static [Watch]> {
    match opcode {
        Opcode::WINDOW_SEND => Some(&[Watch::Value(WINDOW_REPLY)]),
        Opcode::FIGHTER_CONTROL | Opcode::FIGHTER_CLONE => Some(&[Watch::Value(RESULT)]),
        Opcode::FIGHTER_LIST
        | Opcode::INVENTORY
        | Opcode::PARTY_EDIT
        | Opcode::NPC_SCHEDULE
        | Opcode::NPC_CHANGE_MAP
        | Opcode::TIME_SOURCE
        | Opcode::CLOCK_RUN
        | Opcode::CLOCK_SET
        | Opcode::MAP_LOAD
        | Opcode::MAP_SETUP => None,
        _ => Some(&[]),
    }
}

/// Which effects the commands have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rules {
    Current,
    /// Those under which save states of version 1 were made. They only serve to tell whether such
    /// a state comes from a movie.
    Version1,
}

/// Makes a command's writes. One that lacks its operands does nothing.
pub fn carry_out(engine: &mut Engine, cx: &mut Context<'_>, command: Command<'_>, rules: Rules) {
    let is_old = rules == Rules::Version1;
    let opcode = command.opcode();
    let reply = || engine.get(Key::Reply(opcode.0));
    let map = |cx: &Context<'_>, map: u16, is_value| {
        if is_value { read_value(cx, map) as u16 } else { map }
    };
    // Scripts poll with these, and they need no decoding.
    match opcode {
        Opcode::WINDOW_SEND => return cx.set_value(WINDOW_REPLY, reply()),
        Opcode::FIGHTER_CONTROL | Opcode::FIGHTER_CLONE => return cx.set_value(RESULT, reply()),
        _ => {}
    }
    match command.view() {
        View::FighterList { result, .. } => return write_value(cx, result, reply()),
        View::ClockRun { .. } if is_old => return cx.clock_running = command.arg() & 1 != 0,
        View::ClockRun { .. } => {
            let arg = command.arg();
            let switch = [arg >> 6, arg & 3].into_iter().find(|field| matches!(field, 1 | 2));
            return cx.clock_running = switch.map_or(cx.clock_running, |field| field == 2);
        }
        View::ClockSet { minute, hour, day, .. } => {
            return cx.clock = frames([0, 0, minute.into(), hour.into(), day.into()]);
        }
        View::Inventory { action, character, item_and_count: Some((item, count)), .. } => {
            let key = Key::Item { character: holder(cx, resolve(engine, cx, character)), item };
            let result =
                if action == 0 { give(engine, key, count) } else { take(engine, key, count) };
            cx.set_value(RESULT, if is_old && action == 0 { 1 } else { result });
        }
        _ if opcode == Opcode::INVENTORY => cx.set_value(RESULT, reply()),
        View::PartyEdit { action, character, .. } => {
            let id = resolve(engine, cx, character);
            edit_party(cx, if is_old { [1, 0, 3, 3][usize::from(action)] } else { action }, id);
        }
        View::NpcChangeMap { map: Some(id), map_is_value, .. } if !is_old => {
            cx.map = map(cx, id, map_is_value);
        }
        View::NpcSchedule { character, list, .. } => {
            let character = resolve(engine, cx, character);
            engine.set(Key::PreviousList(character), cx.list(character).into());
            cx.set_list(character, list);
        }
        View::TimeSource { source, action, operand, .. } => {
            time_source(engine, cx, source, action, operand)
        }
        View::MapLoad { slot, map: id, map_is_value, .. } => {
            cx.map = map(cx, id, map_is_value);
            engine.set(Key::Background(slot), cx.map.into());
        }
        View::MapSetup => _ = engine.set(Key::MapSetup, i32::from(cx.map) + 1),
        _ => return,
    }
    // The arms that come this far can change an answer, or leave work for after the frame.
    cx.interrupt();
}

/// Says how many items were added.
fn give(engine: &mut Engine, key: Key, count: u16) -> i32 {
    let held = engine.get(key);
    let total = held.saturating_add(count.into());
    engine.set(key, total);
    total - held
}

/// Takes items if there are enough, and says whether there were.
fn take(engine: &mut Engine, key: Key, count: u16) -> i32 {
    let left = engine.get(key).saturating_sub(count.into());
    if left >= 0 {
        engine.set(key, left);
    }
    (left >= 0).into()
}

fn edit_party(cx: &mut Context<'_>, action: u8, id: u16) {
    let (from, to) = match action {
        0 => (id, 0),
        1 if !cx.party.contains(&id) => (0, id),
        2 => return cx.hero = id,
        _ => return,
    };
    if let Some(place) = cx.party.iter_mut().find(|place| **place == from) {
        *place = to;
    }
}

/// Frames to a frame, second, minute, hour and day.
const UNITS: [u32; 5] = [1, 60, 3_600, 216_000, 5_184_000];

fn frames(fields: [u32; 5]) -> u32 {
    let parts = fields.into_iter().zip(UNITS).map(|(field, unit)| field.wrapping_mul(unit));
    parts.fold(0, u32::wrapping_add)
}

fn time_source(engine: &mut Engine, cx: &mut Context<'_>, source: u8, action: u8, word: u32) {
    let now = if source == 0 { cx.clock } else { engine.get(Key::Time(source)) as u32 };
    let time = match action {
        0 => frames(std::array::from_fn(|i| {
            let (shift, all_ones) = [(0, 63), (6, 63), (12, 63), (18, 31), (23, 511)][i];
            let current = UNITS.get(i + 1).map_or(now, |larger| now % larger) / UNITS[i];
            Some(word >> shift & all_ones).filter(|&field| field != all_ones).unwrap_or(current)
        })),
        1 => return write_value(cx, word as u16, now as i32),
        2 => read_value(cx, word as u16) as u32,
        _ => return,
    };
    match source {
        0 => cx.clock = time,
        _ => _ = engine.set(Key::Time(source), time as i32),
    }
}

fn read_value(cx: &Context<'_>, id: u16) -> i32 {
    match id {
        1..=255 => cx.value(Value(id as u8)),
        1000..=1009 => cx.locals[id as usize - 1000],
        _ => 0,
    }
}

fn write_value(cx: &mut Context<'_>, id: u16, number: i32) {
    match id {
        1..=255 => cx.set_value(Value(id as u8), number),
        1000..=1009 => cx.locals[id as usize - 1000] = number,
        _ => {}
    }
}

/// The text that a command prints.
pub fn printed_text(command: Command<'_>) -> Option<String> {
    if let View::TextPrint { text } = command.view() { Some(text.into()) } else { None }
}
