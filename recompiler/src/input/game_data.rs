//! A game's bytecode, free of its containers.

use std::sync::Arc;

use crate::Game;

/// One unit of bytecode: an EVD script or an MM2 record.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    /// An EVD script's start name, path name or file stem; `map_NN` or `overlay_NN` for a record.
    pub name: String,
    /// Where it was found, for messages only: it never reaches generated code.
    pub origin: String,
    pub bytes: Arc<[u8]>,
}

/// Everything that is recompiled.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameData {
    pub game: Game,
    /// EVD: sorted by name, without repeats. MM2: the 71 records in order.
    pub sources: Vec<Source>,
}
