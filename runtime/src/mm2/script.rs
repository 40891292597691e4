//! The operations that both engines, and patches, build scripts from. Those on the party, and the
//! questions, have files of their own.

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
        if at.original_cursor() == compiled::START
            && script.game.code(script.record).is_closed(script)
        {
            return Ok(Exit::End);
        }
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

macro_rules! texts {
    ($($method:ident $style:ident),+) => {$(
        #[doc = concat!("Shows a text as [`TextStyle::", stringify!($style), "`].")]
        #[inline]
        pub fn $method(&mut self, text: &str) {
            self.text(TextStyle::$style, text);
        }
    )+};
}

macro_rules! waits {
    ($($method:ident($($argument:ident: $type:ty)?) => $request:expr;)+) => {$(
        #[inline]
        pub fn $method(&mut self, $($argument: $type,)? resume: u32) -> Outcome {
            self.wait($request, resume)
        }
    )+};
}

impl Script<'_> {
    texts!(line Line, panel Panel, tall_panel TallPanel, door Door, view View, sign Sign);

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

    /// Moves the party to a random cell of a map, and ends the script.
    pub fn travel_to_random_cell(&mut self, map: u8) -> Outcome {
        let cell = self.roll(255) as u8;
        self.travel(map, cell & 15, cell >> 4)
    }

    /// The same, on one of the maps 6-16 and 33-41, all of which are outdoors.
    pub fn travel_to_random_map(&mut self) -> Outcome {
        let map = (self.roll(20) as u8).wrapping_add(5);
        self.travel_to_random_cell(if map >= 0x11 { map.wrapping_add(0x10) } else { map } & 0x3F)
    }

    /// As [`finish`](Self::finish), and the cell has no event until its map is loaded again.
    pub fn finish_for_good(&mut self) -> Outcome {
        let exit = self.finish();
        self.state.clear_event();
        exit
    }

    /// Ends the script with a fight against up to ten monsters. After it, the trigger runs again.
    #[inline]
    pub fn fight<const N: usize>(&mut self, monsters: [Monster; N]) -> Outcome {
        self.fight_plus(monsters, 0, Monster(0))
    }

    /// As [`fight`](Self::fight), with `count` more of one kind.
    #[inline]
    pub fn fight_plus<const N: usize>(
        &mut self,
        monsters: [Monster; N],
        count: u8,
        more: Monster,
    ) -> Outcome {
        self.combat(0x80, ids(monsters, more, count))
    }

    /// As [`fight`](Self::fight), in the mode of a random encounter.
    #[inline]
    pub fn encounter<const N: usize>(&mut self, monsters: [Monster; N]) -> Outcome {
        self.combat(0, ids(monsters, Monster(0), 0))
    }

    pub(super) fn combat(&mut self, mode: u8, monsters: [u8; 12]) -> Outcome {
        self.state.moved = 0;
        self.request = Request::Combat { mode, monsters };
        Ok(Exit::HandOver)
    }

    /// Ends the script with a shop or another service.
    #[inline]
    pub fn service(&mut self, Service(selector): Service) -> Outcome {
        self.request = Request::Service { selector };
        Ok(Exit::HandOver)
    }

    /// Ends the script, and goes on with one of an overlay unless this is one already.
    #[inline]
    pub fn jump_to_overlay(&mut self, overlay: u8, script: u8) -> Outcome {
        Ok(Exit::Overlay(RecordId(overlay), script))
    }

    /// Changes a cell in both of the map's planes.
    pub fn set_cell(&mut self, x: u8, y: u8, wall: u8, cell: u8) {
        let index = usize::from(y << 4 | x);
        (self.state.walls[index], self.state.cells[index]) = (wall, cell);
        self.state.redraw |= 4;
    }

    /// Lets years pass in era 9.
    pub fn add_years(&mut self, years: u8) {
        self.state.year = self.state.year.wrapping_add(years.into());
        self.state.redraw |= 1;
    }

    /// Yields from a patch. Once `request` is answered, it is called with [`Resume::Step`] of this
    /// number, and finds a yes or a member in `cond` and a line in `typed`.
    pub fn ask(&mut self, request: Request, step: u16) -> Outcome {
        self.wait(request, crate::label::at_step(step))
    }

    fn origin(&self, at: i32) -> Origin {
        Origin { record: self.record, script: self.number, offset: Offset(at) }
    }
}

/// The bytes of [`Request::Combat`].
#[inline]
fn ids<const N: usize>(monsters: [Monster; N], more: Monster, count: u8) -> [u8; 12] {
    const { assert!(N <= 10, "a fight lists up to ten monsters") };
    let mut ids = [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, more.0, count];
    ids[..N].copy_from_slice(&monsters.map(|monster| monster.0));
    ids
}

/// For generated code. `at` is the offset of the instruction, and `resume` a resume point.
#[doc(hidden)]
impl Script<'_> {
    #[inline]
    pub fn wait(&mut self, request: Request, resume: u32) -> Outcome {
        self.request = request;
        Ok(Exit::Wait(resume))
    }

    waits! {
        wait_key() => Request::Key { animate: false };
        wait_key_animated() => Request::Key { animate: true };
        yes_no() => Request::YesNo { animate: false };
        yes_no_animated() => Request::YesNo { animate: true };
        pick_member() => Request::Member { animate: false };
        pick_member_animated() => Request::Member { animate: true };
        read_line() => Request::Line;
        delay(ticks: u16) => Request::Delay { ticks };
        pause(periods: u8) => Request::Pause { periods };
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
