//! Reading a game without compiling it: what `show`, `xref` and `report` print.

pub(crate) mod code;
mod coverage;
mod draw;
pub(crate) mod flow;
mod highlight;
pub mod layout;
use crate::games::mm2::pool;
mod report;
mod rust;
mod warnings;
pub mod xref;

pub use code::{Code, Lifted};
pub use coverage::Coverage;
pub use draw::{dot, svg};
pub use highlight::coloured;
pub use report::{Report, report};
pub use rust::rust;

use std::collections::BTreeMap;

use evrecomp_runtime::evd::Address;

use crate::config::Symbols;
use crate::game::ScriptRef;
use crate::input::GameData;
use crate::{Diagnostic, Game};

/// A position in [`Catalogue::scripts`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
pub struct ScriptIndex(pub usize);

/// A game's scripts, with the ways to find one.
pub struct Catalogue<'a> {
    pub data: &'a GameData,
    pub symbols: &'a Symbols,
    /// In the order of their sources.
    pub scripts: Vec<ScriptRef>,
    pub(crate) by_name: BTreeMap<String, ScriptIndex>,
    /// The scripts at an address without its list: one for each list that has such a script.
    pub(crate) by_address: BTreeMap<Address, Vec<ScriptIndex>>,
    /// One for each MM2 record.
    pub(crate) pools: Vec<pool::Pool>,
}

impl<'a> Catalogue<'a> {
    pub fn new(data: &'a GameData, symbols: &'a Symbols) -> Self {
        let scripts = data.scripts();
        let (mut by_name, mut by_address) = (BTreeMap::new(), BTreeMap::<_, Vec<_>>::new());
        for (index, script) in scripts.iter().enumerate() {
            by_name.insert(script.name.clone(), ScriptIndex(index));
            if let Ok(mut address) = script.name.parse::<Address>() {
                address.list = None;
                by_address.entry(address).or_default().push(ScriptIndex(index));
            }
        }
        let records = data.sources.iter().filter(|_| data.game == Game::Mm2);
        let pools = records.map(|_| pool::Pool::default()).collect();
        Catalogue { data, symbols, scripts, by_name, by_address, pools }
    }

    pub fn name(&self, script: ScriptIndex) -> &str {
        &self.scripts[script.0].name
    }

    pub fn symbol(&self, script: ScriptIndex) -> Option<&str> {
        self.symbols.script_symbol(self.name(script))
    }

    /// The script with this name or symbol. Case, leading zeros and an extension do not matter,
    /// unless they tell two scripts apart.
    pub fn find(&self, typed: &str) -> Result<ScriptIndex, Diagnostic> {
        if let Some(&script) = self.by_name.get(self.symbols.script(typed)) {
            return Ok(script);
        }
        let wanted = loosely(typed);
        let wanted = [".evd", ".evasm"].iter().fold(&wanted[..], |s, end| s.trim_end_matches(end));
        let symbols = self.symbols.scripts().iter().map(|entry| (&entry.symbol, &entry.script));
        let names = self.by_name.keys().map(|name| (name, name)).chain(symbols);
        let mut alike: Vec<_> =
            names.filter(|entry| loosely(entry.0) == wanted).map(|entry| &entry.1[..]).collect();
        alike.dedup();
        let name = if let [only] = alike[..] { only } else { typed };
        match self.by_name.get(name) {
            Some(&script) => Ok(script),
            None => self.data.script(name, self.symbols).map(|found| self.by_name[&found.name]),
        }
    }

    /// The script with this number in an MM2 record, unless it is empty.
    pub(crate) fn pooled(&self, source: usize, number: u8) -> Option<ScriptIndex> {
        self.scripts_of(source).find(|script| self.scripts[script.0].number() == u16::from(number))
    }

    pub(crate) fn scripts_of(&self, source: usize) -> impl Iterator<Item = ScriptIndex> + use<> {
        let before = |source| self.scripts.partition_point(|script| script.source < source);
        (before(source)..before(source + 1)).map(ScriptIndex)
    }
}

/// A name in lower case, with `_` between its words and no leading zeros.
fn loosely(name: &str) -> String {
    let lower = name.trim().to_lowercase();
    let words: Vec<_> = lower.split(['_', '-', ' ']).map(|w| w.trim_start_matches('0')).collect();
    words.join("_")
}
