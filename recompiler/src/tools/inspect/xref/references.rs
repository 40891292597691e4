//! How a game says what its scripts refer to.

use std::any::Any;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use evrecomp_runtime::Offset;

use crate::Tool;
use crate::game::{Frontend, GameData};
use crate::ir::Function;
use crate::symbols::Kind;
use crate::tools::inspect::catalogue::{Catalogue, ScriptIndex};

/// Gives a game `xref`, and the report its links and its search for numbers and texts.
///
/// The game must also offer [`Inspect`](crate::tools::inspect::Inspect). Shared code sees to
/// spellings, names, repeats, order and output.
pub trait References: Sync {
    /// The kinds of numbered things that the game has, in the order in which they are shown.
    fn numbers(&self, data: &GameData) -> Vec<Numbers>;

    /// Walks [`Collector::function`], and adds what each command refers to.
    fn collect(&self, out: &mut Collector<'_>);

    /// The [`Subject::AnyScript`] that can mean the script with this name, if any.
    fn any_script(&self, _name: &str) -> Option<Subject> {
        None
    }

    /// The cells that fire a source's scripts, if it is a map. The report draws them.
    fn cells(&self, _data: &GameData, _source: usize) -> Vec<Cell> {
        Vec::new()
    }

    /// Four signs for each cell of a map, by `16 * y + x`, if the input has its walls. They are its
    /// sides from north round to west: ` ` open, `|` wall, `:` secret way, `D` locked door, `d` open
    /// door, `!` force field, and `^`, `&` or `~` for a way barred by mountains, forest or water.
    fn sides(&self, _data: &GameData, _source: usize) -> Option<String> {
        None
    }

    /// Whether the engine itself does this to a subject, so that no script need. `check` asks about
    /// [`Role::Starts`], [`Role::Writes`], [`Role::Reads`] and [`Role::Gives`].
    fn engine(&self, _game: &Catalogue<'_>, _role: Role, _subject: &Subject) -> Engine {
        Engine::May
    }
}

/// What is known of whether the engine does something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    /// Only scripts do.
    Never,
    /// It is not known.
    May,
    /// It is the engine's job.
    Does,
}

impl Tool for dyn References {
    const NAME: &'static str = "cross-references";
}

/// A kind of numbered thing, which users ask for as in `flag:12`.
pub struct Numbers {
    /// Its word must be letters, and none of `script`, `text` and `any`.
    pub kind: Kind,
    /// The numbers that exist, in rising order.
    pub ids: Vec<RangeInclusive<u32>>,
    /// Those of them that [`Subject::Any`] can mean.
    pub wild: RangeInclusive<u32>,
    /// Whether they are shown in hexadecimal.
    pub hex: bool,
    /// What else may be typed for the kind's word.
    pub abbreviations: &'static [&'static str],
    /// Names that work without a configuration, unless it uses them for something else.
    pub words: Vec<(String, u32)>,
    /// Whether each holds a value, so that `check` expects it to be both written and read.
    pub stored: bool,
}

impl Numbers {
    /// Decimal numbers without words, each of which [`Subject::Any`] can mean.
    pub fn new(kind: Kind, ids: impl IntoIterator<Item = RangeInclusive<u32>>) -> Self {
        let (ids, words) = (ids.into_iter().collect(), Vec::new());
        let stored = matches!(kind, Kind::Flag | Kind::Value | Kind::Variable | Kind::Bit);
        Numbers { kind, ids, stored, wild: 0..=u32::MAX, hex: false, abbreviations: &[], words }
    }
}

/// A place on a map of 16 by 16 cells, where a script fires.
#[derive(Clone, Debug)]
pub struct Cell {
    /// From the west.
    pub x: u8,
    /// From the south.
    pub y: u8,
    /// Those letters of `NESW` for which it fires.
    pub facings: String,
    /// The script's number in the map's source.
    pub script: u16,
}

