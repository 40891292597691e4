//! The cases of MM2's world: which steps each map allows, and walks key by key.

use std::collections::{BTreeMap, HashSet, VecDeque};
use std::path::PathBuf;

use evrecomp_runtime::Hook;
use evrecomp_runtime::mm2::world::*;
use evrecomp_runtime::mm2::*;
use serde_json::{Map as Object, Value, json};

use super::mm2::{access, digest, keys};
use super::{Tally, compare, int, tally};

fn read(path: &PathBuf) -> Vec<u8> {
    std::fs::read(path).unwrap()
}

fn facing(letter: &Value) -> Facing {
    Facing::ALL.into_iter().find(|facing| *letter == facing.letter().to_string()).unwrap()
}

/// No script runs in these cases, so there is one engine.
pub fn passability(atlas: &Atlas, files: &[PathBuf]) -> Tally {
    tally(files, |case| {
        let mut world = World::new(&Game::default(), atlas, &Roster::default());
        let count = |key: &str| int(&case[key]) as usize;
        let skills = [vec![11; count("mountaineers")], vec![13; count("pathfinders")]].concat();
        let state = world.state_mut();
        (state.screen, state.size) = (count("screen") as u8, 8);
        state
            .members
            .iter_mut()
            .zip(skills)
            .for_each(|(m, skill)| m.record[Member::SKILLS] = skill);
        world.journey_mut().waterwalk = count("waterwalk") as u8;
        let (mut verdicts, mut exits) = (String::new(), Vec::new());
        for (cell, facing) in (0..=255).flat_map(|cell| Facing::ALL.map(|facing| (cell, facing))) {
            let (mut world, mut host) = (world.clone(), Recorder::default());
            (world.state_mut().x, world.state_mut().y) = (cell & 15, cell >> 4);
            // After a won fight there is no encounter, and a navigator is not lost.
            (world.state_mut().won, world.state_mut().members[7].record[Member::SKILLS]) = (1, 12);
            world.journey_mut().facing = facing;
            world.reply(&mut host, Reply::Continue).unwrap();
            let obstacle = world.obstacle();
            verdicts.push(obstacle.map_or('.', |message| (b'0' + message as u8).into()));
            if obstacle.is_none() && ahead(cell, facing).1 {
                world.press(&mut host, Key::Forward).unwrap();
                exits.push(json!([
                    cell,
                    facing.letter(),
                    world.state().screen,
                    world.state().cell()
                ]));
            }
        }
        let mut found = case.clone();
        (found["verdicts"], found["exits"]) = (verdicts.into(), exits.into());
        compare(case, &found).map_err(|cause| format!("map {}: {cause}", case["screen"]))
    })
}

/// `paths` are the event file, `map.dat`, `attrib.dat`, the base states and the case files.
pub fn run(compiled: Option<Game>, paths: &[PathBuf]) -> Tally {
    let mut game = compiled.clone().unwrap_or_default();
    game.load_file(&read(&paths[0])).unwrap();
    assert_eq!(compiled.is_some(), game.interpreted().next().is_none());
    let atlas = Atlas::parse(&read(&paths[1]), &read(&paths[2])).unwrap();
    let states: Value = serde_json::from_slice(&read(&paths[3])).unwrap();
    tally(&paths[4..], |case| {
        let found =
            play(start(&game, &atlas, &states[case["base"].as_str().unwrap()], case), case)?;
        let passes = |of: &Value| of["passes"].as_array().unwrap().clone();
        let pairs = passes(&case["expect"]).into_iter().zip(passes(&found));
        match pairs.enumerate().find(|(_, (expected, found))| expected != found) {
            Some((at, (expected, found))) => {
                Err(format!("pass {at} should be {expected}, but is {found}"))
            }
            None => compare(&case["expect"], &found),
        }
    })
}

