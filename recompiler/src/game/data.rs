//! A game's bytecode, free of its containers.

use std::any::Any;
use std::sync::Arc;

use crate::Game;

/// One unit of bytecode, such as a script file or a module of several scripts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    /// What the game calls it. No two sources share a name.
    pub name: String,
    /// Where it was found, for messages only: it never reaches generated code.
    pub origin: String,
    pub bytes: Arc<[u8]>,
}

/// Everything that is recompiled.
#[derive(Clone, Debug)]
pub struct GameData {
    pub game: Game,
    /// Sorted by name, unless the game has its own [`source_of`](super::Frontend::source_of).
    pub sources: Vec<Source>,
    /// Which release this is, if the game has several and it is not the usual one.
    pub release: Option<&'static str>,
    /// What else the loader found, such as a table of the maps.
    pub extras: Extras,
}

impl GameData {
    pub fn new(game: Game, sources: Vec<Source>) -> Self {
        GameData { game, sources, release: None, extras: Extras::default() }
    }
}

/// Values of a game's own types, at most one of each. Shared code only carries them.
#[derive(Clone, Debug, Default)]
pub struct Extras(Vec<Arc<dyn Any + Send + Sync>>);

impl Extras {
    /// Replaces the value of this type, if there is one.
    pub fn insert<T: Any + Send + Sync>(&mut self, value: T) {
        self.0.retain(|other| !other.is::<T>());
        self.0.push(Arc::new(value));
    }

    pub fn get<T: Any>(&self) -> Option<&T> {
        self.0.iter().find_map(|value| value.downcast_ref())
    }
}
