//! Each workload takes a game as state machines, and then in source style.

use evrecomp_runtime::{evd, mm2};

use crate::measure::race;

/// Each round is short, so that some are not interrupted.
const RACES: usize = 20;

fn report(name: &str, play: impl Fn(usize) -> u64) {
    // Each goes first in half of the races, since that place can be worth some percent.
    let races = Vec::from_iter((0..RACES).map(|number| {
        let mut times = race(&[&|| play(number % 2), &|| play(1 - number % 2)]);
        times.rotate_left(number % 2);
        times
    }));
    let [machine, source] =
        [0, 1].map(|side| races.iter().map(|it| it[side]).fold(f64::MAX, f64::min));
    let micros = machine * 1e6;
    println!(
        "{name}: source style takes {:.3} times the {micros:.0} µs of the state machines",
        source / machine
    );
}

/// Changing answers, so that scripts leave their loops.
struct Engine(i32);

impl evd::Host for Engine {
    fn command(&mut self, _: &mut evd::Context<'_>, _: evd::Command<'_>) {
        self.0 += 1;
    }

    fn test(&mut self, _: &evd::Context<'_>, _: evd::Query) -> bool {
        self.0 += 1;
        self.0 % 3 == 0
    }
}

/// Every script, 48 at a time, with sleep off.
pub fn evd(name: &str, games: [evd::Game; 2]) {
    let games = games.each_ref().map(evd::Game::isolated);
    report(name, |side| {
        let (mut hash, mut host) = (0, Engine(0));
        for scripts in Vec::from_iter(games[side].scripts()).chunks(evd::SlotId::COUNT.into()) {
            let mut machine = evd::Machine::new(&games[side]);
            machine.set_sleeping(false);
            scripts.iter().for_each(|&it| _ = machine.start(&mut host, evd::Start::script(it)));
            machine.run(&mut host, 400);
            hash ^= machine.state_hash();
        }
        hash
    });
}

struct Screen(usize);

impl mm2::Host for Screen {
    fn text(&mut self, _: mm2::TextStyle, text: &str) {
        self.0 += text.len();
    }
}

/// Every trigger, with yes and with no.
pub fn mm2(games: [mm2::Game; 2]) {
    use mm2::{Answer, Facing, Machine, RecordId, Request, Step};

    let cells = (0..RecordId::MAPS)
        .flat_map(|map| (0..=u8::MAX).map(move |cell| (map, cell & 15, cell >> 4)));
    let triggers = Vec::from_iter(
        cells.filter(|&(map, x, y)| games[0].trigger(map, x, y, Facing::North).is_some()),
    );
    report("mm2-scan", |side| {
        let (mut machine, mut host) = (Machine::new(&games[side]), Screen(0));
        for choice in [Answer::Yes, Answer::No, Answer::Yes, Answer::No] {
            for &(map, x, y) in &triggers {
                let state = machine.state_mut();
                (state.screen, state.x, state.y, state.gate) = (map, x, y, state.era);
                let mut step = machine.scan(&mut host, Facing::North);
                while let Ok(Step::Wait(request)) = step {
                    let answer = match request {
                        Request::YesNo { .. } => choice,
                        Request::Member { .. } => Answer::Cancel,
                        Request::Line => Answer::Line("word"),
                        _ => Answer::Continue,
                    };
                    step = machine.resume(&mut host, answer);
                }
            }
        }
        machine.state_hash() ^ host.0 as u64
    });
}
