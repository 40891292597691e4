//! Save states of an MM2 machine.

use alloc::format;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::machine::Then;
use super::*;
use crate::save::{PositionV1, exactly, open, seal};
use crate::{ContentHash, SaveError};

const KIND: u8 = b'm';

#[derive(Serialize, Deserialize)]
struct MachineV1 {
    /// In the order of `registers`.
    registers: [u8; 13],
    moved: u16,
    year: u16,
    days: [u16; 10],
    typed: [u8; 10],
    loot_gold: u32,
    loot_gems: u16,
    loot_items: [[u8; 3]; 3],
    loot_ready: u8,
    random: u32,
    /// Id and content of the variables that are not 0.
    variables: Vec<(u8, u8)>,
    walls: Vec<u8>,
    cells: Vec<u8>,
    /// Roster number and record of all eight places.
    members: Vec<(u8, Vec<u8>)>,
    waiting: Option<(RequestV1, ThenV1)>,
}

#[derive(Serialize, Deserialize)]
enum RequestV1 {
    Key(bool),
    YesNo(bool),
    Member(bool),
    Line,
    Delay(u16),
    Pause(u8),
    Combat(u8, [u8; 12]),
    Service(u8),
}

#[derive(Serialize, Deserialize)]
enum ThenV1 {
    Script { record: u8, script: u8, content: u64, position: PositionV1 },
    HandedOver,
    Encounter { cell: u8 },
}

#[rustfmt::skip]
fn registers(s: &mut State) -> [&mut u8; 13] {
    [
        &mut s.cond, &mut s.selected, &mut s.era, &mut s.gate, &mut s.screen, &mut s.x, &mut s.y,
        &mut s.here, &mut s.won, &mut s.rescan, &mut s.redraw, &mut s.ward, &mut s.size,
    ]
}

impl Machine {
    /// The whole machine as bytes, which any engine and any build of the same scripts can restore.
    pub fn save(&self) -> Vec<u8> {
        let state = &self.state;
        let variables = Variable::all().map(|variable| (variable.0, state.variable(variable)));
        let saved = MachineV1 {
            registers: registers(&mut state.clone()).map(|register| *register),
            moved: state.moved,
            year: state.year,
            days: state.days,
            typed: state.typed,
            loot_gold: state.loot.gold,
            loot_gems: state.loot.gems,
            loot_items: state.loot.items.map(|loot| [loot.item.0, loot.charge, loot.flag]),
            loot_ready: state.loot.ready,
            random: state.random.0,
            variables: variables.filter(|&(_, number)| number != 0).collect(),
            walls: state.walls.into(),
            cells: state.cells.into(),
            members: state.members.iter().map(|m| (m.roster, m.record.into())).collect(),
            waiting: self.waiting.map(|(request, then)| (request.into(), self.save_then(then))),
        };
        seal(KIND, 1, &saved)
    }

    /// The machine that [`save`](Self::save) gave these bytes for. The record of a waiting script
    /// must be unchanged in `game`; others may differ.
    pub fn restore(game: &Game, bytes: &[u8]) -> Result<Machine, SaveError> {
        let saved: MachineV1 = open(KIND, 1, bytes)?;
        let mut machine = Machine::new(game);
        let state = &mut machine.state;
        for (register, number) in registers(state).into_iter().zip(saved.registers) {
            *register = number;
        }
        (state.moved, state.year, state.days) = (saved.moved, saved.year, saved.days);
        (state.typed, state.random) = (saved.typed, Random(saved.random));
        let item = |[item, charge, flag]: [u8; 3]| LootItem { item: Item(item), charge, flag };
        state.loot = Loot {
            gold: saved.loot_gold,
            gems: saved.loot_gems,
            items: saved.loot_items.map(item),
            ready: saved.loot_ready,
        };
        for (variable, number) in saved.variables {
            state.set_variable(Variable(variable), number);
        }
        (state.walls, state.cells) = (exactly(saved.walls)?, exactly(saved.cells)?);
        let members: [_; 8] = exactly(saved.members)?;
        for (member, (roster, record)) in state.members.iter_mut().zip(members) {
            *member = Member { roster, record: exactly(record)? };
        }
        if let Some((request, then)) = saved.waiting {
            machine.waiting = Some((request.into(), restore_then(game, then)?));
        }
        Ok(machine)
    }

    fn save_then(&self, then: Then) -> ThenV1 {
        match then {
            Then::Script { record, script, cursor } => ThenV1::Script {
                record: record.0,
                script,
                content: self.game.content_hash(record).map_or(0, |hash| hash.0),
                position: super::game::position(cursor).into(),
            },
            Then::HandedOver => ThenV1::HandedOver,
            Then::Encounter { cell } => ThenV1::Encounter { cell },
        }
    }
}

fn restore_then(game: &Game, then: ThenV1) -> Result<Then, SaveError> {
    match then {
        ThenV1::Script { record, script, content, position } => {
            let record = RecordId(record);
            let name = || format!("{record}_{script:02}");
            if game.content_hash(record) != Some(ContentHash(content)) {
                return Err(SaveError::ScriptChanged { script: name() });
            }
            let cursor = game.code(record).cursor(script, position.into());
            let cursor = cursor.ok_or_else(|| SaveError::NoResumePoint {
                script: name(),
                position: position.into(),
            })?;
            Ok(Then::Script { record, script, cursor })
        }
        ThenV1::HandedOver => Ok(Then::HandedOver),
        ThenV1::Encounter { cell } => Ok(Then::Encounter { cell }),
    }
}

impl From<Request> for RequestV1 {
    fn from(request: Request) -> Self {
        match request {
            Request::Key { animate } => RequestV1::Key(animate),
            Request::YesNo { animate } => RequestV1::YesNo(animate),
            Request::Member { animate } => RequestV1::Member(animate),
            Request::Line => RequestV1::Line,
            Request::Delay { ticks } => RequestV1::Delay(ticks),
            Request::Pause { periods } => RequestV1::Pause(periods),
            Request::Combat { mode, monsters } => RequestV1::Combat(mode, monsters),
            Request::Service { selector } => RequestV1::Service(selector),
        }
    }
}

impl From<RequestV1> for Request {
    fn from(request: RequestV1) -> Self {
        match request {
            RequestV1::Key(animate) => Request::Key { animate },
            RequestV1::YesNo(animate) => Request::YesNo { animate },
            RequestV1::Member(animate) => Request::Member { animate },
            RequestV1::Line => Request::Line,
            RequestV1::Delay(ticks) => Request::Delay { ticks },
            RequestV1::Pause(periods) => Request::Pause { periods },
            RequestV1::Combat(mode, monsters) => Request::Combat { mode, monsters },
            RequestV1::Service(selector) => Request::Service { selector },
        }
    }
}
