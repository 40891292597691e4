//! `evrecomp search`, when its start has walls.

use std::io::Write;
use std::time::{Duration, Instant};

use evrecomp::games::mm2::input::Installation;
use evrecomp::input::GameData;
use evrecomp::symbols::Symbols;
use evrecomp_common::notify;
use evrecomp_common::write::Stdout;
use evrecomp_headless::jobs::{Beginning, SearchJob};
use evrecomp_headless::{AnyGame, Ending, Error, Input, Run};
use evrecomp_runtime::mm2::world::World;
use serde_json::json;

use crate::names::Names;
use crate::story::{Said, Story, holds};
use crate::{Findings, Progress, Task};

/// No limit is taken to be longer than a year.
const LONGEST: Duration = Duration::from_secs(365 * 24 * 3600);

/// Plans and prints a route, and gives the exit code; `None` if the start has no walls.
///
/// The time limit counts from `began`. `goes_on` is called many times a second until the search is
/// over, and then with `None`.
pub fn plan_walk(
    (data, game): (&GameData, &AnyGame),
    symbols: &Symbols,
    job: &SearchJob,
    began: Instant,
    goes_on: &mut dyn FnMut(Option<Progress>) -> bool,
) -> Result<Option<u8>, Error> {
    // A pipe can be read only once, so without maps it is left to the other search.
    let is_pipe = job.start.from.as_ref().is_some_and(|path| path.exists() && !path.is_file());
    if job.knowledge.maps.is_none() && (is_pipe || job.start.from.is_none())
        || job.start.without_maps
    {
        return Ok(None);
    }
    let (beginning, query) = (job.begin(game)?, &job.search.query);
    let Some(start) = beginning.run().mm2_world().cloned() else { return Ok(None) };
    if !query.buttons.is_empty() || query.hold.is_some() {
        return Err(Error::Option(
            "Might and Magic II has no pad; leave out --buttons and --hold".into(),
        ));
    }
    let time = query.time.min(LONGEST);
    let task = Task {
        records: data.sources.iter().map(|source| &source.bytes[..]).collect(),
        start,
        goal: &beginning.goal.clone(),
        names: Names(symbols),
        // The rest is for the replays, and for a machine that is busy.
        deadline: began + time - (time / 10).min(Duration::from_secs(2)),
        threads: if query.threads > 0 {
            query.threads
        } else {
            std::thread::available_parallelism().map_or(1, usize::from)
        },
        memory: query.memory,
    };
    let mut was_stopped = false;
    let findings = task.plan(&mut |progress| {
        was_stopped |= !goes_on(Some(progress));
        !was_stopped
    });
    goes_on(None);
    let mut report = Report {
        job,
        findings,
        was_stopped,
        walk: None,
        too_long: None,
        has_roster: Installation::of(data).roster.is_some(),
    };
    if let Some(route) = report.findings.route.take() {
        let walk = Walk::replay(&task, data, job, beginning, route)?;
        match query.max_moves.filter(|&most| walk.story.keys.len() as u64 > most) {
            Some(_) => report.too_long = Some(walk.story.keys.len()),
            None => report.walk = Some(walk),
        }
    }
    report.print(began.elapsed().as_secs_f64())?;
    Ok(Some(report.walk.is_none().into()))
}

struct Walk {
    route: Vec<Input>,
    story: Story,
    movie: String,
    /// For how many of the 256 seeds that a game can start with it holds.
    seeds: usize,
}

impl Walk {
    fn replay(
        task: &Task<'_>,
        data: &GameData,
        job: &SearchJob,
        beginning: Beginning,
        route: Vec<Input>,
    ) -> Result<Walk, Error> {
        let story = Story::tell(task, &route);
        let story = story.ok_or(Error::Option(
            "the planned route failed its replay, which is a fault in evrecomp".into(),
        ))?;
        let is_wanted =
            job.search.query.max_moves.is_none_or(|most| story.keys.len() as u64 <= most);
        let movie = if is_wanted { job.record(beginning, &route)? } else { String::new() };
        // A new game has drawn numbers by its first key. Any other start just gets the seed.
        let is_new = job.start.from.is_none() && job.start.sets.is_empty();
        let roster = Installation::of(data).roster.as_ref().and_then(|roster| roster.as_ref().ok());
        let start = |clock| {
            let (seed, mut world) = (World::seed_of(clock), task.start.clone());
            world.state_mut().random = seed;
            let run = is_new.then(|| {
                Run::on_foot(world.machine().game().clone(), world.atlas(), roster, seed.0)
            });
            run.and_then(|run| run.mm2_world().cloned()).unwrap_or(world)
        };
        let seeds = (0..=255).filter(|&clock| holds(task, &route, start(clock))).count();
        Ok(Walk { route, story, movie, seeds })
    }
}

struct Report<'a> {
    job: &'a SearchJob,
    findings: Findings,
    was_stopped: bool,
    walk: Option<Walk>,
    /// The keys of the best route, if those are more than were allowed.
    too_long: Option<usize>,
    has_roster: bool,
}

fn keys(count: usize) -> String {
    format!("{count} key{}", if count == 1 { "" } else { "s" })
}

