//! Dead ends: states that can be reached, and from which a goal cannot.
//!
//! A game describes its commands as a [`Graph`], of which the goal's [`Slice`] is taken. Its
//! [`Rules`] then give the moves, and tell states apart by that slice alone.

mod blame;
mod goal;
mod graph;
mod slice;
mod states;

use std::collections::BTreeSet;
use std::time::Instant;

use evrecomp_headless::Run;
use evrecomp_headless::expr::{Expr, Indexes, Place};
use evrecomp_headless::jobs::{Statement, Trial};
use evrecomp_runtime::Offset;
pub use goal::{Term, compared_with, terms};
pub use graph::{ANY, Atom, Graph, Node, NodeId, Registers};
pub use slice::{RUNNING, Slice};
use states::{Player, START, States};

use super::inspect::{Catalogue, ScriptIndex};
use crate::{Diagnostic, Tool};

/// Further points of no return are only counted.
const MOST_DEAD_ENDS: usize = 100;

/// Gives a game `check --goal`.
pub struct DeadEnds(pub MakeRules);

type MakeRules = for<'a> fn(&'a Catalogue<'a>, &Trial) -> Result<Box<dyn Rules + 'a>, Diagnostic>;

impl Tool for DeadEnds {
    const NAME: &'static str = "search for dead ends";
}

/// The lines of a movie that the player makes as one.
pub type Move = Vec<Statement>;

/// How one game is played for one goal.
pub trait Rules {
    fn slice(&self) -> &Slice;

    /// What a place of the goal depends on.
    fn atoms(&self, term: &Term) -> Vec<Atom>;

    /// A hash of all in the state that the slice has, and of little else.
    fn key(&self, run: &Run) -> u64;

    /// About how much memory a run takes.
    fn run_bytes(&self) -> usize;

    /// Lines that come before any move, so that what the key leaves out cannot get in the way.
    fn tidy(&self, _run: &Run) -> Move {
        Vec::new()
    }

    /// Moves that the stand-in engine refuses are passed over.
    fn moves(&self, run: &Run) -> Vec<Move>;

