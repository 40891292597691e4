//! The native services that a whole game needs, but for the inn.

use super::task::{Cause, Next};
use super::*;
use crate::Hook;
use crate::mm2::{Bits, Field, Item, Service};

/// The services that the world runs. For any other, the port gets [`Prompt::Service`].
pub const SERVICES: [Service; 5] =
    [Service::INN, Service::ARENA, Service::AMBUSH, Service::TIME_MACHINE, Service::ENDGAME];

/// The green, yellow, red and black ticket.
pub const ARENA_TICKETS: [Item; 4] = [Item(0xD0), Item(0xD1), Item(0xD2), Item(0xD3)];

/// Where the time machine's answers 1-8 lead: the era if it changes, the map, x and y.
pub const TIME_MACHINE: [(Option<u8>, u8, u8, u8); 8] = [
    (None, 15, 0, 0),
    (None, 5, 0, 15),
    (None, 33, 15, 15),
    (None, 40, 15, 0),
    (Some(5), 11, 7, 6),
    (Some(6), 37, 5, 5),
    (Some(7), 6, 8, 3),
    (Some(8), 38, 14, 4),
];

/// What the endgame wants to hear.
pub const PASSWORD: &str = "WAFE";

/// 0 for the easiest arena and 2 for the hardest.
fn arena_rank(map: u8) -> u8 {
    match map {
        1 => 2,
        4 => 1,
        _ => 0,
    }
}

/// The gold and the flag for a win on a map with one of the [`ARENA_TICKETS`], given by its index.
pub fn arena_prize(ticket: u8, map: u8) -> (u32, Bits) {
    const PRIZES: [[(u32, u8, u8); 3]; 4] = [
        [(200, 126, 0x01), (500, 126, 0x04), (1_500, 126, 0x02)],
        [(2_000, 126, 0x08), (3_000, 126, 0x20), (5_000, 126, 0x10)],
        [(7_000, 127, 0x20), (10_000, 127, 0x01), (15_000, 127, 0x40)],
        [(20_000, 127, 0x02), (30_000, 127, 0x08), (50_000, 127, 0x04)],
    ];
    let (gold, byte, mask) = PRIZES[usize::from(ticket & 3)][usize::from(arena_rank(map))];
    (gold, Field::at(byte, 1).bits(mask))
}

fn has(member: &Member, bits: Bits) -> bool {
    member.record[usize::from(bits.byte)] & bits.mask != 0
}

impl World {
    pub(super) fn serve(&mut self, host: &mut dyn WorldHost, service: Service) -> Next {
        match (host.service(service), service) {
            (Hook::Run, Service::INN) => Next::Wait(Task::SignIn),
            (Hook::Run, Service::ARENA) => self.enter_arena(host),
            (Hook::Run, Service::AMBUSH) => {
                let drawn = self.roll(host, 1, 16) as u8;
                let monster = (self.state().y << 4).wrapping_add(drawn).wrapping_sub(1);
                self.fight(0, self.one_each(monster), Cause::Ambush)
            }
            (Hook::Run, Service::TIME_MACHINE) if self.anyone_has(Bits::MAY_TIME_TRAVEL) => {
                self.state_mut().redraw |= 3;
                Next::Wait(Task::TimeMachine)
            }
            (Hook::Run, Service::TIME_MACHINE) => {
                self.state_mut().redraw = 0;
                Next::Scans
            }
            (Hook::Run, Service::ENDGAME) => self.fight(
                0x83,
                [0xFF, 0xE1, 0xC2, 0xC1, 0xE0, 0, 0, 0, 0, 0, 0, 0],
                Cause::Endgame,
            ),
            _ => Next::Wait(Task::OtherService(service.0)),
        }
    }

    fn anyone_has(&self, bits: Bits) -> bool {
        self.state().party().iter().any(|member| has(member, bits))
    }

    /// A monster for each member.
    fn one_each(&self, monster: u8) -> [u8; 12] {
        core::array::from_fn(|i| if i < self.state().party().len() { monster } else { 0 })
    }

    fn enter_arena(&mut self, host: &mut dyn WorldHost) -> Next {
        self.state_mut().redraw |= 2;
        let packs = self.state().party().iter().flat_map(|m| &m.record[Member::PACK..][..6]);
        let first = packs.filter_map(|&id| ARENA_TICKETS.iter().position(|t| t.0 == id)).next();
        let Some(ticket) = first.map(|index| index as u8) else { return self.keep_event() };
        self.opcodes(host).take_item(ARENA_TICKETS[usize::from(ticket)]);
        self.state_mut().cond = ticket;
        let row = 16 * (3 * ticket + arena_rank(self.state().screen));
        let monster = row.wrapping_add(self.roll(host, 1, 16) as u8);
        self.fight(0x80, self.one_each(monster), Cause::Arena { ticket })
    }

    pub(super) fn leave_arena(&mut self, ticket: u8) -> Next {
        let state = self.state_mut();
        if core::mem::take(&mut state.won) != 0 {
            let (gold, flag) = arena_prize(ticket, state.screen);
            let party = state.party_mut();
            if let Some(winner) = party.iter_mut().find(|member| !member.is_hireling()) {
                winner.set(Field::GOLD, winner.get(Field::GOLD).wrapping_add(gold));
            }
            party.iter_mut().for_each(|member| member.record[usize::from(flag.byte)] |= flag.mask);
        }
        self.keep_event()
    }

    /// After fleeing, this makes the entry cell a forced encounter.
    fn keep_event(&mut self) -> Next {
        let state = self.state_mut();
        state.here |= Map::EVENT;
        state.cells[usize::from(state.cell())] |= Map::EVENT;
        Next::Scans
    }

    pub(super) fn travel_in_time(&mut self, choice: u8) -> Next {
        let Some(&(era, map, x, y)) = TIME_MACHINE.get(usize::from(choice - 1)) else {
            return Next::Wait(Task::TimeMachine);
        };
        self.state_mut().era = era.unwrap_or(self.state().era);
        self.enter(map, y << 4 | x);
        Next::Scans
    }

    pub(super) fn say_password(&mut self, host: &mut dyn WorldHost, line: &str) -> Next {
        if line.is_empty() {
            return Next::Wait(Task::Password);
        }
        let right = line.trim_end_matches(' ').eq_ignore_ascii_case(PASSWORD);
        if !right || !self.anyone_has(Bits::KNOWS_PASSWORD) {
            self.place(0);
            self.state_mut().redraw = 0;
            return Next::Scans;
        }
        let (mut alphabet, mut drawn) = ([0; 26], 0);
        while drawn < 26 {
            let letter = self.roll(host, 1, 26).wrapping_sub(1) as u8;
            if letter < 26 && !alphabet[..drawn].contains(&letter) {
                (alphabet[drawn], drawn) = (letter, drawn + 1);
            }
        }
        let encipher = |letter: u8| (letter & 0xE0) + 1 + alphabet[usize::from(letter & 0x1F) - 1];
        Next::Wait(Task::Cipher(b"Preamble".map(encipher)))
    }

    pub(super) fn decipher(&mut self, word: [u8; 8], line: &str) -> Next {
        if line.as_bytes() != word {
            return Next::Wait(if line.is_empty() { Task::Dead } else { self.task });
        }
        for member in self.state_mut().party_mut().iter_mut().filter(|m| !has(m, Bits::GAME_WON)) {
            member.record[usize::from(Bits::GAME_WON.byte)] |= Bits::GAME_WON.mask;
            member.set(Field::EXPERIENCE, member.get(Field::EXPERIENCE).wrapping_add(50_000_000));
        }
        Next::Wait(Task::Ending)
    }
}
