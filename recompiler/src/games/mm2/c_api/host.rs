//! The host as a struct of callbacks.

use evrecomp_boundary::{Char, Handle};

use super::built::runtime::mm2::{self, Origin, Random, RecordId, State};
use super::interface;
use super::machine::Machine;

interface! {
    enums {
        /// Where a text is shown.
        Style {
            /// One centred line.
            Line = 1,
            /// The four-line panel.
            Panel = 2,
            /// The six-line panel.
            TallPanel = 3,
            /// A label above a door. Not drawn in darkness, like the two below.
            Door = 4,
            /// Over the view.
            View = 5,
            /// A signpost, on which `-` is drawn as a line.
            Sign = 6,
        }
    }
    host {
        /// The game engine, as scripts see it. Start with all of it zero. Callbacks return at once:
        /// whatever takes time is a request instead. Only those that say so can reach the state.
        Host for Machine {}
        /// Shows a text. It is ASCII, with line feeds, and may hold other control characters.
        /// A zero follows its `length` bytes.
        fn text(style: Style, text: *const Char, length: usize);
        /// Shows a picture. The engine maps `id` to one by the type of map.
        fn picture(id: u8, place: u8);
        /// Plays a sound.
        fn sound(sound: u8);
        /// Drops the picture, and repaints the parts that `redraw` names.
        fn finish(redraw: u8);
        /// A random number from `low` to `high`. The default is the original generator.
        fn roll(low: u8, high: u8) -> u16;
        /// The party has been moved to the state's `screen`, `x` and `y`. Call `enter_map` if that
        /// is not the map `from`, and `refresh` if it is. May change the state.
        fn travel(from: u8);
        /// The script is over, and the one that it queued in this overlay is about to be entered.
        /// May change the state.
        fn overlay(record: u8);
        /// This instruction is about to run, in a mod or in scripts built with --trace. May read
        /// the state.
        fn trace(record: u8, script: u8, offset: i32);
    }
}

/// The runtime's host for one call from C.
pub struct Caller<'a> {
    pub machine: &'a Handle<'a, Machine>,
    pub host: &'a Host,
}

/// Calls a callback, if the host has it.
macro_rules! call {
    ($caller:ident.$name:ident($($argument:expr),*)) => {
        $caller.host.$name.map(|callback| callback($caller.host.user, $caller.machine.raw(), $($argument),*))
    };
}

impl mm2::Host for Caller<'_> {
    fn text(&mut self, style: mm2::TextStyle, text: &str) {
        let style = Style::try_from(style as u32).expect("C has every style");
        call!(self.text(style, self.machine.text.borrow_mut().hold(text), text.len()));
    }

    fn picture(&mut self, id: u8, place: u8) {
        call!(self.picture(id, place));
    }

    fn sound(&mut self, sound: u8) {
        call!(self.sound(sound));
    }

    fn finish(&mut self, redraw: u8) {
        call!(self.finish(redraw));
    }

    fn roll(&mut self, generator: &mut Random, low: u8, high: u8) -> u16 {
        call!(self.roll(low, high)).unwrap_or_else(|| generator.roll(low, high))
    }

    fn travel(&mut self, state: &mut State, from: u8) {
        self.machine.lent.lend(state, || call!(self.travel(from)));
    }

    fn overlay(&mut self, state: &mut State, overlay: RecordId) {
        self.machine.lent.lend(state, || call!(self.overlay(overlay.0)));
    }

    fn trace(&mut self, state: &State, at: Origin) {
        self.machine.lent.share(state, || call!(self.trace(at.record.0, at.script, at.offset.0)));
    }
}
