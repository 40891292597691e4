//! Engine commands, as the host receives them.
//!
//! Compiled scripts hold them typed. The interpreter has words, which are decoded only if the host
//! asks for the view. The long functions are `#[inline]`, so that only their users compile them.

use alloc::vec::Vec;
use core::cell::OnceCell;
use core::fmt;

use super::table::{Lent, Reader, Writer, arg_bits};
use super::{CommandView, Opcode};
use crate::Offset;

/// The header of a progress marker, without its value.
const PROGRESS: u32 = 2 << 28 | Opcode::MARKER.0 as u32;

/// One command for the engine.
#[derive(Clone, Copy)]
pub struct Command<'a> {
    /// Where it is in its script.
    pub offset: Offset,
    source: Source<'a>,
}

#[derive(Clone, Copy)]
enum Source<'a> {
    Typed(&'a CommandView<'a>),
    Raw(&'a RawCommand<'a>),
}

impl<'a> Command<'a> {
    /// This command at offset 0, for a host's own tests.
    #[inline]
    pub fn new(view: &'a CommandView<'a>) -> Self {
        Self { offset: Offset(0), source: Source::Typed(view) }
    }

    /// What to do, with named operands.
    #[inline]
    pub fn view(&self) -> CommandView<'a> {
        match self.source {
            Source::Typed(view) => *view.bare(),
            Source::Raw(raw) => raw.view(),
        }
    }

    /// The kind of command.
    #[inline]
    pub fn opcode(&self) -> Opcode {
        match self.source {
            Source::Typed(view) => view.opcode(),
            Source::Raw(raw) => Opcode(raw.header as u8),
        }
    }

    /// The header's argument byte.
    #[inline]
    pub fn arg(&self) -> u8 {
        match self.source {
            Source::Typed(view) => view.arg(),
            Source::Raw(raw) => (raw.header >> 16) as u8,
        }
    }

    /// Appends the words that the script has: the header without its keep-going bit, then the
    /// operands.
    #[inline]
    pub fn encode(&self, words: &mut Vec<u32>) {
        match self.source {
            Source::Typed(view) => view.encode(words),
            Source::Raw(raw) => {
                words.push(raw.header);
                words.extend_from_slice(raw.operands);
            }
        }
    }

    /// The operand words, as they are in the script.
    #[inline]
    pub fn operands(&self) -> Vec<u32> {
        let mut words = Vec::new();
        self.encode(&mut words);
        words.remove(0);
        words
    }

    /// For a marker: how far a schedule step has come, in hundredths of a percent.
    #[inline]
    pub fn progress(&self) -> Option<u32> {
        match self.source {
            Source::Typed(&CommandView::Progress { hundredths }) => Some(hundredths),
            Source::Typed(_) => None,
            Source::Raw(raw) => {
                (self.opcode() == Opcode::MARKER).then_some(raw.header >> 8 & 0xF_FFFF)
            }
        }
    }
}

/// Prints the name, arg and operands on one line, for a log of unhandled commands.
impl fmt::Display for Command<'_> {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(progress) = self.progress() {
            return write!(f, "progress {}.{:02}%", progress / 100, progress % 100);
        }
        write!(f, "{}[{:#x}]", self.opcode(), self.arg())?;
        self.operands().iter().try_for_each(|word| write!(f, " {word:#x}"))
    }
}

impl fmt::Debug for Command<'_> {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} at {}", self.view(), self.offset)
    }
}

/// Commands are equal if they have the same offset and words.
impl PartialEq for Command<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        let mut words = [Vec::new(), Vec::new()];
        self.encode(&mut words[0]);
        other.encode(&mut words[1]);
        self.offset == other.offset && words[0] == words[1]
    }
}

impl Eq for Command<'_> {}

/// A command's words, and what its view borrows.
///
/// ```
/// use evrecomp_runtime::evd::{CommandView, Opcode, RawCommand};
///
/// let raw = RawCommand::new(Opcode::DIALOGUE, 1, &[265, 12]);
/// let CommandView::Dialogue { character, message, .. } = raw.view() else { panic!() };
/// assert_eq!((character.code(), message), (265, 12));
/// ```
#[derive(Clone, Debug)]
pub struct RawCommand<'a> {
    header: u32,
    operands: &'a [u32],
    lent: OnceCell<Lent>,
}