fn start(game: &Game, atlas: &Atlas, base: &Value, case: &Value) -> World {
    let given = [base, &case["set"], &case["start"]].map(|fields| fields.as_object());
    let given = given.into_iter().flatten().flatten().filter(|(key, _)| *key != "facing");
    let (bench, others): (Vec<_>, Vec<_>) = given.partition(|(key, _)| key.starts_with("bench."));
    let mut records = [[0; 130]; 48];
    for (key, number) in bench {
        let indexes: Vec<usize> = key.split('.').flat_map(str::parse).collect();
        records[indexes[0]][indexes[1]] = int(number) as u8;
    }
    let mut world = World::new(game, atlas, &Roster::new(records));
    for (key, number) in others {
        access_world(&mut world, key, Some(int(number) as u32));
    }
    world.journey_mut().facing = facing(&case["start"]["facing"]);
    world
}

const JOURNEY: [&str; 8] =
    ["clock", "near", "far", "light", "magic", "waterwalk", "guard", "shelter"];

/// Reads the number that a key names, after setting it to `new`.
fn access_world(world: &mut World, key: &str, new: Option<u32>) -> u32 {
    let j = world.journey_mut();
    if let Some(era) = key.strip_prefix("year.") {
        let year = &mut j.years[era.parse::<usize>().unwrap()];
        *year = new.map_or(*year, |new| new as u16);
        return (*year).into();
    }
    let byte = match key {
        "clock" => &mut j.clock,
        "near" => &mut j.near,
        "far" => &mut j.far,
        "light" => &mut j.light,
        "magic" => &mut j.magic,
        "waterwalk" => &mut j.waterwalk,
        "guard" => &mut j.guard,
        "shelter" => &mut j.shelter,
        "seed" => {
            let Random(seed) = &mut world.state_mut().random;
            *seed = new.unwrap_or(*seed);
            return *seed;
        }
        _ => return access(world.state_mut(), key, new),
    };
    *byte = new.map_or(*byte, |new| new as u8);
    (*byte).into()
}

fn changes(before: &mut World, after: &mut World) -> Object<String, Value> {
    let map = after.map().clone();
    (before.state_mut().walls, before.state_mut().cells) = (map.walls, map.cells);
    let own = JOURNEY.into_iter().chain(["seed"]).map(String::from);
    let mut changes = BTreeMap::new();
    for key in keys().chain(own).chain((0..9).map(|era| format!("year.{era}"))) {
        let number = access_world(after, &key, None);
        if number != access_world(before, &key, None) {
            changes.insert(key, number.into());
        }
    }
    for number in 0..Roster::COUNT {
        let [old, new] = [&before, &after].map(|world| *world.benched(number).unwrap_or(&[0; 130]));
        let changed = (0..130).filter(|&byte| old[byte] != new[byte]);
        changes.extend(changed.map(|byte| (format!("bench.{number}.{byte}"), new[byte].into())));
    }
    changes.into_iter().collect()
}

