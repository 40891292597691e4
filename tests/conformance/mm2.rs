//! One MM2 case: a scan, the services' answers, and what should come of them.

use std::collections::VecDeque;
use std::path::PathBuf;

use evrecomp_runtime::mm2::*;
use serde_json::{Map, Value, json};

use super::{Tally, bytes, compare, int, tally};

/// The 71 records of a case that brings its own.
pub fn own_records(case: &Value) -> Option<Vec<Vec<u8>>> {
    let records = case["records"].as_object()?;
    Some(
        RecordId::all()
            .map(|id| records.get(&id.0.to_string()).map_or(vec![0, 0, 0, 3, 0, 0xFF], bytes))
            .collect(),
    )
}

/// `paths` are the event file, the base states and the case files. `compiled` is the code that
/// ports ship, then the tracing build, which alone can show each instruction.
pub fn run(compiled: Option<[Game; 2]>, paths: &[PathBuf]) -> Tally {
    let file = std::fs::read(&paths[0]).unwrap();
    let states: Value = serde_json::from_slice(&std::fs::read(&paths[1]).unwrap()).unwrap();
    let record = |entry: &[u8]| {
        let start = u32::from_be_bytes(entry[..4].try_into().unwrap()) as usize;
        file[start..][..u16::from_be_bytes([entry[4], entry[5]]).into()].to_vec()
    };
    let real: Vec<_> = file.chunks(6).take(71).map(record).collect();
    let with = |mut game: Game, records: &[Vec<u8>]| {
        RecordId::all().zip(records).for_each(|(id, bytes)| game.load(id, bytes).unwrap());
        game
    };
    let engines = match compiled.clone() {
        Some([plain, traced]) => vec![(with(plain, &real), false), (with(traced, &real), true)],
        None => vec![(with(Game::default(), &real), true)],
    };
    tally(&paths[2..], |case| {
        let own = own_records(case);
        engines.iter().try_for_each(|(game, traces)| {
            let game = own.as_ref().map_or(game.clone(), |records| with(game.clone(), records));
            if compiled.is_some() && game.interpreted().next().is_some() {
                return Err("a record was not compiled".into());
            }
            let mut expected = case["expect"].clone();
            if !traces {
                expected.as_object_mut().unwrap().remove("trace");
            }
            compare(
                &expected,
                &play(
                    &game,
                    own.as_ref().unwrap_or(&real),
                    &states[case["base"].as_str().unwrap()],
                    case,
                )?,
            )
        })
    })
}

fn play(game: &Game, records: &[Vec<u8>], base: &Value, case: &Value) -> Result<Value, String> {
    let (mut machine, entry) = (Machine::new(game), &case["entry"]);
    let place = ["screen", "x", "y"].map(|key| (key, &entry[key]));
    let given = [base, &case["set"]]
        .into_iter()
        .flat_map(|fields| fields.as_object().into_iter().flatten());
    for (key, number) in given.map(|(key, number)| (key.as_str(), number)).chain(place) {
        access(machine.state_mut(), key, Some(int(number) as u32));
    }
    let mut before = machine.state().clone();
    machine.set_tracing(true);

    let inputs = case["inputs"].as_array().unwrap().iter().cloned().collect();
    let mut host = Stubs { records, inputs, calls: Vec::new(), trace: Vec::new(), running: None };
    let mut step = match entry["facing"].as_str() {
        Some(letter) if entry["kind"] == "scan" => machine.scan(
            &mut host,
            Facing::ALL.into_iter().find(|facing| letter.starts_with(facing.letter())).unwrap(),
        ),
        _ => machine.enter(
            &mut host,
            RecordId(int(&entry["record"]) as u8),
            int(&entry["script"]) as u8,
        ),
    };
    while let Ok(Step::Wait(request)) = step {
        let input = host.serve(request, machine.state_mut())?;
        let answer = match (request, input.as_u64()) {
            (Request::YesNo { .. }, Some(0)) => Answer::No,
            (Request::YesNo { .. }, _) => Answer::Yes,
            (Request::Member { .. }, Some(0)) => Answer::Cancel,
            (Request::Member { .. }, Some(member)) => Answer::Member(member as u8),
            (Request::Line, _) => Answer::Line(input.as_str().unwrap()),
            _ => Answer::Continue,
        };
        step = machine.resume(&mut host, answer);
    }
    // An instruction that faults is not in the trace.
    if !matches!(step, Err(Error::Fault(fault)) if host.running.is_some_and(|running| running.0 == fault.origin))
    {
        host.complete(machine.state());
    }
    if !host.inputs.is_empty() {
        return Err("inputs are left over".into());
    }
    let mut after = machine.state().clone();
    let differences = keys().filter(|_| step.is_ok()).filter_map(|key| {
        let number = access(&mut after, &key, None);
        (number != access(&mut before, &key, None)).then(|| (key, number.into()))
    });
    let changes: Map<_, _> = differences.collect();
    Ok(
        json!({ "end": if step.is_ok() { "ok" } else { "fault" }, "trace": host.trace, "calls": host.calls, "changes": changes }),
    )
}

pub fn keys() -> impl Iterator<Item = String> {
    let single = "screen x y era gate year cond selected won moved rescan redraw here ward size loot.gold loot.gems loot.ready";
    let rows = [
        ("day", 10),
        ("typed", 10),
        ("var", 0x84),
        ("wall", 256),
        ("cell", 256),
        ("loot.item", 3),
        ("loot.charge", 3),
        ("loot.flag", 3),
    ];
    let members = (1..=8).flat_map(|member| {
        (0..130).map(move |byte| format!("pc.{member}.{byte}")).chain([format!("roster.{member}")])
    });
    let rows = rows
        .into_iter()
        .flat_map(|(name, count)| (0..count).map(move |index| format!("{name}.{index}")));
    single.split(' ').map(String::from).chain(rows).chain(members)
}

