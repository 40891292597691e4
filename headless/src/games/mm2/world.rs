//! What the headless host knows about the maps: their triggers and era gates.

use evrecomp_runtime::mm2::{Facing, Game, RecordId, State};

/// The era in which the game begins. Without attrib.dat, every map is taken to be in it.
pub const HOME_ERA: u8 = 9;

pub const MAPS: usize = RecordId::MAPS as usize;

/// The era to which each map's scripts belong.
pub type Gates = [u8; MAPS];

/// Bit 7 of a cell: an event lives there.
pub const EVENT: u8 = 0x80;

#[derive(Debug)]
pub struct World {
    /// `None`: every map's scripts run in every era.
    pub gates: Option<Gates>,
    /// By map: a stand-in for the plane in map.dat, with an event wherever a trigger is.
    cells: Vec<[u8; 256]>,
}

impl World {
    pub fn new(game: &Game, gates: Option<Gates>) -> World {
        let plane = |map| {
            std::array::from_fn(|cell| {
                let (x, y) = (cell as u8 & 15, cell as u8 >> 4);
                let fires = |facing| game.trigger(map, x, y, facing).is_some();
                if Facing::ALL.into_iter().any(fires) { EVENT } else { 0 }
            })
        };
        World { gates, cells: (0..RecordId::MAPS).map(plane).collect() }
    }

    /// Loads the planes of `state.screen` afresh. Scripts can travel to maps that do not exist;
    /// those are all events, so that the scan which follows reports the fault.
    pub fn load(&self, state: &mut State) {
        state.walls = [0; 256];
        state.cells = *self.cells.get(usize::from(state.screen)).unwrap_or(&[EVENT; 256]);
        state.gate = self.gate(state);
    }

    #[inline]
    pub fn gate(&self, state: &State) -> u8 {
        let known = self.gates.as_ref().and_then(|gates| gates.get(usize::from(state.screen)));
        known.copied().unwrap_or(state.era)
    }

    /// What the engine does when the party has come to a cell from the map `from`.
    #[inline]
    pub fn arrive(&self, state: &mut State, from: u8) {
        if state.screen != from {
            self.load(state);
        }
        (state.here, state.won) = (state.cells[usize::from(state.cell())], 0);
    }
}

pub fn cells() -> impl Iterator<Item = (u8, u8)> {
    (0..16).flat_map(|y| (0..16).map(move |x| (x, y)))
}

/// Every cell of a map, in every facing.
pub fn views() -> impl Iterator<Item = (u8, u8, Facing)> {
    cells().flat_map(|(x, y)| Facing::ALL.map(|facing| (x, y, facing)))
}
