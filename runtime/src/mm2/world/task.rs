//! Where the engine is when it waits, as plain data.

use super::{Prompt, World};
use crate::mm2::{Request, Service, Spell};

/// A wait of the engine. Saves hold its variants by their order, so new ones go last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "save", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Task {
    Begin,
    Key,
    /// The machine has a request.
    Script,
    Fight {
        mode: u8,
        monsters: [u8; 12],
        cause: Cause,
    },
    Lost,
    Unlock,
    Reseed,
    Rest,
    /// The loot is on show, or is a chest.
    Searched {
        chest: bool,
        by_key: bool,
    },
    Dismiss,
    Caster,
    SpellLevel {
        member: u8,
    },
    SpellNumber {
        member: u8,
        level: u8,
    },
    OtherSpell {
        member: u8,
        spell: u8,
    },
    OtherService(u8),
    SignIn,
    Inn(Lobby),
    TimeMachine,
    Password,
    Cipher([u8; 8]),
    Dead,
    Ending,
}

/// What started a fight, which decides what follows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "save", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Cause {
    Wandering,
    Script,
    Rest,
    Ambush,
    Endgame,
    Arena { ticket: u8 },
}

/// The party that is being put together at an inn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "save", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Lobby {
    pub town: u8,
    pub size: u8,
    pub numbers: [u8; 8],
}

/// Where the main loop goes on.
#[derive(Clone, Copy, Debug)]
pub(super) enum Next {
    Wait(Task),
    /// A key has had its effect.
    KeyDone,
    /// The scans of this pass.
    Scans,
    /// The end of the pass.
    Ready,
}

impl Task {
    /// For the state's hash.
    pub fn to_bytes(self) -> [u8; 16] {
        let mut bytes = [0; 16];
        let mut put = |head: &[u8], tail: &[u8]| {
            bytes[..head.len()].copy_from_slice(head);
            bytes[4..4 + tail.len()].copy_from_slice(tail);
        };
        match self {
            Task::Begin => put(&[1], &[]),
            Task::Key => {}
            Task::Script => put(&[2], &[]),
            Task::Fight { mode, monsters, cause } => {
                let cause = match cause {
                    Cause::Wandering => 0,
                    Cause::Script => 1,
                    Cause::Rest => 2,
                    Cause::Ambush => 3,
                    Cause::Endgame => 4,
                    Cause::Arena { ticket } => ticket.wrapping_add(5),
                };
                put(&[3, mode, cause], &monsters)
            }
            Task::Lost => put(&[4], &[]),
            Task::Unlock => put(&[5], &[]),
            Task::Reseed => put(&[6], &[]),
            Task::Rest => put(&[7], &[]),
            Task::Searched { chest, by_key } => put(&[8, chest.into(), by_key.into()], &[]),
            Task::Dismiss => put(&[9], &[]),
            Task::Caster => put(&[10], &[]),
            Task::SpellLevel { member } => put(&[11, member], &[]),
            Task::SpellNumber { member, level } => put(&[12, member, level], &[]),
            Task::OtherSpell { member, spell } => put(&[13, member, spell], &[]),
            Task::OtherService(selector) => put(&[14, selector], &[]),
            Task::SignIn => put(&[15], &[]),
            Task::Inn(Lobby { town, size, numbers }) => put(&[16, town, size], &numbers),
            Task::TimeMachine => put(&[17], &[]),
            Task::Password => put(&[18], &[]),
            Task::Cipher(word) => put(&[19], &word),
            Task::Dead => put(&[20], &[]),
            Task::Ending => put(&[21], &[]),
        }
        bytes
    }
}

impl World {
    /// What the world waits for.
    #[inline]
    pub fn prompt(&self) -> Prompt {
        match self.task {
            Task::Begin => Prompt::Begin,
            Task::Key => Prompt::Key,
            Task::Script => match self.machine.request() {
                Some(Request::YesNo { .. }) => Prompt::YesNo,
                Some(Request::Member { .. }) => Prompt::Member,
                Some(Request::Line) => Prompt::Line,
                Some(wait) => Prompt::Continue(wait),
                None => Prompt::Key,
            },
            Task::Fight { mode, monsters, .. } => Prompt::Fight { mode, monsters },
            Task::Searched { chest: true, .. } => Prompt::Chest,
            Task::Lost | Task::Searched { .. } => Prompt::Continue(Request::Key { animate: false }),
            Task::Rest | Task::SignIn => Prompt::YesNo,
            Task::Unlock | Task::Dismiss | Task::Caster => Prompt::Member,
            Task::SpellLevel { .. } | Task::SpellNumber { .. } | Task::TimeMachine => {
                Prompt::Number
            }
            Task::Reseed => Prompt::Reseed,
            Task::OtherSpell { member, spell } => Prompt::Spell { member, spell: Spell(spell) },
            Task::OtherService(selector) => Prompt::Service(Service(selector)),
            Task::Inn(_) => Prompt::Inn,
            Task::Password => Prompt::Line,
            Task::Cipher(word) => Prompt::Cipher { word },
            Task::Dead => Prompt::Dead,
            Task::Ending => Prompt::Ending,
        }
    }
}
