//! What an explanation says of each statement.

pub use evrecomp_runtime::explain::Note;

use super::GameData;
pub use crate::ir::Notes;
use crate::symbols::Symbols;

/// The tool by which a game gets `--explain`, the debugger and the coverage of `test`.
pub struct Annotate(pub fn(&GameData, usize, &Symbols) -> Notes);
