//! Finding a script by the name that a user types.

use evrecomp_runtime::Offset;

use super::GameData;
use crate::Diagnostic;
use crate::symbols::Symbols;
use crate::text::did_you_mean;

/// A script of a game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ScriptRef {
    /// Its source's name or, in a pool, one like `map_07_12`.
    pub name: String,
    /// The index of its source in [`GameData::sources`].
    pub source: usize,
    /// If the source has a pool of scripts: its number there, and its first offset.
    pub pooled: Option<(u16, Offset)>,
}

impl ScriptRef {
    /// The number in its pool, or 0.
    pub fn number(&self) -> u16 {
        self.pooled.map_or(0, |(number, _)| number)
    }
}

impl GameData {
    /// The scripts of one source. Empty ones are left out.
    pub fn scripts_of(&self, source: usize) -> Vec<ScriptRef> {
        (self.game.facts().scripts)(self, source, false)
    }

    /// The scripts of all sources, in order.
    pub fn scripts(&self) -> Vec<ScriptRef> {
        (0..self.sources.len()).flat_map(|source| self.scripts_of(source)).collect()
    }

    /// The script with exactly this name.
    pub fn find_script(&self, name: &str) -> Option<ScriptRef> {
        let source = (self.game.facts().source_of)(self, name)?;
        self.scripts_of(source).into_iter().find(|script| script.name == name)
    }

    /// The script with this name or symbol. The error suggests others.
    pub fn script(&self, name: &str, symbols: &Symbols) -> Result<ScriptRef, Diagnostic> {
        let wanted = symbols.script(name);
        if wanted != name && self.find_script(name).is_some() {
            let entry = symbols.scripts().iter().find(|entry| entry.symbol == name);
            let place = entry.map(|entry| format!(" ({})", entry.place)).unwrap_or_default();
            let cause = format!(
                "`{name}` is a script of the game, and the configuration's name for `{wanted}`{place}"
            );
            let help = "rename the symbol under [scripts]";
            return Err(Diagnostic::error("two-meanings", cause).help(help));
        }
        self.find_script(wanted).ok_or_else(|| {
            let scripts = self.scripts();
            let names = scripts.iter().map(|script| script.name.as_str());
            let symbols = symbols
                .scripts()
                .iter()
                .map(|entry| entry.symbol.as_str())
                .filter(|&symbol| symbol != name);
            let of_record = self.sources.iter().position(|source| source.name == wanted);
            let help = match of_record.map(|record| self.scripts_of(record)).as_deref() {
                Some([first, .., last]) => {
                    Some(format!("this record's scripts are `{}` to `{}`", first.name, last.name))
                }
                _ => did_you_mean(wanted, names.chain(symbols)),
            };
            let listed = match scripts.iter().find(|script| script.pooled.is_some()) {
                Some(ScriptRef { name, .. }) => {
                    format!("a name is one from `evrecomp list` and a number, as in `{name}`")
                }
                None => "`evrecomp list` shows the names".into(),
            };
            Diagnostic::error("no-script", format!("there is no script `{wanted}`"))
                .help(help.unwrap_or(listed))
        })
    }
}
