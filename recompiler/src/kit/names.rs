//! A machine's kinds of number, as the configuration and the generated constants know them.

use evrecomp_runtime::kit::table::{Kind, Table};

use crate::emit::Constant;
use crate::symbols::{self, Numbering};

/// The kind under which numbers of a type are named: `symbol_kind(Object::ABOUT)`.
pub fn symbol_kind(kind: &Kind) -> symbols::Kind {
    symbols::Kind(kind.word)
}

pub(super) fn numbering(kind: &Kind) -> Numbering {
    let ids = match kind.cells {
        Some(cells) if cells.step == 1 => vec![0..=cells.count - 1],
        Some(cells) => (0..cells.count).map(|it| it * cells.step..=it * cells.step).collect(),
        None => vec![0..=u32::MAX],
    };
    let words = kind.names.iter().map(|it| (it.name.to_lowercase(), it.number)).collect();
    Numbering { words, ..Numbering::new(symbol_kind(kind), ids) }
}

pub(super) fn constant(
    table: &Table,
    runtime: &str,
    wanted: symbols::Kind,
    id: u32,
) -> Option<Constant> {
    let kind = table.kinds().find(|kind| symbol_kind(kind) == wanted)?;
    let exists = kind.cells.is_none_or(|cells| cells.index(id).is_some());
    exists.then(|| Constant::newtype(kind.plural, format!("{runtime}::{}", kind.type_name), id))
}
