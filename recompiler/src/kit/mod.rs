//! The kit for adding a game whose scripts work on numbers (`docs/adding-a-game.md`).
//!
//! The game's runtime crate describes its machine with [`evrecomp_runtime::machine!`] and
//! interprets it. A [`Language`] adds how its files are read and what each instruction does, and
//! [`game`] makes of that a [`Game`] for [`Build`](crate::Build) and for every command.

#[cfg(feature = "tools")]
mod c_api;
pub mod code;
mod emit;
#[cfg(feature = "tools")]
mod inspect;
mod lift;
mod lifter;
mod listing;
mod names;
mod passes;
#[cfg(feature = "tools")]
mod plan;
mod syntax;
mod term;
mod warnings;

use std::fmt;
use std::marker::PhantomData;

use code::{Call, Code, Exit, Op, Test, retyped};
pub use code::{Cell, Value};
pub use evrecomp_runtime::kit::Cause;
use evrecomp_runtime::kit::compiled::hash_of_sources;
use evrecomp_runtime::kit::{Bytecode, Machine};
use evrecomp_runtime::{ContentHash, kit::table::Table};
use lift::{Parsed, offset};
use lifter::Rules;
pub use lifter::{Lifter, Target};
pub use names::symbol_kind;
pub use term::{Operator, Term};

use crate::emit::{Constant, Printer, Scope};
use crate::game::{Frontend, GameData, Instrumentation, Ready, ScriptRef};
pub use crate::input::{Loader, LooseFiles};
use crate::ir::{Dialect, Function};
pub use crate::output::RuntimeCrate;
pub use crate::symbols::GameNames;
use crate::symbols::{Kind, Numbering};
use crate::tools::asm::Assembly;
use crate::tools::check::Check;
use crate::{Diagnostic, Game, Tools};

/// What a game's author writes for the compiler.
pub trait Language: 'static {
    /// The type that `machine!` declared.
    type Machine: Machine;

    /// The game's name in messages.
    const TITLE: &'static str;
    /// The crate that declares the machine.
    const RUNTIME: RuntimeCrate;
    /// Reads the game's files. [`LooseFiles`](crate::input::LooseFiles) does if each is a source.
    const LOADER: &'static dyn Loader;
    /// How many values the stack holds: at most [`MOST_VALUES`](evrecomp_runtime::kit::MOST_VALUES).
    const STACK: usize;
    /// The function of the runtime crate that gives the `State` in which C's machines begin.
    const NEW_GAME: &'static str = "State::default";
    /// Whether a thread can be put after a wait that nothing leads to. Each script must then be
    /// nothing but instructions up to the start of the next.
    const RESUMES_IN_DEAD_CODE: bool = false;

    /// Reads one instruction from `lifter.code`, and says what it does.
    ///
    /// It must not share its decoding with the interpreter, or `verify` could not find a mistake there.
    fn lift(lifter: &mut Lifter<'_>) -> Result<(), Cause>;

    /// Offers further tools, or others in place of the kit's.
    fn tools(_tools: &mut Tools<'_>) {}
}

/// The game that a language describes.
pub const fn game<L: Language>() -> Game {
    Game::of::<Kit<L>>()
}

/// The [`Frontend`] of a language, with the operations of [`Code`].
pub struct Kit<L>(PhantomData<fn() -> L>);

impl<L: Language> Kit<L> {
    const TABLE: &'static Table = L::Machine::TABLE;
    const RULES: Rules = Rules {
        table: Self::TABLE,
        depth: L::STACK,
        resumes_in_dead_code: L::RESUMES_IN_DEAD_CODE,
        lift: L::lift,
    };
    const PER_SOURCE: u32 = L::Machine::SCRIPTS_PER_SOURCE as u32;

    fn parsed(bytes: &[u8]) -> Parsed<'_> {
        let mut scripts = L::Machine::scripts(bytes);
        scripts.retain(|script| u32::from(script.0) < Self::PER_SOURCE);
        Parsed::new(Self::RULES, bytes, scripts)
    }
}

impl<L> Clone for Kit<L> {
    fn clone(&self) -> Self {
        Kit(PhantomData)
    }
}

impl<L> fmt::Debug for Kit<L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Kit")
    }
}

impl<L> Dialect for Kit<L> {
    type Op = Op;
    type Test = Test;
    type Key = Value;
    type Pause = Option<Call>;
    type Exit = Exit;

