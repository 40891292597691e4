//! EVD in lockstep.

mod recorder;
mod setting;

use std::collections::HashSet;

use evrecomp_runtime::evd::{
    Address, Character, Flag, Game, Machine, Policy, ScriptId, SlotId, Start, StartMode, Value,
};
use evrecomp_runtime::{Offset, Position};
use fastrand::Rng;
use recorder::Recorder;
pub use setting::{Cell, Setting};

use super::{Case, Difference, Edge, Entry, Lockstep, Target, Trial};

const SLOT: SlotId = SlotId::new(0).unwrap();
/// The budget of a slice for which the case gives none: loops need not run long to be compared.
const BUDGET: u32 = 8;
const SLICES: usize = 3;
const PLAYED_FRAMES: usize = 24;

pub(super) struct Engines {
    /// Interpreted, then compiled.
    whole: [Game; 2],
    /// The same, but starts find nothing, so that only the case steers a script.
    isolated: [Game; 2],
}

impl Engines {
    pub fn new(compiled: Game, interpreted: Game) -> Engines {
        let whole = [interpreted, compiled];
        Engines { isolated: whole.each_ref().map(Game::isolated), whole }
    }
}

impl Lockstep for Engines {
    type Setting = Setting;

    fn run(&self, script: &str, case: &Case<Setting>) -> Trial {
        let games = if case.entry == Entry::Play { &self.whole } else { &self.isolated };
        let mut pair = Pair {
            games,
            script,
            case,
            sides: games.each_ref().map(|game| (Machine::new(game), Recorder::new(case))),
            trial: Trial::default(),
        };
        let result = match case.entry {
            Entry::At(offset) | Entry::Skipping(offset) => pair.slices(offset),
            Entry::Sleeping(offset) => pair.sleep(offset),
            _ => pair.play(),
        };
        Trial { difference: result.err(), ..pair.trial }
    }

    /// Each case with presentation skipped, and with no budget. Each that waits where it began is
    /// put to sleep and then changed, a setting at a time, into the others from there.
    fn follow_up(&self, ran: &[(&Case<Setting>, Option<Edge>)]) -> Vec<Case<Setting>> {
        const SLEEPERS: usize = 4;
        const WAKERS: usize = 16;
        let mut cases = Vec::new();
        for group in ran.chunk_by(|a, b| a.0.entry == b.0.entry) {
            let Entry::At(offset) = group[0].0.entry else { continue };
            cases.extend(
                group
                    .iter()
                    .map(|&(case, _)| Case { entry: Entry::Skipping(offset), ..case.clone() }),
            );
            let spent = |case: &Case<Setting>| {
                let none = Setting { turn: 0, cell: Cell::Budget, number: 0 };
                Case { settings: [&[none], &case.settings[..]].concat(), ..*case }
            };
            cases.extend(group.iter().map(|run| spent(run.0)));
            let waits =
                |last: &Option<Edge>| last.is_some_and(|edge| edge.to == Target::Yield(offset));
            for (sleeper, _) in group.iter().filter(|run| waits(&run.1)).take(SLEEPERS) {
                let (leaving, staying): (Vec<_>, Vec<_>) =
                    group.iter().partition(|run| !waits(&run.1));
                let known: HashSet<_> = sleeper.settings.iter().collect();
                for &(waker, _) in leaving.into_iter().chain(staying).take(WAKERS) {
                    let first =
                        sleeper.settings.iter().map(|&setting| Setting { turn: 0, ..setting });
                    let changes = waker.settings.iter().filter(|setting| !known.contains(setting));
                    let later =
                        changes.zip(1..64).map(|(&setting, turn)| Setting { turn, ..setting });
                    cases.push(Case {
                        entry: Entry::Sleeping(offset),
                        seed: waker.seed,
                        settings: first.chain(later).collect(),
                    });
                }
            }
        }
        cases
    }
}

