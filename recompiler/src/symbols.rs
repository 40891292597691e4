//! The names of scripts and numbers: the user's, and those in the game's data.

use std::collections::{BTreeMap, HashMap};
use std::ops::RangeInclusive;

use crate::Place;

/// A kind of numbered thing, by the word for one of them. Any game may bring its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Kind(pub &'static str);

#[allow(non_upper_case_globals, reason = "they are used like variants")]
impl Kind {
    pub const Flag: Kind = Kind("flag");
    pub const Value: Kind = Kind("value");
    pub const Variable: Kind = Kind("variable");
    pub const Character: Kind = Kind("character");
    pub const Item: Kind = Kind("item");
    /// Bit `id % 8` of byte `id / 8`, which is written as the byte and a mask: `123:0x01`.
    pub const Bit: Kind = Kind("bit");

    /// The kinds whose words every game's assembly reserves.
    pub const ALL: [Kind; 5] =
        [Kind::Flag, Kind::Value, Kind::Variable, Kind::Character, Kind::Item];

    pub fn word(self) -> &'static str {
        self.0
    }

    /// Its table in the configuration.
    pub fn plural(self) -> String {
        format!("{}{}", self.0, if self.0 == "music" { "" } else { "s" })
    }

    /// A number of this kind, as users write it.
    pub fn digits(self, id: u32) -> String {
        match self {
            Kind::Bit => format!("{}:{:#04x}", id / 8, 1 << (id % 8)),
            _ => id.to_string(),
        }
    }

    /// The id of a [`Kind::Bit`], if the mask has just one.
    pub fn bit(byte: u32, mask: u32) -> Option<u32> {
        byte.checked_mul(8)
            .filter(|_| mask.is_power_of_two() && mask <= 0x80)
            .map(|id| id + mask.ilog2())
    }

    /// The reverse of [`digits`](Self::digits), in decimal or hexadecimal.
    pub fn read(self, text: &str) -> Option<u32> {
        let number = |text: &str| {
            let digits = text.trim().to_ascii_lowercase().replace([',', '_'], "");
            match digits.strip_prefix("0x").or(digits.strip_prefix('$')) {
                Some(hex) => u32::from_str_radix(hex, 16).ok(),
                None => digits.parse().ok(),
            }
        };
        if self != Kind::Bit {
            return number(text);
        }
        let (byte, mask) = text.split_once([':', '&', ','])?;
        Kind::bit(number(byte)?, number(mask)?)
    }
}

/// The numbers of one kind that a game has.
#[derive(Clone, Debug)]
pub struct Numbering {
    pub kind: Kind,
    /// In rising order.
    pub ids: Vec<RangeInclusive<u32>>,
    /// Whether they are shown in hexadecimal.
    pub hex: bool,
    /// The names that they have in every copy of the game. The configuration can use them as numbers.
    pub words: Vec<(String, u32)>,
}

impl Numbering {
    /// Decimal numbers without words.
    pub fn new(kind: Kind, ids: impl IntoIterator<Item = RangeInclusive<u32>>) -> Self {
        Numbering { kind, ids: ids.into_iter().collect(), hex: false, words: Vec::new() }
    }

    pub fn has(&self, id: u32) -> bool {
        self.ids.iter().any(|ids| ids.contains(&id))
    }

    /// The numbers, for a message: `1 to 255, 1000`.
    pub fn ranges(&self) -> String {
        let ranges = self.ids.iter().map(|ids| {
            let digits = |&id| if self.hex { format!("{id:#04x}") } else { self.kind.digits(id) };
            let [first, last] = [ids.start(), ids.end()].map(digits);
            if first == last { first } else { format!("{first} to {last}") }
        });
        Vec::from_iter(ranges).join(", ")
    }
}

/// The names in a game's own files, each with its kind and number. A loader leaves them in
/// [`GameData::extras`](crate::game::GameData::extras).
#[derive(Clone, Debug, Default)]
pub struct GameNames(pub Vec<(Kind, u32, String)>);

/// The letters and digits of a name in lower case, with `_` between its words.
pub fn identifier(name: &str) -> String {
    let name = name.to_lowercase().replace(['\'', '’'], "");
    let words = name.split(|c: char| !c.is_alphanumeric());
    Vec::from_iter(words.filter(|word| !word.is_empty())).join("_")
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
    /// The configuration's own, in the order of the file.
    declared: Vec<NumberName>,
    found: GameNames,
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

    /// Adds the names of a list or of the game, as [`identifier`]s that become constants. Call it last: a name
    /// that means something else already gets its number, so `torch` may become `torch_161`.
    pub fn adopt(&mut self, names: &GameNames) {
        let numbers = self.entries().map(|(kind, name, id)| (identifier(name), Some((kind, id))));
        let scripts = self.scripts.iter().map(|script| (identifier(&script.symbol), None));
        let mut meanings: HashMap<_, _> = scripts.chain(numbers).collect();
        for &(kind, id, ref name) in &names.0 {
            let (mut name, meaning) = (identifier(name), Some((kind, id)));
            while meanings.get(&name).is_some_and(|other| *other != meaning) {
                name = format!("{name}_{id}");
            }
            if !name.is_empty() && meanings.insert(name.clone(), meaning).is_none() {
                self.add(kind, name.clone(), id);
                self.found.0.push((kind, id, name));
            }
        }
    }

    /// The names that were [`adopt`](Self::adopt)ed.
    pub fn found(&self) -> &[(Kind, u32, String)] {
        &self.found.0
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
