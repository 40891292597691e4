//! Puts a game on its headless engine, for `replay`, `play`, `test` and `search`.

use evrecomp_headless::AnyGame;
use evrecomp_headless::game::Maps;
use evrecomp_runtime::LoadError;

use crate::game::GameData;
use crate::{Diagnostic, Tool};

/// The tool by which a game's scripts run without the game.
pub struct StandIn {
    /// The game on its interpreter.
    pub interpret: fn(&GameData) -> Result<AnyGame, LoadError>,
    /// What the stand-in needs to know of the world, if the input has it.
    pub world: fn(&GameData) -> Option<Vec<u8>>,
    /// What a search should know of the scripts, in the encoding of the game's own type.
    pub survey: fn(&GameData) -> Vec<u8>,
}

impl Tool for StandIn {
    const NAME: &'static str = "stand-in engine to run its scripts in";
}

/// The tool that gives a game's own maps, on which its stand-in has walls and takes real keys.
pub struct OwnMaps(pub fn(&GameData) -> Maps);

impl Tool for OwnMaps {
    const NAME: &'static str = "maps to walk on";
}

impl GameData {
    /// The name and bytes of each source, as an interpreter takes them.
    pub fn named_bytes(&self) -> Vec<(String, Vec<u8>)> {
        self.sources.iter().map(|source| (source.name.clone(), source.bytes.to_vec())).collect()
    }

    /// The game on the interpreter.
    pub fn interpret(&self) -> Result<AnyGame, Diagnostic> {
        (self.game.tool::<StandIn>()?.interpret)(self)
            .map_err(|error| Diagnostic::error("not-loaded", error.to_string()))
    }
}
