//! The statements by which a tracing build says what it does.

use std::collections::BTreeMap;

use evrecomp_runtime::Offset;
use evrecomp_runtime::explain::Note;

/// What a script tells its host of one command.
#[derive(Clone, Debug)]
pub struct Explanation {
    /// The user's name for the script, or nothing.
    pub symbol: String,
    pub note: Note,
    /// For a test: the outcome on this edge.
    pub holds: Option<bool>,
}

/// The notes on the statements of one source.
pub type Notes = BTreeMap<Offset, Note>;
