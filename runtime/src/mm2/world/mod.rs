//! The game between two fights: the main loop, walking, time, doors, rest and five services.
//!
//! A [`World`] is a [`Machine`] on the maps of an [`Atlas`]. Give it a [`Key`], and then a
//! [`Reply`] to each [`Prompt`] until it wants the next key. The rules are the Amiga release's.
//!
//! ```no_run
//! # use evrecomp_runtime::mm2::{Game, Host, TextStyle, world::*};
//! # struct Screen;
//! # impl Host for Screen { fn text(&mut self, _: TextStyle, _: &str) {} }
//! # impl WorldHost for Screen {}
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let (game, mut screen, read) = (Game::default(), Screen, std::fs::read);
//! let atlas = Atlas::parse(&read("map.dat")?, &read("attrib.dat")?)?;
//! let mut world = World::new_game(&game, &atlas, &Roster::parse(&read("roster.dat")?)?, 1);
//! world.reply(&mut screen, Reply::Continue)?;
//! if let Prompt::Fight { .. } = world.press(&mut screen, Key::Forward)? {
//!     world.reply(&mut screen, Reply::Won)?;
//! }
//! # Ok(()) }
//! ```

mod atlas;
mod doors;
mod host;
mod inn;
mod main_loop;
mod prompt;
mod rest;
mod roster;
#[cfg(feature = "save")]
mod save;
mod services;
mod spells;
mod task;
mod walk;

pub use atlas::{Atlas, Barrier, Map, Side, Terrain, Travellers, ahead};
pub use host::{Message, Notice, WorldHost};
pub use inn::INNS;
pub use prompt::{Key, Prompt, Reply, WorldError};
pub use roster::Roster;
pub use services::{ARENA_TICKETS, PASSWORD, SERVICES, TIME_MACHINE, arena_prize};
pub use spells::{Cast, SPELLS};

use super::{Facing, Game, Machine, Member, Random, State};
use crate::hash::StateHasher;
use task::Task;

/// What the engine keeps beside the [`State`] that scripts see.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Journey {
    /// The way the party looks.
    pub facing: Facing,
    /// The time of day. A step takes 1, a rest 85.
    pub clock: u8,
    /// The year of eras 0-8. That of era 9 is [`State::year`].
    pub years: [u16; 9],
    /// The engine's copy of the wall byte of the party's cell.
    pub near: u8,
    /// Its copy of that of the cell ahead. After a blocked step back it is of the cell behind.
    pub far: u8,
    /// Steps of light left.
    pub light: u8,
    /// The party's bonus to magic resistance.
    pub magic: u8,
    /// Not 0 while the party can walk on water.
    pub waterwalk: u8,
    /// Not 0 while a guard dog keeps a rest safe.
    pub guard: u8,
    /// Not 0 while a shelter keeps the next rest safe.
    pub shelter: u8,
}

/// A running game: plain data that is cheap to clone and to hash.
#[derive(Debug)]
pub struct World {
    machine: Machine,
    atlas: Atlas,
    journey: Journey,
    /// The entries of the party's members are stale.
    bench: Roster,
    task: Task,
}

impl Clone for World {
    fn clone(&self) -> World {
        let (atlas, bench) = (self.atlas.clone(), self.bench.clone());
        World { machine: self.machine.clone(), atlas, bench, ..*self }
    }

    fn clone_from(&mut self, source: &World) {
        self.machine.clone_from(&source.machine);
        self.atlas.clone_from(&source.atlas);
        self.bench.clone_from(&source.bench);
        (self.journey, self.task) = (source.journey, source.task);
    }
}

impl World {
    /// A world in the default [`State`], for a port that fills it in from a save of its own. It is
    /// at [`Prompt::Begin`].
    pub fn new(game: &Game, atlas: &Atlas, roster: &Roster) -> World {
        let (machine, atlas, bench) = (Machine::new(game), atlas.clone(), roster.clone());
        World { machine, atlas, journey: Journey::default(), bench, task: Task::Begin }
    }

    /// A new game: the roster's first six player characters at the first inn, on day 1 of the year
    /// 900. It is at [`Prompt::Begin`].
    pub fn new_game(game: &Game, atlas: &Atlas, roster: &Roster, seed: u32) -> World {
        let mut world = World::new(game, atlas, roster);
        world.form_party(roster.players().take(6));
        let (state, journey) = world.parts_mut();
        (state.era, state.year, state.days, state.random) = (9, 900, [1; 10], Random(seed));
        (journey.clock, journey.years) = (1, core::array::from_fn(|era| 100 * era as u16));
        (state.x, state.y, journey.facing) = INNS[0];
        world
    }

    /// The scripts' machine.
    pub fn machine(&self) -> &Machine {
        &self.machine
    }

    /// The maps as they are in the files. The current one, as changed, is in the [`State`].
    pub fn atlas(&self) -> &Atlas {
        &self.atlas
    }

    /// The party and what scripts see.
    #[inline]
    pub fn state(&self) -> &State {
        self.machine.state()
    }

    /// The state, for the results of fights, shops and spells.
    #[inline]
    pub fn state_mut(&mut self) -> &mut State {
        self.machine.state_mut()
    }

    /// The facing, the clock and the spells that scripts do not see.
    #[inline]
    pub fn journey(&self) -> &Journey {
        &self.journey
    }

    /// The journey, for changing it. Call [`refresh`](Self::refresh) after changing the facing.
    #[inline]
    pub fn journey_mut(&mut self) -> &mut Journey {
        &mut self.journey
    }

    /// The record of a roster number that is not in the party.
    pub fn benched(&self, roster: u8) -> Option<&[u8; 130]> {
        let absent = self.state().party().iter().all(|member| member.roster != roster);
        self.bench.record(roster).filter(|_| absent)
    }

    /// As [`Machine::set_tracing`].
    pub fn set_tracing(&mut self, enabled: bool) {
        self.machine.set_tracing(enabled);
    }

    /// A hash of everything that can change: the same on both engines and on every platform.
    pub fn state_hash(&self) -> u64 {
        let Journey { facing, clock, years, near, far, light, magic, waterwalk, guard, shelter } =
            self.journey;
        let mut hasher = StateHasher::new();
        hasher.pair(self.machine.state_hash(), self.bench.hash());
        hasher.pair(
            u64::from_le_bytes([facing as u8, clock, near, far, light, magic, waterwalk, guard]),
            shelter.into(),
        );
        hasher.words(&years.map(u32::from));
        hasher.bytes(&self.task.to_bytes());
        hasher.finish()
    }

    #[inline]
    fn parts_mut(&mut self) -> (&mut State, &mut Journey) {
        (self.machine.state_mut(), &mut self.journey)
    }

    /// Replaces the party with records from the bench.
    fn form_party(&mut self, numbers: impl Iterator<Item = u8>) {
        let member = |roster| Some(Member { roster, record: *self.bench.record(roster)? });
        let state = self.machine.state_mut();
        (state.members, state.size) = (Default::default(), 0);
        for (place, member) in state.members.iter_mut().zip(numbers.filter_map(member)) {
            (*place, state.size) = (member, state.size + 1);
        }
    }
}
