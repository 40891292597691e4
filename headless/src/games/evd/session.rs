//! An EVD machine with a stand-in for the engine.

use evrecomp_common::text::printable;
use evrecomp_runtime::evd::{Character, Flag, Game, Machine, Random, Start, Value};
use evrecomp_runtime::{Position, SaveError};

use super::choice::{self, Questions};
use super::commands::Rules;
use super::engine::{Engine, Key};
use super::host::{Headless, View, site};
use crate::expr::{Indexes, Place, Reading, Stored};
use crate::observe::{Site, Taps};
use crate::session::{self, Saved, decode, encode, mix};
use crate::{Input, Refusal};

/// The number with which the stand-in's part of a save state begins.
const SAVE_TAG: u8 = 0;

/// How far past an answer the scripts are followed, since they may test it much later.
const FRAMES_AFTER_A_CHOICE: u32 = 600;

pub struct Setter(pub fn(&mut Session, Indexes, i64) -> Stored);

#[derive(Debug)]
pub struct Session {
    pub machine: Machine,
    pub engine: Engine,
    /// How many scripts have gone wrong. No part of the state.
    pub faults: u64,
    pub questions: Questions,
    pub rules: Rules,
    /// The digest of the flags and values, as of a search's last key. No part of the state.
    pub words: u64,
}

impl Clone for Session {
    fn clone(&self) -> Self {
        Session { machine: self.machine.clone(), engine: self.engine.clone(), ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        self.machine.clone_from(&source.machine);
        self.copy_stand_in(source);
    }
}

impl Session {
    pub(super) fn copy_stand_in(&mut self, source: &Session) {
        self.engine.clone_from(&source.engine);
        (self.faults, self.questions) = (source.faults, source.questions);
        (self.rules, self.words) = (source.rules, source.words);
    }

    pub fn new(game: &Game, seed: u32) -> Session {
        let mut machine = Machine::new(game);
        let state = machine.state_mut();
        (state.random, state.clock_running) = (Random(seed), true);
        (state.hero, state.party[0]) = (1, 1);
        Session::of(machine, Engine::default(), 0)
    }

    pub fn restore(
        game: &Game,
        Saved { machine, stand_in, faults }: Saved<'_>,
    ) -> Result<Session, SaveError> {
        let (machine, mut engine) = (Machine::restore(game, machine)?, Engine::default());
        // In any other order, each entry would move all the others.
        match stand_in.map_or(Some((SAVE_TAG, Vec::new())), decode::<(u8, Vec<(Key, i32)>)>) {
            Some((SAVE_TAG, entries)) if entries.is_sorted_by_key(|entry| entry.0) => {
                entries.into_iter().for_each(|(key, number)| _ = engine.set(key, number));
                Ok(Session::of(machine, engine, faults))
            }
            _ => Err(SaveError::Damaged),
        }
    }

    fn of(machine: Machine, engine: Engine, faults: u64) -> Session {
        let (questions, rules) = (Questions::default(), Rules::Current);
        Session { machine, engine, faults, questions, rules, words: 0 }
    }

    #[inline]
    fn split<'h, 'a>(&'h mut self, taps: &'h mut Taps<'a>) -> (&'h mut Machine, Headless<'h, 'a>) {
        let Session { machine, engine, faults, questions, rules, .. } = self;
        questions.unanswered = None;
        (machine, Headless { engine, faults, questions, rules: *rules, taps })
    }

    /// Runs frames with these buttons down, in as few calls into the machine as can be.
    fn pad(&mut self, buttons: u16, frames: u32, taps: &mut Taps<'_>) {
        let (machine, mut host) = self.split(taps);
        if host.taps.heard.is_some() {
            // A sleeping script counts as running, so each must be heard from once.
            machine.set_sleeping(true);
        }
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
}

impl Reading for Session {
    #[inline]
    fn read(&self, place: &Place) -> i64 {
        View { state: self.machine.state(), engine: &self.engine }.read(place)
    }
}

impl session::Session for Session {
    #[inline]
    fn step(&mut self, input: Input, taps: &mut Taps<'_>) -> Result<(), Refusal> {
        match input {
            Input::Pad { frames: 0, .. } => {}
            Input::Pad { buttons, frames } => self.pad(buttons, frames, taps),
            Input::Choose(choice) if choice != 0 && choice::queue(&mut self.engine, choice) => {
                self.machine.wake();
                self.questions.unanswered = None;
            }
            Input::Choose(_) => return Err(Refusal::NoSuchChoice),
            _ => return Err(Refusal::OtherGame),
        }
        Ok(())
    }

