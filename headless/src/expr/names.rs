//! Reads the words that stand for places, numbers and scripts.

use std::ops::RangeInclusive;

use evrecomp_runtime::mm2::Variable;

use super::symbols::{Definition, Symbols};
use super::{Family, Indexes, Meaning, Place, Scanner, Symbol, SyntaxError, quote, suggest};
use crate::AnyGame;

const TRUTHS: &[(&str, i64)] = &[("true", 1), ("false", 0)];

/// The MM2 variable that is the place `era`.
const ERA: u32 = 0x84;

/// One game's places, and the user's names.
#[derive(Clone)]
pub struct Names {
    pub families: &'static [Family],
    pub symbols: Symbols,
    /// Whether a word such as `map` is the place even if a symbol has that name. It is in movies,
    /// since a symbol file must not change what a recorded line means.
    pub places_win: bool,
}

impl Names {
    pub fn new(game: &AnyGame, symbols: &[Symbol]) -> Names {
        let families = match game {
            AnyGame::Evd(_) => crate::games::evd::PLACES,
            AnyGame::Mm2(_) => crate::games::mm2::PLACES,
        };
        let mut names = Names { families, symbols: Symbols::default(), places_win: false };
        for Symbol { name, target, source } in symbols {
            let meaning = target.meaning(families);
            names.symbols.define(name, Definition { meaning, source: source.clone() });
        }
        names
    }

    pub fn family(&self, word: &str) -> Option<&'static Family> {
        self.families.iter().find(|family| word.eq_ignore_ascii_case(family.name))
    }

    /// A place, a number or a character, written out or by name.
    pub fn term(&self, scanner: &mut Scanner<'_>) -> Result<Meaning, SyntaxError> {
        if scanner.at_number() {
            let number = scanner.number("a number", i32::MIN.into()..=u32::MAX.into());
            return number.map(Meaning::Number);
        }
        if let Some(number) = scanner.choose(TRUTHS) {
            return Ok(Meaning::Number(number));
        }
        let start = *scanner;
        if { start }.eat("\"") {
            return self.valued(&scanner.text("a name")?).map_err(|cause| start.error(cause));
        }
        let word = scanner.word().ok_or_else(|| start.expected("a place, a name or a number"))?;
        let Some(family) = self.family(word) else {
            return self.valued(word).map_err(|cause| start.error(cause));
        };
        let place = self.indexed(family, scanner)?;
        if !self.places_win {
            self.check_is_unshadowed(scanner.since(start)).map_err(|cause| start.error(cause))?;
        }
        Ok(Meaning::Place(place))
    }

    /// Refuses a lone word that is both a place and a symbol for something else.
    pub fn check_is_unshadowed(&self, word: &str) -> Result<(), String> {
        let is_other = |known: &&Definition| match &known.meaning {
            Meaning::Script(_) => false,
            Meaning::Place(place) => {
                (word, place.family.name, place.indexes[0]) != ("era", "var", ERA)
            }
            _ => true,
        };
        match self
            .symbols
            .spelled(word)
            .iter()
            .find(is_other)
            .filter(|_| self.family(word).is_some())
        {
            None => Ok(()),
            Some(symbol) => Err(format!(
                "`{word}` means both a place and {symbol}; write `{word}[]` for the place, or \
                 `\"{word}\"` for the symbol"
            )),
        }
    }

    fn valued(&self, name: &str) -> Result<Meaning, String> {
        let find = |fits: fn(&Meaning) -> bool| self.symbols.find(name, fits);
        let word = quote(name);
        match find(|meaning| !matches!(meaning, Meaning::Script(_)))? {
            Some(absent @ Definition { meaning: Meaning::Absent(..), .. }) => {
                Err(format!("{word} is {absent}, {}", self.why_absent(&absent.meaning)))
            }
            Some(found) => Ok(found.meaning.clone()),
            None if find(|_| true)?.is_some() => {
                Err(format!("{word} names a script, which has no value"))
            }
            None => {
                let built_in = self.families.iter().map(|family| family.name);
                let mut hint = suggest(name, built_in.clone().chain(self.symbols.names(|_| true)));
                if hint.is_empty() {
                    hint = format!("; the places are {}", built_in.collect::<Vec<_>>().join(", "));
                }
                Err(format!("{word} is no place or symbol of this game{hint}"))
            }
        }
    }

    fn why_absent(&self, meaning: &Meaning) -> String {
        match (meaning, self.family(meaning.kind())) {
            (Meaning::Absent("value", 1000..=1009), Some(_)) => {
                "a local of each running script; only global values can be read or set".into()
            }
            (_, Some(family)) => format!(
                "which is no place: their numbers lie between {} and {}",
                family.indexes[0].start(),
                family.indexes[0].end()
            ),
            (_, None) => "which only the other game has; check the symbol file".into(),
        }
    }

    pub fn place(&self, scanner: &mut Scanner<'_>) -> Result<Place, SyntaxError> {
        let start = *scanner;
        match self.term(scanner)? {
            Meaning::Place(place) => Ok(place),
            _ => Err(start.expected("a place")),
        }
    }

    /// A number in `range`, or the name of a number or character.
    pub fn number(
        &self,
        scanner: &mut Scanner<'_>,
        what: &str,
        range: RangeInclusive<i64>,
    ) -> Result<i64, SyntaxError> {
        self.id(scanner, what, range, "person")
    }

    /// A number in `range`. A name of this `kind`, such as a flag's, stands for its id.
    fn id(
        &self,
        scanner: &mut Scanner<'_>,
        what: &str,
        range: RangeInclusive<i64>,
        kind: &str,
    ) -> Result<i64, SyntaxError> {
        let (start, mut ahead) = (*scanner, *scanner);
        if start.at_number() {
            return scanner.number(what, range);
        }
        let id = |meaning: &Meaning| match *meaning {
            Meaning::Number(number) => Some(number),
            _ if meaning.kind() != kind => None,
            Meaning::Character(id) => Some(id),
            Meaning::Place(place) => place.indexes.get(0).map(i64::from),
            Meaning::Absent(_, id) => Some(id.into()),
            Meaning::Script(_) => None,
        };
        let mut number = ahead.choose(TRUTHS);
        if number.is_none() {
            let name = match { start }.eat("\"") {
                true => ahead.text(what)?,
                false => ahead.word().unwrap_or_default().into(),
            };
            let find = |fits: &dyn Fn(&Meaning) -> bool| {
                self.symbols.find(&name, fits).map_err(|cause| start.error(cause))
            };
            number = find(&|meaning| id(meaning).is_some())?.and_then(|found| id(&found.meaning));
            if number.is_none()
                && let Some(other) = find(&|_| true)?
            {
                let name = quote(&name);
                return Err(start.error(format!(
                    "{name} is {other}, which does not fit here; write {what} as a number"
                )));
            }
        }
        match number.filter(|number| range.contains(number)) {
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
        if family.required == 0 && scanner.eat("[]") || family.indexes.is_empty() {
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
            let kind = match (family.name, position) {
                ("flags", 0) => "flag",
                ("loot", 0) => "item",
                (name @ ("flag" | "value" | "var" | "item"), 0) => name,
                _ => "person",
            };
            let (start, index) = (*scanner, self.id(scanner, "an index", range.clone(), kind)?);
            if position == 0 && !family.has_first_index(index as u32) {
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

impl Family {
    pub(super) fn has_first_index(&self, index: u32) -> bool {
        // The one family with gaps. A goal on one of them would be searched for in vain.
        self.indexes[0].contains(&index.into())
            && (self.name != "var" || Variable(index as u8).exists())
    }
}
