//! The engine's side: what a port implements.

use super::{Origin, RecordId, State};

/// Where a text is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TextStyle {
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

/// The game's own random number generator.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Random(pub u32);

impl Random {
    /// A number from `low` to `high` or, as in the original, now and then a little more.
    pub fn roll(&mut self, low: u8, high: u8) -> u16 {
        if high <= low {
            return low.into();
        }
        u16::from(low) + self.draw() / (0x8000 / (u16::from(high - low) + 1))
    }

    pub(super) fn draw(&mut self) -> u16 {
        self.0 = self.0.wrapping_mul(0x41C6_4E6D).wrapping_add(0x3039);
        (self.0 >> 16 & 0x7FFF) as u16
    }
}

/// The game engine, as scripts see it. Only [`text`](Self::text) is required.
///
/// These calls return at once. Whatever takes time is a [`Request`](super::Request) instead.
#[allow(unused_variables, reason = "the names document the defaults")]
pub trait Host {
    /// Shows a text. It is ASCII, with line feeds, and may hold other control characters.
    fn text(&mut self, style: TextStyle, text: &str);

    /// Shows a picture. The engine maps `id` to one by the type of map.
    fn picture(&mut self, id: u8, place: u8) {}

    /// Plays a sound.
    fn sound(&mut self, sound: u8) {}

    /// Drops the picture, and repaints the parts that `redraw` names.
    fn finish(&mut self, redraw: u8) {}

    /// A random number. The default is the original generator.
    fn roll(&mut self, generator: &mut Random, low: u8, high: u8) -> u16 {
        generator.roll(low, high)
    }

    /// The party has been moved to `state.screen`, `x` and `y`. If that is not the map `from`, load
    /// its gate and planes; in any case, bring `here` up to date.
    fn travel(&mut self, state: &mut State, from: u8) {}

    /// The script is over, and the one that it queued in this overlay is about to be entered.
    fn overlay(&mut self, state: &mut State, overlay: RecordId) {}

    /// The instruction or end mark at `origin` is about to run. Called by scripts that were built
    /// with tracing, and by the interpreter after [`Machine::set_tracing`](super::Machine::set_tracing).
    fn trace(&mut self, state: &State, origin: Origin) {}

    /// A script that was built with tracing says what it does: the line of `replay --explain`.
    fn explain(&mut self, line: &dyn core::fmt::Display) {}

    /// A tracing interpreter has tested the era gate, a skip's condition, or who is left standing.
    #[doc(hidden)]
    fn decided(&mut self, record: RecordId, script: u8, holds: bool) {}

    /// While the machine traces: a script starts or goes on, on either engine, unless the era
    /// keeps it `closed`.
    #[doc(hidden)]
    fn entered(&mut self, record: RecordId, script: u8, closed: bool) {}
}
