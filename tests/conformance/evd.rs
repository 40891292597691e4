//! One EVD case: the host's actions, the engine's answers, and what should come of them.

use std::collections::VecDeque;
use std::path::PathBuf;

use evrecomp_runtime::Position;
use evrecomp_runtime::evd::*;
use serde_json::{Map, Value as Json, json};

use super::{Tally, bytes, compare, int, numbered, tally};

pub fn scripts(case: &Json) -> Vec<(String, Vec<u8>)> {
    case["scripts"]
        .as_object()
        .unwrap()
        .iter()
        .map(|(name, hex)| (name.clone(), bytes(hex)))
        .collect()
}

/// With `compiled`, every script of every case must be found in it.
pub fn run(compiled: Option<Game>, files: &[PathBuf]) -> Tally {
    tally(files, |case| {
        let mut game = compiled.clone().unwrap_or_default();
        scripts(case)
            .iter()
            .try_for_each(|(name, bytes)| game.load(name, bytes).map(drop))
            .map_err(|error| error.to_string())?;
        if compiled.is_some() && game.interpreted().next().is_some() {
            return Err("a script was not compiled".into());
        }
        compare(&case["expect"], &play(&game, case)?)
    })
}

fn play(game: &Game, case: &Json) -> Result<Json, String> {
    let answers =
        case["answers"].as_array().unwrap().iter().map(|answer| int(answer) as i32).collect();
    let (mut machine, mut host) = (
        Machine::new(game),
        Engine { game, writes: &case["writes"], answers, commands: 0, events: Vec::new() },
    );
    let (init, state) = (&case["init"], machine.state_mut());
    (state.event_file, state.map, state.hero) =
        (int(&init["event_file"]) as u16, int(&init["map"]) as u16, int(&init["hero"]) as u16);
    state.party = std::array::from_fn(|place| int(&init["party"][place]) as u16);
    set(state, init);
    let before = state.clone();

    let mut frames = Vec::new();
    for frame in 0..int(&case["frames"]) {
        for action in
            case["host"].as_array().unwrap().iter().filter(|action| action["frame"] == frame)
        {
            act(&mut machine, &mut host, action);
        }
        machine.frame(&mut host);
        let slots = machine.slots().map(|(id, slot)| match machine.position(id) {
            Some(Position::Offset(cursor)) => {
                json!([id.number(), game.name(slot.script()), cursor.0])
            }
            _ => Json::Null,
        });
        frames.push(json!({ "events": std::mem::take(&mut host.events), "slots": slots.collect::<Vec<_>>() }));
    }
    if !host.answers.is_empty() {
        return Err("answers are left over".into());
    }

    let after = machine.state();
    let flags = (0..Flag::COUNT).map(Flag).filter(|&flag| before.flag(flag) != after.flag(flag));
    let values =
        (1..=u8::MAX).map(Value).filter(|&value| before.value(value) != after.value(value));
    let records = machine.slots().filter(|(_, slot)| slot.character != Character::default() || slot.locals != [0; 10]).map(|(id, slot)| {
        let locals: Map<_, _> = (1000..).zip(slot.locals).filter(|local| local.1 != 0).map(|(id, number)| (format!("{id}"), number.into())).collect();
        json!({ "slot": id.number(), "character": [slot.character.id, slot.character.variant], "locals": locals })
    });
    Ok(json!({
        "frames": frames,
        "flags": flags.map(|flag| (flag.0.to_string(), u8::from(after.flag(flag)).into())).collect::<Map<_, _>>(),
        "values": values.map(|value| (value.0.to_string(), after.value(value).into())).collect::<Map<_, _>>(),
        "event_file": after.event_file,
        "records": records.collect::<Vec<_>>(),
    }))
}

/// Sets whichever of these fields are present.
fn set(state: &mut State, fields: &Json) {
    // Flags come as a list of those to set, or as an object of 0 and 1.
    for flag in fields["flags"].as_array().into_iter().flatten() {
        state.set_flag(Flag(int(flag).min(0xFFFF) as u16), true);
    }
    numbered(&fields["flags"])
        .for_each(|(flag, on)| state.set_flag(Flag(flag.min(0xFFFF) as u16), int(on) != 0));
    for (id, number) in numbered(&fields["values"]).filter(|entry| (1..=255).contains(&entry.0)) {
        state.set_value(Value(id as u8), int(number) as i32);
    }
    if fields["lists"].is_object() {
        state
            .lists()
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|(character, _)| state.set_list(character, 0));
        numbered(&fields["lists"])
            .for_each(|(character, list)| state.set_list(character as u16, int(list) as u16));
    }
    state.clock = fields["clock"].as_u64().map_or(state.clock, |clock| clock as u32);
    state.held = fields["held"].as_u64().map_or(state.held, |pad| pad as u16);
    state.pressed = fields["pressed"].as_u64().map_or(state.pressed, |pad| pad as u16);
    state.fading = fields["fading"].as_u64().map_or(state.fading, |fading| fading != 0);
}

