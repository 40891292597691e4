//! Reads the words that stand for places, numbers and scripts.

use std::ops::RangeInclusive;

use super::symbols::{Definition, Symbols};
use super::{
    Family, Indexes, Meaning, Place, Scanner, Symbol, SyntaxError, Target, quote, suggest,
};

const TRUTHS: &[(&str, i64)] = &[("true", 1), ("false", 0)];

/// One game's places, and the user's names.
#[derive(Clone, Default)]
pub struct Names {
    pub families: &'static [Family],
    pub symbols: Symbols,
    /// The game's own names. Each gives way to a symbol that fits.
    pub words: &'static [(String, Target)],
    /// Whether a word such as `map` is the place even if a symbol has that name. It is in movies,
    /// since a symbol file must not change what a recorded line means.
    pub places_win: bool,
    /// The symbols over which a place always wins.
    pub giving_way: Vec<String>,
    /// The version of the movie that is read, which has only the places of its time.
    pub version: Option<u8>,
}

impl Names {
    pub fn new(families: &'static [Family], symbols: &[Symbol]) -> Names {
        let mut names = Names { families, ..Names::default() };
        for Symbol { name, target, source, gives_way } in symbols {
            names
                .giving_way
                .extend((*gives_way && names.family(name).is_some()).then(|| name.clone()));
            let meaning = target.meaning(families);
            names.symbols.define(name, Definition { meaning, source: source.clone() });
        }
        names
    }

