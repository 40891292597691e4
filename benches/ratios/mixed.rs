//! Games of 48 different looping scripts, drawn from a seed.

use fastrand::Rng;

const SCRIPTS: usize = 48;
const COMMANDS: usize = 150;

/// The shares of a script's commands, in percent. The rest are sums, copies, flags and branches.
#[derive(Clone, Copy)]
pub struct Mix {
    engine: usize,
    yields: usize,
}

pub const LOGIC: Mix = Mix { engine: 10, yields: 3 };
pub const CUTSCENES: Mix = Mix { engine: 65, yields: 12 };

#[derive(Clone, Copy)]
enum Kind {
    Engine,
    Yield,
    Logic,
}

/// Start names and assembly texts.
pub fn scripts(mix: Mix, seed: u64) -> Vec<(String, String)> {
    let mut rng = Rng::with_seed(seed);
    (0..SCRIPTS).map(|number| (format!("1_{number:02}"), script(mix, number, &mut rng))).collect()
}

fn script(mix: Mix, number: usize, rng: &mut Rng) -> String {
    let share = |percent: usize| (COMMANDS * percent + number % 2 * 50) / 100;
    // No branch passes the last yield and jump, so every round ends its slice.
    let mut kinds =
        [vec![Kind::Engine; share(mix.engine)], vec![Kind::Yield; share(mix.yields) - 1]].concat();
    kinds.resize(COMMANDS - 2, Kind::Logic);
    rng.shuffle(&mut kinds);
    let mut text = String::from("evasm 1 evd\n");
    for (line, kind) in kinds.iter().enumerate() {
        let command = match kind {
            Kind::Engine => engine_command(rng),
            Kind::Yield => "yield".into(),
            Kind::Logic => logic(number, (line + rng.usize(2..8)).min(kinds.len()), rng),
        };
        text += &format!("line_{line}: {command}\n");
    }
    text + &format!("line_{}: yield\ngoto line_0\n", kinds.len())
}

fn engine_command(rng: &mut Rng) -> String {
    let (actor, number) = (rng.u8(1..60), rng.u8(..100));
    match rng.u8(..6) {
        0 => format!("camera_pick {number}"),
        1 => format!("actor_turn(1) {actor}, 0, {number}"),
        2 => format!("actor_animate(1) {actor}, 0, {number}"),
        3 => format!("actor_face(1) {actor}, {}, 0", number % 8),
        4 => format!("sound_play 0, {number}, 80"),
        _ => format!("dialogue(1) {actor}, {number}"),
    }
}

/// Each script has four values and sixteen flags, and now and then reads another script's.
///
/// A value is compared with another, or through its low bits in a flag, so no test settles.
fn logic(script: usize, target: usize, rng: &mut Rng) -> String {
    let owner = if rng.u8(..8) == 0 { rng.usize(..SCRIPTS) } else { script };
    let first = rng.usize(..4);
    let own = format!("value({})", 32 + 4 * script + first);
    let other = format!("value({})", 32 + 4 * owner + (first + rng.usize(1..4)) % 4);
    let flag = 1000 + 16 * script + rng.usize(..13);
    match rng.u8(..20) {
        0..=4 => format!("{own} += {}", rng.u8(1..50)),
        5..=6 => format!("{own} {}= {other}", ["+", "-"][rng.usize(..2)]),
        7 => format!("{own} %= {}", rng.u8(20..200)),
        8..=9 => format!("{own} = {other}"),
        10..=11 => format!("flags({flag}, 4) = {other}"),
        12 => format!("flags({flag}, 3) += 1"),
        13 => format!("set flag({flag})"),
        14 => format!("clear flag({flag})"),
        15..=16 => format!("if flag({flag}) goto line_{target}"),
        17 => format!("if flags({flag}, 3) >= {} goto line_{target}", rng.u8(1..8)),
        _ => format!("if {own} < {other} goto line_{target}"),
    }
}
