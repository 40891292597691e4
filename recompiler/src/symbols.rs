//! The names that a user has given to scripts and numbers.

use std::collections::BTreeMap;

use crate::Place;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    Flag,
    Value,
    Variable,
    Character,
    Item,
}

impl Kind {
    pub const ALL: [Kind; 5] =
        [Kind::Flag, Kind::Value, Kind::Variable, Kind::Character, Kind::Item];

    pub fn word(self) -> &'static str {
        ["flag", "value", "variable", "character", "item"][self as usize]
    }
}

#[derive(Clone, Debug)]
pub struct ScriptName {
    pub symbol: String,
    /// What the game calls the script.
    pub script: String,
    pub place: Place,
}

#[derive(Clone, Debug)]
pub struct NumberName {
    pub symbol: String,
    pub kind: Kind,
    pub id: u32,
    pub place: Place,
}

/// Names are any text, as the user wrote them. A number may have several; the first is shown.
#[derive(Clone, Debug, Default)]
pub struct Symbols {
    numbers: BTreeMap<(Kind, u32), Vec<String>>,
    /// The same names, in the order of the file.
    declared: Vec<NumberName>,
    scripts: Vec<ScriptName>,
    by_symbol: BTreeMap<String, usize>,
    /// From a script's name in the game to its first entry in `scripts`.
    by_script: BTreeMap<String, usize>,
}

impl Symbols {
    pub fn add(&mut self, kind: Kind, name: String, id: u32) {
        self.numbers.entry((kind, id)).or_default().push(name);
    }

    /// Adds a name that becomes a constant.
    pub fn declare(&mut self, name: NumberName) {
        self.add(name.kind, name.symbol.clone(), name.id);
        self.declared.push(name);
    }

    pub fn declared(&self) -> &[NumberName] {
        &self.declared
    }

    pub fn add_script(&mut self, name: ScriptName) {
        self.by_symbol.entry(name.symbol.clone()).or_insert(self.scripts.len());
        self.by_script.entry(name.script.clone()).or_insert(self.scripts.len());
        self.scripts.push(name);
    }

    pub fn name(&self, kind: Kind, id: u32) -> Option<&str> {
        self.numbers.get(&(kind, id))?.first().map(String::as_str)
    }

    /// Every named number, by kind and number.
    pub fn entries(&self) -> impl Iterator<Item = (Kind, &str, u32)> {
        let names = self.numbers.iter();
        names.flat_map(|(&(kind, id), names)| {
            names.iter().map(move |name| (kind, name.as_str(), id))
        })
    }

    pub fn scripts(&self) -> &[ScriptName] {
        &self.scripts
    }

    /// The symbol of the script that the game calls `script`.
    pub fn script_symbol(&self, script: &str) -> Option<&str> {
        self.by_script.get(script).map(|&index| self.scripts[index].symbol.as_str())
    }

    /// What the game calls the script that a user calls `name`.
    pub fn script<'a>(&'a self, name: &'a str) -> &'a str {
        self.by_symbol.get(name).map_or(name, |&index| &self.scripts[index].script)
    }
}
