//! Opcodes, and who carries each out.

use core::fmt;

use super::table::{CommandView, Effect, Row};

/// The low byte of a command's header.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Opcode(pub u8);

#[derive(Clone, Copy)]
enum Class {
    /// Control flow and script state, and every opcode that is not installed.
    Script,
    Presentation,
    Stateful,
}

const CLASSES: [Class; 256] = {
    let (mut classes, mut number) = ([Class::Script; 256], 0);
    while number < classes.len() {
        if let Some(row) = Opcode(number as u8).row() {
            classes[number] = match row.effects {
                [(Effect::Script, _), ..] => Class::Script,
                [] => Class::Presentation,
                _ => Class::Stateful,
            };
        }
        number += 1;
    }
    classes
};

impl Opcode {
    #[doc(hidden)]
    pub const fn row(self) -> Option<&'static Row> {
        CommandView::row(self.0)
    }

    /// The name used in assembly and comments; `None` if the opcode is not installed.
    pub const fn name(self) -> Option<&'static str> {
        if let Some(row) = self.row() { Some(row.name) } else { None }
    }

    /// Whether the command goes to the [`Host`](super::Host) unchanged.
    #[inline]
    pub const fn is_engine(self) -> bool {
        !matches!(CLASSES[self.0 as usize], Class::Script)
    }

    /// Whether this is an engine command with no known effect on what scripts read directly:
    /// flags, values, the clock, the party, the current map and schedule lists.
    #[inline]
    pub const fn is_presentation(self) -> bool {
        matches!(CLASSES[self.0 as usize], Class::Presentation)
    }

    /// The opcode that has this [`name`](Self::name), in any letter case.
    pub fn from_name(name: &str) -> Option<Opcode> {
        (0..=u8::MAX).map(Opcode).find(|op| op.name().is_some_and(|n| n.eq_ignore_ascii_case(name)))
    }
}

impl fmt::Display for Opcode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name() {
            Some(name) => f.write_str(name),
            None => write!(f, "op_{:02x}", self.0),
        }
    }
}

impl fmt::Debug for Opcode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
