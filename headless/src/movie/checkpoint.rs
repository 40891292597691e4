//! A state hash in a movie, with what it takes to tell where a state differs from it.

use std::fmt;

use crate::Run;
use crate::expr::{Names, Place, Reading, Scanner, SyntaxError};

/// The places that one line lists.
const MAX_PLACES: usize = 64;

#[derive(Clone)]
pub struct Checkpoint {
    pub hash: u64,
    parts: Vec<(String, u16)>,
    /// The short hash of an earlier state, if `places` are all that have changed since.
    since: Option<u16>,
    places: Vec<(Place, i64)>,
}

impl Checkpoint {
    /// `earlier` is the state at the checkpoint before, or at the start.
    pub fn of(run: &Run, earlier: &Run) -> Checkpoint {
        let parts = run.session.parts().into_iter().map(|(name, hash)| (name.into(), hash as u16));
        let changed = recorded_changes(run, earlier);
        Checkpoint {
            hash: run.state_hash(),
            parts: parts.collect(),
            since: (changed.len() <= MAX_PLACES).then(|| earlier.state_hash() as u16),
            places: changed.into_iter().take(MAX_PLACES).map(|it| (it, run.read(&it))).collect(),
        }
    }

    pub fn read(scanner: &mut Scanner<'_>, names: &Names) -> Result<Checkpoint, SyntaxError> {
        let equals =
            |s: &mut Scanner<'_>| s.eat("=").then_some(()).ok_or_else(|| s.expected("`=`"));
        let (hash, mut since, mut parts, mut places) = (scanner.hash(16)?, None, vec![], vec![]);
        while let Some(name) = scanner.word().map(str::to_lowercase) {
            if name == "with" {
                while places.is_empty() || scanner.eat(",") {
                    let place = names.place(scanner)?;
                    equals(scanner)?;
                    places.push((place, scanner.number("a number", -i64::MAX..=i64::MAX)?));
                }
                break;
            }
            equals(scanner)?;
            match scanner.hash(4)? as u16 {
                hash if name == "since" => since = Some(hash),
                hash => parts.push((name, hash)),
            }
        }
        Ok(Checkpoint { hash, parts, since, places })
    }

    /// Whether its places were recorded against another state than `earlier`.
    pub fn is_unmoored(&self, earlier: &Run) -> bool {
        self.since.is_some_and(|since| since != earlier.state_hash() as u16)
    }

    /// The names of the parts that both have, with other hashes.
    pub fn differing<'a>(&'a self, other: &'a Checkpoint) -> impl Iterator<Item = &'a str> {
        let differs = |(name, hash): &&(String, u16)| {
            other.parts.iter().any(|(other, theirs)| name == other && hash != theirs)
        };
        self.parts.iter().filter(differs).map(|(name, _)| name.as_str())
    }

    /// The places in which `run` differs, each with the recorded number. Those without one have
    /// changed since `earlier`, and the line does not say whether they should have.
    pub fn suspects(&self, run: &Run, earlier: &Run) -> Vec<(Place, Option<i64>)> {
        let is_whole = self.since.is_some() && !self.is_unmoored(earlier);
        let listed = self.places.iter().filter(|(place, number)| run.read(place) != *number);
        let mut others = recorded_changes(run, earlier);
        others.retain(|place| self.places.iter().all(|listed| listed.0 != *place));
        let others = others.into_iter().map(|it| (it, is_whole.then(|| earlier.read(&it))));
        listed.map(|&(place, number)| (place, Some(number))).chain(others).collect()
    }
}

fn recorded_changes(run: &Run, earlier: &Run) -> Vec<Place> {
    run.differences(earlier).into_iter().filter(|place| place.family.is_recorded).collect()
}

impl fmt::Display for Checkpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "checkpoint {:016x}", self.hash)?;
        self.parts.iter().try_for_each(|(name, hash)| write!(f, " {name}={hash:04x}"))?;
        self.since.iter().try_for_each(|since| write!(f, " since={since:04x}"))?;
        self.places.iter().enumerate().try_for_each(|(index, (place, number))| {
            write!(f, "{} {place}={number}", if index == 0 { " with" } else { "," })
        })
    }
}
