//! Flag, value, branch and seek code on 48 slots: both engines, hand-written Rust, and LuaJIT.

use std::hint::black_box;

use evrecomp_runtime::evd::*;

use super::measure::{race, report};

const FRAMES: u32 = 2000;

/// Runs `logic.lua` for so many frames.
pub type Lua<'a> = &'a dyn Fn(u32) -> Vec<i32>;

#[derive(Default)]
struct Counter {
    sounds: i32,
    commands: u64,
}

impl Host for Counter {
    fn command(&mut self, _: &mut Context<'_>, _: Command<'_>) {
        self.sounds += 1;
    }

    fn trace(&mut self, _: &Context<'_>) {
        self.commands += 1;
    }
}

/// The values and the count of sounds, and how many commands were traced.
fn scripted(game: &Game, tracing: bool) -> (Vec<i32>, u64) {
    let (mut machine, mut host) = (Machine::new(game), Counter::default());
    machine.set_tracing(tracing);
    machine.state_mut().event_file = 1;
    (0..SlotId::COUNT).for_each(|_| _ = machine.start(&mut host, Start::new(StartMode::EVENT, 1)));
    (0..FRAMES).for_each(|_| machine.frame(&mut host));
    (
        (1..=7).map(|value| machine.state().value(Value(value))).chain([host.sounds]).collect(),
        host.commands,
    )
}

#[derive(Default)]
struct Town {
    chore: i32,
    grain: i32,
    coins: i32,
    mood: i32,
    debts: i32,
    idle: i32,
    price: i32,
    season: u8,
    market: bool,
    hungry: bool,
    feast: bool,
    sounds: i32,
}

impl Town {
    fn day(&mut self, turns: &mut i32) {
        for _ in 0..16 {
            *turns += 1;
            self.chore = *turns % 7;
            match self.chore {
                0 => self.grain += if self.feast { 7 } else { 5 },
                1 if self.market && self.grain >= 4 => {
                    (self.grain, self.coins) = (self.grain - 3, self.coins + self.price)
                }
                1 => {}
                2 if self.grain < 2 => (self.hungry, self.mood) = (true, self.mood - 2),
                2 => (self.hungry, self.grain, self.mood) = (false, self.grain - 2, self.mood + 1),
                3 => {
                    self.season = (self.season + 1) % 8;
                    (self.price, self.market) = (i32::from(self.season) + 2, self.season < 5);
                }
                5 if self.coins >= self.debts => {
                    (self.coins, self.debts) = (self.coins - self.debts, 3)
                }
                5 => self.debts += 1,
                _ => self.idle += 1,
            }
            match self.mood {
                ..0 => self.mood = 0,
                0..20 => self.feast = false,
                20..40 => self.feast |= !self.hungry,
                40.. => {
                    (self.mood, self.grain, self.coins, self.debts) =
                        (10, self.grain / 2, self.coins & 1023, self.debts & 63);
                    self.sounds += 1;
                }
            }
        }
    }
}

fn by_hand() -> Vec<i32> {
    let (mut town, mut turns) = (Town::default(), [0; 48]);
    for _ in 0..FRAMES {
        // The rest of a game can see the town between frames.
        let town = black_box(&mut town);
        turns.iter_mut().for_each(|turns| town.day(turns));
    }
    vec![
        town.chore,
        town.grain,
        town.coins,
        town.mood,
        town.debts,
        town.idle,
        town.price,
        town.sounds,
    ]
}

pub fn run([interpreted, compiled]: &[Game; 2], lua: Option<Lua<'_>>) {
    let commands = scripted(interpreted, true).1;
    let in_lua = || lua.map_or_else(by_hand, |lua| lua(FRAMES));
    let times = race(&[
        &|| scripted(interpreted, false).0,
        &|| scripted(compiled, false).0,
        &by_hand,
        &in_lua,
    ]);
    report("evd-logic", &times, commands, "commands");
    for (name, time) in [("hand-written Rust", times[2]), ("LuaJIT coroutines", times[3])]
        .into_iter()
        .take(1 + usize::from(lua.is_some()))
    {
        println!(
            "  {:.2} ns as {name}: compiled takes {:.2} times as long",
            time * 1e9 / commands as f64,
            times[1] / time
        );
    }
}