impl Report<'_> {
    fn is_proven(&self) -> bool {
        self.walk
            .as_ref()
            .is_some_and(|walk| walk.story.keys.len() <= self.findings.lower_bound as usize)
    }

    fn seed(&self) -> String {
        match self.job.start.from {
            None => format!("seed {}", self.job.start.seed),
            Some(_) => "the seed of the start".into(),
        }
    }

    fn verdict(&self) -> (Ending, String) {
        let (obstacle, seed) = (self.findings.obstacle.as_deref().unwrap_or_default(), self.seed());
        match (&self.walk, self.too_long) {
            (Some(walk), _) => {
                let claim = if self.is_proven() {
                    "proven shortest"
                } else {
                    "the best that was seen; a shorter one may exist"
                };
                let text = format!(
                    "Found a route of {}, {claim}. It assumes {seed}, and that every fight is won",
                    keys(walk.story.keys.len())
                );
                (Ending::Found, text)
            }
            (_, Some(length)) => (
                Ending::MoveLimit,
                format!(
                    "No route found within --max-moves, with {seed}: the best has {}",
                    keys(length)
                ),
            ),
            _ if self.findings.is_hopeless => (
                Ending::Unreachable,
                format!(
                    "No route found: {obstacle}. This holds for one seed, {seed}, and for the moves that were tried"
                ),
            ),
            _ => {
                let when = if self.was_stopped { "before Ctrl-C" } else { "in the time" };
                let advice = "You can raise --time-limit, or search for an earlier stage and pass its movie to --from";
                (
                    Ending::TimeLimit,
                    format!(
                        "No route found {when}: {obstacle}. This holds for one seed, {seed}. {advice}"
                    ),
                )
            }
        }
    }

    fn left_out(&self) -> Vec<(&'static str, String)> {
        let seeds = match &self.walk {
            Some(walk) => format!(
                "other seeds, which a player cannot choose: the same keys reach the goal on {} of the game's 256 \
                 starting seeds. A key marked * rests on a roll, and any turn may bring a fight more",
                walk.seeds
            ),
            None => "other seeds, with which rolls may lead elsewhere".into(),
        };
        let mut left_out = vec![
            ("engine", "combat and animated pictures, which draw numbers in the game; every service but the inn, the arena, the ambush, the time machine and the endgame; all spells but five".into()),
            ("lost_fights", "fleeing from a fight, or losing it".into()),
            ("seeds", seeds),
        ];
        let is_default = !self.has_roster && self.job.start.from.is_none();
        left_out.extend(is_default.then(|| {
            (
                "roster",
                "the game's characters: there is no roster.dat, so the party is the default one"
                    .into(),
            )
        }));
        left_out
    }

    fn print(&self, seconds: f64) -> std::io::Result<()> {
        let (ending, verdict) = self.verdict();
        if self.job.json {
            return writeln!(Stdout, "{:#}", self.to_json(ending, &verdict, seconds));
        }
        let left_out: String =
            self.left_out().iter().map(|(_, text)| format!("\n  - {text}")).collect();
        let summary = format!(
            "{verdict}\nLeft out:{left_out}\nTried {} in {seconds:.3} s",
            keys(self.findings.steps as usize)
        );
        match (&self.walk, &self.job.output) {
            (None, _) => notify!("{summary}"),
            (Some(walk), Some(_)) => writeln!(Stdout, "{}{summary}", walk.story)?,
            (Some(walk), None) => {
                notify!("{}{summary}", walk.story);
                Stdout.write_all(walk.movie.as_bytes())?;
            }
        }
        Ok(())
    }

    fn to_json(&self, ending: Ending, verdict: &str, seconds: f64) -> serde_json::Value {
        let (walk, story) = (self.walk.as_ref(), self.walk.as_ref().map(|walk| &walk.story));
        let said = |answer: &Said| match answer {
            Said::Number(number) => json!(number),
            Said::Text(text) => json!(text),
        };
        let legs = |story: &Story| {
            let legs = story.legs.iter().map(|leg| {
                let (map, x, y) = leg.place;
                json!({ "keys": leg.keys, "directions": leg.directions(), "map": map, "x": x, "y": y, "events": leg.events })
            });
            legs.collect::<Vec<_>>()
        };
        json!({
            "found": walk.is_some(),
            "ending": ending.word(),
            "verdict": verdict,
            "left_out": Vec::from_iter(self.left_out().into_iter().map(|(kind, text)| json!({ "kind": kind, "text": text }))),
            "proven_shortest": self.is_proven(),
            "length": story.map(|story| story.keys.len()),
            "lower_bound": self.findings.lower_bound,
            "keys": story.map(|story| &story.keys),
            "answers": story.map(|story| Vec::from_iter(story.answers.iter().map(said))),
            "legs": story.map(legs),
            "rolls": story.map(Story::rolls),
            "fights": story.map(|story| story.fights),
            "seeds_held": walk.map(|walk| walk.seeds),
            "seeds": 256,
            "unmet": self.findings.obstacle,
            "route": walk.map(|walk| Vec::from_iter(walk.route.iter().map(Input::to_string))),
            "movie": walk.map(|walk| &walk.movie),
            "states": self.findings.states,
            "steps": self.findings.steps,
            "seconds": seconds,
        })
    }
}
