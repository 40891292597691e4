//! `evrecomp diff --movie`: plays two versions of a game, and finds where they first part.

use std::cell::Cell;
use std::fmt;
use std::path::Path;

use evrecomp_common::read;
use evrecomp_common::text::printable;
use serde::Serialize;

use super::Knowledge;
use crate::expr::{Names, Place, Reading};
use crate::movie::{MAX_BYTES, Reader, Statement};
use crate::observe::{Event, Sight, Site, Taps, Tracer};
use crate::replay::Blame;
use crate::{AnyGame, Error, Run};

/// How many places of one parting are listed.
const MAX_PLACES: usize = 12;

#[derive(Serialize)]
pub struct Comparison {
    /// The frames or steps that both versions ran.
    pub frames: u64,
    /// The first of each kind, in the order of the movie.
    pub partings: Vec<Parting>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Text,
    State,
    /// What else the engine is told or asked.
    Engine,
    /// Only one version takes the line, so nothing later is compared.
    Input,
}

#[derive(Serialize)]
pub struct Parting {
    pub kind: Kind,
    pub line: u64,
    pub frame: u64,
    pub input: String,
    pub old: Side,
    pub new: Side,
}

#[derive(Serialize)]
pub struct Side {
    /// What this version says, holds or does; `None` for nothing.
    pub what: Option<String>,
    /// The command that caused it.
    pub script: Option<String>,
    pub offset: Option<i32>,
}

/// One version on its interpreter.
struct Version {
    run: Run,
    /// The state before the last frame, and what happened in that.
    before: Run,
    events: Vec<(Event, Option<Site>)>,
    refusal: Option<String>,
}

/// Notes the command that is running.
struct Running<'a>(&'a Cell<Option<Site>>);

impl Tracer for Running<'_> {
    fn command(&mut self, _: u64, site: Site, _: Sight<'_>) -> Option<Event> {
        self.0.set(Some(site));
        None
    }
}

/// The movie's own checks and game hash do not count, since they fit one version at most.
pub fn compare(path: &Path, versions: [(AnyGame, Knowledge); 2]) -> Result<Comparison, Error> {
    let compared = || {
        let bytes = read::bytes(path, MAX_BYTES)?;
        // The movie may name a script that only one of them has.
        let open = |(game, knowledge): &(AnyGame, Knowledge)| {
            Reader::open_for_mod(&bytes[..], game, game.names(&knowledge.symbols))
        };
        let reads_all = |version: &&(AnyGame, Knowledge)| {
            let Ok(mut reader) = open(version) else { return false };
            std::iter::from_fn(|| reader.next_statement().transpose()).all(|line| line.is_ok())
        };
        let reader = open(versions.iter().find(reads_all).unwrap_or(&versions[0]))?;
        let [old, new] = versions.each_ref().map(|(game, knowledge)| {
            let mut run = reader.header.start(game, knowledge.world.as_deref(), &knowledge.maps)?;
            run.session.trace(true);
            Ok::<_, Error>(Version { before: run.clone(), run, events: Vec::new(), refusal: None })
        });
        play(reader, [old?, new?])
    };
    compared().map_err(Error::in_file(path))
}

fn play(mut reader: Reader<'_>, mut both: [Version; 2]) -> Result<Comparison, Error> {
    let mut partings: Vec<Parting> = Vec::new();
    // The parts of the state that differ although no place does, such as the scripts' own hashes.
    let mut harmless = Vec::new();
    while let Some(statement) = reader.next_statement()? {
        let (frame, frames) = (statement.lasting(1), statement.frames().max(1));
        for left in (0..frames).rev() {
            both.iter_mut().for_each(|version| version.play(&frame));
            let is_new = |kind| partings.iter().all(|parting| parting.kind != kind);
            let mut found = Vec::new();
            match &both.each_ref().map(|version| version.refusal.clone()) {
                [Some(cause), Some(_)] => return Err(reader.error(cause)),
                [None, None] => {
                    let kinds = [Kind::Text, Kind::Engine].into_iter().filter(|&it| is_new(it));
                    found.extend(kinds.filter_map(|kind| Some((kind, events_part(&both, kind)?))));
                    if is_new(Kind::State) && may_differ(&both, left == 0, &mut harmless) {
                        found.extend(
                            states_part(&both, &frame, &reader.names).map(|it| (Kind::State, it)),
                        );
                    }
                }
                refusals => {
                    let side = |cause: Option<String>| {
                        Side::new(Some(cause.unwrap_or("takes it".into())), None, &both[0].run)
                    };
                    found.push((Kind::Input, refusals.clone().map(side)));
                }
            }
            let (line, frame) = (reader.line, both[0].run.frames.max(both[1].run.frames));
            for (kind, [old, new]) in found {
                partings.push(Parting {
                    kind,
                    line,
                    frame,
                    input: statement.to_string(),
                    old,
                    new,
                });
            }
            let has = |kind| partings.iter().any(|parting| parting.kind == kind);
            if has(Kind::Input) || has(Kind::Text) && has(Kind::State) {
                return Ok(Comparison {
                    frames: both[0].run.frames.min(both[1].run.frames),
                    partings,
                });
            }
        }
    }
    Ok(Comparison { frames: both[0].run.frames, partings })
}

