//! What an explanation says of each statement.

use std::collections::BTreeMap;

use evrecomp_runtime::Offset;
pub use evrecomp_runtime::explain::Note;

use super::GameData;
use crate::symbols::Symbols;

/// The notes on the statements of one source.
pub type Notes = BTreeMap<Offset, Note>;

/// The tool by which a game gets `--explain`, the debugger and the coverage of `test`.
pub struct Annotate(pub fn(&GameData, usize, &Symbols) -> Notes);
