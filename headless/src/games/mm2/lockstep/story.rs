//! A stretch of an MM2 script in words.

use std::ops::Range;

use evrecomp_runtime::Position;
use evrecomp_runtime::mm2::*;
use fastrand::Rng;

use super::recorder::{Call, Recorder};
use super::setting::{self, Case, Entry, Setting};
use crate::verify::{MOST_WAITS, Story, Subject};

const YES_OR_NO: &str = "asks yes or no";
const MEMBER: &str = "asks for a member";
const LINE: &str = "asks for a line";

const NUMBERS: [(&str, Field); 9] = [
    ("gold", Field::GOLD),
    ("gems", Field::GEMS),
    ("hit points", Field::HIT_POINTS),
    ("experience", Field::EXPERIENCE),
    ("sex", Field::at(Member::SEX as u8, 1)),
    ("race", Field::at(Member::RACE as u8, 1)),
    ("class", Field::at(Member::CLASS as u8, 1)),
    ("status", Field::at(Member::STATUS as u8, 1)),
    ("skills", Field::at(Member::SKILLS as u8, 1)),
];

/// Six ids, then their charges, then their flags. The state decides which place an item gets.
const ITEMS: [(&str, Range<usize>); 2] =
    [("worn items", Member::WORN..Member::PACK), ("pack", Member::PACK..Member::PACK + 18)];

/// The stories of the original and of the patched game.
pub fn stories(games: [&Game; 2], script: &Subject, case: &Case) -> Option<[Story; 2]> {
    let (record, number) = (RecordId(script.source as u8), script.number? as u8);
    let is_shared = |record, number, offset| {
        games.iter().all(|game| Machine::new(game).place(record, number, offset).is_some())
    };
    if matches!(case.entry, Entry::At(offset) if !is_shared(record, number, offset)) {
        return Some(Story::of_lost_wait());
    }
    let tell = |game: &Game| {
        let (mut rng, mut story) = (Rng::with_seed(case.seed), Story::default());
        let (mut machine, mut host) =
            (Machine::new(game), Recorder::new(case, Some((record, number))));
        let settings = [everyday_numbers(&mut rng), case.settings.clone()].concat();
        let first = setting::state(record, &settings, &mut rng);
        machine.state_mut().clone_from(&first);
        machine.set_tracing(true);
        let mut result = if let Entry::At(offset) = case.entry {
            machine.place(record, number, offset);
            machine.resume(&mut host, Answer::Continue)
        } else {
            machine.enter(&mut host, record, number)
        };
        let mut waits = 0;
        loop {
            host.end_turn(&machine, result);
            host.record.calls.drain(..).for_each(|seen| call(&mut story, seen.call));
            let request = match result {
                Ok(Step::Wait(request)) => request,
                Ok(Step::Done) => break story.tell("ends", None),
                Err(Error::Fault(fault)) => {
                    break story.tell(format!("faults: it {}", fault.kind), None);
                }
                Err(error) => break story.tell(error.to_string(), None),
            };
            let (kind, text) = words(request);
            let answer = match machine.position() {
                None => break story.tell(format!("ends with {text}"), None),
                Some((record, number, Position::Offset(at))) if is_shared(record, number, at) => {
                    story.wait = Some((at, kind));
                    break story.tell(format!("{text}, to go on at {at}"), None);
                }
                _ if waits == MOST_WAITS => break story.tell("goes on asking", None),
                _ => any_answer(request, machine.state(), &mut rng),
            };
            let (outcome, said) = match answer {
                Answer::Yes => (": yes", Some("yes".into())),
                Answer::No => (": no", Some("no".into())),
                Answer::Cancel => (": none", Some("no member".into())),
                Answer::Member(member) => ("", Some(format!("member {member}"))),
                Answer::Line(line) => ("", Some(format!("{line:?}"))),
                _ => ("", None),
            };
            story.tell(text + outcome, None);
            story.answers.extend(said);
            (result, waits) = (machine.resume(&mut host, answer), waits + 1);
        }
        changes(&mut story, &first, machine.state());
        story.answer_to = vec![
            (YES_OR_NO, if first.cond != 0 { "yes" } else { "no" }.into()),
            (MEMBER, format!("member {}", first.selected)),
            (LINE, format!("\"{}\"", first.typed.trim_ascii_end().escape_ascii())),
        ];
        Story { edges: host.record.steps.edges, ..story }
    };
    let mut stories = games.map(|game| Story::of(|| tell(game)));
    drop_scratch(&mut stories);
    Some(stories)
}

