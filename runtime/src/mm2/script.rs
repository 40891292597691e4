//! The operations that both engines, and patches, build scripts from. The party's are in `party`.

use core::ops::{Deref, DerefMut};

use super::*;
use crate::{Offset, Resume};

/// How a script's turn ends.
pub type Outcome = Result<Exit, Failed>;

/// How a script's turn ends, if not with a fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Exit {
    /// The script is over. Unless it called [`Script::finish`], its text stays on the screen.
    End,
    /// Go on at this resume point when the script's request has been answered.
    #[doc(hidden)]
    Wait(u32),
    /// The script is over, but its fight or service is not.
    #[doc(hidden)]
    HandOver,
    #[doc(hidden)]
    Overlay(RecordId, u8),
    /// Go on at once, in another part of a long script.
    #[doc(hidden)]
    Jump(u32),
}

/// The compiled script that a patch replaces.
#[derive(Clone, Copy)]
pub struct Original(#[doc(hidden)] pub compiled::Function);

impl Original {
    /// Runs the original: from where it waited if `at` is such a place, otherwise from its start.
    /// Return the result, or replace [`Exit::End`] to go on after it.
    pub fn run(self, script: &mut Script<'_>, at: Resume) -> Outcome {
        let mut exit = Exit::Jump(at.original_cursor());
        while let Exit::Jump(cursor) = exit {
            exit = self.0(script, cursor)?;
        }
        Ok(exit)
    }
}

/// A running script: what generated functions, patches and hooks are given.
///
/// It dereferences to the [`State`].
pub struct Script<'a> {
    pub(super) state: &'a mut State,
    pub(super) host: &'a mut dyn Host,
    pub(super) game: &'a Game,
    pub(super) record: RecordId,
    pub(super) number: u8,
    /// Goes with [`Exit::Wait`] and [`Exit::HandOver`].
    pub(super) request: Request,
}

impl Deref for Script<'_> {
    type Target = State;

    #[inline]
    fn deref(&self) -> &State {
        self.state
    }
}

impl DerefMut for Script<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut State {
        self.state
    }
}

impl Script<'_> {
    /// Shows a text.
    pub fn text(&mut self, style: TextStyle, text: &str) {
        // A table, because a test of the style would often be mispredicted.
        self.state.redraw |= [0, 1, 2, 3, 0, 0, 0][style as usize];
        self.host.text(style, text);
    }

    /// Shows a picture.
    pub fn picture(&mut self, id: u8, place: u8) {
        self.host.picture(id, place);
        self.state.redraw |= 4;
    }

    /// Plays a sound.
    pub fn sound(&mut self, sound: u8) {
        self.host.sound(sound);
    }

    /// A random number from the host, normally from 1 to `high`.
    pub fn roll(&mut self, high: u8) -> u16 {
        self.host.roll(&mut self.state.random, 1, high)
    }

    /// Ends the script the usual way: the picture goes and the screen is repainted.
    pub fn finish(&mut self) -> Outcome {
        self.host.finish(core::mem::take(&mut self.state.redraw));
        Ok(Exit::End)
    }

    /// Moves the party, and ends the script.
    pub fn travel(&mut self, map: u8, x: u8, y: u8) -> Outcome {
        let state = &mut *self.state;
        let from = state.screen;
        (state.screen, state.x, state.y, state.redraw, state.rescan) = (map, x, y, 0, 1);
        self.host.travel(state, from);
        self.finish()
    }

    /// Yields from a patch. Once `request` is answered, it is called with [`Resume::Step`] of this
    /// number, and finds a yes or a member in `cond` and a line in `typed`.
    pub fn ask(&mut self, request: Request, step: u16) -> Outcome {
        self.wait(request, Resume::cursor_of_step(step))
    }

    fn origin(&self, at: i32) -> Origin {
        Origin { record: self.record, script: self.number, offset: Offset(at) }
    }
}

/// For generated code. `at` is the offset of the instruction.
#[doc(hidden)]
impl Script<'_> {
    #[inline]
    pub fn wait(&mut self, request: Request, resume: u32) -> Outcome {
        self.request = request;
        Ok(Exit::Wait(resume))
    }

    pub fn fight(&mut self, mode: u8, monsters: [u8; 12]) -> Outcome {
        self.state.moved = 0;
        self.request = Request::Combat { mode, monsters };
        Ok(Exit::HandOver)
    }

    #[inline]
    pub fn service(&mut self, selector: u8) -> Outcome {
        self.request = Request::Service { selector };
        Ok(Exit::HandOver)
    }

    pub fn finish_for_good(&mut self) -> Outcome {
        let exit = self.finish();
        self.state.clear_event();
        exit
    }

    pub fn travel_to_random_cell(&mut self, map: u8) -> Outcome {
        let cell = self.roll(255) as u8;
        self.travel(map, cell & 15, cell >> 4)
    }

    /// Picks a map from 6-16 or 33-41, all of which are outdoors.
    pub fn travel_to_random_map(&mut self) -> Outcome {
        let map = (self.roll(20) as u8).wrapping_add(5);
        self.travel_to_random_cell(if map >= 0x11 { map.wrapping_add(0x10) } else { map } & 0x3F)
    }

    pub fn set_cell(&mut self, x: u8, y: u8, wall: u8, cell: u8) {
        let index = usize::from(y << 4 | x);
        (self.state.walls[index], self.state.cells[index]) = (wall, cell);
        self.state.redraw |= 4;
    }

    #[inline]
    pub fn era_between(&self, first: u8, last: u8) -> u8 {
        (first..=last).contains(&self.state.era).into()
    }

    /// The low byte of the day of the year.
    #[inline]
    pub fn day(&self, at: i32) -> Result<u8, Failed> {
        let day = self.state.days.get(usize::from(self.state.era));
        day.map(|&day| day as u8).ok_or_else(|| self.fault(at, FaultKind::Era))
    }

    #[inline]
    pub fn day_between(&self, at: i32, first: u8, last: u8) -> Result<u8, Failed> {
        Ok((first..=last).contains(&self.day(at)?).into())
    }

    #[inline]
    pub fn clear_cond_below(&mut self, least: u8) {
        self.state.cond = if self.state.cond < least { 0 } else { self.state.cond };
    }

    pub fn add_years(&mut self, years: u8) {
        self.state.year = self.state.year.wrapping_add(years.into());
        self.state.redraw |= 1;
    }

    pub fn typed_is(&self, line: &[u8; 10]) -> u8 {
        (self.state.typed.map(|letter| letter.to_ascii_uppercase()) == *line).into()
    }

    pub fn leave_loot(&mut self, gold: u32, gems: u16, items: [(Item, u8, u8); 3]) {
        let items = items.map(|(item, charge, flag)| LootItem { item, charge, flag });
        self.state.loot = Loot { gold, gems, items, ready: 0xFF };
    }

    #[cold]
    pub fn fault(&self, at: i32, kind: FaultKind) -> Failed {
        Failed { offset: at as u16, kind }
    }

    pub fn trace(&mut self, at: i32) {
        self.host.trace(self.state, self.origin(at));
    }

    /// Calls a hook, and says whether it skips the instruction.
    pub fn hook(&mut self, hook: fn(&mut Script<'_>) -> crate::Hook) -> bool {
        hook(self) == crate::Hook::Skip
    }
}
