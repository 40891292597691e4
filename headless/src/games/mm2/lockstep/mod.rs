//! MM2 in lockstep.

mod recorder;
mod setting;
mod story;

use evrecomp_runtime::Offset;
use evrecomp_runtime::mm2::*;
use fastrand::Rng;
use recorder::Recorder;
pub use setting::{Case, Entry, Setting};

use crate::verify::{Difference, Lockstep, Story, Subject, Trial};

/// How many requests a case answers.
const WAITS: usize = 4;

pub struct Engines {
    pub compiled: Game,
    pub interpreted: Game,
}

impl Lockstep for Engines {
    type Entry = Entry;
    type Setting = Setting;

    fn start(entry: Entry) -> Option<Offset> {
        if let Entry::At(offset) = entry { Some(offset) } else { None }
    }

    fn interpreted(&self) -> usize {
        self.compiled.interpreted().count()
    }

    fn run(&self, script: &Subject, case: &Case, trial: &mut Trial<'_>) -> Result<(), Difference> {
        let (record, number) = (RecordId(script.source as u8), script.number.map(|it| it as u8));
        let (games, mut rng) = ([&self.interpreted, &self.compiled], Rng::with_seed(case.seed));
        let state = setting::state(record, &case.settings, &mut rng);
        let sides = games.map(|game| {
            let mut machine = Machine::new(game);
            machine.state_mut().clone_from(&state);
            (machine, Recorder::new(case, number.map(|number| (record, number))))
        });
        Pair { games, sides, trial }.run(case.entry, record, number.unwrap_or(0), &mut rng)
    }

    fn stories(&self, script: &Subject, case: &Case) -> Option<[Story; 2]> {
        story::stories([&self.interpreted, &self.compiled], script, case)
    }

    fn describe(setting: &Setting) -> Option<String> {
        Some(story::describe(*setting))
    }
}

struct Pair<'a, 't> {
    games: [&'a Game; 2],
    /// The interpreter's machine and host, then the compiled code's.
    sides: [(Machine, Recorder<'a>); 2],
    trial: &'a mut Trial<'t>,
}

impl Pair<'_, '_> {
    fn run(
        &mut self,
        entry: Entry,
        record: RecordId,
        number: u8,
        rng: &mut Rng,
    ) -> Result<(), Difference> {
        let start = Engines::start(entry).unwrap_or_default();
        let unresumable =
            || Difference::new(start, "a resume point in both engines", "none in one");
        match entry {
            Entry::At(offset) => {
                self.sides
                    .iter_mut()
                    .try_for_each(|side| side.0.place(record, number, offset))
                    .ok_or_else(unresumable)?;
                self.turn(|machine, host| machine.resume(host, Answer::Continue))?;
            }
            Entry::Scan(cell, facing) => {
                let facing = Facing::ALL[usize::from(facing) % 4];
                let [expected, found] =
                    self.games.map(|game| game.trigger(record.0, cell & 15, cell >> 4, facing));
                if expected != found {
                    let place = format!(
                        "script {expected:?} at {},{} facing {facing:?}",
                        cell & 15,
                        cell >> 4
                    );
                    return Err(Difference::new(start, place, format!("{found:?}")));
                }
                self.turn(|machine, host| {
                    let state = machine.state_mut();
                    (state.x, state.y) = (cell & 15, cell >> 4);
                    machine.scan(host, facing)
                })?;
            }
            Entry::Number(number) => {
                self.turn(|machine, host| machine.enter(host, record, number))?
            }
        }
        self.trial.end_steering();
        for _ in 0..WAITS {
            let answer = match self.sides[0].0.request() {
                None => break,
                Some(Request::YesNo { .. }) => [Answer::Yes, Answer::No][rng.usize(..2)],
                Some(Request::Member { .. }) if rng.u8(..8) == 0 => Answer::Cancel,
                Some(Request::Member { .. }) => Answer::Member(rng.u8(1..=4)),
                Some(Request::Line) => Answer::Line(["", "Word"][rng.usize(..2)]),
                Some(_) => Answer::Continue,
            };
            // Each engine goes on from where the other has stopped.
            self.sides.swap(0, 1);
            self.sides
                .iter_mut()
                .zip(self.games)
                .try_for_each(|(side, game)| side.0.switch_game(game))
                .map_err(|_| unresumable())?;
            self.turn(|machine, host| machine.resume(host, answer))?;
        }
        Ok(())
    }

    /// Does the same to both machines, and compares what they did.
    fn turn(
        &mut self,
        act: impl Fn(&mut Machine, &mut Recorder<'_>) -> Result<Step, Error>,
    ) -> Result<(), Difference> {
        self.sides[0].0.set_tracing(true);
        let results = self.sides.each_mut().map(|(machine, host)| act(machine, host));
        let [(interpreted, expected), (compiled, found)] = &mut self.sides;
        expected.end_turn(interpreted, results[0]);
        let offset = expected.record.steps.edges.last().map_or(Offset(0), |edge| edge.from);
        let is_same = results[0] == results[1] && interpreted.state_hash() == compiled.state_hash();
        let facts = || [facts(interpreted, results[0]), facts(compiled, results[1])];
        let compared =
            self.trial.compare([&mut expected.record, &mut found.record], is_same, facts);
        // The host is not told offsets, so its calls have none of their own.
        compared.map_err(|difference| Difference { offset, ..difference })
    }
}

/// A machine's state as lines to compare.
fn facts(machine: &Machine, result: Result<Step, Error>) -> Vec<String> {
    let state = machine.state();
    let mut facts = vec![format!("{result:?}"), format!("waiting at {:?}", machine.position())];
    facts
        .extend(Variable::all().map(|variable| {
            format!("variable {:#04x} = {}", variable.0, state.variable(variable))
        }));
    for (number, member) in (1..).zip(state.party()) {
        facts.extend(
            member
                .record
                .iter()
                .enumerate()
                .map(|(at, byte)| format!("byte {at} of member {number} = {byte}")),
        );
    }
    macro_rules! fields {
        ($($name:ident)*) => { [$(format!("{}: {:?}", stringify!($name), state.$name)),*] };
    }
    facts.extend(fields!(cond selected era gate screen x y here won rescan redraw ward size));
    facts.extend(fields!(moved year days typed loot random));
    for (cell, planes) in state.walls.iter().zip(&state.cells).enumerate() {
        facts.push(format!("cell {},{}: {planes:?}", cell & 15, cell >> 4));
    }
    facts.extend(fields!(members));
    facts.push(format!("state hash {:016x}", machine.state_hash()));
    facts
}