fn play(mut world: World, case: &Value) -> Result<Value, String> {
    let mut before = world.clone();
    let mut host = Recorder {
        scripts: case["scripts"] == true,
        services: case["services"] == true,
        calls: Vec::new(),
    };
    let mut inputs: VecDeque<_> = case["inputs"].as_array().unwrap().iter().collect();
    let (mut keys, mut passes) = (case["keys"].as_str().unwrap().chars(), Vec::new());
    let mut saved = HashSet::new();
    let end = loop {
        let prompt = world.prompt();
        // Each kind of prompt must survive being saved.
        if saved.insert(std::mem::discriminant(&prompt)) {
            let hash = world.state_hash();
            world = World::restore(world.machine().game(), world.atlas(), &world.save()).unwrap();
            assert_eq!(hash, world.state_hash());
        }
        let step = if let Prompt::Key | Prompt::Dead | Prompt::Ending = prompt {
            host.calls.extend((prompt == Prompt::Ending).then(|| json!(["ending"])));
            let (state, Journey { facing, clock, .. }) = (world.state(), world.journey());
            let mut pass =
                json!([state.screen, state.x, state.y, facing.letter(), clock, state.random.0]);
            if !host.calls.is_empty() {
                pass.as_array_mut().unwrap().push(std::mem::take(&mut host.calls).into());
            }
            passes.push(pass);
            match (prompt, keys.next()) {
                (Prompt::Key, Some(key)) => world.press(&mut host, Key::from_letter(key).unwrap()),
                (Prompt::Key, None) => break "ok",
                (Prompt::Dead, _) => break "dead",
                _ => break "ending",
            }
        } else if let Some(call) = call(prompt) {
            host.calls.push(call);
            let input = inputs.pop_front().ok_or("the inputs ran out")?;
            world.reply(&mut host, reply(prompt, input))
        } else {
            world.reply(&mut host, Reply::Continue)
        };
        step.map_err(|error| error.to_string())?;
    };
    if !inputs.is_empty() {
        return Err("inputs are left over".into());
    }
    Ok(json!({ "end": end, "passes": passes, "changes": changes(&mut before, &mut world) }))
}

/// How the cases record a prompt that takes an input.
fn call(prompt: Prompt) -> Option<Value> {
    Some(match prompt {
        Prompt::YesNo => json!(["yes_no"]),
        Prompt::Member => json!(["pick_member"]),
        Prompt::Number => json!(["pick_number"]),
        Prompt::Line => json!(["read_line"]),
        Prompt::Cipher { word } => json!(["cipher", String::from_utf8_lossy(&word)]),
        Prompt::Inn => json!(["inn_menu"]),
        Prompt::Fight { mode, monsters } => json!(["combat", mode, digest(&monsters)]),
        Prompt::Reseed => json!(["reseed"]),
        _ => return None,
    })
}

pub fn reply(prompt: Prompt, input: &Value) -> Reply<'_> {
    match (prompt, input.as_str(), input.as_u64().unwrap_or(0) as u8) {
        (Prompt::YesNo, _, 0) => Reply::No,
        (Prompt::YesNo, ..) => Reply::Yes,
        (Prompt::Member | Prompt::Number, _, 0) => Reply::Cancel,
        (Prompt::Member, _, number) => Reply::Member(number),
        (Prompt::Number, _, number) => Reply::Number(number),
        (Prompt::Reseed, _, clock) => Reply::Clock(clock),
        (Prompt::Inn, None, number) => Reply::Toggle(number),
        (Prompt::Inn, Some("leave"), _) => Reply::Leave,
        (Prompt::Inn, Some(town), _) => Reply::Town(town["town ".len()..].parse().unwrap()),
        (Prompt::Fight { .. }, Some("won"), _) => Reply::Won,
        (Prompt::Fight { .. }, Some("fled"), _) => Reply::Fled,
        (Prompt::Fight { .. }, Some("lost"), _) => Reply::Lost,
        (_, line, _) => Reply::Line(line.unwrap()),
    }
}

#[derive(Default)]
struct Recorder {
    scripts: bool,
    services: bool,
    calls: Vec<Value>,
}

impl Host for Recorder {
    fn text(&mut self, _: TextStyle, _: &str) {}
}

impl WorldHost for Recorder {
    fn notice(&mut self, notice: Notice) {
        self.calls.extend(match notice {
            Notice::Message(message) => Some(json!(["message", message as u8])),
            Notice::Trap => Some(json!(["trap"])),
            Notice::Lost => Some(json!(["lost"])),
            _ => None,
        });
    }

    fn scan(&mut self, _: &State, _: Facing) -> Hook {
        self.calls.push(json!(["scan"]));
        if self.scripts { Hook::Run } else { Hook::Skip }
    }

    fn service(&mut self, service: Service) -> Hook {
        self.calls.push(json!(["service", service.0]));
        if self.services { Hook::Run } else { Hook::Skip }
    }
}