impl<'a> RawCommand<'a> {
    /// The command with these parts.
    #[inline]
    pub fn new(opcode: Opcode, arg: u8, operands: &'a [u32]) -> Self {
        Self::with_header(u32::from_le_bytes([opcode.0, operands.len() as u8, arg, 0]), operands)
    }

    /// The command with the words that [`Command::encode`] gave.
    #[inline]
    pub fn with_header(header: u32, operands: &'a [u32]) -> Self {
        Self { header, operands, lent: OnceCell::new() }
    }

    /// As a host receives it.
    #[inline]
    pub fn at(&self, offset: Offset) -> Command<'_> {
        Command { offset, source: Source::Raw(self) }
    }

    /// Decodes it.
    #[inline]
    pub fn view(&self) -> CommandView<'_> {
        let (opcode, arg) = (Opcode(self.header as u8), (self.header >> 16) as u8);
        let reader = Reader::new(arg, self.header.into(), self.operands, &self.lent);
        let other = CommandView::Other { opcode, arg, operands: self.operands };
        CommandView::read(opcode.0, reader).unwrap_or(other)
    }

    /// What [`CommandView::Spare`] must add to the view, if anything.
    #[doc(hidden)]
    #[inline]
    pub fn spare(&self) -> Option<(u8, Vec<u32>)> {
        let view = self.view();
        let arg = view.arg() ^ (self.header >> 16) as u8;
        let encoded = Command::new(&CommandView::Spare(&view, arg, &[])).operands();
        if encoded == self.operands {
            return (arg != 0).then_some((arg, Vec::new()));
        }
        let encoded = encoded.into_iter().chain(core::iter::repeat(0));
        Some((arg, self.operands.iter().zip(encoded).map(|(raw, word)| raw ^ word).collect()))
    }
}

impl CommandView<'_> {
    /// The kind of command.
    #[inline]
    pub fn opcode(&self) -> Opcode {
        match self.bare() {
            &CommandView::Other { opcode, .. } => opcode,
            view => Opcode(view.number()),
        }
    }

    #[inline(always)]
    fn bare(&self) -> &Self {
        if let CommandView::Spare(view, ..) = self { view } else { self }
    }

    #[inline]
    fn arg(&self) -> u8 {
        let mut arg = if let CommandView::Spare(_, spare, _) = *self { spare } else { 0 };
        let mut own = match *self.bare() {
            CommandView::Other { arg, .. } => arg,
            CommandView::Progress { hundredths } => (hundredths >> 8) as u8,
            view => view.gate_bits(),
        };
        self.bare().walk(
            #[inline(always)]
            |place, datum| own |= arg_bits(place, datum),
        );
        arg ^= own;
        arg
    }

    #[inline]
    fn encode(&self, words: &mut Vec<u32>) {
        if let CommandView::Progress { hundredths } = *self.bare() {
            return words.push(PROGRESS | (hundredths & 0xF_FFFF) << 8);
        }
        let (start, arg) = (words.len() + 1, self.arg());
        words.push(0);
        if let CommandView::Other { operands, .. } = *self.bare() {
            words.extend_from_slice(operands);
        }
        let mut writer = Writer::new(arg, |word| words.push(word));
        self.bare().walk(
            #[inline(always)]
            |place, datum| writer.field(place, datum),
        );
        writer.finish();
        if let CommandView::Spare(_, _, spare @ [_, ..]) = *self {
            words.resize(start + spare.len(), 0);
            words[start..].iter_mut().zip(spare).for_each(|(word, bits)| *word ^= bits);
        }
        let count = (words.len() - start) as u8;
        words[start - 1] = u32::from_le_bytes([self.opcode().0, count, arg, 0]);
    }
}

/// Engine commands of a compiled script with nothing between them, in order.
#[derive(Clone, Debug)]
pub struct Commands<'a>(pub(super) core::slice::Iter<'a, (i32, CommandView<'a>)>);

impl<'a> Iterator for Commands<'a> {
    type Item = Command<'a>;

    #[inline]
    fn next(&mut self) -> Option<Command<'a>> {
        let (offset, view) = self.0.next()?;
        Some(Command { offset: Offset(*offset), source: Source::Typed(view) })
    }
}
