//! Starting, chaining and stopping scripts. What a number means depends on the state, so none of
//! this can be linked at build time.

use super::compiled::{Entry, Faulted, Flow};
use super::game::Code;
use super::sleep::Sleepers;
use super::slots::Slots;
use super::*;
use crate::Offset;

/// What a started script takes over from its caller. Higher bits have no known meaning.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Inherit(pub u16);

impl Inherit {
    /// Nothing.
    pub const NOTHING: Self = Self(0);
    /// The default character.
    pub const CHARACTER: Self = Self(1);
    /// The default object name.
    pub const OBJECT_NAME: Self = Self(2);
    /// Values 1000 to 1009.
    pub const LOCALS: Self = Self(4);
    /// The float vectors.
    pub const VECTORS: Self = Self(8);

    /// Whether all of `other` is inherited.
    pub const fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }
}

impl core::ops::BitOr for Inherit {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// The script that a start, chain or stop command names: mode, number, and the character word if
/// the command has one.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Launch(pub StartMode, pub u16, pub Option<CharacterWord>);

#[doc(hidden)]
impl Launch {
    #[inline]
    pub const fn event(number: u16) -> Self {
        Launch(StartMode::EVENT, number, None)
    }

    #[inline]
    pub const fn map(number: u16) -> Self {
        Launch(StartMode::MAP, number, None)
    }

    #[inline]
    pub const fn selection(number: u16) -> Self {
        Launch(StartMode::SELECTION, number, None)
    }

    #[inline]
    pub const fn act(who: CharacterWord, number: u16) -> Self {
        Self::personal(StartMode::ACT, number, who)
    }

    #[inline]
    pub const fn second_act(who: CharacterWord, number: u16) -> Self {
        Self::personal(StartMode::SECOND_ACT, number, who)
    }

    #[inline]
    pub const fn kick(who: CharacterWord) -> Self {
        Self::personal(StartMode::KICK, 0, who)
    }

    #[inline]
    pub const fn talk(who: CharacterWord) -> Self {
        Self::personal(StartMode::TALK, 0, who)
    }

    #[inline]
    const fn personal(mode: StartMode, number: u16, who: CharacterWord) -> Self {
        Launch(mode, number, if who.0 == CharacterWord::DEFAULT.0 { None } else { Some(who) })
    }
}

/// A [`Launch`] with its character resolved.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Request {
    pub mode: StartMode,
    pub number: u16,
    pub character: Character,
}

#[doc(hidden)]
impl Script<'_> {
    /// Starts a script in a free slot.
    pub fn start(&mut self, at: i32, launch: Launch) -> Result<(), Faulted> {
        self.start_with(at, launch, Inherit::NOTHING)
    }

    pub fn start_with(&mut self, at: i32, launch: Launch, inherit: Inherit) -> Result<(), Faulted> {
        if self.current().mode == StartMode::SCHEDULE {
            self.start_in_schedule(at, launch, inherit);
            return Ok(());
        }
        let request @ Request { mode, number, character } = self.attempt(at, launch)?;
        self.host.event(&mut self.cx, Event::Start { mode, number, character, inherit });
        let Some(slot) = self.cx.slots.lowest_free() else { return Ok(()) };
        if !self.launch(slot, request) || !self.cx.slots.is_live(slot) {
            return Ok(());
        }
        let Slot { character, name, vectors, .. } = *self.current();
        let started = &mut self.cx.slots[slot];
        if inherit.contains(Inherit::CHARACTER) {
            started.character = character;
        }
        if inherit.contains(Inherit::OBJECT_NAME) {
            started.name = name;
        }
        if inherit.contains(Inherit::LOCALS) {
            started.locals = self.cx.locals;
        }
        if inherit.contains(Inherit::VECTORS) {
            started.vectors = vectors;
        }
        Ok(())
    }

    pub fn chain(&mut self, at: i32, launch: Launch) -> Flow {
        let request @ Request { mode, number, character } = self.attempt(at, launch)?;
        self.host.event(&mut self.cx, Event::Chain { mode, number, character });
        self.chain = request;
        Ok(Exit::Chain)
    }

    pub fn stop(&mut self, at: i32, Launch(mode, number, word): Launch) {
        let personal = matches!(mode, StartMode::ACT | StartMode::SECOND_ACT);
        let character = personal.then(|| self.character(at, word.unwrap_or_default()));
        let slot = self.cx.slots.find(self.callers | self.cx.slot.bit(), |slot| {
            slot.mode == mode
                && slot.number == number
                && character.is_none_or(|who| slot.character == who)
        });
        self.cx.offset = Offset(at);
        self.host.event(&mut self.cx, Event::Stop { mode, number, character, slot });
        if let Some(slot) = slot {
            self.stop_slot(slot);
        }
    }
}

