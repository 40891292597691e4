//! Games of 48 scripts on the headless host, as `replay` and `search` run them.

use evrecomp_headless::{Input, Run, Search, Word};
use evrecomp_runtime::{evd, mm2};

use super::measure::{race, report};

const HOUR: u64 = 216_000;
const TALK: u16 = 0x2000;
const DIRECTIONS: [u16; 4] = [0x10, 0x20, 0x40, 0x80];

fn town(game: &evd::Game) -> Run {
    let mut run = Run::new(game.clone(), 1);
    (0..48).for_each(|number| run.execute(&format!("start 1_{number:02}")).unwrap());
    run
}

/// Someone who walks about, changes the pad twice a second, and talks every ten seconds or so.
fn movie() -> Vec<Input> {
    let (mut rng, mut inputs, mut left) = (fastrand::Rng::with_seed(1), Vec::new(), HOUR as u32);
    while left > 0 {
        let (buttons, frames) = match rng.u8(..20) {
            0 => (TALK, 4),
            1..=4 => (0, rng.u32(5..60)),
            _ => (DIRECTIONS[rng.usize(..4)], rng.u32(5..60)),
        };
        inputs.push(Input::Pad { buttons, frames: frames.min(left) });
        left -= frames.min(left);
    }
    inputs
}

/// Answers as the headless host does in this town, and counts commands.
struct Counter(u64);

impl evd::Host for Counter {
    fn command(&mut self, _: &mut evd::Context<'_>, _: evd::Command<'_>) {}

    fn trace(&mut self, _: &evd::Context<'_>) {
        self.0 += 1;
    }
}

/// The commands that the interpreter runs in the hour.
fn commands(game: &evd::Game, movie: &[Input]) -> u64 {
    let (mut machine, mut host) = (town(game).evd().unwrap().clone(), Counter(0));
    machine.set_tracing(true);
    for &input in movie {
        let Input::Pad { buttons, frames } = input else { continue };
        for _ in 0..frames {
            let state = machine.state_mut();
            (state.pressed, state.held) = (buttons & !state.held, buttons);
            machine.frame(&mut host);
        }
    }
    host.0
}

/// Scripts that never wait for the player.
pub fn mixed(name: &str, games: &[evd::Game; 2]) {
    let movie = [Input::Pad { buttons: 0, frames: 3000 }];
    let on = |side: usize| {
        let mut run = town(&games[side]);
        run.step(movie[0]).unwrap();
        assert_eq!(run.faults(), 0);
        run.state_hash()
    };
    report(name, &race(&[&|| on(0), &|| on(1)]), commands(&games[0], &movie), "commands");
}

pub fn hour([interpreted, compiled]: &[evd::Game; 2]) {
    let movie = movie();
    let play = |game, sleeping| {
        let mut run = town(game);
        run.set_sleeping(sleeping);
        movie.iter().for_each(|&input| run.step(input).unwrap());
        run
    };
    let hash = |game, sleeping| play(game, sleeping).state_hash();
    let times =
        race(&[&|| hash(interpreted, true), &|| hash(compiled, true), &|| hash(compiled, false)]);
    let commands = commands(interpreted, &movie);
    report("evd-replay", &times, commands, "commands");
    report("evd-replay-awake", &[times[0], times[2]], commands, "commands");
    let activity = play(compiled, true).evd().unwrap().activity();
    let share = |part: u64| {
        100.0 * part as f64 / (activity.asleep + activity.waiting + activity.slices) as f64
    };
    println!(
        "  slot-frames: {:.1}% asleep, {:.1}% waiting, {:.2}% running; {:.1}% of frames skipped; the hour takes {:.1} ms",
        share(activity.asleep),
        share(activity.waiting),
        share(activity.slices),
        100.0 * activity.skipped_frames as f64 / HOUR as f64,
        times[1] * 1e3,
    );
}

/// Each move holds one of six pad inputs for `hold` frames.
pub fn search_town(name: &str, games: &[evd::Game; 2], hold: u32, moves: u64) {
    let search = Search::new("value[43] >= 100").pads(DIRECTIONS.into_iter().chain([0, TALK]));
    exhaust(name, search.hold(hold).max_moves(moves), games.each_ref().map(town));
}

pub fn search_mm2(games: &[mm2::Game; 2]) {
    let search = Search::new("era == 200").words(Word::new("word")).max_moves(6);
    exhaust("search-mm2", search, games.clone().map(|game| Run::new(game, 1)));
}

/// Searches on one thread until every route of so many moves is ruled out.
fn exhaust(name: &str, search: Search, starts: [Run; 2]) {
    let search = search.threads(1);
    let on = |side: usize| search.run(&starts[side]).map(|it| (it.states, it.steps)).unwrap();
    report(name, &race(&[&|| on(0), &|| on(1)]), on(0).1, "states tried");
}
