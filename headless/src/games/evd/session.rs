//! An EVD machine with a stand-in for the engine.

use evrecomp_runtime::evd::{
    Character, Flag, Game, Machine, Random, ScriptId, Start, State, Value,
};

use super::host::Headless;
use super::{Engine, Key, Questions, Rules, choice};
use crate::observe::{Printable, Taps};
use crate::run::mix;

/// How far past an answer the scripts are followed, since they may test it much later.
const FRAMES_AFTER_A_CHOICE: u32 = 600;

/// What places read.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub state: &'a State,
    pub engine: &'a Engine,
}

#[derive(Debug)]
pub struct Session {
    pub machine: Machine,
    pub engine: Engine,
    /// How many scripts have gone wrong. No part of the state.
    pub faults: u64,
    pub questions: Questions,
    pub rules: Rules,
}

impl Clone for Session {
    fn clone(&self) -> Self {
        Session { machine: self.machine.clone(), engine: self.engine.clone(), ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        self.machine.clone_from(&source.machine);
        self.engine.clone_from(&source.engine);
        (self.faults, self.questions, self.rules) = (source.faults, source.questions, source.rules);
    }
}

impl Session {
    pub fn new(game: &Game, seed: u32) -> Session {
        let mut machine = Machine::new(game);
        let state = machine.state_mut();
        (state.random, state.clock_running) = (Random(seed), true);
        (state.hero, state.party[0]) = (1, 1);
        Session::of(machine, Engine::default(), 0)
    }

    pub fn of(machine: Machine, engine: Engine, faults: u64) -> Session {
        Session { machine, engine, faults, questions: Questions::default(), rules: Rules::Current }
    }

    #[inline]
    pub fn view(&self) -> View<'_> {
        View { state: self.machine.state(), engine: &self.engine }
    }

    #[inline]
    fn split<'h, 'a>(&'h mut self, taps: &'h mut Taps<'a>) -> (&'h mut Machine, Headless<'h, 'a>) {
        let Session { machine, engine, faults, questions, rules } = self;
        questions.unanswered = None;
        (machine, Headless { engine, faults, questions, rules: *rules, taps })
    }

    /// Queues the answer to a coming question, and says whether there was room.
    pub fn choose(&mut self, choice: u8) -> bool {
        self.machine.wake();
        self.questions.unanswered = None;
        choice::queue(&mut self.engine, choice)
    }

    /// Runs on while an answer is in force, and gives the highest choice that was tested for.
    pub fn follow_choice(&mut self) -> u8 {
        for _ in (0..FRAMES_AFTER_A_CHOICE).step_by(20) {
            if choice::is_held(&self.engine) {
                self.pad(0, 20, &mut Taps::default());
            }
        }
        self.questions.highest
    }

    /// Runs frames with these buttons down, in as few calls into the machine as can be.
    pub fn pad(&mut self, buttons: u16, frames: u32, taps: &mut Taps<'_>) {
        let (machine, mut host) = self.split(taps);
        let end = machine.activity().frames + u64::from(frames);
        while let left @ 1.. = end - machine.activity().frames {
            let state = machine.state_mut();
            (state.pressed, state.held) = (buttons & !state.held, buttons);
            let unlike_the_rest = state.pressed != 0 || host.engine.get(Key::MapSetup) != 0;
            machine.run(&mut host, if unlike_the_rest { 1 } else { left });
            machine.state_mut().pressed = 0;
            if let setup @ 1.. = host.engine.get(Key::MapSetup) {
                host.engine.set(Key::MapSetup, 0);
                // By name, since a later slot may have loaded another map.
                if let Some(script) = machine.game().script(&format!("map{}_00", setup - 1)) {
                    machine.start(&mut host, Start::script(script));
                }
            }
        }
    }

    /// Starts a script, and says whether that worked.
    pub fn start(&mut self, script: ScriptId, character: u16, taps: &mut Taps<'_>) -> bool {
        let (machine, mut host) = self.split(taps);
        let start = Start::script(script).character(Character::new(character));
        machine.start(&mut host, start).is_some()
    }

    /// Stops the lowest slot that runs a script, and says whether there was one.
    pub fn stop(&mut self, script: ScriptId, taps: &mut Taps<'_>) -> bool {
        let (machine, mut host) = self.split(taps);
        let found = machine.slots().find(|(_, slot)| slot.script() == script).map(|(id, _)| id);
        found.map(|slot| machine.stop(&mut host, slot)).is_some()
    }

    #[inline]
    pub fn state_hash(&self) -> u64 {
        self.engine.hash_into(self.machine.state_hash())
    }

    /// Whether no script runs, or is about to.
    #[inline]
    pub fn is_over(&self) -> bool {
        self.machine.slots().next().is_none() && self.engine.get(Key::MapSetup) == 0
    }

    /// One line for each running script.
    pub fn waiting(&self) -> Vec<String> {
        let machine = &self.machine;
        let lines = machine.slots().filter_map(|(id, slot)| {
            let name = Printable(machine.game().name(slot.script()));
            Some(format!("slot {id}: {name} at {}", machine.position(id)?))
        });
        lines.collect()
    }

    /// The hashes of parts of the state. Checkpoints store them, so they never change.
    pub fn parts(&self) -> [(&'static str, u64); 5] {
        let (machine, state) = (&self.machine, self.machine.state());
        let hash = |hash, number: i32| mix(hash, u64::from(number as u32));
        let flags = (0..Flag::COUNT).step_by(32).map(|first| state.flags(Flag(first), 32));
        let values = (1..=255).map(|id| state.value(Value(id)));
        let scripts = machine.slots().fold(0, |all, (id, slot)| {
            let content = machine.game().content_hash(slot.script()).0;
            let offset = match machine.position(id) {
                Some(evrecomp_runtime::Position::Offset(offset)) => offset.0,
                _ => 0,
            };
            slot.locals
                .into_iter()
                .chain([id.number().into(), offset])
                .fold(mix(all, content), hash)
        });
        [
            ("flags", flags.fold(0, hash)),
            ("values", values.fold(0, hash)),
            ("scripts", scripts),
            ("clock", mix(0, state.clock.into())),
            ("random", mix(0, state.random.0.into())),
        ]
    }
}
