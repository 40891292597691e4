//! What is allowed in a game, yet is probably a mistake: references that lead nowhere, triggers
//! that never fire, texts that do not fit, and code that faults.

pub mod symbols;

use std::path::Path;

use crate::config::Config;
use crate::input::{GameData, Loaded};
use crate::tools::asm::Assembled;
use crate::{Diagnostic, Tool};

/// The help for a warning with the code `fault`.
pub const FAULT_HELP: &str = "it compiles to a fault, which is harmless unless it runs";

/// The code of a warning like `no-target`, but of a reference that another state could make good.
pub const NO_TARGET_HERE: &str = "no-target-here";

/// A game's own warnings. Without it, only the configuration is checked.
///
/// Every command that compiles or runs the game asks, also when the build is cached, so the cost
/// must be linear and well below that of compiling. The report shows a warning that names a script
/// on its page, except for those with the code `fault`, which it finds by itself.
pub trait Check: Sync {
    /// The warnings about a whole game.
    fn warnings(&self, data: &GameData) -> Vec<Diagnostic>;

    /// The warnings about one file, which `asm` has made from `source` and writes to `output`.
    fn assembled(&self, _bytes: &[u8], _source: &Path, _output: &Path) -> Vec<Diagnostic> {
        Vec::new()
    }
}

impl Tool for dyn Check {
    const NAME: &'static str = "checks";
}

/// Every warning about a game and its configuration, other than those of reading it.
pub fn warnings(Loaded { data, .. }: &Loaded, config: &Config) -> Vec<Diagnostic> {
    [of_game(data), symbols::warnings(data, config)].concat()
}

/// The warnings about the game alone.
pub fn of_game(data: &GameData) -> Vec<Diagnostic> {
    data.game.tool::<dyn Check>().map(|check| check.warnings(data)).unwrap_or_default()
}

/// The warnings about one file, which was assembled from `source` and goes to `output`.
pub fn assembled(file: &Assembled, source: &Path, output: &Path) -> Vec<Diagnostic> {
    let check = file.game.tool::<dyn Check>();
    check.map(|check| check.assembled(&file.bytes, source, output)).unwrap_or_default()
}