/// Gold and the like of every size, since a random 32-bit purse would pay any price.
fn everyday_numbers(rng: &mut Rng) -> Vec<Setting> {
    let fields = NUMBERS.iter().map(|it| it.1).filter(|field| field.width > 1);
    let places = fields.flat_map(|field| (0..8).map(move |member| (field, Some(member))));
    let bits = rng.u32(4..=20);
    let setting = |(Field { base, width, .. }, member)| Setting::Field {
        member,
        base,
        width,
        number: rng.u32(..1 << bits),
    };
    places.map(setting).collect()
}

/// Nearly every edit changes `cond` and what is to be repainted. They are told only if nothing else
/// differs or, for `cond`, if both sides go on from the same wait and so may test it.
fn drop_scratch(stories: &mut [Story; 2]) {
    let goes_on = stories[0].wait.is_some() && stories[0].wait == stories[1].wait;
    let is_told =
        |name: &str| !matches!(name, "redraw" | "repainting") && (name != "cond" || goes_on);
    let [original, patch] =
        stories.each_ref().map(|it| it.changes.iter().filter(|change| is_told(change.0)));
    if !original.eq(patch) || stories[0].deeds != stories[1].deeds {
        stories.iter_mut().for_each(|story| story.changes.retain(|name, _| is_told(name)));
    }
}

/// One that is taken, so that the question is not asked again.
fn any_answer(request: Request, state: &State, rng: &mut Rng) -> Answer<'static> {
    let living = (1..).zip(state.party()).filter(|it| it.1.status() < 0x81).map(|it| it.0);
    match request {
        Request::YesNo { .. } => [Answer::Yes, Answer::No][rng.usize(..2)],
        Request::Member { .. } if rng.u8(..8) == 0 => Answer::Cancel,
        Request::Member { .. } => {
            rng.choice(Vec::from_iter(living)).map_or(Answer::Cancel, Answer::Member)
        }
        Request::Line => Answer::Line("Word"),
        _ => Answer::Continue,
    }
}

/// The kind of a wait, and all of it.
fn words(request: Request) -> (&'static str, String) {
    let (kind, animate) = match request {
        Request::YesNo { animate } => (YES_OR_NO, animate),
        Request::Member { animate } => (MEMBER, animate),
        Request::Line => (LINE, false),
        Request::Key { animate } => ("waits for a key", animate),
        Request::Delay { ticks } => return ("", format!("waits {ticks} ticks")),
        Request::Pause { periods } => return ("", format!("waits {periods} periods")),
        Request::Combat { mode, monsters } => {
            return ("", format!("a fight of mode {mode:#x} with {monsters:?}"));
        }
        Request::Service { selector } => return ("", format!("service {selector:#04x}")),
        other => return ("", format!("{other:?}")),
    };
    (kind, format!("{kind}{}", if animate { " (animated)" } else { "" }))
}

fn call(story: &mut Story, call: Call) {
    let text = match call {
        Call::Text(style, text) => format!("shows {text:?} as {style:?}"),
        Call::Picture(id, place) => format!("shows picture {id} at place {place}"),
        Call::Sound(sound) => format!("plays sound {sound}"),
        Call::Roll(low, high) => format!("rolls from {low} to {high}"),
        Call::Travel { .. } => "moves the party".into(),
        Call::Finish(redraw) => {
            story.note("repainting", redraw);
            "finishes".into()
        }
    };
    story.tell(text, None);
}

