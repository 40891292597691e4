//! MM2 in lockstep.

mod recorder;
mod setting;

use evrecomp_runtime::Position;
use evrecomp_runtime::mm2::*;
use fastrand::Rng;
use recorder::Recorder;
pub use setting::Setting;

use super::{Case, Difference, Edge, Entry, Lockstep, Target, Trial};

/// How many requests a case answers.
const WAITS: usize = 4;

pub(super) struct Engines {
    pub compiled: Game,
    pub interpreted: Game,
}

impl Lockstep for Engines {
    type Setting = Setting;

    /// `script` is a name like `map_07_12`, or a record's name for the cases that are no script's.
    fn run(&self, script: &str, case: &Case<Setting>) -> Trial {
        let mut numbers = script.split('_').filter_map(|part| part.parse::<u8>().ok());
        let (record, number) = (RecordId(numbers.next().unwrap_or(0)), numbers.next());
        let (games, mut rng) = ([&self.interpreted, &self.compiled], Rng::with_seed(case.seed));
        let state = setting::state(record, &case.settings, &mut rng);
        let sides = games.map(|game| {
            let mut machine = Machine::new(game);
            machine.state_mut().clone_from(&state);
            (machine, Recorder::new(case, number.map(|number| (record, number))))
        });
        let mut pair = Pair { games, sides, trial: Trial::default() };
        let result = pair.run(case.entry, record, number.unwrap_or(0), &mut rng);
        Trial { difference: result.err(), ..pair.trial }
    }

    fn follow_up(&self, _: &[(&Case<Setting>, Option<Edge>)]) -> Vec<Case<Setting>> {
        Vec::new()
    }
}

struct Pair<'a> {
    games: [&'a Game; 2],
    /// The interpreter's machine and host, then the compiled code's.
    sides: [(Machine, Recorder<'a>); 2],
    trial: Trial,
}

impl Pair<'_> {
    fn run(
        &mut self,
        entry: Entry,
        record: RecordId,
        number: u8,
        rng: &mut Rng,
    ) -> Result<(), Difference> {
        let unresumable =
            || Difference::at_entry(entry, "a resume point in both engines", "none in one");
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
                    return Err(Difference::at_entry(entry, place, format!("{found:?}")));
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
            _ => return Err(Difference::at_entry(entry, "a case for MM2", "one for EVD")),
        }
        self.trial.steered = self.trial.edges.len();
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
        match (results[0], interpreted.position()) {
            (Err(Error::Fault(Fault { origin, kind, .. })), _)
                if expected.follows(origin.record, origin.script) =>
            {
                match kind {
                    FaultKind::Member | FaultKind::Field | FaultKind::Era => {
                        expected.steps.abandon()
                    }
                    _ => expected.steps.leave(Target::Fault),
                }
            }
            (_, Some((record, script, Position::Offset(offset))))
                if expected.follows(record, script) =>
            {
                expected.steps.leave(Target::Yield(offset));
            }
            _ => expected.steps.leave(Target::End),
        }
        let [steps, traced] =
            [&mut expected.steps, &mut found.steps].map(|steps| std::mem::take(steps).edges);
        let is_same = results[0] == results[1] && interpreted.state_hash() == compiled.state_hash();
        let facts = || [facts(interpreted, results[0]), facts(compiled, results[1])];
        let difference =
            Difference::between([&expected.calls, &found.calls], &steps, is_same, facts);
        let difference = difference.or_else(|| Difference::of_traces(&steps, &traced));
        let last = steps.last().map(|edge| edge.from);
        self.sides.iter_mut().for_each(|side| side.1.calls.clear());
        self.trial.edges.extend(steps);
        // The host is not told offsets, so its calls have none of their own.
        difference.map_or(Ok(()), |difference| {
            Err(Difference { offset: last.unwrap_or_default(), ..difference })
        })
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
    facts.extend(
        format!("{state:#?}").lines().map(|line| line.trim().trim_end_matches(',').to_owned()),
    );
    facts
}
