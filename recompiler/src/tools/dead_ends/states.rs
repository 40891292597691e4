//! Every state that the moves reach, as far as they differ in what the goal depends on.
//!
//! The real interpreter makes each move, from the first run that came to the state. So every path
//! from the start is a movie, and no second account of what commands do can be wrong.

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap, VecDeque};
use std::time::Instant;

use evrecomp_headless::Run;
use evrecomp_headless::jobs::{Statement, Trial};
use evrecomp_headless::observe::{Event, Sight, Site, Taps, Tracer};

use super::graph::NodeId;
use super::{Limit, Limits, Rules};
use crate::Diagnostic;
use crate::tools::inspect::{Catalogue, ScriptIndex};

/// What a state and an edge cost at worst, while their tables are growing.
const STATE_BYTES: usize = 128;
const EDGE_BYTES: usize = 32;

/// All the states in which the goal holds are this one, and nothing follows it.
pub const WON: usize = 0;
pub const START: usize = 1;

#[derive(Clone, Copy)]
pub struct Edge {
    pub to: u32,
    /// Which of the state's successors it is.
    pub number: u32,
    /// A position in [`States::traces`].
    pub trace: u32,
}

/// Makes moves.
pub struct Player<'a> {
    pub game: &'a Catalogue<'a>,
    pub trial: &'a Trial,
    pub rules: &'a dyn Rules,
    pub with_engine: bool,
}

/// Notes the commands of a move that lead to something that matters.
struct Listener<'a> {
    player: &'a Player<'a>,
    scripts: HashMap<u32, Option<ScriptIndex>>,
    ran: Vec<NodeId>,
}

impl Tracer for Listener<'_> {
    fn command(&mut self, _: u64, site: Site, _: Sight<'_>) -> Option<Event> {
        let Player { game, trial, rules, .. } = self.player;
        let named = || game.named(&trial.start().game().script_name(site.script));
        let script = (*self.scripts.entry(site.script).or_insert_with(named))?;
        let id = rules.slice().graph.command(script, site.offset);
        self.ran.extend(id.filter(|&id| rules.slice().leads(id)));
        None
    }
}

