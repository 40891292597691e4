//! Counts a disc's scripts by kind of container, to compare with a published walk.

use std::collections::BTreeMap;

use super::trail::Trail;
use crate::input::{Fact, Facts};

/// A part of the disc that holds scripts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Events,
    Battles,
    Maps,
    Acts,
    Animations,
    Schedules,
    Selection,
    Other,
}

/// How many scripts each kind holds. Aliases do not count.
pub type Census = BTreeMap<Kind, usize>;

pub(crate) fn empty() -> Census {
    use Kind::*;
    [Events, Battles, Maps, Acts, Animations, Schedules, Selection, Other].map(|k| (k, 0)).into()
}

impl Kind {
    pub(crate) fn of(trail: &Trail) -> Option<Kind> {
        let entry = trail.entry()?;
        Some(match (entry.0, trail.slots().next().and_then(|(_, slot)| slot)) {
            (186, _) => Kind::Events,
            (187, _) => Kind::Battles,
            (185, _) => Kind::Schedules,
            (184, _) => Kind::Selection,
            (_, Some(2)) if entry.map().is_some() => Kind::Maps,
            (_, Some(7)) if entry.pack().is_some() => Kind::Acts,
            (_, Some(0..=5)) if entry.pack().is_some() => Kind::Animations,
            _ => Kind::Other,
        })
    }

    /// Whether every script of this kind should have a start name.
    pub(crate) fn is_addressed(self) -> bool {
        !matches!(self, Kind::Animations | Kind::Other)
    }

    /// Its name, its entries, and the published count.
    fn facts(self) -> (&'static str, &'static str, Option<usize>) {
        match self {
            Kind::Events => ("events", "186", Some(859)),
            Kind::Battles => ("battles", "187", Some(34)),
            Kind::Maps => ("maps", "207-1205, slot 2", Some(8_709)),
            Kind::Acts => ("acts", "1206-2425, slot 7", Some(11_322)),
            Kind::Animations => ("animations", "1206-2425, slots 0-5", Some(10_815)),
            Kind::Schedules => ("schedules", "185", Some(734)),
            Kind::Selection => ("selection", "184", Some(278)),
            Kind::Other => ("other", "the rest", None),
        }
    }

    /// The community's count for the USA disc.
    pub fn published(self) -> Option<usize> {
        self.facts().2
    }
}

/// The counts beside the published ones.
pub(super) fn table(census: &Census) -> String {
    let row = |kind: &str, entries: &str, found: &str, published: &str| {
        format!("{kind:<10}  {entries:<20}  {found:>6}  {published:>9}\n")
    };
    let mut table = row("container", "entries", "found", "published");
    for (kind, found) in census {
        let (id, entries, published) = kind.facts();
        let published = published.map_or("-".into(), |count| count.to_string());
        table += &row(id, entries, &found.to_string(), &published);
    }
    let found: usize = census.values().sum();
    let published: usize = census.keys().filter_map(|kind| kind.published()).sum();
    table + &row("total", "", &found.to_string(), &published.to_string())
}

pub(super) fn facts<'a>((kind, &found): (&Kind, &usize)) -> Facts<'a> {
    vec![
        ("container", Fact::Text(Some(kind.facts().0))),
        ("found", Fact::Count(Some(found))),
        ("published", Fact::Count(kind.published())),
    ]
}