struct Pair<'a> {
    games: &'a [Game; 2],
    script: &'a str,
    case: &'a Case<Setting>,
    /// The interpreter's machine and host, then the compiled code's.
    sides: [(Machine, Recorder<'a>); 2],
    trial: Trial,
}

impl Pair<'_> {
    fn ids(&self) -> Result<[ScriptId; 2], Difference> {
        let [expected, found] = self.games.each_ref().map(|game| game.script(self.script));
        expected
            .zip(found)
            .map(Into::into)
            .ok_or_else(|| Difference::at_entry(self.case.entry, "a script of this name", "none"))
    }

    /// Puts the script at a resume point, in the state that the case describes.
    fn place(&mut self, offset: Offset) -> Result<(), Difference> {
        let ids = self.ids()?;
        for ((machine, host), id) in self.sides.iter_mut().zip(ids) {
            let slot = machine.place(SLOT, id, offset);
            let slot = slot.ok_or_else(|| {
                Difference::at_entry(
                    self.case.entry,
                    "a resume point in both engines",
                    "none in one",
                )
            })?;
            // No script asks whether this is running.
            (slot.mode, slot.number) = (StartMode(0xFE), 0xFFFE);
            let case = self.case;
            machine.meddle(host, SLOT, |cx| {
                setting::fill_slot(cx, &mut Rng::with_seed(case.seed));
                setting::apply(cx, &case.settings, 0);
            });
        }
        Ok(())
    }

    fn slices(&mut self, offset: Offset) -> Result<(), Difference> {
        self.place(offset)?;
        let given = self.case.settings.iter().find(|setting| setting.cell == Cell::Budget);
        let mut budget = given.map_or(BUDGET, |setting| setting.number as u32);
        for slice in 0..SLICES {
            self.sides[0].0.set_tracing(true);
            self.turn(|machine, host| {
                machine.force_slice(host, SLOT, budget);
                host.steps.leave(match machine.position(SLOT) {
                    Some(Position::Offset(offset)) => Target::Yield(offset),
                    _ => Target::End,
                });
            })?;
            if slice == 0 {
                (self.trial.steered, budget) = (self.trial.edges.len(), BUDGET);
            }
            if self.sides[0].0.slot(SLOT).is_none() {
                break;
            }
            self.swap()?;
        }
        Ok(())
    }

    fn sleep(&mut self, offset: Offset) -> Result<(), Difference> {
        self.place(offset)?;
        self.sides[0].0.set_sleeping(false);
        let (case, last) =
            (self.case, self.case.settings.iter().map(|setting| setting.turn).max().unwrap_or(0));
        // The long wait lets a running clock pass a whole second.
        let frames = if case.seed & 2 == 0 { 4 } else { 70 };
        for turn in 0..=last {
            self.turn(|machine, host| {
                machine.state_mut().clock_running = frames > 4;
                if machine.slot(SLOT).is_some() && turn > 0 {
                    if case
                        .settings
                        .iter()
                        .any(|setting| setting.turn == turn && setting.cell.is_in_slot())
                    {
                        machine.slot_mut(SLOT);
                    }
                    machine.meddle(host, SLOT, |cx| setting::apply(cx, &case.settings, turn));
                }
                if host.hold_answers(turn) {
                    machine.wake();
                }
                machine.run(host, frames);
            })?;
        }
        Ok(())
    }

    fn play(&mut self) -> Result<(), Difference> {
        let (ids, name) = (self.ids()?, self.script);
        let [expected, found] = [0, 1].map(|side| self.sides[side].0.describe(ids[side]));
        if expected != found {
            return Err(Difference::at_entry(
                Entry::Play,
                format!("header and entries {expected:?}"),
                format!("{found:?}"),
            ));
        }
        let mut rng = Rng::with_seed(self.case.seed);
        let (address, id) = (name.parse::<Address>().ok(), |machine: &Machine| {
            machine.game().script(name).unwrap_or_default()
        });
        let container = address.map_or(0, |address| address.container);
        let (character, progress) = (Character::new(container), rng.u32(..2) * rng.u32(..10_000));
        let (seed, second) = (rng.u64(..), rng.u32(..86_400));
        self.turn(|machine, host| {
            let state = machine.state_mut();
            setting::fill_state(state, &mut Rng::with_seed(seed));
            (state.event_file, state.map, state.clock_running) = (container, container, true);
            state.set_list(container, address.and_then(|address| address.list).unwrap_or(0));
            machine.start(host, Start::script(id(machine)).character(character).progress(progress));
        })?;
        for _ in 0..PLAYED_FRAMES {
            let (pad, flag, value, number) =
                (rng.u16(..), Flag(rng.u16(..Flag::COUNT)), Value(rng.u8(1..)), rng.i32(0..4));
            self.turn(|machine, host| {
                let state = machine.state_mut();
                (state.pressed, state.held) = (pad & !state.held, pad);
                state.set_flag(flag, number & 1 != 0);
                state.set_value(value, number);
                machine.frame(host);
            })?;
            if rng.u8(..4) == 0 {
                self.swap()?;
            }
        }
        self.turn(|machine, host| {
            machine.animate(host, id(machine), character, i32::MIN, i32::MAX);
            machine.schedule(host, id(machine), character, second);
            (0..SlotId::COUNT).filter_map(SlotId::new).for_each(|slot| machine.stop(host, slot));
        })
    }

    /// Does the same to both machines, and compares what they did.
    fn turn(&mut self, act: impl Fn(&mut Machine, &mut Recorder<'_>)) -> Result<(), Difference> {
        self.sides.iter_mut().for_each(|(machine, host)| act(machine, host));
        let [(interpreted, expected), (compiled, found)] = &mut self.sides;
        let [steps, traced] =
            [&mut expected.steps, &mut found.steps].map(|steps| std::mem::take(steps).edges);
        let is_same = interpreted.state_hash() == compiled.state_hash();
        let difference =
            Difference::between([&expected.calls, &found.calls], &steps, is_same, || {
                [facts(interpreted), facts(compiled)]
            });
        let difference = difference.or_else(|| Difference::of_traces(&steps, &traced));
        self.sides.iter_mut().for_each(|side| side.1.calls.clear());
        self.trial.edges.extend(steps);
        difference.map_or(Ok(()), Err)
    }

    /// Lets each engine go on from where the other has yielded.
    fn swap(&mut self) -> Result<(), Difference> {
        self.sides.swap(0, 1);
        for ((machine, _), game) in self.sides.iter_mut().zip(self.games) {
            machine.switch_game(game).map_err(|slot| {
                let expected =
                    format!("a resume point at {:?} in both engines", machine.position(slot));
                Difference::at_entry(self.case.entry, expected, "none in one")
            })?;
        }
        Ok(())
    }
}

fn policy(entry: Entry) -> Policy {
    Policy::new()
        .skip_presentation(matches!(entry, Entry::Skipping(_)))
        .steady_answers(matches!(entry, Entry::Sleeping(_)))
        .lasting(true)
}

/// A machine's state as lines to compare.
fn facts(machine: &Machine) -> Vec<String> {
    let state = machine.state();
    let mut facts = Vec::new();
    for id in (0..SlotId::COUNT).filter_map(SlotId::new) {
        let (Some(slot), Some(position)) = (machine.slot(id), machine.position(id)) else {
            facts.push(format!("slot {id} free"));
            continue;
        };
        facts.push(format!("slot {id} with {} at {position}", machine.game().name(slot.script())));
        facts.extend(
            (1000..)
                .zip(slot.locals)
                .map(|(value, number)| format!("value {value} = {number} in slot {id}")),
        );
    }
    facts.extend((0..Flag::COUNT).map(|flag| format!("flag {flag} = {}", state.flag(Flag(flag)))));
    facts.extend(
        (1..=u8::MAX).map(|value| format!("value {value} = {}", state.value(Value(value)))),
    );
    facts.push(format!("event file {}", state.event_file));
    for (id, slot) in machine.slots() {
        // The script and cursor before the locals are numbered by each engine in its own way.
        let text = format!("{slot:?}");
        facts.push(format!("slot {id} with {}", &text[text.find("waits").unwrap_or(0)..]));
    }
    facts.push(format!("state hash {:016x}", machine.state_hash()));
    facts
}