    fn is_pure(test: &Test) -> bool {
        Code::is_pure(test)
    }
}

impl<L: Language> Frontend for Kit<L> {
    const ID: &'static str = Self::TABLE.id;
    const TITLE: &'static str = L::TITLE;
    const RUNTIME: &'static str = L::RUNTIME.name;
    const MODULE_PREFIX: &'static str = "code_";

    type Parsed<'a> = Parsed<'a>;

    /// A script is called by its number, unless it is the only one that a source can have.
    fn scripts(data: &GameData, source: usize, _: bool) -> Vec<ScriptRef> {
        let script = |(number, start): (u16, usize)| {
            let name = match Self::PER_SOURCE {
                1 => data.sources[source].name.clone(),
                each => (source as u32 * each + u32::from(number)).to_string(),
            };
            ScriptRef { name, source, pooled: Some((number, offset(start))) }
        };
        Self::parsed(&data.sources[source].bytes).scripts.into_iter().map(script).collect()
    }

    fn source_of(data: &GameData, name: &str) -> Option<usize> {
        match Self::PER_SOURCE {
            1 => data.sources.iter().position(|source| source.name == name),
            each => Some((name.parse::<u32>().ok()? / each) as usize)
                .filter(|&source| source < data.sources.len()),
        }
    }

    /// Functions are named after their scripts, so no two sources share a module.
    fn variant(source: usize) -> usize {
        source
    }

    fn parse(data: &GameData, source: usize) -> Result<Parsed<'_>, Diagnostic> {
        Ok(Self::parsed(&data.sources[source].bytes))
    }

    fn lift(
        parsed: &Parsed<'_>,
        script: &ScriptRef,
        woven: &Instrumentation,
    ) -> Result<Function<Self>, Diagnostic> {
        parsed.lift(script.number(), woven).map(retyped)
    }

    fn is_hook(test: &Test) -> bool {
        matches!(test, Test::Hook(_))
    }

    fn optimise(function: &mut Function<Self>) {
        let empty = Function { blocks: Vec::new(), resume_points: Vec::new() };
        let mut plain = retyped(std::mem::replace(function, empty));
        passes::optimise(&mut plain);
        *function = retyped(plain);
    }

    fn emit(parsed: &Parsed<'_>, unit: &Ready<'_, Self>, scope: &mut Scope<'_>, out: &mut Printer) {
        emit::module(parsed, unit, unit.source as u32 * Self::PER_SOURCE, scope, out);
    }

    fn table_row(source: usize, name: &str, module: &str) -> String {
        format!("({source}, {name:?}, &{module}::SOURCE)")
    }

    fn hash(data: &GameData) -> ContentHash {
        hash_of_sources(data.sources.iter().map(|source| ContentHash::of(&source.bytes)))
    }

    fn kinds() -> Vec<Numbering> {
        Self::TABLE.kinds().map(names::numbering).collect()
    }

    fn constant(kind: Kind, id: u32) -> Option<Constant> {
        names::constant(Self::TABLE, L::RUNTIME.name, kind, id)
    }

    fn script_constant(script: &str) -> Constant {
        match script.parse().ok().filter(|_| Self::PER_SOURCE > 1) {
            Some(id) => Constant::newtype("scripts", format!("{}::ScriptId", L::RUNTIME.name), id),
            None => {
                Constant { module: "scripts", kind: "&str".into(), value: format!("{script:?}") }
            }
        }
    }

    fn tools(tools: &mut Tools<'_>) {
        let this: &'static Self = &const { Kit(PhantomData) };
        tools.offer(L::LOADER);
        tools.offer(&const { L::RUNTIME });
        tools.offer::<dyn Assembly>(this);
        tools.offer::<dyn Check>(this);
        #[cfg(feature = "tools")]
        {
            use crate::tools::inspect::{Viewer, xref::References};
            use crate::tools::{driver::Linkage, verify::Verification};

            tools.offer::<dyn crate::tools::c_api::CApi>(this);
            tools.offer::<dyn Viewer>(this);
            tools.offer::<dyn References>(this);
            tools.offer(&const { Verification::of::<Self>() });
            tools.offer(&Linkage { entry: "evrecomp_headless::kit::serve", crates: &[] });
        }
        L::tools(tools);
    }
}
