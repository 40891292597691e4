//! The values that MM2 statements read, and why a cell's script does not run.

use alloc::format;
use alloc::string::String;
use core::fmt;

use super::{Facing, Field, Item, Machine, Member, RecordId, Script, State, Variable};
use crate::Offset;
use crate::explain::{Line, Tested, Testing};

pub const COND: u8 = 0;
pub const WON: u8 = 1;
pub const SELECTED: u8 = 2;
pub const VARIABLE: u8 = 3;
pub const DAY: u8 = 4;
pub const TYPED: u8 = 5;
pub const ITEM: u8 = 6;
/// A number of each member: its first byte, plus its width times 256.
pub const EACH: u8 = 7;
/// The same, added up.
pub const TOTAL: u8 = 8;

impl Testing for State {
    fn show(&self, Tested(kind, id): Tested, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (members, low) = (self.party().iter(), id as u8);
        let field = |member: &Member| u64::from(member.get(Field::at(low, (id >> 8) as u8)));
        let number: u64 = match kind {
            COND => self.cond.into(),
            WON => self.won.into(),
            SELECTED => self.selected.into(),
            VARIABLE => self.variable(Variable(low)).into(),
            DAY => self.days.get(usize::from(self.era)).copied().unwrap_or(0).into(),
            TYPED => return write!(f, "\"{}\"", self.typed.trim_ascii_end().escape_ascii()),
            ITEM => members.map(|member| u64::from(member.holds(Item(low)))).sum(),
            TOTAL => members.map(field).sum(),
            _ => return f.debug_list().entries(members.map(field)).finish(),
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
        let (record, number, state) = (self.record, self.number, &*self.state);
        let script = &format!("{record}_{number:02}");
        self.host.explain(&Line { script, symbol, offset: Offset(at), text, reads, state, holds });
    }
}

impl Machine {
    /// Why the party's cell has a trigger and yet would run no script: the event has been cleared,
    /// or the party faces the wrong way, or it is the wrong era. Ask after a move, before the scan.
    pub fn why_silent(&self, facing: Facing) -> Option<String> {
        let &State { screen, x, y, here, era, gate, .. } = self.state();
        let fired = |facing| self.game().trigger(screen, x, y, facing);
        let script = fired(facing).or_else(|| Facing::ALL.into_iter().find_map(fired))?;
        let (record, word) =
            (RecordId(screen), |facing| ["north", "east", "south", "west"][facing as usize]);
        let cause = if here < 0x80 {
            "the cell's event is cleared".into()
        } else if fired(facing).is_none() {
            let ways = Facing::ALL.into_iter().filter(|&way| fired(way) == Some(script));
            let ways = alloc::vec::Vec::from_iter(ways.map(word)).join(" or ");
            format!("the party is facing {}, and it needs {ways}", word(facing))
        } else if era != gate && self.game().code(record).is_gated(script) {
            format!("the era is {era}, and this map's scripts run in era {gate}")
        } else {
            return None;
        };
        Some(format!("{record}_{script:02} at {x},{y} does not fire: {cause}"))
    }
}
