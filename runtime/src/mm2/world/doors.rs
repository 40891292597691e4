//! Bashing, unlocking and traps.

use super::rest::bonus;
use super::task::Next;
use super::*;
use crate::mm2::party::wound;
use crate::mm2::{Class, Field, Quality};

impl World {
    /// What is drawn ahead, unless the party is outdoors, and whether the way is barred.
    fn side_ahead(&self) -> (Side, bool) {
        let (state, facing) = (self.state(), self.journey.facing);
        let side = Side::of(state.walls[usize::from(state.cell())], facing);
        (
            if self.map().is_outdoors() { Side::Open } else { side },
            state.here & Side::bar(facing) != 0,
        )
    }

    fn open(&mut self) {
        let (state, journey) = self.parts_mut();
        state.here &= !Side::bar(journey.facing);
        state.cells[usize::from(state.cell())] = state.here;
    }

    pub(super) fn bash(&mut self, host: &mut dyn WorldHost) -> Next {
        match self.side_ahead() {
            (Side::Open, _) | (_, false) => return self.forward(host),
            (Side::Door, _) => {}
            _ => return tell(host, Message::Solid),
        }
        let luck = u32::from(self.roll(host, 10, 109) / 10);
        let front = self.state().party().iter().take(2);
        let might: u32 = front.map(|member| member.get(Field::MIGHT)).sum();
        if luck != 5 && ((might + luck) as u8) < self.map().door_strength() {
            return tell(host, Message::Locked);
        }
        if self.roll(host, 1, 100) < 51 {
            return self.trap(host);
        }
        self.open();
        self.forward(host)
    }

    pub(super) fn try_lock(&mut self, host: &mut dyn WorldHost) -> Next {
        match self.side_ahead() {
            (Side::Door, true) => Next::Wait(Task::Unlock),
            (Side::Door, false) => tell(host, Message::NotLocked),
            _ => Next::KeyDone,
        }
    }

    pub(super) fn pick_lock(&mut self, host: &mut dyn WorldHost, number: u8) -> Next {
        let Some(skill) = self.awake(number).map(|member| member.get(Field::THIEVERY)) else {
            return Next::Wait(Task::Unlock);
        };
        let needed = self.roll(host, 1, 100);
        if needed < 96 && skill >= needed.into() {
            self.open();
            tell(host, Message::Unlocked)
        } else if u16::from(self.map().safe_locks()) >= self.roll(host, 1, 100) {
            tell(host, Message::Locked)
        } else {
            self.trap(host)
        }
    }

    /// The member of this number, counted from 1, if able and not asleep.
    pub(super) fn awake(&self, number: u8) -> Option<&Member> {
        let member = self.state().party().get(usize::from(number).checked_sub(1)?)?;
        (member.status() & 0xF0 == 0).then_some(member)
    }

    fn trap(&mut self, host: &mut dyn WorldHost) -> Next {
        host.notice(Notice::Trap);
        let kinds = [Field::RESIST_ELECTRICITY, Field::RESIST_FIRE, Field::RESIST_POISON];
        let element = usize::from(self.roll(host, 1, 100) & 3).checked_sub(1).map(|i| kinds[i]);
        let party = self.state().party();
        let thief_first = Class::ROBBER.fits(&party[0]) || Class::NINJA.fits(&party[0]);
        for index in thief_first.then_some(0).into_iter().chain(0..party.len()) {
            let member = self.state().members[index];
            if member.status() < 0x80
                && let damage @ 1.. = self.trap_damage(host, &member, element)
            {
                wound(&mut self.state_mut().members[index], damage.into());
            }
        }
        self.state_mut().redraw = 0;
        Next::KeyDone
    }

    fn trap_damage(
        &mut self,
        host: &mut dyn WorldHost,
        member: &Member,
        element: Option<Field>,
    ) -> u16 {
        let byte = |field| member.get(field) as u8;
        let resistance = |bonus: u8, field| u16::from(bonus.wrapping_add(byte(field)));
        if resistance(self.journey.magic, Field::RESIST_MAGIC) >= self.roll(host, 1, 100) {
            return 0;
        }
        let dodges = match self.roll(host, 1, 100) {
            ..=5 => false,
            95.. => true,
            _ => {
                let level = byte(Field::BASE_LEVEL);
                let score = level.wrapping_add_signed(bonus(byte(Field::BASE_LUCK)));
                let score = if score < level { 2 } else { score };
                score >= self.state_mut().random.roll_wide(host, u16::from(level) + 20) as u8
            }
        };
        let damage = self.map().trap_damage() >> u8::from(dodges);
        match element {
            Some(field) if resistance(self.state().ward, field) >= self.roll(host, 1, 100) => {
                damage / 4
            }
            _ => damage,
        }
    }
}

impl Random {
    /// A roll from 1, whose limit may be more than a host's roll takes.
    fn roll_wide(&mut self, host: &mut dyn WorldHost, high: u16) -> u16 {
        match u8::try_from(high) {
            Ok(high) => host.roll(self, 1, high),
            Err(_) => 1 + self.draw() / (0x8000 / high),
        }
    }
}

fn tell(host: &mut dyn WorldHost, message: Message) -> Next {
    host.notice(Notice::Message(message));
    Next::KeyDone
}