    fn write(&mut self, place: &Place, number: i64) -> Stored {
        self.machine.wake();
        place.setter::<Setter>().0(self, place.indexes, number)
    }

    /// Of several slots that run the script, the lowest is stopped.
    fn control(&mut self, script: &str, character: Option<u16>, taps: &mut Taps<'_>) -> Stored {
        let (machine, mut host) = self.split(taps);
        let script = machine.game().script(script).ok_or("the game has no such script")?;
        if let Some(character) = character {
            let slot = machine
                .start(&mut host, Start::script(script).character(Character::new(character)));
            return slot
                .map(drop)
                .ok_or("the script cannot start: no slot is free, or it refuses to run twice");
        }
        let found = machine.slots().find(|(_, slot)| slot.script() == script).map(|(id, _)| id);
        found.map(|slot| machine.stop(&mut host, slot)).ok_or("the script is not running")
    }

    #[inline]
    fn question(&self) -> Option<Site> {
        self.questions.unanswered.map(|origin| site(origin.script, origin.offset))
    }

    fn follow_choice(&mut self) -> u8 {
        for _ in (0..FRAMES_AFTER_A_CHOICE).step_by(20) {
            if choice::is_held(&self.engine) {
                self.pad(0, 20, &mut Taps::default());
            }
        }
        self.questions.highest
    }

    #[inline]
    fn state_hash(&self) -> u64 {
        self.engine.hash_into(self.machine.state_hash())
    }

    fn save(&self) -> [Vec<u8>; 2] {
        [self.machine.save(), encode(&(SAVE_TAG, self.engine.entries()))]
    }

    fn imitate_version_1(&mut self) -> bool {
        self.rules = Rules::Version1;
        true
    }

    fn faults(&self) -> u64 {
        self.faults
    }

    fn trace(&mut self, enabled: bool) {
        self.machine.set_tracing(enabled);
    }

    fn position(&self) -> Option<Site> {
        self.positions().first().map(|first| first.0)
    }

    fn positions(&self) -> Vec<(Site, bool)> {
        let sites = self.machine.slots().filter_map(|(id, slot)| {
            let Position::Offset(next) = self.machine.position(id)? else { return None };
            let waiting = self.machine.waiting_at(id);
            Some((site(slot.script(), waiting.unwrap_or(next)), waiting.is_some()))
        });
        sites.collect()
    }

    fn sparse_places(&self) -> Vec<Place> {
        let family = super::places::PLACES.iter().find(|family| family.name == "item");
        let held = self.engine.entries().iter().filter_map(|entry| match entry.0 {
            Key::Item { item, .. } => Some(Indexes::default().with(item.into())),
            _ => None,
        });
        held.filter_map(|indexes| Some(Place { family: family?, indexes })).collect()
    }

    fn hidden_state(&self) -> Vec<(String, String)> {
        let slots = self.machine.slots();
        slots
            .map(|(id, slot)| (format!("slot {id} has locals"), format!("{:?}", slot.locals)))
            .collect()
    }

    fn waiting(&self) -> Vec<String> {
        let machine = &self.machine;
        let lines = machine.slots().filter_map(|(id, slot)| {
            let name = printable(machine.game().name(slot.script()));
            Some(match machine.waiting_at(id) {
                Some(offset) => format!("slot {id}: {name} at {offset}"),
                None => format!("slot {id}: {name} before {}", machine.position(id)?),
            })
        });
        lines.collect()
    }

    fn parts(&self) -> Vec<(&'static str, u64)> {
        let (machine, state) = (&self.machine, self.machine.state());
        let hash = |hash, number: i32| mix(hash, u64::from(number as u32));
        let flags = (0..Flag::COUNT).step_by(32).map(|first| state.flags(Flag(first), 32));
        let values = (1..=255).map(|id| state.value(Value(id)));
        let scripts = machine.slots().fold(0, |all, (id, slot)| {
            let content = machine.game().content_hash(slot.script()).0;
            let offset = match machine.position(id) {
                Some(Position::Offset(offset)) => offset.0,
                _ => 0,
            };
            slot.locals
                .into_iter()
                .chain([id.number().into(), offset])
                .fold(mix(all, content), hash)
        });
        vec![
            ("flags", flags.fold(0, hash)),
            ("values", values.fold(0, hash)),
            ("scripts", scripts),
            ("clock", mix(0, state.clock.into())),
            ("random", mix(0, state.random.0.into())),
        ]
    }
}
