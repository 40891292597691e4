//! The user's names, and the meanings that each has been given.

use std::collections::BTreeMap;
use std::fmt;

use evrecomp_common::text::printable;
use serde::{Deserialize, Serialize};

use super::{Family, Indexes, Place, quote};

/// A name from a configuration file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Symbol {
    pub name: String,
    pub target: Target,
    /// Where it is defined, for messages.
    pub source: String,
    /// The user did not choose it, so a place with the same word wins.
    pub gives_way: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Target {
    /// A family of places, which the game may lack, and an index.
    Place(String, u32),
    Number(u32),
    Character(u32),
    Script(String),
}

#[derive(Clone, PartialEq)]
pub enum Meaning {
    Place(Place),
    /// A number of the family with this name, which is a place once it is known whose it is.
    Part(&'static str, u32),
    Number(i64),
    Character(i64),
    Script(String),
    /// A place that this game's runs do not have.
    Absent(String, u32),
}

impl Target {
    pub fn meaning(&self, families: &'static [Family]) -> Meaning {
        let (name, id) = match *self {
            Target::Place(ref name, id) => (name, id),
            Target::Number(number) => return Meaning::Number(number.into()),
            Target::Character(id) => return Meaning::Character(id.into()),
            Target::Script(ref script) => return Meaning::Script(script.clone()),
        };
        if let Some(family) = families.iter().find(|it| it.name == name && it.of_name.is_some()) {
            return Meaning::Part(family.name, id);
        }
        let has_id = |it: &Family| it.indexes.first().is_some_and(|ids| ids.contains(&id.into()));
        match families.iter().find(|it| it.name == name && has_id(it) && (it.lacks)(id).is_none()) {
            Some(family) => Meaning::Place(Place { family, indexes: Indexes::default().with(id) }),
            None => Meaning::Absent(name.clone(), id),
        }
    }
}

impl Meaning {
    /// A use of a name that wants one kind is not confused by a meaning of another.
    pub fn kind(&self) -> &str {
        match self {
            Meaning::Place(place) => place.family.name,
            Meaning::Part(family, _) => family,
            Meaning::Absent(family, _) => family,
            Meaning::Number(_) => "number",
            Meaning::Character(_) => "person",
            Meaning::Script(_) => "script",
        }
    }
}

impl fmt::Display for Meaning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Meaning::Place(place) => place.fmt(f),
            Meaning::Part(family, _) => write!(f, "a {family}"),
            Meaning::Number(number) => write!(f, "the number {number}"),
            Meaning::Character(id) => write!(f, "character {id}"),
            Meaning::Script(name) => write!(f, "script {}", quote(name)),
            Meaning::Absent(family, id) => write!(f, "{family}[{id}]"),
        }
    }
}

#[derive(Clone)]
pub struct Definition {
    pub meaning: Meaning,
    pub source: String,
}

impl fmt::Display for Definition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.meaning, printable(&self.source))
    }
}

#[derive(Clone, Default)]
pub struct Symbols {
    exact: BTreeMap<String, Vec<Definition>>,
    lower_case: BTreeMap<String, Vec<Definition>>,
}

impl Symbols {
    pub fn define(&mut self, name: &str, new: Definition) {
        for (table, key) in
            [(&mut self.exact, name.into()), (&mut self.lower_case, name.to_lowercase())]
        {
            let known = table.entry(key).or_default();
            // Two of a kind are enough to show a conflict.
            let alike = known.iter().filter(|old| old.meaning.kind() == new.meaning.kind());
            if alike.count() < 2 && known.iter().all(|old| old.meaning != new.meaning) {
                known.push(new.clone());
            }
        }
    }

    /// The one meaning of a name that `fits`. The exact spelling wins over other letter case.
    pub fn find(
        &self,
        name: &str,
        fits: impl Fn(&Meaning) -> bool,
    ) -> Result<Option<&Definition>, String> {
        if self.exact.is_empty() {
            return Ok(None);
        }
        for known in [self.exact.get(name), self.lower_case.get(&name.to_lowercase())] {
            let mut fitting = known.into_iter().flatten().filter(|known| fits(&known.meaning));
            match (fitting.next(), fitting.next()) {
                (Some(one), Some(other)) => return Err(two_meanings(name, one, other)),
                (Some(one), None) => return Ok(Some(one)),
                _ => {}
            }
        }
        Ok(None)
    }

    /// The meanings of just this spelling.
    pub fn spelled(&self, name: &str) -> &[Definition] {
        self.exact.get(name).map_or(&[], Vec::as_slice)
    }

    /// The names that have a meaning which `fits`.
    pub fn names(&self, fits: impl Fn(&Meaning) -> bool) -> impl Iterator<Item = &str> {
        let all = self.exact.iter();
        all.filter(move |(_, known)| known.iter().any(|known| fits(&known.meaning)))
            .map(|(name, _)| name.as_str())
    }
}

pub fn two_meanings(name: &str, one: impl fmt::Display, other: impl fmt::Display) -> String {
    format!("{} means both {one} and {other}; rename one of them", quote(name))
}