/// Reads the number that a key names, after setting it to `new`.
pub fn access(state: &mut State, key: &str, new: Option<u32>) -> u32 {
    fn at<T: Copy + Into<u32> + TryFrom<u32, Error: std::fmt::Debug>>(
        place: &mut T,
        new: Option<u32>,
    ) -> u32 {
        *place = new.map_or(*place, |new| new.try_into().unwrap());
        (*place).into()
    }
    let (name, indexes) = key.split_at(key.find(|c: char| c.is_ascii_digit()).unwrap_or(key.len()));
    let mut indexes = indexes.split('.').map(|index| index.parse::<usize>().unwrap_or(0));
    let index = indexes.next().unwrap();
    let byte = match name.trim_end_matches('.') {
        "year" => return at(&mut state.year, new),
        "moved" => return at(&mut state.moved, new),
        "day" => return at(&mut state.days[index], new),
        "loot.gold" => return at(&mut state.loot.gold, new),
        "loot.gems" => return at(&mut state.loot.gems, new),
        "var" => {
            new.inspect(|&new| state.set_variable(Variable(index as u8), new as u8));
            return state.variable(Variable(index as u8)).into();
        }
        "screen" => &mut state.screen,
        "x" => &mut state.x,
        "y" => &mut state.y,
        "era" => &mut state.era,
        "gate" => &mut state.gate,
        "cond" => &mut state.cond,
        "selected" => &mut state.selected,
        "won" => &mut state.won,
        "rescan" => &mut state.rescan,
        "redraw" => &mut state.redraw,
        "here" => &mut state.here,
        "ward" => &mut state.ward,
        "size" => &mut state.size,
        "typed" => &mut state.typed[index],
        "wall" => &mut state.walls[index],
        "cell" => &mut state.cells[index],
        "loot.ready" => &mut state.loot.ready,
        "loot.item" => &mut state.loot.items[index].item.0,
        "loot.charge" => &mut state.loot.items[index].charge,
        "loot.flag" => &mut state.loot.items[index].flag,
        "roster" => &mut state.members[index - 1].roster,
        "pc" => &mut state.members[index - 1].record[indexes.next().unwrap()],
        other => panic!("unknown key {other}"),
    };
    at(byte, new)
}

pub fn digest(bytes: &[u8]) -> u32 {
    bytes.iter().fold(0x811C_9DC5, |hash, &byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

struct Stubs<'a> {
    records: &'a [Vec<u8>],
    inputs: VecDeque<Value>,
    calls: Vec<Value>,
    trace: Vec<Value>,
    /// The instruction under way, and its opcode.
    running: Option<(Origin, u8)>,
}

impl Stubs<'_> {
    fn complete(&mut self, state: &State) {
        self.trace.extend(
            self.running
                .take()
                .map(|(at, opcode)| json!([at.record.0, at.offset.0, opcode, state.cond])),
        );
    }

    /// Records a request, and returns its input if it takes one.
    fn serve(&mut self, request: Request, state: &mut State) -> Result<Value, String> {
        let (call, takes_input) = match request {
            Request::Key { animate } => (json!(["wait_key", u8::from(animate)]), false),
            Request::YesNo { animate } => (json!(["yes_no", u8::from(animate)]), true),
            Request::Member { animate } => (json!(["pick_member", u8::from(animate)]), true),
            Request::Line => (json!(["read_line"]), true),
            Request::Delay { ticks } => (json!(["delay", ticks]), false),
            Request::Pause { periods } => (json!(["pause", periods]), false),
            Request::Combat { mode, monsters } => {
                (json!(["combat", mode, digest(&monsters)]), true)
            }
            Request::Service { selector } => (json!(["service", selector]), false),
            other => panic!("unknown request {other:?}"),
        };
        self.calls.push(call);
        let input = if takes_input {
            self.inputs.pop_front().ok_or("the inputs ran out")?
        } else {
            Value::Null
        };
        if let Request::Combat { .. } = request {
            state.won = (input == "won").into();
            if input == "fled" {
                (state.moved, state.x) = (1, (state.x + 1) & 15);
            } else if input == "lost" {
                state
                    .party_mut()
                    .iter_mut()
                    .for_each(|member| member.record[Member::STATUS] = 0x81);
            }
        }
        Ok(input)
    }
}

impl Host for Stubs<'_> {
    fn text(&mut self, style: TextStyle, text: &str) {
        self.calls.push(json!(["text", style as u8, digest(text.as_bytes())]));
    }

    fn picture(&mut self, id: u8, place: u8) {
        self.calls.push(json!(["picture", id, place]));
    }

    fn sound(&mut self, sound: u8) {
        self.calls.push(json!(["sound", sound]));
    }

    fn finish(&mut self, redraw: u8) {
        self.calls.push(json!(["finish", redraw]));
    }

    fn roll(&mut self, _: &mut Random, low: u8, high: u8) -> u16 {
        self.calls.push(json!(["roll", low, high]));
        self.inputs.pop_front().map_or(0, |result| int(&result) as u16)
    }

    fn travel(&mut self, state: &mut State, _: u8) {
        self.calls.push(json!(["travel", state.screen, state.x, state.y]));
    }

    fn trace(&mut self, state: &State, origin: Origin) {
        let is_first = self
            .running
            .is_none_or(|(last, _)| (last.record, last.script) != (origin.record, origin.script));
        self.complete(state);
        // An end mark is no instruction, unless the script begins with it.
        let opcode = self.records[usize::from(origin.record.0)].get(origin.offset.0 as usize);
        self.running =
            opcode.filter(|&&opcode| opcode != 0xFF || is_first).map(|&opcode| (origin, opcode));
    }
}
