//! MM2's part in the pipeline.

use std::cell::Cell;

use evrecomp_runtime::ContentHash;
use evrecomp_runtime::mm2::{Game, RecordId, Release};

use super::dialect::Test;
use super::{Mm2, Record};
use crate::emit::{Constant, Printer, Scope};
use crate::game::{Frontend, GameData, Instrumentation, Ready, ScriptRef};
use crate::ir::Function;
use crate::symbols::{Kind, Numbering};
use crate::{Diagnostic, Tools};

/// Instructions in the scripts of one record, counting again those that scripts share. Without
/// sharing, a record has room for 2,220.
pub const RECORD_COMMANDS: usize = 1 << 14;

fn check_size(name: &str, commands: usize) -> Result<(), Diagnostic> {
    if commands <= RECORD_COMMANDS {
        return Ok(());
    }
    let cause = format!(
        "the scripts of {name} run on into each other, and written out have over \
         {RECORD_COMMANDS} instructions"
    );
    Err(Diagnostic::error("too-large", cause)
        .help("each operand of 255 begins another script; use fewer of them in this record"))
}

/// The record and number in a name like `map_07_12`.
pub fn address(name: &str) -> Option<(RecordId, u8)> {
    let (record, number) = name.rsplit_once('_')?;
    Some((RecordId::all().find(|id| id.to_string() == record)?, number.parse().ok()?))
}

impl GameData {
    /// An MM2 record, unless it ends before its pool begins.
    pub fn record(&self, source: usize) -> Option<Record<'_>> {
        let (id, release) = (RecordId(source as u8), Release::named(self.release));
        Record::parse_as(&self.sources[source].bytes, id.into(), release)
    }
}

pub struct Parsed<'a> {
    name: &'a str,
    record: Option<Record<'a>>,
    release: Release,
    /// The instructions lifted so far.
    lifted: Cell<usize>,
}

impl Parsed<'_> {
    fn record(&self) -> &Record<'_> {
        self.record.as_ref().expect("only a record with a pool has scripts")
    }
}

impl Frontend for Mm2 {
    const ID: &'static str = "mm2";
    const TITLE: &'static str = "Might and Magic II";
    const RUNTIME: &'static str = "evrecomp_runtime::mm2";
    const MODULE_PREFIX: &'static str = "";

    type Parsed<'a> = Parsed<'a>;

    fn scripts(data: &GameData, source: usize, with_empty: bool) -> Vec<ScriptRef> {
        let Some(record) = data.record(source) else { return Vec::new() };
        let wanted = record.scripts().filter(|&(_, at)| with_empty || !record.is_empty_script(at));
        let script = |(number, start): (u8, _)| ScriptRef {
            name: format!("{}_{number:02}", data.sources[source].name),
            source,
            pooled: Some((number.into(), start)),
        };
        wanted.map(script).collect()
    }

    fn variant(source: usize) -> usize {
        RecordId(source as u8).is_overlay().into()
    }

    fn parse(data: &GameData, source: usize) -> Result<Parsed<'_>, Diagnostic> {
        Ok(Parsed {
            name: &data.sources[source].name,
            record: data.record(source),
            release: Release::named(data.release),
            lifted: 0.into(),
        })
    }

    fn lift(
        parsed: &Parsed<'_>,
        script: &ScriptRef,
        woven: &Instrumentation,
    ) -> Result<Function<Mm2>, Diagnostic> {
        let function = super::lift(parsed.record(), script.pooled.unwrap_or_default().1, woven);
        parsed.lifted.set(parsed.lifted.get() + Self::commands(parsed, &function));
        check_size(parsed.name, parsed.lifted.get())?;
        Ok(function)
    }

    fn commands(parsed: &Parsed<'_>, lifted: &Function<Mm2>) -> usize {
        let bytes = parsed.record().bytes;
        lifted.commands().filter(|at| bytes.get(at.0 as usize) != Some(&0xFF)).count()
    }

    fn is_hook(test: &Test) -> bool {
        matches!(test, Test::Hook(_))
    }

    fn optimise(function: &mut Function<Mm2>) {
        super::fuse::optimise(function);
    }

    fn emit(parsed: &Parsed<'_>, unit: &Ready<'_, Mm2>, scope: &mut Scope<'_>, out: &mut Printer) {
        super::emit::module(parsed.record.as_ref(), parsed.release, unit, scope, out);
    }

    fn table_row(source: usize, _: &str, module: &str) -> String {
        format!("({source}, &{module}::RECORD)")
    }

    fn hash(data: &GameData) -> ContentHash {
        Game::hash_of(data.sources.iter().map(|source| Some(ContentHash::of(&source.bytes))))
    }

    fn kinds() -> Vec<Numbering> {
        super::names::numberings()
    }

    fn constant(kind: Kind, id: u32) -> Option<Constant> {
        super::names::constant(Self::RUNTIME, kind, id)
    }

    fn script_constant(script: &str) -> Constant {
        let id = format!("{}::RecordId", Self::RUNTIME);
        let (kind, value) = match address(script) {
            Some((record, number)) => {
                (format!("({id}, u8)"), format!("({id}({}), {number})", record.0))
            }
            None => ("&str".into(), format!("{script:?}")),
        };
        Constant { module: "scripts", kind, value }
    }

    fn tools(tools: &mut Tools<'_>) {
        super::tools(tools);
        #[cfg(feature = "tools")]
        super::plan::tools(tools);
    }
}
