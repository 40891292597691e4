//! What a game is to shared code: a handle, its data, and the traits that it implements.

mod data;
mod frontend;
mod notes;
mod script;

use std::any::Any;
use std::fmt;

pub use data::{Extras, GameData, Source};
use evrecomp_runtime::ContentHash;
pub use frontend::{Frontend, Instrumentation, Ready};
pub use notes::{Annotate, Note, Notes};
pub use script::ScriptRef;

use crate::Diagnostic;
use crate::emit::{Constant, Names};
use crate::symbols::{Kind, Numbering, Symbols};

/// A [`Frontend`] without its types.
pub(crate) struct Facts {
    id: &'static str,
    title: &'static str,
    pub(crate) runtime: &'static str,
    pub(crate) module_prefix: &'static str,
    pub(crate) variant: fn(usize) -> usize,
    pub(crate) table_row: fn(usize, &str, &str) -> String,
    pub(crate) hash: fn(&GameData) -> ContentHash,
    scripts: fn(&GameData, usize, bool) -> Vec<ScriptRef>,
    source_of: fn(&GameData, &str) -> Option<usize>,
    kinds: fn() -> Vec<Numbering>,
    constant: fn(Kind, u32) -> Option<Constant>,
    script_constant: fn(&str) -> Constant,
    tools: fn(&mut Tools<'_>),
}

impl Facts {
    pub(crate) const fn new<G: Frontend>(tools: fn(&mut Tools<'_>)) -> Facts {
        Facts {
            id: G::ID,
            title: G::TITLE,
            runtime: G::RUNTIME,
            module_prefix: G::MODULE_PREFIX,
            variant: G::variant,
            table_row: G::table_row,
            hash: G::hash,
            scripts: G::scripts,
            source_of: G::source_of,
            kinds: G::kinds,
            constant: G::constant,
            script_constant: G::script_constant,
            tools,
        }
    }
}

/// A script format, named after its game. The built-in ones are its constants.
#[derive(Clone, Copy)]
pub struct Game(pub(crate) &'static Facts);

impl Game {
    /// The short name in options, assembly and JSON.
    pub const fn id(self) -> &'static str {
        self.0.id
    }

    pub(crate) fn facts(self) -> &'static Facts {
        self.0
    }

    /// The kinds of numbers that can be named.
    pub(crate) fn kinds(self) -> Vec<Numbering> {
        (self.facts().kinds)()
    }

    /// The constants that these symbols become.
    pub(crate) fn names(self, symbols: &Symbols) -> Names {
        let facts = self.facts();
        Names::new(facts.title, symbols, facts.constant, facts.script_constant)
    }

    /// The game's part in a tool, or the error that says that it has none.
    pub fn tool<T: Tool + ?Sized>(self) -> Result<&'static T, Diagnostic> {
        let mut found: Option<&'static T> = None;
        (self.facts().tools)(&mut Tools(&mut found));
        found.ok_or_else(|| {
            Diagnostic::error("no-tool", format!("{self} has no {}", T::NAME))
                .help("use another command for this game")
        })
    }
}

/// The trait object through which a tool asks a game, such as `dyn Assembly`.
pub trait Tool: Sync + 'static {
    /// What a game lacks without it: "assembly text".
    const NAME: &'static str;
}

impl Tool for Annotate {
    const NAME: &'static str = "notes on its statements";
}

/// Takes the tools that a game supports.
pub struct Tools<'a>(&'a mut dyn Any);

impl Tools<'_> {
    /// Says that the game supports the tool `T`.
    pub fn offer<T: Tool + ?Sized>(&mut self, tool: &'static T) {
        if let Some(wanted) = self.0.downcast_mut() {
            *wanted = Some(tool);
        }
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.facts().title)
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.id())
    }
}

impl PartialEq for Game {
    fn eq(&self, other: &Game) -> bool {
        self.id() == other.id()
    }
}

impl Eq for Game {}
