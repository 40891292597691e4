//! An MM2 machine with a stand-in for the engine: walking, the rescan loop and fights.

use std::sync::Arc;

use evrecomp_runtime::mm2::*;
use evrecomp_runtime::{ContentHash, Position, SaveError};

pub use super::host::script_name;
use super::host::{self, Headless, View, fitting_inputs, site, waiting_at};
use super::world::{EVENT, Gates, HOME_ERA, World};
use crate::expr::{Place, Reading, Stored};
use crate::observe::{Site, Taps};
use crate::session::{self, Saved, decode, encode, mix};
use crate::{Input, Refusal};

/// The number with which the stand-in's part of a save state begins.
const SAVE_TAG: u8 = 1;

/// The scans that one input may cause. Triggers can teleport the party in a circle.
const MAX_SCANS: u32 = 1000;

const DEAD: u8 = 0x81;

#[derive(Debug)]
pub struct Session {
    pub machine: Machine,
    pub world: Arc<World>,
    /// Only a scan that is under way depends on this, so it is north at all other times.
    pub facing: Facing,
    /// Whether key waits, delays and services need an input, or pass by themselves.
    pub keys: bool,
    /// How many scripts have gone wrong. No part of the state.
    pub faults: u64,
    /// Whether a script may have started in another era, in the last step. No part of the state.
    met_gate: bool,
    /// The digest of most of the state, as of a search's last key. No part of the state.
    pub bulk: u64,
}

impl Clone for Session {
    fn clone(&self) -> Self {
        Session { machine: self.machine.clone(), world: self.world.clone(), ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        self.machine.clone_from(&source.machine);
        // Search threads would otherwise fight over the reference count.
        if !Arc::ptr_eq(&self.world, &source.world) {
            self.world = source.world.clone();
        }
        (self.facing, self.keys, self.faults) = (source.facing, source.keys, source.faults);
        (self.met_gate, self.bulk) = (source.met_gate, source.bulk);
    }
}

impl Session {
    /// The default start, which docs/replay.md states and movies depend on.
    pub fn new(game: &Game, seed: u32) -> Session {
        let (mut machine, world) = (Machine::new(game), World::new(game, None));
        let state = machine.state_mut();
        (state.random, state.size, state.x, state.y) = (Random(seed), 6, 8, 8);
        (state.era, state.year, state.days) = (9, 900, [1; 10]);
        state.members = std::array::from_fn(|number| default_member(number as u8));
        world.load(state);
        world.arrive(state, 0);
        let (world, facing) = (Arc::new(world), Facing::North);
        Session { machine, world, facing, keys: false, faults: 0, met_gate: false, bulk: 0 }
    }

    pub fn restore(
        game: &Game,
        Saved { machine, stand_in, faults }: Saved<'_>,
    ) -> Result<Session, SaveError> {
        let machine = Machine::restore(game, machine)?;
        let saved = stand_in.map_or(Some((SAVE_TAG, None::<Vec<u8>>, 0u8, false)), decode);
        let Some((SAVE_TAG, gates, facing, keys)) = saved else {
            return Err(SaveError::Damaged);
        };
        let gates = gates.map(Gates::try_from).transpose().or(Err(SaveError::Damaged))?;
        let facing = *Facing::ALL.get(usize::from(facing)).ok_or(SaveError::Damaged)?;
        let world = Arc::new(World::new(game, gates));
        Ok(Session { machine, world, facing, keys, faults, met_gate: false, bulk: 0 })
    }

    /// Adds the stand-in's state to a hash of the machine.
    #[inline]
    pub(super) fn hash_beside(&self, machine: u64) -> u64 {
        mix(machine, (self.facing as u64) << 1 | u64::from(self.keys))
    }

    /// Puts the party on a cell without a scan.
    #[inline]
    pub fn move_to(&mut self, map: u8, x: u8, y: u8) {
        let state = self.machine.state_mut();
        let from = state.screen;
        (state.screen, state.x, state.y) = (map, x, y);
        self.world.arrive(state, from);
    }

