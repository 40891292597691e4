//! The line that says what a statement is about to do, for `replay --explain` and for ports.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use crate::Offset;

/// Something that a statement reads: one of its game's kinds of things, and a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tested(pub u8, pub u32);

/// A state that can show what its game's statements read.
pub trait Testing {
    fn show(&self, tested: Tested, f: &mut fmt::Formatter<'_>) -> fmt::Result;
}

/// No state, for a line that shows no values.
impl Testing for () {
    fn show(&self, _: Tested, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        Ok(())
    }
}

/// What the compiler knows of a statement.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    /// Its assembly.
    pub text: String,
    pub reads: Vec<(String, Tested)>,
    /// Whether it has a condition, whose outcome is told.
    pub is_test: bool,
    /// Whether the assembly has a line for it, and so whether it counts for coverage.
    pub is_written: bool,
}

impl Note {
    pub fn new(text: &str) -> Note {
        Note { text: text.trim().into(), reads: Vec::new(), is_test: false, is_written: true }
    }

    pub fn add(&mut self, name: String, tested: Tested) {
        if self.reads.iter().all(|read| read.1 != tested) {
            self.reads.push((name, tested));
        }
    }
}

/// Prints as `1_01 (island) 0x0010  if has_key goto at_0040  # has_key is 0 -> not taken`.
pub struct Line<'a, Name> {
    pub script: &'a dyn fmt::Display,
    /// The user's name for the script, or nothing.
    pub symbol: &'a str,
    pub offset: Offset,
    pub text: &'a str,
    pub reads: &'a [(Name, Tested)],
    pub state: &'a dyn Testing,
    /// Whether its condition holds, once that is known.
    pub holds: Option<bool>,
}

/// What ends the line of a statement whose condition has been tested.
pub fn way(holds: bool) -> &'static str {
    if holds { " -> taken" } else { " -> not taken" }
}

impl<Name: fmt::Display> fmt::Display for Line<'_, Name> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.script.fmt(f)?;
        if !self.symbol.is_empty() {
            write!(f, " ({})", self.symbol)?;
        }
        write!(f, " {}  {}", self.offset, self.text)?;
        for (index, (name, tested)) in self.reads.iter().enumerate() {
            write!(f, "{} {name} is ", if index == 0 { "  #" } else { "," })?;
            self.state.show(*tested, f)?;
        }
        f.write_str(self.holds.map_or("", way))
    }
}