/// Nothing is named after a place that the state decides, such as a member or a cell.
fn changes(story: &mut Story, old: &State, new: &State) {
    macro_rules! fields {
        ($format:literal: $($name:ident)*) => {$(
            if old.$name != new.$name {
                story.note(stringify!($name), format_args!($format, old.$name, new.$name));
            }
        )*};
    }
    fields!("{} -> {}": cond selected era gate screen x y here won rescan redraw ward size moved year);
    fields!("{:?} -> {:?}": days);
    if old.loot != new.loot {
        let items = new.loot.items.iter().filter(|it| it.item != Item(0));
        let items = items.map(|it| format!(", {}", item_words([it.item.0, it.charge, it.flag])));
        let Loot { gold, gems, .. } = new.loot;
        story.note("loot", format_args!("{gold} gold, {gems} gems{}", String::from_iter(items)));
    }
    story.change(
        "typed",
        old.typed.escape_ascii().to_string(),
        new.typed.escape_ascii().to_string(),
    );
    for variable in Variable::all().filter(|&variable| variable != Variable::ERA) {
        let name = format_args!("variable {:#04x}", variable.0);
        story.change(name, old.variable(variable), new.variable(variable));
    }
    for cell in 0..old.cells.len() {
        let [from, to] = [old, new].map(|state| (state.walls[cell], state.cells[cell]));
        if from != to {
            story.note(
                "map",
                format_args!("cell {},{} {from:02x?} -> {to:02x?}", cell & 15, cell >> 4),
            );
        }
    }
    for (number, (before, after)) in (1..).zip(old.members.iter().zip(&new.members)) {
        if before == after {
            continue;
        }
        let who = if old.size == 1 { String::new() } else { format!("member {number} ") };
        let mut note = |name: &str, from: u32, to: u32| {
            if from != to {
                story.note(name, format_args!("{who}{from} -> {to}"));
            }
        };
        note("roster number", before.roster.into(), after.roster.into());
        NUMBERS.iter().for_each(|&(name, field)| note(name, before.get(field), after.get(field)));
        let is_named = |byte: &usize| {
            NUMBERS.iter().any(|(_, it)| (it.base..it.base + it.width).contains(&(*byte as u8)))
                || ITEMS.iter().any(|it| it.1.contains(byte))
        };
        for byte in (0..before.record.len())
            .filter(|&it| before.record[it] != after.record[it] && !is_named(&it))
        {
            note(
                &format!("record byte {byte}"),
                before.record[byte].into(),
                after.record[byte].into(),
            );
        }
        for (name, bytes) in ITEMS {
            for place in 0..6 {
                let item = |member: &Member| {
                    [0, 6, 12].map(|part| member.record[bytes.start + place + part])
                };
                let [from, to] = [before, after].map(item);
                if from != to {
                    story.note(
                        name,
                        format_args!(
                            "{who}place {} {} -> {}",
                            place + 1,
                            item_words(from),
                            item_words(to)
                        ),
                    );
                }
            }
        }
    }
}

fn item_words(item: [u8; 3]) -> String {
    match item {
        [0, 0, 0] => "empty".into(),
        [id, 0, 0] => format!("item {id}"),
        [id, charge, flag] => format!("item {id} (charge {charge}, flag {flag:#x})"),
    }
}

pub fn describe(setting: Setting) -> String {
    let who =
        |member: Option<u8>| member.map_or("each member".into(), |it| format!("member {}", it + 1));
    match setting {
        Setting::Cond(cond) => format!("cond = {cond}"),
        Setting::Selected(member) => format!("selected = {member}"),
        Setting::Won(won) => format!("won = {won}"),
        Setting::Size(size) => format!("a party of {size}"),
        Setting::Era(era) => format!("era = {era}"),
        Setting::GateClosed(closed) => {
            format!("the era is{} the map's", if closed { " not" } else { "" })
        }
        Setting::Day(day) => format!("day = {day}"),
        Setting::Variable(id, number) => format!("variable {id:#04x} = {number}"),
        Setting::Typed(line) => format!("typed = \"{}\"", line.trim_ascii_end().escape_ascii()),
        Setting::Field { member, base, width, number } => {
            let known = NUMBERS.iter().find(|it| it.1 == Field::at(base, width));
            let name = known.map_or(format!("record byte {base}"), |it| it.0.into());
            format!("{name} of {} = {number}", who(member))
        }
        Setting::Bits { byte, mask, bits } => {
            format!("record byte {byte} of each member & {mask:#04x} = {:#04x}", bits & mask)
        }
        Setting::Roster(member, roster) => format!("roster number of {} = {roster}", who(member)),
        Setting::Carry { item, count } => format!("the party has {count} of item {item}"),
        Setting::PacksFull(full) => {
            if full { "all packs are full" } else { "all packs have room" }.into()
        }
        Setting::Roll { nth: Some(nth), result } => format!("roll {} gives {result}", nth + 1),
        Setting::Roll { nth: None, result } => format!("every roll gives {result}"),
    }
}