    /// What the real engine might do here and the stand-in does not, each with its name. These
    /// never lead into a dead end, but a state that they could save is not called one.
    fn engine_moves(&self, run: &Run) -> Vec<(&'static str, Move)>;

    /// The moves to try in place of one that turned out to hold a choice or a roll.
    fn branches(&self, before: &Run, made: &Move, after: &Run, ran: &[NodeId])
    -> Option<Vec<Move>>;

    /// Whether the game is plainly over, so that the player loads a saved one.
    fn is_fatal(&self, _run: &Run) -> bool {
        false
    }

    /// What the verdict says nothing about.
    fn left_out(&self) -> Vec<&'static str>;
}

/// The line `set FAMILY[INDEXES] = NUMBER`.
///
/// # Panics
/// If the game has no such family.
pub fn set(run: &Run, family: &str, indexes: &[u32], number: impl Into<i64>) -> Statement {
    let family = run.game().kind().places.iter().find(|it| it.name == family).expect("a family");
    let indexes = indexes.iter().copied().fold(Indexes::default(), Indexes::with);
    Statement::Set(Place { family, indexes }, number.into())
}

pub struct Limits {
    pub deadline: Option<Instant>,
    /// In bytes.
    pub memory: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Time,
    Memory,
}

/// Without a dead end, a limit or anything in `needs_engine`, the goal can always be reached.
#[derive(Default)]
pub struct Verdict {
    /// The nearest to the start first.
    pub dead_ends: Vec<DeadEnd>,
    /// How many more there are.
    pub unlisted: usize,
    /// What cut the search short.
    pub limit: Option<Limit>,
    /// What the engine would have to do in some state from which the scripts alone lead nowhere.
    pub needs_engine: BTreeSet<&'static str>,
    pub states: usize,
    /// The scripts that the goal depends on.
    pub scripts: Vec<ScriptIndex>,
    pub left_out: Vec<&'static str>,
}

/// A point of no return.
pub struct DeadEnd {
    /// The lines up to and with it. None if the goal is lost from the start.
    pub route: Vec<String>,
    pub movie: String,
    /// The commands by which the last move changes what the goal depends on.
    pub causes: Vec<Command>,
    pub blockers: Vec<Blocker>,
}

pub struct Command {
    pub script: ScriptIndex,
    pub offset: Offset,
    pub statement: String,
}

pub struct Blocker {
    /// The commands whose result is tested, and last the test. None if the script never runs.
    pub test: Vec<Command>,
    /// The write that it keeps from running.
    pub guarded: Command,
}

/// Searches from the trial's start. A state in which the goal holds is won, whatever could follow.
pub fn search(game: &Catalogue<'_>, trial: &Trial, limits: &Limits) -> Result<Verdict, Diagnostic> {
    let rules = &*game.data.game.tool::<DeadEnds>()?.0(game, trial)?;
    let scripts =
        (0..game.scripts.len()).map(ScriptIndex).filter(|&it| rules.slice().has_script(it));
    let mut verdict =
        Verdict { scripts: scripts.collect(), left_out: rules.left_out(), ..Verdict::default() };
    if trial.goal.holds(trial.start()) {
        return Ok(verdict);
    }
    let player = Player { game, trial, rules, with_engine: false };
    let own = player.explore(limits)?;
    (verdict.states, verdict.limit) = (own.keys.len(), own.limit);
    let own_lost = own.lost();
    if !own_lost.contains(&true) {
        return Ok(verdict);
    }

    let helped = Player { with_engine: true, ..player };
    let second = (!own.help.is_empty()).then(|| helped.explore(limits)).transpose()?;
    let (all, all_lost) = second.as_ref().map_or((&own, own_lost.clone()), |all| (all, all.lost()));
    verdict.limit = verdict.limit.or(all.limit);
    // For each state that is lost even with help, its number among all.
    let mut lost = vec![None; own_lost.len()];
    for (key, &state) in &own.keys {
        lost[state as usize] = all.keys.get(key).map(|&it| it as usize).filter(|&it| all_lost[it]);
    }

    let points = points_of_no_return(rules.slice(), &own, &lost);
    if points.is_empty() && all.limit.is_none() {
        verdict.needs_engine = all.help.clone();
    }
    verdict.unlisted = points.len().saturating_sub(MOST_DEAD_ENDS);
    for point in points.into_iter().take(MOST_DEAD_ENDS) {
        let ran = all.ran_after(point.state);
        verdict.dead_ends.push(describe(&player, point, ran)?);
    }
    Ok(verdict)
}

struct Point {
    path: Vec<u32>,
    causes: Vec<NodeId>,
    /// Among all states.
    state: usize,
}

/// The first move of each kind that leads into a lost state. Moves with the same writes are alike.
fn points_of_no_return(slice: &Slice, own: &States, lost: &[Option<usize>]) -> Vec<Point> {
    if let Some(state) = lost[START] {
        return vec![Point { path: Vec::new(), causes: Vec::new(), state }];
    }
    let (mut points, mut kinds) = (Vec::new(), BTreeSet::new());
    for (from, edges) in own.edges.iter().enumerate().filter(|it| lost[it.0].is_none()) {
        for edge in edges {
            let Some(state) = lost[edge.to as usize] else { continue };
            let ran = &own.traces[edge.trace as usize];
            let writes = |id: &NodeId| slice.graph[*id].writes.iter().any(|&atom| slice.has(atom));
            let causes = Vec::from_iter(ran.iter().copied().filter(writes));
            if kinds.insert(if causes.is_empty() { ran.clone() } else { causes.clone() }) {
                points.push(Point {
                    path: [own.path(from), vec![edge.number]].concat(),
                    causes,
                    state,
                });
            }
        }
    }
    points
}

fn describe(
    player: &Player<'_>,
    point: Point,
    ran: impl Iterator<Item = NodeId>,
) -> Result<DeadEnd, Diagnostic> {
    let Player { game, trial, rules, .. } = player;
    let command = |id: NodeId| {
        let Node { script, offset, caption, .. } = rules.slice().graph[id];
        let statement = match caption {
            Some(caption) => caption.into(),
            None => game.code(script)?.statement(offset).into(),
        };
        Ok::<_, Diagnostic>(Command { script, offset, statement })
    };
    let commands = |ids: Vec<NodeId>| ids.into_iter().map(command).collect::<Result<Vec<_>, _>>();
    let (lines, run) = player.follow(&point.path)?;
    let parts =
        if let Expr::All(parts) = &trial.goal { parts } else { std::slice::from_ref(&trial.goal) };
    let unmet = parts.iter().filter(|part| !part.holds(&run)).flat_map(terms);
    let blockers =
        blame::blockers(rules.slice(), unmet.flat_map(|it| rules.atoms(&it)).collect(), ran);
    let blockers = blockers
        .into_iter()
        .map(|it| Ok(Blocker { test: commands(it.test)?, guarded: command(it.guarded)? }));
    Ok(DeadEnd {
        route: lines.iter().map(Statement::to_string).collect(),
        movie: trial.movie(lines),
        causes: commands(point.causes)?,
        blockers: blockers.collect::<Result<_, Diagnostic>>()?,
    })
}
