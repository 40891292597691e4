//! The values that EVD statements read, for explanations.

use core::fmt;

use super::{Context, Flag, Script, Value};
use crate::Offset;
use crate::explain::{Line, Tested, Testing};

/// The number is the first flag, plus the count times 65,536.
pub const FLAGS: u8 = 0;
pub const VALUE: u8 = 1;
pub const HELD: u8 = 2;
pub const PRESSED: u8 = 3;
/// The number has the bits of the clock's fields.
pub const TIME: u8 = 4;
pub const SECOND_OF_DAY: u8 = 5;

impl Testing for Context<'_> {
    fn show(&self, Tested(kind, id): Tested, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fade = if self.fading { " in a fade" } else { "" };
        let number = match (kind, id) {
            (HELD, _) => return write!(f, "{:#06x}{fade}", self.held),
            (PRESSED, _) => return write!(f, "{:#06x}{fade}", self.pressed),
            (FLAGS, _) => self.flags(Flag(id as u16), id >> 16),
            (TIME, _) => self.time(id as u8),
            (SECOND_OF_DAY, _) => self.second_of_day(),
            (_, 0) => return f.write_str("random"),
            (_, 1..=255) => self.value(Value(id as u8)),
            (_, 1000..=1009) => self.locals[id as usize - 1000],
            (_, 1100) => (self.slots[self.slot].waits.used != 0).into(),
            (_, 1101) => self.slots[self.slot].last_test.into(),
            (_, 1102) => (self.slots.refused & self.slot.bit() != 0).into(),
            _ => 0,
        };
        write!(f, "{number}")
    }
}

impl Script<'_> {
    #[doc(hidden)]
    pub fn explain(
        &mut self,
        at: i32,
        holds: Option<bool>,
        symbol: &str,
        text: &str,
        reads: &[(&str, Tested)],
    ) {
        let (script, state) = (&self.cx.script_name(), &self.cx);
        self.host.explain(&Line { script, symbol, offset: Offset(at), text, reads, state, holds });
    }
}