    /// Does the engine's part of an input, and gives the answer for the script that waits.
    #[inline]
    fn accept<'i>(&mut self, input: &'i Input) -> Result<Option<Answer<'i>>, Refusal> {
        let request = self.machine.request();
        let state = self.machine.state_mut();
        let answer = match (request, input) {
            (_, Input::Pad { .. } | Input::Choose(_) | Input::Other(..)) => {
                return Err(Refusal::OtherGame);
            }
            (_, Input::Key { .. }) => return Err(Refusal::NoWalls),
            (None, &Input::Go { map, x, y, facing }) => {
                if map >= Some(RecordId::MAPS) || x > 15 || y > 15 {
                    return Err(Refusal::NoSuchCell);
                }
                if !state.party().iter().any(Member::is_able) {
                    return Err(Refusal::PartyDown);
                }
                (state.moved, state.rescan, self.facing) = (0, 1, facing);
                let map = map.unwrap_or(state.screen);
                state.drop_loot();
                self.move_to(map, x, y);
                return Ok(None);
            }
            (None, Input::TakeLoot) => {
                if !state.party().iter().any(Member::is_able) {
                    return Err(Refusal::PartyDown);
                }
                if state.loot.is_empty() {
                    return Err(Refusal::NoLoot);
                }
                state.take_loot();
                return Ok(None);
            }
            (Some(Request::YesNo { .. }), Input::Yes) => Answer::Yes,
            (Some(Request::YesNo { .. }), Input::No) => Answer::No,
            (Some(Request::Member { .. }), Input::Cancel) => Answer::Cancel,
            (Some(Request::Member { .. }), &Input::Member(number)) => {
                let member = state.party().get(usize::from(number).wrapping_sub(1));
                member.filter(|member| member.status() < DEAD).ok_or(Refusal::NoSuchMember)?;
                Answer::Member(number)
            }
            (Some(Request::Line), Input::Say(word)) => Answer::Line(word.as_str()),
            (Some(Request::Combat { .. }), Input::Win) => {
                state.won = 1;
                Answer::Continue
            }
            (Some(Request::Combat { .. }), Input::Flee) => {
                flee(state);
                Answer::Continue
            }
            (Some(Request::Combat { .. }), Input::Lose) => {
                for member in state.party_mut() {
                    member.record[Member::STATUS] = member.status().max(DEAD);
                    member.set(Field::HIT_POINTS, 0);
                }
                Answer::Continue
            }
            (Some(request), Input::Continue) if passes(request) => Answer::Continue,
            _ => return Err(Refusal::WaitsFor(fitting_inputs(request))),
        };
        if let Some(Request::Combat { .. }) = request {
            state.drop_loot();
        }
        Ok(Some(answer))
    }

    /// The engine's main loop, until the player is needed again.
    #[inline]
    fn settle(
        &mut self,
        mut answer: Option<Answer<'_>>,
        taps: &mut Taps<'_>,
    ) -> Result<(), Refusal> {
        let (machine, mut scans) = (&mut self.machine, 0);
        let mut host = Headless { world: &self.world, keys: self.keys, taps };
        loop {
            let step = match answer.take() {
                Some(answer) => machine.resume(&mut host, answer),
                None if !machine.state().wants_scan() => {
                    let is_due = machine.state().rescan != 0;
                    host.taps.why(|| machine.why_silent(self.facing).filter(|_| is_due));
                    break;
                }
                None if scans == MAX_SCANS => return Err(Refusal::Endless),
                None => {
                    scans += 1;
                    let gate = self.world.gate(machine.state());
                    (machine.state_mut().rescan, machine.state_mut().gate) = (0, gate);
                    if host.taps.events.is_some() {
                        host::announce_scan(
                            machine.game(),
                            machine.state(),
                            self.facing,
                            host.taps,
                        );
                    }
                    host.taps.why(|| machine.why_silent(self.facing));
                    machine.scan(&mut host, self.facing)
                }
            };
            match step {
                Ok(Step::Done) => {}
                Ok(Step::Wait(request)) => {
                    let waiting =
                        |frame| host::request_event(machine, frame, host::describe(request));
                    host.taps.tell(waiting);
                    if self.keys || !passes(request) {
                        return Ok(());
                    }
                    // Bytecode only runs forwards, but a patch could wait for ever.
                    scans += u32::from(matches!(machine.position(), Some((.., Position::Step(_)))));
                    if scans > MAX_SCANS {
                        return Err(Refusal::Endless);
                    }
                    answer = Some(Answer::Continue);
                }
                Err(error) => {
                    self.faults += 1;
                    host.taps.say("fault", || error.to_string());
                }
            }
        }
        (machine.state_mut().rescan, self.facing) = (0, Facing::North);
        Ok(())
    }
}

impl Reading for Session {
    #[inline]
    fn read(&self, place: &Place) -> i64 {
        View { state: self.machine.state(), keys: self.keys, world: None }.read(place)
    }
}

