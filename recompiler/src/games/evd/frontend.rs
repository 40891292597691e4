//! EVD's part in the pipeline.

use evrecomp_runtime::ContentHash;
use evrecomp_runtime::evd::Game;

use super::dialect::{Question, Test};
use super::{Evd, File, INLINE_SEEK_ROWS, kinds};
use crate::emit::{Constant, Printer, Scope};
use crate::game::{Frontend, GameData, Instrumentation, Ready, ScriptRef};
use crate::ir::Function;
use crate::symbols::{Kind, Numbering};
use crate::{Diagnostic, Tools};

impl Frontend for Evd {
    const ID: &'static str = "evd";
    const TITLE: &'static str = "Radiata Stories (EVD)";
    const RUNTIME: &'static str = "evrecomp_runtime::evd";

    type Parsed<'a> = File;

    fn parse(data: &GameData, source: usize) -> Result<File, Diagnostic> {
        File::parse_for_lifting(&data.sources[source].bytes)
    }

    fn lift(
        file: &File,
        _: &ScriptRef,
        woven: &Instrumentation,
    ) -> Result<Function<Evd>, Diagnostic> {
        Ok(super::lift(file, woven, INLINE_SEEK_ROWS))
    }

    fn is_hook(test: &Test) -> bool {
        matches!(test.question, Question::Hook(_))
    }

    fn optimise(function: &mut Function<Evd>) {
        super::optimize(function);
    }

    fn emit(file: &File, unit: &Ready<'_, Evd>, scope: &mut Scope<'_>, out: &mut Printer) {
        out.gap();
        out.excerpt(0, |out| super::emit::module(file, unit, scope, out));
    }

    fn table_row(_: usize, name: &str, module: &str) -> String {
        format!("({name:?}, &{module}::SCRIPT)")
    }

    fn hash(data: &GameData) -> ContentHash {
        Game::hash_of(data.sources.iter().map(|it| (&it.name[..], ContentHash::of(&it.bytes))))
    }

    fn kinds() -> Vec<Numbering> {
        vec![
            Numbering::new(Kind::Flag, [0..=8191]),
            Numbering::new(Kind::Value, [1..=255, 1000..=1009]),
            Numbering::new(Kind::Character, [0..=0xFFFF]),
            Numbering::new(Kind::Item, [0..=0xFFFF]),
            Numbering::new(kinds::MAP, [0..=0xFFFF]),
            Numbering::new(kinds::EVENT, [0..=0xFFFF]),
            Numbering::new(kinds::MUSIC, [0..=0xFFFF]),
            Numbering::new(kinds::SKILL, [0..=0xFFFF]),
        ]
    }

    fn constant(kind: Kind, id: u32) -> Option<Constant> {
        let path = |name| format!("{}::{name}", Self::RUNTIME);
        let plain = |module, kind: &str, value| Constant { module, kind: kind.into(), value };
        Some(match kind {
            Kind::Flag => Constant::newtype("flags", path("Flag"), id),
            Kind::Value if id >= 1000 => plain("locals", "usize", (id - 1000).to_string()),
            Kind::Value => Constant::newtype("values", path("Value"), id),
            Kind::Character => {
                plain("characters", &path("Character"), format!("{}({id})", path("Character::new")))
            }
            Kind::Item => plain("items", "u16", id.to_string()),
            kinds::MAP => plain("maps", "u16", id.to_string()),
            kinds::EVENT => plain("events", "u16", id.to_string()),
            kinds::MUSIC => plain("music", "u16", id.to_string()),
            kinds::SKILL => plain("skills", "u16", id.to_string()),
            _ => return None,
        })
    }

    fn tools(tools: &mut Tools<'_>) {
        super::tools(tools);
        #[cfg(feature = "tools")]
        super::plan::tools(tools);
    }
}
