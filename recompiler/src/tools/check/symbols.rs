//! Entries of the configuration that have no effect, or not the one that they seem to have.

use crate::config::Config;
use crate::input::GameData;
use crate::{Diagnostic, Severity};

/// The warnings about a configuration.
pub fn warnings(data: &GameData, config: &Config) -> Vec<Diagnostic> {
    let is_absent = |script: &str| data.find_script(script).is_none();
    let mut found = data.game.names(&config.symbols).warnings;
    for entry in config.symbols.scripts() {
        let (symbol, script) = (&entry.symbol, &entry.script);
        // In a whole game, compiling refuses this.
        if config.for_a_part && is_absent(script) {
            let cause = format!("there is no script `{script}`");
            found.push(config.error("no-script", entry.place, cause));
        }
        if symbol != script && !is_absent(symbol) {
            let cause =
                format!("`{symbol}` is a script of the game, and here a name for `{script}`");
            found.push(config.error("symbol", entry.place, cause).help("rename the symbol"));
        }
    }
    found.extend(config.idle_patches.iter().map(|patch| {
        let cause = format!("this is left out, like its script `{}`", patch.script);
        config.error("patch", patch.place, cause)
    }));
    let warning = |found: Diagnostic| Diagnostic {
        severity: Severity::Warning,
        ..found.in_file(config.file().display())
    };
    found.into_iter().map(warning).collect()
}