    pub fn family(&self, word: &str) -> Option<&'static Family> {
        self.families.iter().find(|family| {
            word.eq_ignore_ascii_case(family.name)
                && self.version.is_none_or(|version| family.since <= version)
        })
    }

    /// A place for a message: `has_key (flag[101])`.
    pub fn label(&self, place: &Place) -> String {
        // A part's name is shown with the index that it needs, if any.
        let suffix = |meaning: &Meaning| match *meaning {
            Meaning::Part(family, id) if family == place.family.name => {
                let (_, indexes) = place.family.of_name.as_ref()?;
                let mut choices = place.indexes.as_slice().iter().copied().map(Some).chain([None]);
                let index = choices.find(|&index| indexes(id, index) == Some(place.indexes))?;
                Some(index.map(|index| format!("[{index}]")).unwrap_or_default())
            }
            _ => (*meaning == Meaning::Place(*place)).then(String::new),
        };
        let own = self.symbols.names(|meaning| suffix(meaning).is_some()).next();
        let own = own.and_then(|name| {
            Some((name, self.symbols.spelled(name).iter().find_map(|it| suffix(&it.meaning))?))
        });
        let mut free = self.words.iter().filter(|word| self.symbols.spelled(&word.0).is_empty());
        match own.or_else(|| {
            free.find_map(|word| Some((&word.0[..], suffix(&word.1.meaning(self.families))?)))
        }) {
            Some((name, suffix)) => {
                format!("{}{suffix} ({place})", evrecomp_common::text::printable(name))
            }
            None => place.to_string(),
        }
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
            let meaning =
                self.valued(&scanner.text("a name")?).map_err(|cause| start.error(cause))?;
            return self.whose(meaning, scanner);
        }
        let word = scanner.word().ok_or_else(|| start.expected("a place, a name or a number"))?;
        // A word that lacks the indexes of its family can only be meant as a symbol.
        let has_index = scanner.at_number() || ["[", "("].iter().any(|open| { *scanner }.eat(open));
        let is_symbol = |family: &&Family| {
            family.required > 0 && !has_index && !self.symbols.spelled(word).is_empty()
        };
        let Some(family) = self.family(word).filter(|family| !is_symbol(family)) else {
            return self.whose(self.valued(word).map_err(|cause| start.error(cause))?, scanner);
        };
        let place = self.indexed(family, scanner)?;
        if !self.places_win {
            self.check_is_unshadowed(scanner.since(start)).map_err(|cause| start.error(cause))?;
        }
        Ok(Meaning::Place(place))
    }

    /// Makes a place of a part, with the index that may follow its name.
    fn whose(&self, meaning: Meaning, scanner: &mut Scanner<'_>) -> Result<Meaning, SyntaxError> {
        let Meaning::Part(family, id) = meaning else { return Ok(meaning) };
        let family = self.family(family).expect("a part was found in its family");
        let (range, indexes) = family.of_name.clone().expect("only such a family has parts");
        let index =
            scanner.eat("[").then(|| self.number(scanner, "an index", range)).transpose()?;
        if index.is_some() && !scanner.eat("]") {
            return Err(scanner.expected("`]`"));
        }
        let indexes = indexes(id, index.map(|index| index as u32));
        Ok(Meaning::Place(Place {
            family,
            indexes: indexes.ok_or_else(|| scanner.expected("whose it is, as in `[1]`"))?,
        }))
    }

    fn word(&self, name: &str) -> Option<Meaning> {
        let word = self.words.iter().find(|word| word.0.eq_ignore_ascii_case(name))?;
        Some(word.1.meaning(self.families))
    }

    /// Refuses a lone word that is both a place and a symbol for something else.
    pub fn check_is_unshadowed(&self, word: &str) -> Result<(), String> {
        let Some(family) = self.family(word).filter(|it| it.required == 0) else { return Ok(()) };
        if self.giving_way.iter().any(|name| name == word) {
            return Ok(());
        }
        let is_other = |known: &&Definition| match &known.meaning {
            Meaning::Script(_) => false,
            Meaning::Place(place) => family.alias != Some((place.family.name, place.indexes[0])),
            _ => true,
        };
        match self.symbols.spelled(word).iter().find(is_other) {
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
            Some(absent @ Definition { meaning: Meaning::Absent(family, id), .. }) => {
                Err(format!("{word} is {absent}, {}", self.why_absent(family, *id)))
            }
            Some(found) => Ok(found.meaning.clone()),
            None if self.word(name).is_some() => Ok(self.word(name).expect("it is one")),
            None if find(|_| true)?.is_some() => {
                Err(format!("{word} names a script, which has no value"))
            }
            None => {
                let built_in = self.families.iter().map(|family| family.name);
                let words = self.words.iter().map(|word| &word.0[..]);
                let mut hint = suggest(
                    name,
                    built_in.clone().chain(self.symbols.names(|_| true)).chain(words),
                );
                if hint.is_empty() {
                    hint = format!("; the places are {}", built_in.collect::<Vec<_>>().join(", "));
                }
                Err(format!("{word} is no place or symbol of this game{hint}"))
            }
        }
    }

    fn why_absent(&self, family: &str, id: u32) -> String {
        let Some(Family { indexes, lacks, .. }) = self.family(family) else {
            return "which only the other game has; check the symbol file".into();
        };
        let (first, last) = (indexes[0].start(), indexes[0].end());
        lacks(id)
            .unwrap_or(format!("which is no place: their numbers lie between {first} and {last}"))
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
            Meaning::Absent(_, id) | Meaning::Part(_, id) => Some(id.into()),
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
            number = number.or_else(|| id(&self.word(&name)?));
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
                0 => close.is_some() || scanner.at_number() && !{ *scanner }.eat("-"),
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
            let kind = if position == family.named_at { family.named_by } else { "person" };
            let (start, index) = (*scanner, self.id(scanner, "an index", range.clone(), kind)?);
            if let Some(cause) = (family.lacks)(index as u32).filter(|_| position == 0) {
                return Err(start.error(cause));
            }
            indexes = indexes.with(index as u32);
        }
        match close {
            Some((_, close)) if !scanner.eat(close) => Err(scanner.expected(&format!("`{close}`"))),
            _ => Ok(Place { family, indexes }),
        }
    }
}
