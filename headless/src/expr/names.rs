//! The words that stand for places, numbers and scripts.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use evrecomp_runtime::mm2::Variable;
use serde::{Deserialize, Serialize};

use super::{Family, Indexes, Place, Scanner, SyntaxError, quote, suggest};
use crate::AnyGame;

/// What a symbol from a configuration file stands for.
#[doc(hidden)]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Symbol {
    Flag(u32),
    Value(u32),
    Variable(u32),
    Item(u32),
    Number(u32),
    Script(String),
}

#[derive(Clone)]
pub enum Meaning {
    Place(Place),
    Number(i64),
    Script(String),
}

/// One game's places, and the user's names.
#[derive(Clone)]
pub struct Names {
    pub families: &'static [Family],
    /// By the name in lower case: each spelling and its meaning.
    defined: BTreeMap<String, Vec<(String, Meaning)>>,
}

impl Names {
    pub fn new(game: &AnyGame, symbols: &[(String, Symbol)]) -> Names {
        let families = match game {
            AnyGame::Evd(_) => crate::evd::PLACES,
            AnyGame::Mm2(_) => crate::mm2::PLACES,
        };
        let mut names = Names { families, defined: BTreeMap::new() };
        for (name, symbol) in symbols {
            let place = |family: &str, id: u32| {
                let family = families.iter().find(|known| known.name == family);
                match family.filter(|family| family.indexes[0].contains(&id.into())) {
                    Some(family) => {
                        Meaning::Place(Place { family, indexes: Indexes::default().with(id) })
                    }
                    None => Meaning::Number(id.into()),
                }
            };
            let meaning = match *symbol {
                Symbol::Flag(id) => place("flag", id),
                Symbol::Value(id) => place("value", id),
                Symbol::Variable(id) => place("var", id),
                Symbol::Item(id) => place("item", id),
                Symbol::Number(number) => Meaning::Number(number.into()),
                Symbol::Script(ref script) => Meaning::Script(script.clone()),
            };
            names.define(name, meaning);
        }
        names
    }

    pub fn define(&mut self, name: &str, meaning: Meaning) {
        let spellings = self.defined.entry(name.to_lowercase()).or_default();
        spellings.retain(|(known, _)| known != name);
        spellings.push((name.into(), meaning));
    }

    /// The exact spelling wins over one in other letter case.
    pub fn meaning(&self, name: &str) -> Option<&Meaning> {
        if self.defined.is_empty() {
            return None;
        }
        let spellings = self.defined.get(&name.to_lowercase())?;
        let exact = spellings.iter().find(|(known, _)| known == name);
        exact.or(spellings.last()).map(|(_, meaning)| meaning)
    }

    /// The symbols that stand for scripts.
    pub fn script_symbols(&self) -> impl Iterator<Item = &str> + Clone {
        let all = self.defined.values().flatten();
        all.filter(|entry| matches!(entry.1, Meaning::Script(_))).map(|entry| entry.0.as_str())
    }

    /// A place or a number, written out or by name.
    pub fn term(&self, scanner: &mut Scanner<'_>) -> Result<Meaning, SyntaxError> {
        if scanner.at_number() {
            return scanner
                .number("a number", i32::MIN.into()..=u32::MAX.into())
                .map(Meaning::Number);
        }
        if let Some(number) = scanner.choose(&[("true", 1), ("false", 0)]) {
            return Ok(Meaning::Number(number));
        }
        let start = *scanner;
        if { start }.eat("\"") {
            let name = scanner.text("a name")?;
            return self.meaning(&name).cloned().ok_or_else(|| start.error(self.unknown(&name)));
        }
        let word = scanner.word().ok_or_else(|| start.expected("a place, a name or a number"))?;
        let family = self.families.iter().find(|family| word.eq_ignore_ascii_case(family.name));
        // A symbol must not change what a movie's own words mean, so the built-in place wins.
        match (family, self.meaning(word)) {
            (Some(family), _) => self.indexed(family, scanner).map(Meaning::Place),
            (None, Some(meaning)) => Ok(meaning.clone()),
            (None, None) => Err(start.error(self.unknown(word))),
        }
    }

    fn unknown(&self, word: &str) -> String {
        let built_in = self.families.iter().map(|family| family.name);
        let defined = self.defined.values().flatten().map(|(name, _)| name.as_str());
        let mut hint = suggest(word, built_in.clone().chain(defined));
        if hint.is_empty() {
            hint = format!("; the places are {}", built_in.collect::<Vec<_>>().join(", "));
        }
        format!("{} is no place or symbol of this game{hint}", quote(word))
    }

    pub fn place(&self, scanner: &mut Scanner<'_>) -> Result<Place, SyntaxError> {
        let start = *scanner;
        match self.term(scanner)? {
            Meaning::Place(place) => Ok(place),
            _ => Err(start.expected("a place")),
        }
    }

    /// A number in `range`. The name of a flag, item or the like stands for its id.
    pub fn number(
        &self,
        scanner: &mut Scanner<'_>,
        what: &str,
        range: RangeInclusive<i64>,
    ) -> Result<i64, SyntaxError> {
        let mut ahead = *scanner;
        let named = ahead.choose(&[("true", 1), ("false", 0)]).or_else(|| {
            match self.meaning(ahead.word()?)? {
                Meaning::Number(number) => Some(*number),
                Meaning::Place(place) => place.indexes.get(0).map(i64::from),
                Meaning::Script(_) => None,
            }
        });
        match named.filter(|number| range.contains(number) && !scanner.at_number()) {
            Some(number) => {
                *scanner = ahead;
                Ok(number)
            }
            None => scanner.number(what, range),
        }
    }

    /// The indexes after a family's name: `[1, 2]`, `(1, 2)`, or a lone number.
    fn indexed(
        &self,
        family: &'static Family,
        scanner: &mut Scanner<'_>,
    ) -> Result<Place, SyntaxError> {
        let mut indexes = Indexes::default();
        if family.indexes.is_empty() {
            return Ok(Place { family, indexes });
        }
        let close = [("[", "]"), ("(", ")")].into_iter().find(|(open, _)| scanner.eat(open));
        for (position, range) in family.indexes.iter().enumerate() {
            let given = match position {
                0 => close.is_some() || scanner.at_number(),
                _ => close.is_some() && scanner.eat(","),
            };
            if !given && position >= family.required {
                break;
            }
            if !given {
                let plural = if family.required == 1 { "" } else { "es" };
                let wanted = format!("{} index{plural} in brackets", family.required);
                return Err(scanner.expected(&format!("{wanted} after `{}`", family.name)));
            }
            let (start, index) = (*scanner, self.number(scanner, "an index", range.clone())?);
            // The one family with gaps. A goal on one of them would be searched for in vain.
            if family.name == "var" && !Variable(index as u8).exists() {
                return Err(start.error(format!("the game has no variable {index} ({index:#x})")));
            }
            indexes = indexes.with(index as u32);
        }
        match close {
            Some((_, close)) if !scanner.eat(close) => Err(scanner.expected(&format!("`{close}`"))),
            _ => Ok(Place { family, indexes }),
        }
    }
}
