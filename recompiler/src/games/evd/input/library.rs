//! The scripts found so far: checked, named, each name once, and within the limits.

use std::collections::{BTreeMap, BTreeSet};

use super::census::{self, Census, Kind};
use super::names::{path_name, start_name};
use super::trail::Trail;
use super::walk::Visitor;
use crate::games::evd::File;
use crate::input::{Loaded, Log, Source, limits};
use crate::{Diagnostic, Error, Game};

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

#[derive(Default)]
pub(crate) struct Library {
    sources: BTreeMap<String, Source>,
    bytes: u64,
    aliases: BTreeMap<String, String>,
    contained: Vec<Contained>,
    census: Option<Census>,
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
        Ok(self.insert(source.clone(), log)?.then_some(source))
    }

    fn insert(&mut self, source: Source, log: &mut Log) -> Result<bool, Error> {
        if let Some(first) = self.sources.get(&source.name) {
            return log.add(duplicate(first, &source)).map(|()| false);
        }
        self.bytes += source.bytes.len() as u64;
        if self.sources.len() == limits::SCRIPTS || self.bytes > limits::GAME_BYTES {
            let (scripts, mib) = (limits::SCRIPTS, limits::GAME_BYTES >> 20);
            let cause = format!("a game may have {scripts} scripts, and {mib} MiB of them");
            let too_many = Diagnostic::error("too-many", cause).in_file(source.origin);
            return Err(log.fail(too_many.help("give fewer inputs")));
        }
        self.sources.insert(source.name.clone(), source);
        Ok(true)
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

    pub fn finish(self) -> Option<Loaded> {
        let Library { sources, aliases, contained, census, .. } = self;
        let loaded = Loaded::new(Game::Evd, sources.into_values().collect());
        Some(Loaded { aliases, contained, census, ..loaded }).filter(|l| !l.data.sources.is_empty())
    }
}

impl Visitor for Library {
    fn leaf(&mut self, trail: &Trail, bytes: Vec<u8>, log: &mut Log) -> Result<(), Error> {
        let start = start_name(trail);
        let contained = Contained {
            path: trail.to_string(),
            path_name: path_name(trail),
            start_name: start.as_ref().map(|start| start.name.clone()),
        };
        let Some(source) = self.add(contained.name().into(), trail.origin(), bytes, log)? else {
            return Ok(());
        };
        self.contained.push(contained);
        let Some(kind) = Kind::of(trail) else { return Ok(()) };
        *self.census.get_or_insert_with(census::empty).entry(kind).or_default() += 1;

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
            if self.insert(Source { name: name.clone(), ..source.clone() }, log)? {
                self.aliases.insert(name, source.name.clone());
            }
        }
        Ok(())
    }
}

fn duplicate(first: &Source, second: &Source) -> Diagnostic {
    let Source { name, origin, .. } = first;
    let diagnostic = if first.bytes == second.bytes {
        let cause = format!("two scripts are named {name}: this one is a copy of {origin}");
        Diagnostic::warning("duplicate-name", cause)
    } else {
        let cause = format!("two scripts are named {name}: {origin} is used, and this one is not");
        Diagnostic::error("duplicate-name", cause)
    };
    diagnostic.in_file(&second.origin).help("rename or remove one, or give only one as input")
}
