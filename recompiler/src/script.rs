//! Finding a script by the name that a user types.

use evrecomp_runtime::Offset;
use evrecomp_runtime::mm2::RecordId;

use crate::config::Symbols;
use crate::games::mm2::Record;
use crate::input::GameData;
use crate::text::did_you_mean;
use crate::{Diagnostic, Game};

/// A script of a game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ScriptRef {
    /// An EVD script's name, or one like `map_07_12`.
    pub name: String,
    /// The index of its file or record in [`GameData::sources`].
    pub source: usize,
    /// MM2: its number in the record, and its first offset.
    pub pooled: Option<(u8, Offset)>,
}

impl ScriptRef {
    /// The number in its record; 0 for an EVD script.
    pub fn number(&self) -> u8 {
        self.pooled.map_or(0, |(number, _)| number)
    }
}

/// The record and number in a name like `map_07_12`.
pub fn mm2_address(name: &str) -> Option<(RecordId, u8)> {
    let (record, number) = name.rsplit_once('_')?;
    Some((RecordId::all().find(|id| id.to_string() == record)?, number.parse().ok()?))
}

impl GameData {
    /// An MM2 record, unless it ends before its pool begins.
    pub fn record(&self, source: usize) -> Option<Record<'_>> {
        Record::parse(&self.sources[source].bytes, RecordId(source as u8).into())
    }

    /// The scripts of one file or record. Empty MM2 scripts are left out.
    pub fn scripts_of(&self, source: usize) -> Vec<ScriptRef> {
        let name = &self.sources[source].name;
        if self.game == Game::Evd {
            return vec![ScriptRef { name: name.clone(), source, pooled: None }];
        }
        let Some(record) = self.record(source) else { return Vec::new() };
        let filled = record.scripts().filter(|&(_, start)| !record.is_empty_script(start));
        filled
            .map(|pooled| ScriptRef {
                name: format!("{name}_{:02}", pooled.0),
                source,
                pooled: Some(pooled),
            })
            .collect()
    }

    pub fn scripts(&self) -> Vec<ScriptRef> {
        (0..self.sources.len()).flat_map(|source| self.scripts_of(source)).collect()
    }

    /// The script with exactly this name.
    pub fn find_script(&self, name: &str) -> Option<ScriptRef> {
        let source = match self.game {
            Game::Evd => {
                self.sources.binary_search_by(|source| source.name.as_str().cmp(name)).ok()
            }
            Game::Mm2 => mm2_address(name).map(|(record, _)| record.0.into()),
        };
        self.scripts_of(source?).into_iter().find(|script| script.name == name)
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
            let listed = match self.game {
                Game::Evd => "`evrecomp list` shows the names",
                Game::Mm2 => {
                    "a name is a record from `evrecomp list` and a number, as in `map_07_12`"
                }
            };
            Diagnostic::error("no-script", format!("there is no script `{wanted}`"))
                .help(help.unwrap_or_else(|| listed.into()))
        })
    }
}
