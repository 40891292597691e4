//! Engine commands, as the host receives them.

use core::fmt;

use super::table::Reader;
use super::{CommandView, Opcode};
use crate::Offset;

/// One command for the engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Command<'a> {
    /// Where it is in its script.
    pub offset: Offset,
    /// The header word, without the keep-going bit.
    pub header: u32,
    /// The operand words, as they are in the script.
    pub operands: &'a [u32],
}

impl<'a> Command<'a> {
    /// A command with these parts, for a host's own tests.
    pub fn new(opcode: Opcode, arg: u8, operands: &'a [u32]) -> Self {
        let header = u32::from_le_bytes([opcode.0, operands.len() as u8, arg, 0]);
        Self { offset: Offset(0), header, operands }
    }

    /// What to do.
    #[inline]
    pub fn opcode(&self) -> Opcode {
        Opcode(self.header as u8)
    }

    /// The header's argument byte.
    #[inline]
    pub fn arg(&self) -> u8 {
        (self.header >> 16) as u8
    }

    /// The command with named fields, where its layout is known.
    ///
    /// ```
    /// use evrecomp_runtime::evd::{Command, CommandView, Opcode};
    ///
    /// let command = Command::new(Opcode::DIALOGUE, 1, &[265, 12]);
    /// let CommandView::Dialogue { character, message, .. } = command.view() else { panic!() };
    /// assert_eq!((character.code(), message), (265, 12));
    /// ```
    #[inline]
    pub fn view(&self) -> CommandView<'a> {
        let reader = Reader { arg: self.arg(), held: self.header.into(), words: self.operands };
        CommandView::read(self.opcode().0, reader).unwrap_or(CommandView::Other {})
    }

    /// For a marker: how far a schedule step has come, in hundredths of a percent.
    pub fn progress(&self) -> Option<u32> {
        (self.opcode() == Opcode::MARKER).then_some(self.header >> 8 & 0xF_FFFF)
    }
}

/// Prints the name, arg and operands on one line, for a log of unhandled commands.
impl fmt::Display for Command<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(progress) = self.progress() {
            return write!(f, "progress {}.{:02}%", progress / 100, progress % 100);
        }
        write!(f, "{}[{:#x}]", self.opcode(), self.arg())?;
        self.operands.iter().try_for_each(|word| write!(f, " {word:#x}"))
    }
}

/// Engine commands that follow each other directly, in order.
#[derive(Clone, Debug)]
pub struct Commands<'a> {
    pub(super) offset: i32,
    /// Each command's header, then its operands.
    pub(super) words: &'a [u32],
}

impl<'a> Commands<'a> {
    /// Commands from their words, such as a host has queued. Their offsets count from 0.
    pub fn new(words: &'a [u32]) -> Self {
        Self { offset: 0, words }
    }

    /// Each remaining command's header, then its operands: all that a host needs to queue them.
    #[inline]
    pub fn words(&self) -> &'a [u32] {
        self.words
    }
}

impl<'a> Iterator for Commands<'a> {
    type Item = Command<'a>;

    #[inline]
    fn next(&mut self) -> Option<Command<'a>> {
        let (&header, rest) = self.words.split_first()?;
        let count = if header as u8 >= Opcode::MARKER.0 { 0 } else { (header >> 8) as u8 };
        let (operands, rest) = rest.split_at_checked(count.into())?;
        let offset = Offset(self.offset);
        (self.offset, self.words) = (offset.0 + 4 + 4 * i32::from(count), rest);
        Some(Command { offset, header, operands })
    }
}
