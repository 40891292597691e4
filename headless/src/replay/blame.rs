//! Finds the command that last changed a place.

use evrecomp_common::text::printable;

use crate::expr::{Place, Reading};
use crate::game::AnyGame;
use crate::observe::{Event, Sight, Site, Tracer};

/// How many places are followed from command to command.
const MAX_PROBES: usize = 4;

struct Probe {
    place: Place,
    value: i64,
    /// The frame of the last change, and its command unless the movie made it.
    changed: Option<(u64, Option<Site>)>,
}

pub struct Blame {
    probes: Vec<Probe>,
    /// The last command that ran.
    pub last: Option<Site>,
    running: Option<Site>,
}

impl Blame {
    pub fn new(places: &[Place], state: &dyn Reading) -> Blame {
        let probe = |&place: &Place| Probe { place, value: state.read(&place), changed: None };
        let probes = places.iter().take(MAX_PROBES).map(probe).collect();
        Blame { probes, last: None, running: None }
    }

    /// The command that last changed the first of the places that any command has changed.
    pub fn culprit(&self) -> Option<Site> {
        self.probes.iter().find_map(|probe| probe.changed?.1)
    }

    /// A line for each place.
    pub fn describe<'a>(&'a self, game: &'a AnyGame) -> impl Iterator<Item = String> + 'a {
        self.probes.iter().map(|Probe { place, changed, .. }| match changed {
            Some((frame, Some(Site { script, offset }))) => {
                let script = printable(&game.script_name(*script));
                format!("{place} was last changed in frame {frame} by {script} at {offset}")
            }
            Some((frame, None)) => {
                format!("{place} was last changed by the movie, at frame {frame}")
            }
            None => format!("{place} has not changed since the start"),
        })
    }
}

impl Tracer for Blame {
    fn command(&mut self, frame: u64, site: Site, sight: Sight<'_>) -> Option<Event> {
        self.rest(frame, sight.places);
        (self.running, self.last) = (Some(site), Some(site));
        None
    }

    fn rest(&mut self, frame: u64, state: &dyn Reading) {
        let running = self.running.take();
        for probe in &mut self.probes {
            let value = state.read(&probe.place);
            if value != probe.value {
                (probe.value, probe.changed) = (value, Some((frame, running)));
            }
        }
    }
}
