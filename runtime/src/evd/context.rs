//! What the host and a patch can reach while a script runs.

use core::ops::{Deref, DerefMut};

use super::slots::Slots;
use super::{Character, CharacterWord, Game, Policy, ScriptId, SlotId, State, Vector};
use crate::Offset;

/// A command in a script.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Origin {
    /// The script.
    pub script: ScriptId,
    /// The command's offset.
    pub offset: Offset,
}

/// The running script's surroundings. It dereferences to the shared [`State`].
pub struct Context<'a> {
    /// The running script's values 1000 to 1009. They live here, not in the slot, during a slice.
    pub locals: [i32; 10],
    /// Moved here for each call into the machine. Behind a pointer, LLVM would take every write
    /// to it for a possible change of that pointer, and load everything again.
    pub(super) state: State,
    pub(super) home: &'a mut State,
    pub(super) slots: &'a mut Slots,
    pub(super) game: &'a Game,
    pub(super) slot: SlotId,
    pub(super) offset: Offset,
    pub(super) policy: Policy,
    pub(super) interrupted: bool,
}

impl Drop for Context<'_> {
    #[inline]
    fn drop(&mut self) {
        self.home.carry_from(&mut self.state);
    }
}

impl Deref for Context<'_> {
    type Target = State;

    #[inline]
    fn deref(&self) -> &State {
        &self.state
    }
}

impl DerefMut for Context<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut State {
        &mut self.state
    }
}

impl<'a> Context<'a> {
    /// The command that is calling the host.
    #[inline]
    pub fn origin(&self) -> Origin {
        Origin { script: self.slots[self.slot].script, offset: self.offset }
    }

    /// The running script's name.
    pub fn script_name(&self) -> &'a str {
        self.game.name(self.origin().script)
    }

    /// Ends [`Machine::run`](super::Machine::run) after this frame, and with it the promises that
    /// the host made for that call. For a command that changes the host's answers, or that leaves
    /// it something to do between frames. [`Activity::frames`](super::Activity::frames) tells how
    /// far the run came.
    pub fn interrupt(&mut self) {
        self.interrupted = true;
    }

    /// The game being run.
    pub fn game(&self) -> &'a Game {
        self.game
    }

    /// The running script's slot; `None` for an animation or schedule script.
    pub fn slot(&self) -> Option<SlotId> {
        SlotId::new(self.slot.0)
    }

    /// The running script's default character.
    pub fn default_character(&self) -> Character {
        self.slots[self.slot].character
    }

    /// The running script's default object name.
    pub fn object_name(&self) -> &[u8] {
        self.slots[self.slot].object_name()
    }

    /// One of the running script's float vectors.
    pub fn vector(&self, which: Vector) -> [f32; 4] {
        self.slots[self.slot].vector(which)
    }

    /// Sets one of the running script's float vectors.
    pub fn set_vector(&mut self, which: Vector, components: [f32; 4]) {
        self.slots[self.slot].set_vector(which, components);
    }

    /// The character that a word names, or `None` for the codes that only the engine can answer.
    #[inline]
    pub fn resolve(&self, word: CharacterWord) -> Option<Character> {
        let id = match word.code() {
            0 | 0x26F2 | 0x26F3 => return Some(self.default_character()),
            0x26AC => self.state.hero,
            code @ 0x26AD..=0x26B1 => self.state.party[usize::from(code - 0x26AD)],
            _ if word.needs_engine() => return None,
            code @ 0x26E1..=0x26EA => self.locals[usize::from(code - 0x26E1)] as u16,
            0x26EB..=0x26F1 => 0,
            id => id,
        };
        Some(Character { id, variant: word.variant() })
    }
}
