//! A machine's description as data: the one source of its host, its generated calls and its tools.

use core::ops::RangeInclusive;

/// All that [`machine!`](crate::machine) was told.
#[derive(Debug)]
pub struct Table {
    /// The game's short name in options and files, such as `toy`.
    pub id: &'static str,
    /// The kinds of cell, in the order of a state's banks.
    pub banks: &'static [&'static Kind],
    /// The other kinds of number.
    pub ids: &'static [&'static Kind],
    /// The names of the values that last for one slice.
    pub locals: &'static [&'static str],
    /// What scripts ask of the host.
    pub commands: &'static [Command],
}

impl Table {
    /// The command with this number.
    pub fn command(&self, number: u16) -> Option<&'static Command> {
        let in_order = self.commands.get(usize::from(number)).filter(|c| c.number == number);
        in_order.or_else(|| self.commands.iter().find(|command| command.number == number))
    }

    /// The banks, then the ids.
    pub fn kinds(&self) -> impl Iterator<Item = &'static Kind> + use<> {
        self.banks.iter().chain(self.ids).copied()
    }
}

/// A type of number, such as a variable or an object.
#[derive(Debug)]
pub struct Kind {
    /// Its Rust type, which wraps a `u32`.
    pub type_name: &'static str,
    /// What users call one, in the configuration and in `xref`.
    pub word: &'static str,
    /// The word with an `s`: its table in the configuration, and the module of its constants.
    pub plural: &'static str,
    /// Its storage, if each number names a cell of the state.
    pub cells: Option<Cells>,
    /// The type's constants.
    pub names: &'static [Name],
}

impl Kind {
    /// The constant for a number.
    pub fn name(&self, number: u32) -> Option<&'static Name> {
        self.names.iter().find(|name| name.number == number)
    }
}

impl PartialEq for Kind {
    fn eq(&self, other: &Kind) -> bool {
        self.word == other.word
    }
}

impl Eq for Kind {}

/// A bank of cells.
#[derive(Clone, Copy, Debug)]
pub struct Cells {
    /// How many there are.
    pub count: u32,
    /// The distance between their numbers, the first being 0.
    pub step: u32,
    /// The highest value that one holds. A store keeps these bits.
    pub max: u32,
}

impl Cells {
    /// Where the cell with this number lies in the bank, if there is one.
    #[inline]
    pub const fn index(self, number: u32) -> Option<usize> {
        let exists = number.is_multiple_of(self.step) && number / self.step < self.count;
        if exists { Some((number / self.step) as usize) } else { None }
    }
}

/// A constant of a [`Kind`].
#[derive(Debug)]
pub struct Name {
    /// As in Rust.
    pub name: &'static str,
    /// Its value.
    pub number: u32,
    /// For a cell, the kind of number that it holds.
    pub holds: Option<&'static Kind>,
}

/// A call of the host.
#[derive(Debug)]
pub struct Command {
    /// As in the bytecode.
    pub number: u16,
    /// The host's method.
    pub name: &'static str,
    /// That method's documentation.
    pub doc: &'static str,
    /// Its parameters, each with its kind unless it is a plain number.
    pub parameters: &'static [(&'static str, Option<&'static Kind>)],
    /// How the script goes on.
    pub flow: Flow,
    /// The cells that the engine is known to read. Compiled code assumes that it may read any.
    pub reads: &'static [(&'static Kind, RangeInclusive<u32>)],
    /// The cells that it is known to write. Compiled code assumes that it may write any.
    pub writes: &'static [(&'static Kind, RangeInclusive<u32>)],
}

/// How a script goes on after a [`Command`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    /// At once.
    Go,
    /// At once, with a number from the host.
    Value,
    /// In a later slice.
    Wait,
    /// At once or in a later slice, as the host [answers](super::Answer).
    Maybe,
}

/// The type of a command's parameter: `u32`, or a type that [`machine!`](crate::machine) declares.
pub trait Id: Copy {
    /// `None` for `u32`.
    const KIND: Option<&'static Kind>;

    /// Wraps a number.
    fn from_number(number: u32) -> Self;

    /// The number.
    fn number(self) -> u32;
}

impl Id for u32 {
    const KIND: Option<&'static Kind> = None;

    #[inline]
    fn from_number(number: u32) -> u32 {
        number
    }

    #[inline]
    fn number(self) -> u32 {
        self
    }
}