fn act(machine: &mut Machine, host: &mut Engine<'_>, action: &Json) {
    let (number, game) = (|key: &str| int(&action[key]), host.game);
    let slot = || u8::try_from(number("slot")).ok().and_then(SlotId::new);
    let character = || Character {
        id: int(&action["character"][0]) as u16,
        variant: int(&action["character"][1]) as u8,
    };
    let script = || game.script(action["script"].as_str().unwrap()).unwrap();
    match action["do"].as_str().unwrap() {
        "start" => {
            let start = Start::new(StartMode(number("mode") as u8), number("number") as u16);
            let start = start.character(character()).progress(number("percent") as u32);
            machine.start(host, slot().map_or(start, |slot| start.in_slot(slot)));
        }
        "stop" => machine.stop(host, slot().unwrap()),
        "suspend" => machine.suspend(slot().unwrap(), number("on") != 0),
        "set" => set(machine.state_mut(), action),
        "animate" => machine.animate(
            host,
            script(),
            character(),
            number("after") as i32,
            number("until") as i32,
        ),
        "schedule" => _ = machine.schedule(host, script(), character(), number("second") as u32),
        other => panic!("unknown action {other}"),
    }
}

struct Engine<'a> {
    game: &'a Game,
    writes: &'a Json,
    answers: VecDeque<i32>,
    commands: usize,
    events: Vec<Json>,
}

impl Engine<'_> {
    fn note(&mut self, kind: &str, origin: Origin, details: &[Json]) {
        let head = [kind.into(), self.game.name(origin.script).into(), origin.offset.0.into()];
        self.events.push([&head[..], details].concat().into());
    }

    fn ask(&mut self, origin: Origin, question: &str, detail: impl Into<Json>) -> i32 {
        self.note("ask", origin, &[question.into(), detail.into()]);
        self.answers.pop_front().unwrap_or(0)
    }
}

impl Host for Engine<'_> {
    fn command(&mut self, cx: &mut Context<'_>, command: Command<'_>) {
        self.note("command", cx.origin(), &[command.opcode().0.into()]);
        for write in
            self.writes.as_array().unwrap().iter().filter(|write| write["command"] == self.commands)
        {
            set(cx, write);
            for (id, number) in
                numbered(&write["values"]).filter(|entry| (1000..1010).contains(&entry.0))
            {
                cx.locals[id as usize - 1000] = int(number) as i32;
            }
        }
        self.commands += 1;
    }

    fn test(&mut self, cx: &Context<'_>, query: Query) -> bool {
        self.ask(cx.origin(), "test", query.base) != 0
    }

    fn number(&mut self, cx: &Context<'_>, query: Query) -> i32 {
        self.ask(cx.origin(), "number", query.base)
    }

    fn random(&mut self, origin: Origin, _: &mut Random) -> i32 {
        self.ask(origin, "random", 0)
    }

    fn read(&mut self, cx: &Context<'_>, property: Property) -> i32 {
        self.ask(cx.origin(), "read", property.domain as u8)
    }

    fn write(&mut self, cx: &mut Context<'_>, property: Property, number: i32) {
        self.note(
            "store",
            cx.origin(),
            &[(property.domain as u8).into(), property.word.into(), number.into()],
        );
    }

    fn character(&mut self, cx: &Context<'_>, word: CharacterWord) -> u16 {
        self.ask(cx.origin(), "character", word.code()) as u16
    }

    fn trigger(&mut self, cx: &Context<'_>, trigger: &Trigger) -> bool {
        self.ask(cx.origin(), "trigger", trigger.kind) != 0
    }

    fn fault(&mut self, _: &Context<'_>, fault: Fault) {
        self.note("fault", fault.origin, &[fault.kind.to_string().into()]);
    }
}
