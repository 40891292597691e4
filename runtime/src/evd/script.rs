//! The operations that both engines, and patches, build scripts from.
//!
//! Whatever calls the host is kept out of line: a call site is a few bytes, which is what keeps a
//! whole game quick to compile and easy on the instruction cache.

use core::ops::{Deref, DerefMut};

use super::game::Code;
use super::launch::Request;
use super::sleep::Sleepers;
use super::slot::{Slot, Wait};
use super::*;
use crate::{Offset, Resume};

/// How a slice ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Exit {
    /// The script is over, and its slot is freed.
    End,
    /// Go on at this resume point in the next slice.
    #[doc(hidden)]
    Yield(u32),
    /// A yield that changed nothing, if the slice also began at this resume point.
    #[doc(hidden)]
    Idle(u32),
    /// Go on at once, in another part of a long script.
    #[doc(hidden)]
    Jump(u32),
    #[doc(hidden)]
    Chain,
}

impl Exit {
    /// Yields from a patch, which the next slice calls with [`Resume::Step`] of this number.
    pub const fn step(step: u16) -> Exit {
        Exit::Yield(crate::label::at_step(step))
    }
}

/// The compiled script that a patch replaces.
#[derive(Clone, Copy)]
pub struct Original(#[doc(hidden)] pub compiled::Function);

impl Original {
    /// Runs a slice of the original: from where it yielded if `at` is such a place, otherwise from
    /// its start. Return the result, or replace [`Exit::End`] to go on after it.
    pub fn run(self, script: &mut Script<'_>, at: Resume) -> Exit {
        let mut exit = Exit::Jump(at.original_cursor());
        loop {
            exit = match exit {
                Exit::Jump(cursor) => self.0(script, cursor).unwrap_or(Exit::End),
                // The patch around it may have effects, so the slot must not sleep.
                Exit::Idle(cursor) => return Exit::Yield(cursor),
                _ => return exit,
            };
        }
    }
}

/// A running script: what generated functions, patches and hooks are given.
///
/// It dereferences to its [`Context`], and so to the [`State`].
pub struct Script<'a> {
    pub(super) cx: Context<'a>,
    pub(super) host: &'a mut dyn Host,
    pub(super) sleepers: &'a mut Sleepers,
    /// The game's, two loads nearer to the scheduler.
    pub(super) code: &'a [Code],
    /// Backward jumps and starts left in this turn.
    pub(super) budget: u32,
    /// The slots that are waiting for a nested slice to return.
    pub(super) callers: u64,
    /// Goes with [`Exit::Chain`].
    pub(super) chain: Request,
    /// Goes with [`Exit::Idle`].
    pub(super) watching: &'static [Watch],
    #[cfg(feature = "interpreter")]
    pub(super) tracing: bool,
}

impl<'a> Deref for Script<'a> {
    type Target = Context<'a>;

    #[inline]
    fn deref(&self) -> &Context<'a> {
        &self.cx
    }
}

impl DerefMut for Script<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.cx
    }
}

impl Script<'_> {
    /// Sends a command to the host.
    pub fn send(&mut self, view: CommandView<'_>) {
        let mut command = Command::new(&view);
        command.offset = self.cx.offset;
        self.host.command(&mut self.cx, command);
    }

    /// Sends the command with these words to the host.
    pub fn command(&mut self, opcode: Opcode, arg: u8, operands: &[u32]) {
        let (raw, offset) = (RawCommand::new(opcode, arg, operands), self.cx.offset);
        self.host.command(&mut self.cx, raw.at(offset));
    }

    /// Keeps the script from its next slice for this many frames.
    pub fn wait_frames(&mut self, frames: i32) {
        self.add_timer(self.cx.offset.0, frames);
    }

    /// Keeps the script from its next slice until the host says that this trigger has fired.
    pub fn wait_for(&mut self, kind: u8, options: u16, words: &[u32]) {
        self.add_wait(self.cx.offset.0, Trigger::new(kind, 0, options, words));
    }

    #[inline]
    pub(super) fn current(&mut self) -> &mut Slot {
        &mut self.cx.slots[self.cx.slot]
    }
}

