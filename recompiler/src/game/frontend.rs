//! The one trait that every game implements.

use std::collections::BTreeMap;

use evrecomp_runtime::{ContentHash, Offset};

use super::{GameData, ScriptRef, Tools};
use crate::emit::{Constant, Printer, Scope, Script};
use crate::ir::{Dialect, Function};
use crate::symbols::{Kind, Numbering};
use crate::{Diagnostic, passes};

/// What the pipeline needs to know of a game. It calls the stages in the order given here.
///
/// A game's bytecode is a list of sources, such as files or records. Each holds one script, or a
/// pool of numbered scripts, and becomes one Rust module.
pub trait Frontend: Dialect + 'static {
    /// The short name in options, assembly and JSON.
    const ID: &'static str;
    /// The name in messages.
    const TITLE: &'static str;
    /// The path of the runtime's module. It has `Game`, `Scripts`, and `compiled` with all that
    /// generated code uses.
    const RUNTIME: &'static str;
    /// Begins each module's name, to keep clear of keywords, digits and device names.
    const MODULE_PREFIX: &'static str = "script_";

    /// A source, as far as its scripts share it.
    type Parsed<'a>;

    /// The scripts of a source, by rising number. Those that do nothing are only `with_empty`.
    fn scripts(data: &GameData, source: usize, _with_empty: bool) -> Vec<ScriptRef> {
        vec![ScriptRef { name: data.sources[source].name.clone(), source, pooled: None }]
    }

    /// The source in which the script called `name` would be. By default it has that name, or
    /// that name up to the last `_`.
    fn source_of(data: &GameData, name: &str) -> Option<usize> {
        let find = |name| data.sources.binary_search_by(|source| source.name[..].cmp(name)).ok();
        find(name).or_else(|| find(name.rsplit_once('_')?.0))
    }

    /// Sources with the same bytes share one module, unless this differs.
    fn variant(_source: usize) -> usize {
        0
    }

    /// Reads a source. The pipeline adds the file's name to an error.
    fn parse(data: &GameData, source: usize) -> Result<Self::Parsed<'_>, Diagnostic>;

    /// The script with a block for each command that can be reached: see [`Builder`](crate::ir::Builder).
    fn lift(
        parsed: &Self::Parsed<'_>,
        script: &ScriptRef,
        instrumentation: &Instrumentation,
    ) -> Result<Function<Self>, Diagnostic>;

    /// How many commands a script has, as it was lifted.
    fn commands(_parsed: &Self::Parsed<'_>, lifted: &Function<Self>) -> usize {
        lifted.commands().count()
    }

    /// Whether `lift` made this test for one of [`Instrumentation::hooks`].
    fn is_hook(_test: &Self::Test) -> bool {
        false
    }

    /// Every pass, in order.
    fn optimise(function: &mut Function<Self>) {
        passes::simplify(function);
    }

    /// Writes a source's module: each script through [`Script::write`], inside
    /// [`Printer::excerpt`], and the table that [`table_row`](Self::table_row) names.
    fn emit(
        parsed: &Self::Parsed<'_>,
        unit: &Ready<'_, Self>,
        scope: &mut Scope<'_>,
        out: &mut Printer,
    );

    /// The entry of the runtime's `Scripts` for a source whose code is in `module`.
    fn table_row(source: usize, name: &str, module: &str) -> String;

    /// What the runtime's `Game::hash` gives for this data.
    fn hash(data: &GameData) -> ContentHash;

    /// The kinds of numbers that the configuration can name, each in a table called by its plural.
    fn kinds() -> Vec<Numbering> {
        Vec::new()
    }

    /// The constant for a number that has a name, if the game has such a thing.
    fn constant(_kind: Kind, _id: u32) -> Option<Constant> {
        None
    }

    /// The constant for a script that the configuration names.
    fn script_constant(script: &str) -> Constant {
        Constant { module: "scripts", kind: "&str".into(), value: format!("{script:?}") }
    }

    /// Offers each [`Tool`](super::Tool) that the game supports.
    fn tools(_tools: &mut Tools<'_>) {}
}

/// What is woven into a script as it is lifted.
#[derive(Clone, Debug, Default)]
pub struct Instrumentation {
    /// Report each command to the host before it runs.
    pub tracing: bool,
    /// The Rust path of the function to call before the command at each offset.
    pub hooks: BTreeMap<Offset, String>,
}

/// A source whose scripts have been through every stage but the last.
pub struct Ready<'a, D: Dialect> {
    /// Its index in [`GameData::sources`].
    pub source: usize,
    /// The hash of its bytes.
    pub hash: ContentHash,
    /// Whether any of its scripts has a patch or a hook.
    pub is_patched: bool,
    /// By rising number.
    pub scripts: Vec<Script<'a, D>>,
}
