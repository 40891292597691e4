//! Runs the cases of Beneath a Steel Sky, with the stub that they were recorded with.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use evrecomp_sky_runtime::*;
use serde_json::{Value, json};

use crate::runner::{Tally, cases, compare, int, tally};

struct Stub<'a> {
    case: &'a Value,
    calls: Vec<Vec<u32>>,
    digest: u32,
}

/// Every cell by its key, with its code in the digest.
fn cells(state: &State) -> impl Iterator<Item = (u16, u32)> {
    let variables = (0..).zip(state.all::<Var>().iter().copied());
    variables.chain((1000..).step_by(2).zip(state.all::<Field>().iter().copied()))
}

fn set(state: &mut State, key: &str, value: &Value) {
    let (number, value) = (key[1..].parse().unwrap(), int(value) as u32);
    if key.starts_with('v') {
        state.set(Var(number), value)
    } else {
        state.set(Field(number), value)
    }
}

impl Stub<'_> {
    fn answer(&self, call: usize) -> Option<u8> {
        self.case["answers"].as_str()?.as_bytes().get(call).copied()
    }
}

impl Host for Stub<'_> {
    fn call(&mut self, cx: &mut Context<'_>, call: Call<'_>) -> u32 {
        let index = self.calls.len();
        self.calls.push([&[call.command.number.into()], call.arguments].concat());
        for (code, value) in cells(cx.state).filter(|cell| cell.1 != 0) {
            for byte in code.to_le_bytes().into_iter().chain(value.to_le_bytes()) {
                self.digest = (self.digest ^ u32::from(byte)).wrapping_mul(0x0100_0193);
            }
        }
        let writes = self.case["writes"].as_array().into_iter().flatten();
        for write in writes.filter(|write| write[0] == index) {
            set(cx.state, write[1].as_str().unwrap(), &write[2]);
        }
        (self.answer(index).expect("the case has no answer left") != b'c').into()
    }
}

fn check(game: &Game, case: &Value) -> Result<(), String> {
    let mut state = State::default();
    case["set"].as_object().into_iter().flatten().for_each(|it| set(&mut state, it.0, it.1));
    let (before, script) = (state.clone(), ScriptId(int(&case["script"]) as u32));
    let mut stub = Stub { case, calls: Vec::new(), digest: 0x811C_9DC5 };
    let mut thread = thread_at(game, script, case["at"].as_u64().unwrap_or(0) as u16)
        .ok_or("there is no resume point at its position")?;
    let mut stops = Vec::new();
    let fault = loop {
        let Ok(status) = game.run(&mut thread, &mut state, &mut stub) else { break true };
        stops.push(word_position(game, thread).unwrap());
        if status == Status::Ended || stub.answer(stub.calls.len() - 1) == Some(b'p') {
            break false;
        }
    };
    let key =
        |code: u16| if code < 1000 { format!("v{code}") } else { format!("f{}", code - 1000) };
    let changed = cells(&before).zip(cells(&state)).filter(|(old, new)| old != new);
    let changes: BTreeMap<_, _> = changed.map(|(_, new)| (key(new.0), new.1)).collect();
    if fault && case["expect"]["fault"] != true {
        return Err("a fault".into());
    }
    let Stub { calls, digest, .. } = stub;
    let found = json!({ "calls": calls, "stops": stops, "digest": digest, "changes": changes, "fault": fault });
    compare(&case["expect"], &found)
}

/// The modules of the synthetic cases, by name.
pub fn programs(file: &Path) -> BTreeMap<String, Vec<u8>> {
    let program = |row: Value| {
        let words = row["words"].as_array().unwrap().iter();
        let bytes = words.flat_map(|word| (int(word) as u16).to_le_bytes()).collect();
        (row["name"].as_str().unwrap().to_owned(), bytes)
    };
    cases(&[file.into()]).map(program).collect()
}

pub fn real_modules(folder: &Path) -> Vec<Vec<u8>> {
    (60400..).map_while(|file| std::fs::read(folder.join(format!("{file}.bin"))).ok()).collect()
}

/// The paths are the folder of the real modules, the synthetic ones, and then the cases. Without a
/// game, all is interpreted.
pub fn run(compiled: Option<Game>, paths: &[PathBuf]) -> Tally {
    let (is_compiled, mut real) = (compiled.is_some(), compiled.unwrap_or_else(|| Game::new(&[])));
    let (modules, programs) = (real_modules(&paths[0]), programs(&paths[1]));
    let absent = programs.iter().map(|_| &[][..]);
    real.load_all(modules.iter().map(Vec::as_slice).chain(absent)).unwrap();
    tally(&paths[2..], |case| {
        let (mut game, script) = (real.clone(), ScriptId(int(&case["script"]) as u32));
        if let Some(name) = case["program"].as_str() {
            game.load((script.0 / 4096) as u16, &programs[name]).unwrap();
        }
        let exists = game.content_hash(script).is_some();
        assert!(!exists || game.is_compiled(script) == is_compiled, "it ran on the other engine");
        check(&game, case)
    })
}
