//! Finds a path for each edge, or shows that it has none.
//!
//! Paths grow forwards from the resume points and take each edge once. For an edge that the first
//! path to its block cannot take, the search goes backwards over every way there, until one works
//! or all are refuted.

use std::collections::{BTreeMap, BTreeSet};

use evrecomp_headless::verify::Case;
use evrecomp_headless::verify::evd::Setting;
use evrecomp_runtime::Offset;
use fastrand::Rng;

use super::path::{Path, lets_host_write};
use super::solve::Unsolved;
use super::term::{Term, gaps};
use crate::frontend::evd::Evd;
use crate::ir::{BlockId, Condition, Function, Terminator};
use crate::verify::edges::{Ends, reachable};

/// A block, and the index of one of its successors.
pub type Way = (BlockId, usize);

/// How many blocks the search for one edge may execute, for each unit of effort.
const STEPS: usize = 20_000;
/// The same for all of a script's searches, besides some for each of its blocks.
const SCRIPT_STEPS: usize = 200_000;
const STEPS_PER_BLOCK: usize = 100;
const LONGEST_SUFFIX: usize = 160;
const ROUNDS: usize = 4;

/// The cases, and the edges that no input can take.
pub fn explore(
    function: &Function<Evd>,
    effort: u32,
    rng: &mut Rng,
) -> (Vec<Case<Setting>>, BTreeSet<Way>) {
    let mut sources = vec![Vec::new(); function.blocks.len()];
    for block in function.block_ids() {
        function[block]
            .terminator
            .successors()
            .enumerate()
            .for_each(|(index, next)| sources[next.index()].push((block, index)));
    }
    let mut explorer = Explorer {
        function,
        sources,
        entries: function.resume_points.iter().map(|&(offset, block)| (block, offset)).collect(),
        rng,
        visited: vec![false; function.blocks.len()],
        after_write: BTreeMap::new(),
        taken: BTreeSet::new(),
        left: BTreeSet::new(),
        impossible: BTreeSet::new(),
        cases: Vec::new(),
    };
    // Later ones first: a block then gets the shortest path, from the resume point nearest to it.
    for &(offset, block) in function.resume_points.iter().rev() {
        let path = Path::new(offset, explorer.rng.fork());
        explorer.extend(path, block);
    }
    let mut steps_left = effort as usize * (SCRIPT_STEPS + STEPS_PER_BLOCK * function.blocks.len());
    // A refuted edge can make code dead, which can settle an edge that was in doubt.
    for _ in 0..ROUNDS {
        let (refuted, mut doubtful) = (explorer.impossible.len(), BTreeSet::new());
        let live =
            reachable(function, |block, index| !explorer.impossible.contains(&(block, index)));
        while let Some(way) = explorer.left.pop_first() {
            // Every edge gets a short search, which is all that most need.
            let allowed = steps_left.clamp(STEPS_PER_BLOCK, STEPS * effort as usize);
            let mut steps = allowed;
            let found = explorer.search(way, &live, &mut steps);
            steps_left = steps_left.saturating_sub(allowed - steps);
            match found {
                Ok(path) => {
                    explorer.taken.insert(way);
                    explorer.extend(path, explorer.target(way));
                }
                Err(Unsolved::Impossible) => _ = explorer.impossible.insert(way),
                Err(Unsolved::Unknown) => _ = doubtful.insert(way),
            }
        }
        explorer.left = &doubtful - &explorer.taken;
        if explorer.impossible.len() == refuted {
            break;
        }
    }
    (explorer.cases, explorer.impossible)
}

struct Explorer<'a> {
    function: &'a Function<Evd>,
    /// For each block, the edges that lead to it.
    sources: Vec<Vec<Way>>,
    entries: BTreeMap<BlockId, Offset>,
    rng: &'a mut Rng,
    visited: Vec<bool>,
    /// A path that has just left each block in which the host can write.
    after_write: BTreeMap<BlockId, Path>,
    taken: BTreeSet<Way>,
    /// The edges out of visited blocks that no path has taken yet.
    left: BTreeSet<Way>,
    impossible: BTreeSet<Way>,
    cases: Vec<Case<Setting>>,
}