impl Version {
    fn play(&mut self, frame: &Statement) {
        self.before.clone_from(&self.run);
        self.events.clear();
        let site = Cell::new(None);
        let (mut listen, mut running) =
            (|event| self.events.push((event, site.get())), Running(&site));
        let mut taps =
            Taps { events: Some(&mut listen), tracer: Some(&mut running), ..Taps::default() };
        self.refusal = frame.apply(&mut self.run, &mut taps).err();
    }
}

fn events_part(both: &[Version; 2], kind: Kind) -> Option<[Side; 2]> {
    let is_text = kind == Kind::Text;
    let fits = |it: &&(Event, _)| (it.0.kind == "text") == is_text && it.0.kind != "trigger";
    let mut events = both.each_ref().map(|version| version.events.iter().filter(fits));
    loop {
        let next = events.each_mut().map(Iterator::next);
        match next.map(|event| event.map(|it| (it.0.kind, &it.0.text))) {
            [None, None] => return None,
            [old, new] if old == new => continue,
            _ => {}
        }
        return Some([0, 1].map(|side| {
            let what = next[side].map(|(event, _)| match is_text {
                true => event.text.clone(),
                false => format!("{}: {}", event.kind, event.text),
            });
            Side::new(what, next[side].and_then(|it| it.1), &both[side].run)
        }));
    }
}

/// Whether a frame is worth going through every place for, which takes far longer than it does.
fn may_differ(
    [old, new]: &[Version; 2],
    ends_line: bool,
    harmless: &mut Vec<&'static str>,
) -> bool {
    if old.run.state_hash() == new.run.state_hash() {
        return false;
    }
    let known = harmless.len();
    for (ours, theirs) in old.run.session.parts().into_iter().zip(new.run.session.parts()) {
        if ours != theirs && !harmless.contains(&ours.0) {
            harmless.push(ours.0);
        }
    }
    ends_line || harmless.len() > known || !old.events.is_empty() || !new.events.is_empty()
}

fn states_part(both: &[Version; 2], frame: &Statement, names: &Names) -> Option<[Side; 2]> {
    let places = Some(both[0].run.differences(&both[1].run)).filter(|places| !places.is_empty())?;
    Some(both.each_ref().map(|Version { run, before, .. }| {
        let (mut again, mut blame) = (before.clone(), Blame::new(&places, before));
        _ = frame.apply(&mut again, &mut Taps { tracer: Some(&mut blame), ..Taps::default() });
        blame.rest(0, &again);
        let value = |place: &Place| format!("{} is {}", names.label(place), run.read(place));
        let mut values = Vec::from_iter(places.iter().take(MAX_PLACES).map(value));
        let more = places.len() - values.len();
        values.extend((more > 0).then(|| format!("and {more} more")));
        Side::new(Some(values.join(", ")), blame.culprit(), run)
    }))
}

impl Side {
    fn new(what: Option<String>, site: Option<Site>, run: &Run) -> Side {
        let script = site.map(|site| run.game.script_name(site.script));
        Side { what, script, offset: site.map(|site| site.offset.0) }
    }
}

impl fmt::Display for Parting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Parting { kind, line, frame, input, .. } = self;
        let (subject, quote) = match kind {
            Kind::Text => ("The text first differs", "\""),
            Kind::State => ("The state first differs", ""),
            Kind::Engine => ("What the engine is told first differs", ""),
            Kind::Input => ("Only one version can go on", ""),
        };
        write!(f, "{subject} at line {line} (`{}`), frame {frame}", printable(input))?;
        for (name, side) in [("A", &self.old), ("B", &self.new)] {
            match &side.what {
                Some(what) => write!(f, "\n  {name}: {quote}{}{quote}", printable(what))?,
                None => write!(f, "\n  {name}: nothing")?,
            }
            if let (Some(script), Some(offset)) = (&side.script, side.offset) {
                write!(f, "  ({} {})", printable(script), evrecomp_runtime::Offset(offset))?;
            }
        }
        Ok(())
    }
}
