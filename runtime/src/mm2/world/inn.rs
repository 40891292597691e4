//! Who is in the party: the inn, and dismissing.

use super::task::{Lobby, Next};
use super::*;
use crate::mm2::{Field, Variable};

/// Where a party leaves the inn of each town, which are maps 0-4: x, y and the facing.
pub const INNS: [(u8, u8, Facing); 5] = [
    (7, 3, Facing::North),
    (9, 13, Facing::North),
    (7, 11, Facing::East),
    (7, 0, Facing::North),
    (3, 10, Facing::West),
];

impl Lobby {
    fn party(&self) -> &[u8] {
        &self.numbers[..usize::from(self.size.min(8))]
    }

    fn players(&self) -> usize {
        self.party().iter().filter(|&&number| number < Roster::FIRST_HIRELING).count()
    }

    fn of(town: u8, numbers: impl Iterator<Item = u8>) -> Lobby {
        let mut lobby = Lobby { town, ..Lobby::default() };
        for (place, number) in lobby.numbers.iter_mut().zip(numbers) {
            (*place, lobby.size) = (number, lobby.size + 1);
        }
        lobby
    }
}

impl World {
    /// At [`Prompt::Inn`]: the town, 1-5, and the roster numbers of the party so far.
    pub fn lobby(&self) -> Option<(u8, &[u8])> {
        let Task::Inn(lobby) = &self.task else { return None };
        Some((lobby.town.wrapping_add(1), lobby.party()))
    }

    /// Whether a character who has signed in at a town's inn, 1-5, can be taken on there.
    pub fn is_for_hire(&self, number: u8, town: u8) -> bool {
        let hireling = number.checked_sub(Roster::FIRST_HIRELING);
        self.bench.town(number) == town
            && hireling.is_none_or(|id| self.state().variable(Variable(id)) != 0)
    }

    pub(super) fn sign_in(&mut self, yes: bool) -> Next {
        let state = self.machine.state_mut();
        (state.cond, state.redraw) = (yes.into(), 0);
        if !yes {
            return Next::Scans;
        }
        let town = state.screen;
        state.party_mut().iter_mut().for_each(|m| m.set(Field::TOWN, u32::from(town) + 1));
        self.bench.store(state.party());
        Next::Wait(Task::Inn(Lobby::of(town, state.party().iter().map(|member| member.roster))))
    }

    pub(super) fn toggle(&self, lobby: Lobby, number: u8) -> Next {
        let others = lobby.party().iter().copied().filter(|&other| other != number);
        let full = lobby.size == 8 || number < Roster::FIRST_HIRELING && lobby.players() >= 6;
        let joins = !lobby.party().contains(&number) && !full;
        Next::Wait(Task::Inn(match self.is_for_hire(number, lobby.town.wrapping_add(1)) {
            true => Lobby::of(lobby.town, others.chain(joins.then_some(number))),
            false => lobby,
        }))
    }

    pub(super) fn change_town(town: u8) -> Next {
        Next::Wait(Task::Inn(Lobby { town: town - 1, ..Lobby::default() }))
    }

    pub(super) fn leave_inn(&mut self, lobby: Lobby) -> Result<Next, WorldError> {
        // The game has no way out of an inn that a mod has put outside the five towns.
        let Some(&door) = INNS.get(usize::from(lobby.town)).filter(|_| lobby.size != 0) else {
            return Ok(Next::Wait(self.task));
        };
        if lobby.players() == 0 {
            return Err(WorldError::OnlyHirelings);
        }
        self.form_party(lobby.party().iter().copied());
        let (state, journey) = self.parts_mut();
        (state.screen, (state.x, state.y, journey.facing)) = (lobby.town, door);
        self.reload();
        Ok(Next::Scans)
    }

    pub(super) fn dismiss(&mut self, number: u8) -> Next {
        let (state, index) = (self.machine.state_mut(), usize::from(number - 1));
        if state.size < 2 || !state.party().get(index).is_some_and(Member::is_hireling) {
            return Next::Wait(Task::Dismiss);
        }
        self.bench.store(&[core::mem::take(&mut state.members[index])]);
        state.members[index..].rotate_left(1);
        state.size -= 1;
        Next::KeyDone
    }
}