impl<'a> Player<'a> {
    fn listener(&'a self) -> Listener<'a> {
        Listener { player: self, scripts: HashMap::new(), ran: Vec::new() }
    }

    /// Calls `each` with every move that can be made, the run after it, and what it ran.
    fn successors(
        &self,
        mut run: Run,
        listener: &mut Listener<'_>,
        mut each: impl FnMut([&[Statement]; 2], &Run, &[NodeId]),
    ) -> Result<(), Diagnostic> {
        let tidying = self.rules.tidy(&run);
        tidying.iter().for_each(|line| _ = line.apply(&mut run, &mut Taps::default()));
        let (mut pending, mut next) = (VecDeque::from(self.rules.moves(&run)), run.clone());
        if self.with_engine {
            pending.extend(self.rules.engine_moves(&run).into_iter().map(|it| it.1));
        }
        while let Some(lines) = pending.pop_front() {
            next.clone_from(&run);
            listener.ran.clear();
            let mut taps = Taps { tracer: Some(&mut *listener), ..Taps::default() };
            if !lines.iter().all(|line| line.apply(&mut next, &mut taps).is_ok()) {
                continue;
            }
            // With the engine's help, a guess can only keep a state from being called lost.
            if let Some(last) = lines.last().filter(|_| !self.with_engine) {
                self.trial.check(last, &next).map_err(|cause| Diagnostic::error("world", cause))?;
            }
            listener.ran.sort_unstable();
            listener.ran.dedup();
            match self.rules.branches(&run, &lines, &next, &listener.ran) {
                Some(branches) => pending.extend(branches),
                None => each([&tidying, &lines], &next, &listener.ran),
            }
        }
        Ok(())
    }

    /// The lines of these successors in turn, and the run after them.
    pub fn follow(&self, numbers: &[u32]) -> Result<(Vec<Statement>, Run), Diagnostic> {
        let (mut lines, mut run, mut listener) =
            (Vec::new(), self.trial.start().clone(), self.listener());
        for &wanted in numbers {
            let mut number = 0;
            self.successors(run.clone(), &mut listener, |own, next, _| {
                if number == wanted {
                    lines.extend(own.concat());
                    run.clone_from(next);
                }
                number += 1;
            })?;
        }
        Ok((lines, run))
    }

    /// Breadth first, so that the path to each state is a shortest one.
    pub fn explore(&self, limits: &Limits) -> Result<States, Diagnostic> {
        let (start, mut listener) = (self.trial.start(), self.listener());
        let mut states = States {
            keys: HashMap::from([(self.rules.key(start), START as u32)]),
            parents: vec![(0, 0); 2],
            edges: vec![Vec::new()],
            traces: Vec::new(),
            help: BTreeSet::new(),
            limit: None,
        };
        let (mut queue, mut traces, mut all_edges) =
            (VecDeque::from([start.clone()]), HashMap::new(), 0);
        while let Some(run) = queue.pop_front() {
            let bytes = states.parents.len() * STATE_BYTES + all_edges * EDGE_BYTES;
            if bytes + queue.len() * self.rules.run_bytes() > limits.memory {
                states.limit = Some(Limit::Memory);
            } else if limits.deadline.is_some_and(|deadline| Instant::now() > deadline) {
                states.limit = Some(Limit::Time);
            }
            if states.limit.is_some() {
                break;
            }
            states.help.extend(self.rules.engine_moves(&run).into_iter().map(|it| it.0));
            let (from, mut edges) = (states.edges.len() as u32, Vec::new());
            self.successors(run, &mut listener, |_, next, ran| {
                let number = edges.len() as u32;
                let to = match self.trial.goal.holds(next) {
                    true => WON as u32,
                    false if self.rules.is_fatal(next) => from,
                    false => match states.keys.entry(self.rules.key(next)) {
                        Entry::Occupied(known) => *known.get(),
                        Entry::Vacant(new) => {
                            states.parents.push((from, number));
                            queue.push_back(next.clone());
                            *new.insert(states.parents.len() as u32 - 1)
                        }
                    },
                };
                let trace = traces.get(ran).copied().unwrap_or_else(|| {
                    traces.insert(ran.to_vec(), states.traces.len() as u32);
                    states.traces.push(ran.into());
                    states.traces.len() as u32 - 1
                });
                edges.push(Edge { to, number, trace });
            })?;
            edges.sort_by_key(|edge| (edge.to, edge.trace));
            edges.dedup_by_key(|edge| (edge.to, edge.trace));
            edges.shrink_to_fit();
            all_edges += edges.len();
            states.edges.push(edges);
        }
        Ok(states)
    }
}

pub struct States {
    pub keys: HashMap<u64, u32>,
    /// For each state, the one from which it was first reached, and as which successor.
    parents: Vec<(u32, u32)>,
    /// For each state whose moves were tried. After a limit, the last ones have none.
    pub edges: Vec<Vec<Edge>>,
    pub traces: Vec<Vec<NodeId>>,
    /// What the engine could do in any of them.
    pub help: BTreeSet<&'static str>,
    pub limit: Option<Limit>,
}

impl States {
    /// For each state, whether it is sure that the goal cannot be reached from it.
    pub fn lost(&self) -> Vec<bool> {
        let mut before = vec![Vec::new(); self.parents.len()];
        for (from, edges) in self.edges.iter().enumerate() {
            edges.iter().for_each(|edge| before[edge.to as usize].push(from as u32));
        }
        let mut lost = vec![true; self.parents.len()];
        let mut pending: Vec<_> = (self.edges.len()..self.parents.len()).chain([WON]).collect();
        while let Some(state) = pending.pop() {
            if std::mem::take(&mut lost[state]) {
                pending.extend(before[state].iter().map(|&from| from as usize));
            }
        }
        lost
    }

    /// The successors to take from the start.
    pub fn path(&self, mut state: usize) -> Vec<u32> {
        let mut numbers = Vec::new();
        while state != START {
            numbers.push(self.parents[state].1);
            state = self.parents[state].0 as usize;
        }
        numbers.reverse();
        numbers
    }

    /// The commands that any moves from a lost state run.
    pub fn ran_after(&self, state: usize) -> impl Iterator<Item = NodeId> {
        let (mut seen, mut traces) =
            (vec![false; self.parents.len()], vec![false; self.traces.len()]);
        let mut pending = vec![state];
        while let Some(state) = pending.pop() {
            if !std::mem::replace(&mut seen[state], true) {
                self.edges[state].iter().for_each(|edge| traces[edge.trace as usize] = true);
                pending.extend(self.edges[state].iter().map(|edge| edge.to as usize));
            }
        }
        self.traces.iter().zip(traces).filter(|it| it.1).flat_map(|it| it.0.iter().copied())
    }
}