impl Script<'_> {
    /// Resolves a start and pays for it.
    fn attempt(&mut self, at: i32, Launch(mode, number, word): Launch) -> Result<Request, Faulted> {
        let character = self.character(at, word.unwrap_or_default());
        self.cx.offset = Offset(at);
        self.loop_back(at)?;
        Ok(Request { mode, number, character })
    }

    /// In a schedule list a start is for the engine. It arrives without its condition, which held.
    #[cold]
    fn start_in_schedule(&mut self, at: i32, Launch(mode, number, word): Launch, inherit: Inherit) {
        let [options, arg_options] = inherit.0.to_le_bytes();
        let arg = mode.0 | u8::from(word.is_some()) << 4 | arg_options << 5;
        let operands = [u32::from(number) | u32::from(options) << 16, word.unwrap_or_default().0];
        self.cx.offset = Offset(at);
        self.command(Opcode::START, arg, &operands[..1 + usize::from(word.is_some())]);
    }

    /// Starts the script that `request` names in the free `slot`, and says whether that worked.
    fn launch(&mut self, slot: SlotId, request: Request) -> bool {
        let Some(script) = self.cx.game.find(request, &self.cx.state) else { return false };
        let started = self.fill(slot, script, request);
        if started && self.cx.game.code(script).at_once() {
            self.nested_slice(slot);
        }
        started
    }

    fn fill(&mut self, slot: SlotId, script: ScriptId, request: Request) -> bool {
        self.cx.slots.fill(slot, script, self.cx.game.code(script), request, self.sleepers)
    }

    /// Carries out [`Exit::Chain`], and says whether the slice goes on in the new script.
    #[cold]
    pub(super) fn replace_script(&mut self) -> bool {
        let (slot, request) = (self.cx.slot, self.chain);
        let Slot { name, vectors, .. } = *self.current();
        self.cx.slots.free(slot);
        let Some(script) = self.cx.game.find(request, &self.cx.state) else { return false };
        if slot == SlotId::SCRATCH || !self.fill(slot, script, request) {
            return false;
        }
        let locals = self.cx.locals;
        let record = self.current();
        (record.name, record.vectors, record.locals) = (name, vectors, locals);
        self.cx.game.code(script).at_once()
    }

    /// Runs a live slot's stop handler to the end, ignoring yields and waits, and frees the slot.
    pub(super) fn stop_slot(&mut self, slot: SlotId) {
        let record = &mut self.cx.slots[slot];
        let handler =
            self.cx.game.code(record.script).entries().iter().find_map(|entry| match *entry {
                Entry::StopHandler { at } => Some(at),
                _ => None,
            });
        if let Some(cursor) = handler.filter(|_| !record.past_stop_marker) {
            record.cursor = cursor;
            while self.cx.slots.is_live(slot) {
                self.nested_slice(slot);
                // Bytecode pays for its loops, but a patch could yield for ever.
                if crate::label::is_added(self.cx.slots[slot].cursor) && self.out_of_budget() {
                    break;
                }
            }
        }
        self.cx.slots.free(slot);
    }
}

impl Slots {
    /// Puts a script in a free slot, unless its header refuses a duplicate that is live.
    pub fn fill(
        &mut self,
        slot: SlotId,
        script: ScriptId,
        code: &Code,
        Request { mode, number, character }: Request,
        sleepers: &mut Sleepers,
    ) -> bool {
        self.stirred = true;
        let (by_number, by_character) = code.duplicate_scope();
        let is_duplicate = |other: &Slot| {
            (!by_number || other.mode == mode && other.number == number)
                && (!by_character || other.character == character)
        };
        if (by_number || by_character)
            && let Some(duplicate) = self.find(0, is_duplicate)
        {
            self.refused |= duplicate.bit();
            return false;
        }
        self[slot].reset(script, mode, number, character);
        self.live |= slot.bit();
        sleepers.wake(slot);
        true
    }
}