impl session::Session for Session {
    #[inline]
    fn step(&mut self, input: Input, taps: &mut Taps<'_>) -> Result<(), Refusal> {
        let era = self.machine.state().era;
        let answer = self.accept(&input)?;
        let map = self.machine.state().screen;
        self.settle(answer, taps)?;
        // A gate is passed when a script starts: at a walk, and at the end of a journey.
        let now = self.machine.state();
        self.met_gate = era != HOME_ERA || now.era != HOME_ERA && now.screen != map;
        Ok(())
    }

    fn write(&mut self, place: &Place, number: i64) -> Stored {
        super::places::write_place(self, place, number)
    }

    fn world(&self) -> Option<&[u8]> {
        self.world.gates.as_ref().map(|gates| &gates[..])
    }

    fn set_world(&mut self, gates: &[u8]) {
        self.world = Arc::new(World::new(self.machine.game(), gates.try_into().ok()));
        self.machine.state_mut().gate = self.world.gate(self.machine.state());
    }

    fn needs_world(&self) -> [bool; 2] {
        [self.met_gate, self.machine.state().era != HOME_ERA]
    }

    #[inline]
    fn state_hash(&self) -> u64 {
        self.hash_beside(self.machine.state_hash())
    }

    fn save(&self) -> [Vec<u8>; 2] {
        [self.machine.save(), encode(&(SAVE_TAG, self.world(), self.facing as u8, self.keys))]
    }

    /// Version 1 kept loot that the party had walked away from, which no part covers.
    fn imitate_version_1(&mut self) -> bool {
        false
    }

    fn faults(&self) -> u64 {
        self.faults
    }

    fn trace(&mut self, enabled: bool) {
        self.machine.set_tracing(enabled);
    }

    fn position(&self) -> Option<Site> {
        let (record, script, Position::Offset(offset)) = waiting_at(&self.machine)? else {
            return None;
        };
        Some(site(record, script, offset))
    }

    fn waiting(&self) -> Vec<String> {
        let state = self.machine.state();
        let mut lines =
            vec![format!("the party is on map {} at {},{}", state.screen, state.x, state.y)];
        lines.extend(self.machine.request().map(|request| match waiting_at(&self.machine) {
            Some((record, script, position)) => {
                let name = script_name(record, script);
                format!("{name} waits at {position} for {}", host::describe(request))
            }
            None => format!("the game waits for {}", host::describe(request)),
        }));
        lines
    }

    fn parts(&self) -> Vec<(&'static str, u64)> {
        parts(self.machine.state())
    }
}

/// Whether a request has only one answer.
#[inline]
pub fn passes(request: Request) -> bool {
    use Request::*;
    !matches!(request, YesNo { .. } | Member { .. } | Line | Combat { .. })
}

/// Moves the party to the nearest other cell without an event; among equals, the lowest.
fn flee(state: &mut State) {
    let distance =
        |cell: &u8| (cell & 15).abs_diff(state.x).saturating_add((cell >> 4).abs_diff(state.y));
    let is_free = |&cell: &u8| state.cells[usize::from(cell)] < EVENT && cell != state.cell();
    // A neighbour is nearly always free, which spares a search the walk over all cells. The order is theirs.
    let beside = [-16, -1, 1, 16].map(|step| state.cell().wrapping_add_signed(step));
    let on_the_map = (state.x | state.y) < 16;
    let cell = beside.into_iter().find(|cell| on_the_map && distance(cell) == 1 && is_free(cell));
    let cell = cell.or_else(|| (0..=255).filter(is_free).min_by_key(distance));
    let cell = cell.unwrap_or(state.cell() ^ 1);
    (state.x, state.y, state.moved) = (cell & 15, cell >> 4, 1);
    state.here = state.cells[usize::from(cell)];
}

/// One of the party with which a run begins if there is no roster.
pub fn default_member(number: u8) -> Member {
    let mut member = Member::default();
    (member.roster, member.record[Member::CLASS]) = (number, number);
    member.set(Field::HIT_POINTS, 50);
    member.set(Field::GOLD, 100);
    member.set(Field::GEMS, 10);
    member
}

pub fn parts(state: &State) -> Vec<(&'static str, u64)> {
    let hash = |bytes: &[u8]| mix(0, ContentHash::of(bytes).0);
    let variables: Vec<_> = Variable::all().map(|id| state.variable(id)).collect();
    let party: Vec<_> = state.party().iter().flat_map(|member| member.record).collect();
    vec![
        ("variables", hash(&variables)),
        ("party", hash(&party)),
        ("position", hash(&[state.screen, state.x, state.y])),
        ("cells", hash(&state.cells)),
        ("random", mix(0, state.random.0.into())),
    ]
}
