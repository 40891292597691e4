//! The scripts found so far: checked, named, each name once, and within the limits.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::census::{self, Census, Kind};
use super::names::{path_name, start_name};
use super::trail::Trail;
use crate::games::evd::File;
use crate::input::{Contents, Fact, GameData, Log, Source, Sources};
use crate::{Diagnostic, Error};

/// Where in its containers a script was found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Contained {
    /// Such as `186/516/5/z0/0`.
    pub path: String,
    pub path_name: String,
    pub start_name: Option<String>,
}

impl Contained {
    /// The name that the game knows the script by.
    pub fn name(&self) -> &str {
        self.start_name.as_ref().unwrap_or(&self.path_name)
    }
}

/// Where a game's scripts were found: its extras.
#[derive(Debug, Default)]
pub struct Places {
    /// From a further address of a script to its name. Both are sources, with the same bytes.
    pub aliases: BTreeMap<String, String>,
    /// The scripts that came out of containers, in the order of the walk.
    pub contained: Vec<Contained>,
    /// The counts, if scripts came from the entries of a disc.
    pub census: Option<Census>,
}

impl Places {
    pub fn of(data: &GameData) -> &Places {
        static LOOSE: Places =
            Places { aliases: BTreeMap::new(), contained: Vec::new(), census: None };
        data.extras.get().unwrap_or(&LOOSE)
    }

    /// Each script once, with its aliases.
    pub(super) fn contents<'a>(&'a self, sources: &'a [Source]) -> Contents<'a> {
        let places: HashMap<_, _> = self.contained.iter().map(|it| (it.name(), it)).collect();
        let mut aliases: HashMap<_, Vec<_>> = HashMap::new();
        for (alias, name) in &self.aliases {
            aliases.entry(name).or_default().push(alias.as_str());
        }
        let scripts = sources.iter().filter(|source| !self.aliases.contains_key(&source.name));
        let rows = scripts.map(|source| {
            let place = places.get(source.name.as_str()).copied();
            let facts = vec![
                ("path", Fact::Text(place.map(|place| &*place.path))),
                ("path_name", Fact::Text(place.map(|place| &*place.path_name))),
                ("start_name", Fact::Text(place.and_then(|place| place.start_name.as_deref()))),
                ("aliases", Fact::Aliases(aliases.remove(&source.name).unwrap_or_default())),
            ];
            (source, facts)
        });
        let counts = self.census.iter().flatten().map(census::facts).collect();
        Contents { noun: "script", rows: rows.collect(), counts: Some(counts) }
    }
}

#[derive(Default)]
pub struct Library {
    sources: Sources,
    places: Places,
    /// The archives whose table of ids has had its warning.
    doubted: BTreeSet<String>,
}

impl Library {
    /// The script, if it was taken. If not, the log says why.
    pub fn add(
        &mut self,
        name: String,
        origin: String,
        bytes: Vec<u8>,
        log: &mut Log,
    ) -> Result<Option<Source>, Error> {
        if let Err(diagnostic) = File::parse(&bytes) {
            return log.add(diagnostic.in_file(origin)).map(|()| None);
        }
        let source = Source { name, origin, bytes: bytes.into() };
        Ok(self.sources.insert(source.clone(), log)?.then_some(source))
    }

    fn doubt(&mut self, trail: &Trail, depth: usize, log: &mut Log) -> Result<(), Error> {
        let steps = trail.steps[..depth].to_vec();
        let archive = Trail { steps, ..Trail::new(&trail.file, trail.root.clone()) }.origin();
        if !self.doubted.insert(archive.clone()) {
            return Ok(());
        }
        let cause = "its scripts are named by slot, but the game may go by this archive's ids";
        let help = "if a start finds the wrong script, extract the scripts and rename them";
        log.add(Diagnostic::warning("id-table", cause).in_file(archive).help(help))
    }

    pub fn finish(self, data: &mut GameData) {
        data.sources = self.sources.finish();
        data.extras.insert(self.places);
    }

    /// Takes a script that the walk has reached.
    pub fn leaf(&mut self, trail: &Trail, bytes: Vec<u8>, log: &mut Log) -> Result<(), Error> {
        let start = start_name(trail);
        let contained = Contained {
            path: trail.to_string(),
            path_name: path_name(trail),
            start_name: start.as_ref().map(|start| start.name.clone()),
        };
        let Some(source) = self.add(contained.name().into(), trail.origin(), bytes, log)? else {
            return Ok(());
        };
        self.places.contained.push(contained);
        let Some(kind) = Kind::of(trail) else { return Ok(()) };
        *self.places.census.get_or_insert_with(census::empty).entry(kind).or_default() += 1;

        let Some(start) = start else {
            let cause = format!("{} lies where no known start finds a script", source.name);
            let help = "the host can start it by this name";
            let warning =
                Diagnostic::warning("no-address", cause).in_file(source.origin).help(help);
            return if kind.is_addressed() { log.add(warning) } else { Ok(()) };
        };
        for depth in start.doubtful {
            self.doubt(trail, depth, log)?;
        }
        for name in start.aliases {
            if self.sources.insert(Source { name: name.clone(), ..source.clone() }, log)? {
                self.places.aliases.insert(name, source.name.clone());
            }
        }
        Ok(())
    }
}
