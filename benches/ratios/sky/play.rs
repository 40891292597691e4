//! Slices recorded from Beneath a Steel Sky under random clicking, drawn by how often each ran.
//!
//! Each has a state of its own, which is put back after it has run. The host uses every argument,
//! and answers and writes as the engine did.

use std::cell::RefCell;

use evrecomp_sky_runtime::*;
use serde_json::Value;

use super::measure::{race, report};

const SLICES: usize = 200_000;

/// A bank, an index there, and a value.
type Write = (usize, usize, u32);

struct Slice {
    state: State,
    /// On each engine. A port keeps its threads, so finding them is not timed.
    threads: [Thread; 2],
    /// Each call's answer and writes.
    calls: Vec<(u32, Vec<Write>)>,
    undo: Vec<Write>,
}

fn number(value: &Value) -> u32 {
    value.as_u64().unwrap_or(0) as u32
}

fn write(key: &str, value: &Value) -> Write {
    let cell: usize = key[1..].parse().unwrap();
    if key.starts_with('v') { (0, cell, number(value)) } else { (1, cell / 2, number(value)) }
}

fn apply(writes: &[Write], state: &mut State) {
    writes.iter().for_each(|&(bank, index, value)| state.set_in_bank(bank, index, value));
}

impl Slice {
    fn new(case: &Value, games: [&Game; 2]) -> Slice {
        let keys = |object: &Value| {
            Vec::from_iter(object.as_object().into_iter().flatten().map(|it| it.0.clone()))
        };
        let as_set =
            |object| Vec::from_iter(keys(object).iter().map(|key| write(key, &case["set"][key])));
        let mut state = State::default();
        apply(&as_set(&case["set"]), &mut state);
        let call = |(index, answer): (usize, u8)| {
            let writes =
                case["writes"].as_array().into_iter().flatten().filter(|it| it[0] == index);
            (
                (answer != b'c').into(),
                writes.map(|it| write(it[1].as_str().unwrap(), &it[2])).collect(),
            )
        };
        let calls = case["answers"].as_str().unwrap_or("").bytes().enumerate().map(call).collect();
        let (script, at) = (ScriptId(number(&case["script"])), number(&case["at"]) as u16);
        let threads = games.map(|game| thread_at(game, script, at).unwrap());
        Slice { state, threads, calls, undo: as_set(&case["expect"]["changes"]) }
    }
}

struct Engine<'a> {
    calls: std::slice::Iter<'a, (u32, Vec<Write>)>,
    digest: u32,
}

impl Host for Engine<'_> {
    #[inline]
    fn call(&mut self, cx: &mut Context<'_>, call: Call<'_>) -> u32 {
        let first = self.digest.rotate_left(1) ^ u32::from(call.command.number);
        self.digest = call.arguments.iter().fold(first, |digest, it| digest.rotate_left(3) ^ it);
        let (answer, writes) = self.calls.next().expect("the slice was recorded with fewer calls");
        apply(writes, cx.state);
        *answer
    }
}

fn play(game: &Game, engine: usize, slices: &mut [Slice], order: &[u16]) -> u32 {
    order.iter().fold(0, |digest, &index| {
        let Slice { state, threads, calls, undo } = &mut slices[usize::from(index)];
        let (mut thread, mut host) = (threads[engine], Engine { calls: calls.iter(), digest });
        let status = game.run(&mut thread, state, &mut host).unwrap();
        apply(undo, state);
        host.digest ^ u32::from(status == Status::Ended)
    })
}

/// The arguments are the folder of the modules, the file of cases and a seed.
pub fn main(compiled: &Game) {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let read = |file| std::fs::read(format!("{}/{file}.bin", arguments[0])).ok();
    let (modules, mut interpreted) = (Vec::from_iter((60400..).map_while(read)), Game::new(&[]));
    interpreted.load_all(modules.iter().map(Vec::as_slice)).unwrap();
    let text = std::fs::read_to_string(&arguments[1]).unwrap();
    let cases: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let games = [&interpreted, compiled];
    let slices = RefCell::new(Vec::from_iter(cases.iter().map(|case| Slice::new(case, games))));

    let ends = Vec::from_iter(cases.iter().scan(0, |sum, case| {
        *sum += number(&case["count"]);
        Some(*sum)
    }));
    let mut rng = fastrand::Rng::with_seed(arguments[2].parse().unwrap());
    let draw = |_| {
        let drawn = rng.u32(..ends[ends.len() - 1]);
        ends.partition_point(|&end| end <= drawn) as u16
    };
    let shuffled = Vec::from_iter((0..SLICES).map(draw));
    // The recording has no order. In the game, a frame mostly repeats the five or so slices of the last.
    let frames = shuffled[..SLICES / 10].chunks(5).flat_map(|frame| frame.repeat(10)).collect();
    for (name, order) in [("sky-play", &shuffled), ("sky-play-frames", &frames)] {
        let on = |engine| play(games[engine], engine, &mut slices.borrow_mut(), order);
        report(name, &race(&[&|| on(0), &|| on(1)]), SLICES as u64, "slices");
    }
}