impl Explorer<'_> {
    fn target(&self, (block, index): Way) -> BlockId {
        self.function[block].terminator.successors().nth(index).expect("the edge exists")
    }

    fn is_write(&self, block: BlockId) -> bool {
        self.function[block].statements.iter().any(|statement| lets_host_write(&statement.op))
    }

    fn keep(&mut self, path: &Path, runs_away: bool) {
        self.cases.push(path.case(runs_away, self.rng.u64(..)));
    }

    /// Grows a path from the start of `block` over every edge that is new, and keeps its ends.
    fn extend(&mut self, path: Path, block: BlockId) {
        let mut pending = vec![(path, block)];
        while let Some((mut path, id)) = pending.pop() {
            let (block, is_new) =
                (&self.function[id], !std::mem::replace(&mut self.visited[id.index()], true));
            if is_new && Evd::can_fault(block) {
                self.keep(&path, true);
            }
            let (constraints, boundaries) = self.run(&mut path, id);
            if is_new && self.is_write(id) {
                self.after_write.insert(id, path.clone());
            }
            for boundary in boundaries.into_iter().filter(|_| is_new) {
                let mut probe = path.clone();
                if probe.assume(boundary).is_ok() {
                    self.keep(&probe, false);
                }
            }
            let growing = pending.len();
            for ((index, next), constraint) in
                block.terminator.successors().enumerate().zip(constraints)
            {
                if self.taken.contains(&(id, index)) || self.impossible.contains(&(id, index)) {
                    continue;
                }
                let mut longer = path.clone();
                if longer.assume(constraint).is_ok() {
                    self.taken.insert((id, index));
                    self.left.remove(&(id, index));
                    pending.push((longer, next));
                } else if is_new {
                    self.left.insert((id, index));
                }
            }
            if pending.len() == growing {
                self.keep(&path, false);
            }
        }
    }

    /// Executes a block. Returns what must hold for each successor, and the boundaries to probe.
    fn run(&self, path: &mut Path, id: BlockId) -> (Vec<Term>, Vec<Term>) {
        let block = &self.function[id];
        block.statements.iter().for_each(|statement| path.execute(&statement.op));
        match &block.terminator {
            Terminator::Branch { condition, .. } => {
                let (holds, boundaries) = match condition {
                    Condition::Test { test, expected } => {
                        let (answer, boundaries) = path.ask(&test.question);
                        (if *expected { answer } else { answer.negated() }, boundaries)
                    }
                    _ => (
                        Term::Constant(matches!(condition, Condition::Constant(true)).into()),
                        Vec::new(),
                    ),
                };
                (vec![holds.clone(), holds.negated()], boundaries)
            }
            Terminator::Switch { key, cases, .. } => {
                let (key, otherwise) = (
                    path.read(*key),
                    gaps(cases.iter().flat_map(|case| case.keys.clone()).collect()),
                );
                let keys = || cases.iter().map(|case| &case.keys).chain([&otherwise]);
                let ends: BTreeSet<_> =
                    keys().flatten().flat_map(|range| [*range.start(), *range.end()]).collect();
                (
                    keys().map(|keys| key.clone().within(keys)).collect(),
                    ends.into_iter().map(|end| key.clone().equals(end)).collect(),
                )
            }
            _ => (vec![Term::Constant(1)], Vec::new()),
        }
    }

    /// A path that takes `goal`. `live` says which blocks might be reached at all.
    fn search(&mut self, goal: Way, live: &[bool], steps: &mut usize) -> Result<Path, Unsolved> {
        let mut verdict = Unsolved::Impossible;
        // Each suffix is a run of edges that ends with the goal, listed backwards.
        let mut suffixes = vec![vec![goal]];
        while let Some(suffix) = suffixes.pop() {
            *steps = steps.checked_sub(suffix.len()).ok_or(Unsolved::Unknown)?;
            let first = suffix[suffix.len() - 1].0;
            let entry = self.entries.get(&first).copied();
            let fresh = Path::new(entry.unwrap_or_default(), self.rng.fork());
            match self.follow(fresh, &suffix) {
                Err(Unsolved::Impossible) => continue,
                Ok(path) if entry.is_some() => return Ok(path),
                Err(Unsolved::Unknown) if entry.is_some() => verdict = Unsolved::Unknown,
                _ => {}
            }
            let open = self.sources[first.index()]
                .iter()
                .filter(|way| live[way.0.index()] && !self.impossible.contains(way));
            // The edges from earlier in the script are tried first, since they lead out of loops.
            let mut open: Vec<_> = open.copied().collect();
            open.sort_by_key(|way| std::cmp::Reverse(self.function[way.0].offset));
            for way in open {
                if self.is_write(way.0) {
                    match self
                        .after_write
                        .get(&way.0)
                        .map(|path| self.follow(path.clone(), &suffix))
                    {
                        Some(Ok(path)) => return Ok(path),
                        _ => verdict = Unsolved::Unknown,
                    }
                } else if suffix.len() < LONGEST_SUFFIX {
                    suffixes.push([&suffix[..], &[way]].concat());
                } else {
                    verdict = Unsolved::Unknown;
                }
            }
        }
        Err(verdict)
    }

    /// Takes `path` along a suffix. A constraint that is not solved does not end the search for a proof.
    fn follow(&self, mut path: Path, suffix: &[Way]) -> Result<Path, Unsolved> {
        let mut is_solved = true;
        for &(block, index) in suffix.iter().rev() {
            let constraint = self.run(&mut path, block).0.swap_remove(index);
            match path.assume(constraint) {
                Err(Unsolved::Impossible) => return Err(Unsolved::Impossible),
                solved => is_solved &= solved.is_ok(),
            }
        }
        if is_solved { Ok(path) } else { Err(Unsolved::Unknown) }
    }
}