/// What a command refers to.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    /// One of the game's [`Numbers`].
    Number(Kind, u32),
    /// A script of the game.
    Script(ScriptIndex),
    /// A text, as the player sees it.
    Text(String),
    /// Whichever one the engine or the state picks.
    Any(Kind),
    /// Whichever script the state picks from a group, which the game numbers as it likes.
    AnyScript(u32),
}

/// What a command does with its subject. References are listed in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs, reason = "each is its word")]
pub enum Role {
    Writes,
    /// Writes 0, and is printed as `writes`.
    Resets,
    Sets,
    Clears,
    Gives,
    Takes,
    Sends,
    Fights,
    Calls,
    Fires,
    Starts,
    Chains,
    Stops,
    Shows,
    Reads,
    Tests,
    Uses,
}

/// The less certain kinds say what decides at run time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    /// The command names the subject.
    Certain,
    /// The code points to this subject, but the state has the last word.
    Likely(&'static str),
    /// Nothing points to this subject more than to others.
    Possible(&'static str),
}

/// Where a reference is made.
pub enum Origin {
    /// By a command.
    Command(ScriptIndex, Offset),
    /// By a cell of the map that is this source.
    Cell(usize, Cell),
}

/// One use of one subject.
#[allow(missing_docs, reason = "each is its type")]
pub struct Reference {
    pub origin: Origin,
    pub subject: Subject,
    pub role: Role,
    pub certainty: Certainty,
    /// The assembly that makes it.
    pub statement: String,
}

impl Role {
    /// As `xref` prints it.
    pub fn word(self) -> &'static str {
        [
            "writes", "writes", "sets", "clears", "gives", "takes", "sends", "fights", "calls",
            "fires", "starts", "chains", "stops", "shows", "reads", "tests", "uses",
        ][self as usize]
    }
}

impl Certainty {
    /// As `xref` prints it.
    pub fn word(self) -> &'static str {
        match self {
            Certainty::Certain => "certain",
            Certainty::Likely(_) => "likely",
            Certainty::Possible(_) => "possible",
        }
    }

    /// What decides at run time.
    pub fn reason(self) -> Option<&'static str> {
        match self {
            Certainty::Certain => None,
            Certainty::Likely(reason) | Certainty::Possible(reason) => Some(reason),
        }
    }
}

/// Gathers the references of one script.
pub struct Collector<'a> {
    /// The whole game, in which to look other scripts up.
    pub game: &'a Catalogue<'a>,
    /// The script that is being read.
    pub script: ScriptIndex,
    /// The command that makes the references which are added next. Set it before each.
    pub offset: Offset,
    pub(super) function: &'a dyn Any,
    pub(super) found: BTreeSet<(Offset, Subject, Role, Certainty)>,
    pub(super) missing: Vec<(Offset, String)>,
}

impl<'a> Collector<'a> {
    /// The script's IR before any pass, with a block for each command.
    ///
    /// # Panics
    /// If `G` is not the game that is being read.
    pub fn function<G: Frontend>(&self) -> &'a Function<G> {
        self.function.downcast_ref().expect("a game reads only its own scripts")
    }

    /// Adds any reference.
    pub fn add(&mut self, role: Role, subject: Subject, certainty: Certainty) {
        self.found.insert((self.offset, subject, role, certainty));
    }

    /// Notes that the command names something that does not exist, such as `script 12`.
    pub fn missing(&mut self, what: String) {
        self.missing.push((self.offset, what));
    }

    /// Adds a certain reference to a number.
    pub fn number(&mut self, role: Role, kind: Kind, id: impl Into<u32>) {
        self.add(role, Subject::Number(kind, id.into()), Certainty::Certain);
    }

    /// Adds a reference to whichever number is picked at run time, and the `reason` for that.
    pub fn any(&mut self, role: Role, kind: Kind, reason: &'static str) {
        self.add(role, Subject::Any(kind), Certainty::Possible(reason));
    }
}
