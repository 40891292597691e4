//! Entering maps, steps, turns and the clock.

use super::task::Next;
use super::*;
use crate::mm2::{Field, Skill, Variable};

impl Atlas {
    /// Brings the engine's three copies of map bytes up to date.
    #[inline]
    fn refresh(&self, state: &mut State, journey: &mut Journey) {
        let cell = usize::from(state.cell());
        (state.here, journey.near) = (state.cells[cell], state.walls[cell]);
        journey.far = match ahead(state.cell(), journey.facing) {
            (next, false) => state.walls[usize::from(next)],
            (next, true) => {
                self.map(self.map(state.screen).neighbour(journey.facing)).walls[usize::from(next)]
            }
        };
    }

    /// Ends a change of place other than a step. Loading shuts doors and brings events back.
    pub(super) fn arrive(&self, state: &mut State, journey: &mut Journey, load: bool) {
        if load {
            let map = self.map(state.screen);
            (state.walls, state.cells, state.gate) = (map.walls, map.cells, map.gate());
        }
        self.refresh(state, journey);
        (state.redraw, state.rescan) = (0, 1);
    }
}

impl World {
    /// The party's map, as it is in the files.
    #[inline]
    pub fn map(&self) -> &Map {
        self.atlas.map(self.state().screen)
    }

    /// Puts the party on a cell, `y * 16 + x`, as a travel spell does. Another map is loaded afresh.
    pub fn enter(&mut self, map: u8, cell: u8) {
        let state = self.machine.state_mut();
        let load = state.screen != map;
        (state.screen, state.x, state.y) = (map, cell & 15, cell >> 4);
        self.atlas.arrive(state, &mut self.journey, load);
    }

    /// Loads the party's map afresh.
    pub fn reload(&mut self) {
        self.atlas.arrive(self.machine.state_mut(), &mut self.journey, true);
    }

    /// Brings `here`, `near` and `far` up to date, after the place or the facing was changed.
    #[inline]
    pub fn refresh(&mut self) {
        self.atlas.refresh(self.machine.state_mut(), &mut self.journey);
    }

    /// Which terrain the party can cross.
    pub fn travellers(&self) -> Travellers {
        Travellers {
            mountains: self.skill(Skill::MOUNTAINEER) >= 2,
            forests: self.skill(Skill::PATHFINDER) >= 2,
            water: self.journey.waterwalk != 0,
        }
    }

    /// What would stop a step forward.
    #[inline]
    pub fn obstacle(&self) -> Option<Message> {
        let Journey { facing, near, far, .. } = self.journey;
        Some(match self.map().barrier([self.state().here, near, far], facing)? {
            Barrier::Side(Side::Open) => Message::ForceField,
            Barrier::Side(Side::Door) => Message::Locked,
            Barrier::Side(_) => Message::Solid,
            barrier if self.travellers().pass(barrier) => return None,
            Barrier::Terrain(Terrain::Waste) => Message::DeepWater,
            Barrier::Terrain(_) => Message::Impassable,
        })
    }

    pub(super) fn skill(&self, skill: Skill) -> u8 {
        self.state().count_skill(skill)
    }

    /// Moves within the map, without asking for a scan.
    pub(super) fn place(&mut self, cell: u8) {
        (self.state_mut().x, self.state_mut().y) = (cell & 15, cell >> 4);
        self.refresh();
    }

    /// Turns clockwise.
    pub(super) fn turn(&mut self, quarters: usize) -> Next {
        self.journey.facing = self.journey.facing.turned(quarters);
        self.refresh();
        self.state_mut().rescan = 1;
        Next::KeyDone
    }

    pub(super) fn forward(&mut self, host: &mut dyn WorldHost) -> Next {
        match self.obstacle() {
            Some(message) => host.notice(Notice::Message(message)),
            None => {
                self.fade();
                self.advance(self.journey.facing);
            }
        }
        self.tick(1);
        Next::KeyDone
    }

    pub(super) fn back(&mut self) -> Next {
        self.fade();
        let facing = self.journey.facing;
        self.journey.facing = facing.turned(2);
        self.refresh();
        let free = self.obstacle().is_none();
        // The game does not refresh here, so after a blocked step `far` is the cell behind.
        self.journey.facing = facing;
        if free {
            self.advance(facing.turned(2));
        }
        self.tick(1);
        Next::KeyDone
    }

    fn fade(&mut self) {
        let sight = match self.map().is_outdoors() {
            true => Variable::EAGLE_EYE_STEPS,
            false => Variable::WIZARD_EYE_STEPS,
        };
        let state = self.state_mut();
        state.set_variable(sight, state.variable(sight).saturating_sub(1));
    }

    fn advance(&mut self, way: Facing) {
        match ahead(self.state().cell(), way) {
            (next, true) => self.enter(self.map().neighbour(way), next),
            (next, false) => self.place(next),
        }
        let state = self.state_mut();
        (state.moved, state.won) = (1, 0);
        state.drop_loot();
    }

    /// Lets time pass.
    pub(super) fn tick(&mut self, time: u8) {
        let (state, journey) = self.parts_mut();
        if time == 1 && state.here & Map::DARK != 0 {
            journey.light = journey.light.saturating_sub(1);
        }
        let midnight;
        (journey.clock, midnight) = journey.clock.overflowing_add(time);
        if midnight {
            next_day(state, journey);
        }
    }
}

#[cold]
fn next_day(state: &mut State, journey: &mut Journey) {
    for member in state.party_mut() {
        member.set(Field::AGE_DAYS, member.get(Field::AGE_DAYS) + 1);
        if member.get(Field::AGE_DAYS) > 180 {
            member.set(Field::AGE_DAYS, 1);
            member.set(Field::AGE, member.get(Field::AGE) + 1);
        }
    }
    // A script can set an era that has no calendar.
    let era = usize::from(state.era);
    let Some(day) = state.days.get_mut(era) else { return };
    *day = day.wrapping_add(1);
    match *day {
        60 | 120 | 180 => {
            state.set_variable(Variable::SMALL_MOON_GIFT_TAKEN, 0);
            state.set_variable(Variable::LARGE_MOON_GIFT_TAKEN, 0);
        }
        181.. => {
            *day = 1;
            let year = journey.years.get_mut(era).unwrap_or(&mut state.year);
            *year = year.wrapping_add((*year != 999).into());
            state.set_variable(Variable::PEGASUS_PAID_THIS_YEAR, 0);
        }
        _ => {}
    }
}
