//! What scripts can do, as read from their bytecode, and which of them a search can come to run.
//!
//! Both err on one side only: they may allow what never happens, since no test is looked at.

use std::collections::{BTreeMap, BTreeSet};

use evrecomp_runtime::evd::{Address, Opcode, StartMode};
use evrecomp_runtime::mm2::{self, RecordId};
use serde::{Deserialize, Serialize};

use super::moves::views;
use crate::Run;
use crate::games::evd::Key;
use crate::games::mm2::script_name;
use crate::run::Session;

/// Something that a script may do. `None` stands for whatever the state says.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Effect {
    Flag(u16, bool),
    Value(u8, Option<i32>),
    /// An EVD engine command that is more than presentation: the opcode and its operands.
    Command(u8, Vec<u32>),
    /// Starts the EVD script of this mode and number, in any container.
    Start(u8, u16),

    Variable(u8, u8),
    /// Puts an item in a pack or in the loot.
    Give(Option<u8>),
    Take(u8),
    /// Changes the byte at this offset of a member's record.
    Byte(u8),
    LootGold,
    LootGems,
    Years,
    Travel(u8),
    /// Goes on in a script of an overlay record.
    Overlay(u8, u8),
}

/// By the script's name.
pub type ScriptEffects = BTreeMap<String, BTreeSet<Effect>>;

pub type Effects = BTreeSet<Effect>;

/// What `--maps` or `--start` can add to a search.
pub enum Entrance<'a> {
    Map(u8),
    Script(&'a str),
}

pub struct Reach<'a> {
    scripts: &'a ScriptEffects,
    start: &'a Run,
    /// EVD scripts by mode and number.
    addresses: BTreeMap<(u8, u16), Vec<&'a str>>,
}

impl<'a> Reach<'a> {
    pub fn new(scripts: &'a ScriptEffects, start: &'a Run) -> Self {
        let mut addresses = BTreeMap::<_, Vec<_>>::new();
        for name in scripts.keys() {
            if let Ok(Address { mode, number, .. }) = name.parse() {
                addresses.entry((mode.0, number)).or_default().push(name.as_str());
            }
        }
        Reach { scripts, start, addresses }
    }

    /// What can come of the start, if the party can also walk to these maps.
    pub fn effects(&self, maps: &[u8]) -> Effects {
        let mut pending = Vec::new();
        match &self.start.session {
            Session::Evd(session) => {
                let machine = &session.machine;
                let running = machine.slots().map(|(_, slot)| machine.game().name(slot.script()));
                pending.extend(running.flat_map(|name| self.of(name)));
                if session.engine.get(Key::MapSetup) != 0 {
                    pending.push(Effect::Start(StartMode::MAP.0, 0));
                }
            }
            Session::Mm2(session) => {
                let machine = &session.machine;
                let maps = maps.iter().copied().chain([machine.state().screen]);
                pending.extend(maps.map(Effect::Travel));
                if let Some((record, script, _)) = machine.position() {
                    pending.extend(self.of(&script_name(record, script)));
                }
            }
        }
        self.follow(pending, |_| true)
    }

    /// Each entrance, with what its own scripts do: not those that they start or travel to.
    pub fn entrances(&self) -> Box<dyn Iterator<Item = (Entrance<'a>, Effects)> + '_> {
        if self.start.evd().is_some() {
            let own = self.scripts.iter();
            return Box::new(own.map(|(name, own)| (Entrance::Script(name), own.clone())));
        }
        Box::new((0..RecordId::MAPS).map(|map| {
            let stays = |effect: &Effect| !matches!(*effect, Effect::Travel(to) if to != map);
            (Entrance::Map(map), self.follow(vec![Effect::Travel(map)], stays))
        }))
    }

    fn follow(&self, mut pending: Vec<Effect>, counts: impl Fn(&Effect) -> bool) -> Effects {
        let mut found = Effects::new();
        while let Some(effect) = pending.pop() {
            if counts(&effect) && found.insert(effect.clone()) {
                pending.extend(self.runs(&effect).iter().flat_map(|name| self.of(name)));
            }
        }
        found
    }

    fn of(&self, name: &str) -> impl Iterator<Item = Effect> + use<'a> {
        self.scripts.get(name).into_iter().flatten().cloned()
    }

    /// The scripts that an effect can set going.
    fn runs(&self, effect: &Effect) -> BTreeSet<String> {
        match (effect, self.start.mm2()) {
            (&Effect::Start(mode, number), _) => {
                let reacts = matches!(StartMode(mode), StartMode::KICK | StartMode::TALK);
                let found = self.addresses.get(&(mode, if reacts { 0 } else { number }));
                found.into_iter().flatten().map(|&name| name.into()).collect()
            }
            (&Effect::Command(opcode, _), _)
                if matches!(Opcode(opcode), Opcode::MAP_SETUP | Opcode::NPC_CHANGE_MAP) =>
            {
                self.runs(&Effect::Start(StartMode::MAP.0, 0))
            }
            (&Effect::Overlay(record, script), _) => [script_name(RecordId(record), script)].into(),
            (&Effect::Travel(map), Some(machine)) => triggered(machine.game(), map),
            _ => BTreeSet::new(),
        }
    }
}

fn triggered(game: &mm2::Game, map: u8) -> BTreeSet<String> {
    let scripts = views().filter_map(|(x, y, facing)| game.trigger(map, x, y, facing));
    scripts.map(|script| script_name(RecordId(map), script)).collect()
}