/// For generated code. `at` is the offset of the command.
#[doc(hidden)]
impl Script<'_> {
    /// Sends commands, each with its offset.
    #[inline(never)]
    pub fn engine(&mut self, run: &[(i32, CommandView<'_>)]) {
        self.host.commands(&mut self.cx, Commands(run.iter()));
    }

    /// `engine`, for a run in which every opcode is presentation.
    #[inline(always)]
    pub fn present(&mut self, run: &[(i32, CommandView<'_>)]) {
        if !self.cx.policy.skip_presentation {
            self.engine(run);
        }
    }

    #[inline(never)]
    pub fn test(&mut self, at: i32, query: impl Into<Query>) -> bool {
        self.cx.offset = Offset(at);
        self.host.test(&self.cx, query.into())
    }

    pub fn number(&mut self, at: i32, query: Query) -> i32 {
        self.cx.offset = Offset(at);
        self.host.number(&self.cx, query)
    }

    pub fn random(&mut self, at: i32) -> i32 {
        self.cx.offset = Offset(at);
        self.host.random(self.cx.origin(), &mut self.cx.state.random)
    }

    pub(super) fn read(&mut self, at: i32, domain: Domain, word: u32) -> i32 {
        self.cx.offset = Offset(at);
        self.host.read(&self.cx, Property::new(domain, word))
    }

    pub(super) fn write(&mut self, at: i32, domain: Domain, word: u32, number: i32) {
        self.cx.offset = Offset(at);
        self.host.write(&mut self.cx, Property::new(domain, word), number);
    }

    pub fn character(&mut self, at: i32, word: CharacterWord) -> Character {
        self.cx.resolve(word).unwrap_or_else(|| {
            self.cx.offset = Offset(at);
            Character { id: self.host.character(&self.cx, word), variant: word.variant() }
        })
    }

    pub fn is_hero(&mut self, at: i32, word: CharacterWord) -> bool {
        let id = self.character(at, word).id;
        id != 0 && id == self.cx.state.hero
    }

    pub fn is_in_party(&mut self, at: i32, word: CharacterWord) -> bool {
        let id = self.character(at, word).id;
        id != 0 && self.cx.state.party.contains(&id)
    }

    pub fn has_id_in(&mut self, at: i32, word: CharacterWord, first: u16, last: u16) -> bool {
        (first..=last).contains(&self.character(at, word).id)
    }

    /// Asks the engine, unless the character is known here to be nobody.
    pub fn is_flagged(&mut self, at: i32, word: CharacterWord, w1: u32) -> bool {
        self.cx.resolve(word).is_none_or(|character| character.id != 0)
            && self.test(at, Query::new(Query::IS_KIND, [7 << 24 | word.0, w1]))
    }

    pub fn is_running(
        &mut self,
        at: i32,
        number: i32,
        mode: Option<StartMode>,
        word: Option<CharacterWord>,
    ) -> bool {
        let character = word.map(|word| self.character(at, word));
        let matches = |slot: &Slot| {
            i32::from(slot.number) == number
                && mode.is_none_or(|mode| slot.mode == mode)
                && character.is_none_or(|character| slot.character == character)
        };
        self.cx.slots.find(0, matches).is_some()
    }

    #[inline]
    fn visible(&self, pad: u16) -> u16 {
        if self.cx.state.fading { pad & 0x0FFF } else { pad }
    }

    #[inline]
    pub fn any_held(&self, mask: u16) -> bool {
        self.visible(self.cx.state.held) & mask != 0
    }

    #[inline]
    pub fn any_pressed(&self, mask: u16) -> bool {
        self.visible(self.cx.state.pressed) & mask != 0
    }

    #[inline]
    pub fn all_held(&self, mask: u16) -> bool {
        mask != 0 && self.visible(self.cx.state.held) & mask == mask
    }

    #[inline]
    pub fn all_pressed(&self, mask: u16) -> bool {
        mask != 0 && self.visible(self.cx.state.pressed) & mask == mask
    }

    /// The pad bits `mask`, unless `flag` has switched their action off.
    #[inline]
    pub fn unless(&self, flag: Flag, mask: u16) -> u16 {
        if self.cx.state.flag(flag) { 0 } else { mask }
    }

    /// Value 1100.
    pub fn waiting(&self) -> bool {
        self.cx.slots[self.cx.slot].waits.used != 0
    }

    /// Value 1101.
    pub fn triggered(&self) -> bool {
        self.cx.slots[self.cx.slot].last_test
    }

    /// Value 1102.
    pub fn refused(&self) -> bool {
        self.cx.slots.refused & self.cx.slot.bit() != 0
    }

    /// Adds a timer to the slot's waits.
    pub fn add_timer(&mut self, at: i32, frames: i32) {
        let trigger = Trigger::new(Trigger::TIMER, 0, 0, &[]).at(at);
        self.current().waits.push(Wait { frames, trigger });
    }

    pub fn add_wait(&mut self, at: i32, until: impl Into<Trigger>) {
        let trigger = until.into().at(at);
        self.current().waits.push(Wait { frames: 0, trigger });
    }

    /// The trigger's arg gets the bit that says it is a test.
    pub fn test_trigger(&mut self, at: i32, trigger: impl Into<Trigger>) {
        let mut trigger = trigger.into().at(at);
        (trigger.arg, self.cx.offset) = (trigger.arg | 0x80, Offset(at));
        let fired = self.host.trigger(&self.cx, &trigger);
        self.set_triggered(fired);
    }

    pub fn set_triggered(&mut self, fired: bool) {
        if self.triggered() != fired {
            self.current().last_test = fired;
        }
    }

    pub fn cancel_waits(&mut self, kind: u8) {
        let waits = &mut self.current().waits;
        for index in waits.indexes() {
            if waits.records[index].trigger.kind == kind {
                waits.remove(index);
            }
        }
    }

    pub fn set_character(&mut self, at: i32, word: CharacterWord) {
        self.current().character = self.character(at, word);
    }

    pub fn set_object_name(&mut self, name: &[u8]) {
        self.current().set_object_name(name.iter().copied());
    }

    /// Stores a coordinate, or an angle given in degrees. There are four components.
    pub fn set_component(&mut self, which: Vector, component: u8, number: i32) {
        let float =
            if which == Vector::Angle { (number as f32).to_radians() } else { number as f32 };
        if let Some(kept) = self.current().vectors[which as usize].get_mut(usize::from(component)) {
            *kept = float.to_bits();
        }
    }

    pub fn pass_stop_marker(&mut self) {
        self.current().past_stop_marker = true;
    }

    /// Pays for a backward jump, or says that the turn's budget is used up.
    #[inline]
    pub(super) fn out_of_budget(&mut self) -> bool {
        if self.budget == 0 {
            return true;
        }
        self.budget -= 1;
        false
    }

    #[cold]
    pub(super) fn fault(&mut self, at: i32, kind: FaultKind) -> Exit {
        self.cx.offset = Offset(at);
        self.host.fault(&self.cx, Fault { origin: self.cx.origin(), kind });
        Exit::End
    }

    pub fn trace(&mut self, at: i32) {
        self.cx.offset = Offset(at);
        self.host.trace(&self.cx);
    }

    /// Calls a hook, and says whether it skips the command.
    pub fn hook(&mut self, at: i32, hook: fn(&mut Script<'_>) -> crate::Hook) -> bool {
        self.cx.offset = Offset(at);
        hook(self) == crate::Hook::Skip
    }
}
