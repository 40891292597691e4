//! EVD in lockstep.

mod recorder;
mod setting;
mod story;

use std::collections::HashSet;

use evrecomp_runtime::evd::{
    Address, Character, Flag, Game, Host, Machine, ScriptId, SlotId, Start, StartMode, Value,
    Vector,
};
use evrecomp_runtime::{Offset, Position};
use fastrand::Rng;
use recorder::Recorder;
pub use setting::{Case, Cell, Entry, Setting};

use crate::verify::{Difference, Edge, Lockstep, Story, Subject, Target, Trial};

const SLOT: SlotId = SlotId::new(0).unwrap();
/// The budget of a slice for which the case gives none: loops need not run long to be compared.
const BUDGET: u32 = 8;
const SLICES: usize = 3;
const PLAYED_FRAMES: usize = 24;

pub struct Engines {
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
    type Entry = Entry;
    type Setting = Setting;

    fn start(entry: Entry) -> Option<Offset> {
        match entry {
            Entry::At(offset) | Entry::Skipping(offset) | Entry::Sleeping(offset) => Some(offset),
            Entry::Play => None,
        }
    }

    fn interpreted(&self) -> usize {
        let [interpreted, compiled] = &self.whole;
        compiled.interpreted().count()
            + interpreted.scripts().len().saturating_sub(compiled.scripts().len())
    }

    fn run(&self, script: &Subject, case: &Case, trial: &mut Trial<'_>) -> Result<(), Difference> {
        let games = if case.entry == Entry::Play { &self.whole } else { &self.isolated };
        let sides = games.each_ref().map(|game| (Machine::new(game), Recorder::new(case)));
        let mut pair = Pair { games, script: &script.name, case, sides, trial };
        match case.entry {
            Entry::At(offset) | Entry::Skipping(offset) => pair.slices(offset),
            Entry::Sleeping(offset) => pair.sleep(offset),
            Entry::Play => pair.play(),
        }
    }

    fn stories(&self, script: &Subject, case: &Case) -> Option<[Story; 2]> {
        story::stories(&self.isolated, &script.name, case)
    }

    fn describe(setting: &Setting) -> Option<String> {
        story::describe(setting)
    }

    /// Each case with presentation skipped, and with no budget. Each that waits where it began is
    /// put to sleep and then changed, a setting at a time, into the others from there.
    fn follow_up(&self, ran: &[(&Case, Option<Edge>)]) -> Vec<Case> {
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
            let spent = |case: &Case| {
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

struct Pair<'a, 't> {
    games: &'a [Game; 2],
    script: &'a str,
    case: &'a Case,
    /// The interpreter's machine and host, then the compiled code's.
    sides: [(Machine, Recorder<'a>); 2],
    trial: &'a mut Trial<'t>,
}

impl Pair<'_, '_> {
    fn differ(&self, expected: impl Into<String>, found: impl Into<String>) -> Difference {
        Difference::new(Engines::start(self.case.entry).unwrap_or_default(), expected, found)
    }

    fn ids(&self) -> Result<[ScriptId; 2], Difference> {
        match self.games.each_ref().map(|game| game.script(self.script)) {
            [Some(expected), Some(found)] => Ok([expected, found]),
            _ => Err(self.differ("a script of this name", "none")),
        }
    }

    fn place(&mut self, offset: Offset) -> Result<(), Difference> {
        let (ids, case) = (self.ids()?, self.case);
        let mut sides = self.sides.iter_mut().zip(ids);
        let placed =
            sides.try_for_each(|((machine, host), id)| place(machine, host, id, offset, case));
        placed.ok_or_else(|| self.differ("a resume point in both engines", "none in one"))
    }

    fn slices(&mut self, offset: Offset) -> Result<(), Difference> {
        self.place(offset)?;
        let mut budget = budget(self.case);
        for slice in 0..SLICES {
            self.sides[0].0.set_tracing(true);
            self.turn(|machine, host| {
                machine.force_slice(host, SLOT, budget);
                host.record.steps.leave(match machine.position(SLOT) {
                    Some(Position::Offset(offset)) => Target::Yield(offset),
                    _ => Target::End,
                });
            })?;
            if slice == 0 {
                self.trial.end_steering();
                budget = BUDGET;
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
            return Err(
                self.differ(format!("header and entries {expected:?}"), format!("{found:?}"))
            );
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
        let is_same = interpreted.state_hash() == compiled.state_hash();
        let facts = || [facts(interpreted), facts(compiled)];
        self.trial.compare([&mut expected.record, &mut found.record], is_same, facts)
    }

    /// Lets each engine go on from where the other has yielded.
    fn swap(&mut self) -> Result<(), Difference> {
        self.sides.swap(0, 1);
        for ((machine, _), game) in self.sides.iter_mut().zip(self.games) {
            if let Err(slot) = machine.switch_game(game) {
                let expected =
                    format!("a resume point at {:?} in both engines", machine.position(slot));
                return Err(self.differ(expected, "none in one"));
            }
        }
        Ok(())
    }
}

/// Puts the script at a resume point, in the state that the case describes.
fn place(
    machine: &mut Machine,
    host: &mut dyn Host,
    script: ScriptId,
    offset: Offset,
    case: &Case,
) -> Option<()> {
    let slot = machine.place(SLOT, script, offset)?;
    // No script asks whether this is running.
    (slot.mode, slot.number) = (StartMode(0xFE), 0xFFFE);
    machine.meddle(host, SLOT, |cx| {
        setting::fill_slot(cx, &mut Rng::with_seed(case.seed));
        setting::apply(cx, &case.settings, 0);
    });
    Some(())
}

/// That of the case's first slice.
fn budget(case: &Case) -> u32 {
    let given = case.settings.iter().find(|setting| setting.cell == Cell::Budget);
    given.map_or(BUDGET, |setting| setting.number as u32)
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
        let parts = [
            format!("waits {:?}", slot.waits().collect::<Vec<_>>()),
            format!("timers {:?}", machine.timers(id).collect::<Vec<_>>()),
            format!("mode {} and number {}", slot.mode.0, slot.number),
            format!("default {:?}", slot.character),
            format!("value 1101 = {}", slot.last_test),
            format!("stop marker passed: {}", slot.past_stop_marker),
            format!("object name \"{}\"", slot.object_name().escape_ascii()),
            format!(
                "vectors {:?}",
                [Vector::Position, Vector::Angle].map(|which| slot.vector(which))
            ),
        ];
        facts.extend(parts.map(|part| format!("slot {id} with {part}")));
    }
    facts.push(format!("state hash {:016x}", machine.state_hash()));
    facts
}
