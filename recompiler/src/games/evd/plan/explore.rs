//! Finds a path for each edge, or shows that it has none.
//!
//! Paths grow forwards from the resume points and take each edge once, the shortest first. For an edge that the first
//! path to its block cannot take, the search goes backwards over every way there, until one works
//! or all are refuted.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, VecDeque};

use evrecomp_headless::games::evd::lockstep::Case;
use evrecomp_runtime::Offset;
use fastrand::Rng;

use super::cost::{Meter, TooCostly};
use super::path::{Path, lets_host_write};
use super::seeks::Seeks;
use super::solve::Unsolved;
use super::term::Term;
use crate::games::evd::Evd;
use crate::games::evd::dialect::Op;
use crate::ir::{BlockId, Condition, Function, Terminator};
use crate::tools::verify::edges::{Ends, reachable};

/// A block, and the index of one of its successors.
pub type Way = (BlockId, usize);

/// How many blocks the search for one edge may execute, for each unit of effort.
const STEPS: usize = 20_000;
/// The same for all of a script's searches, besides some for each of its blocks.
const SCRIPT_STEPS: usize = 200_000;
const STEPS_PER_BLOCK: usize = 100;
/// So many ways into a block, or ranges of a seek's keys, count as one more step.
const LOOKS_PER_STEP: usize = 16;
const LONGEST_SUFFIX: usize = 160;
/// How many of a block's edges a later path to it tries, or many paths to a long seek would cost
/// the product of the two.
const RETRIED_WAYS: usize = 16;
const ROUNDS: usize = 4;

/// The cases, and the edges that no input can take.
pub fn explore(
    function: &Function<Evd>,
    effort: u32,
    rng: &mut Rng,
) -> Result<(Vec<Case>, BTreeSet<Way>), TooCostly> {
    let mut sources = vec![Vec::new(); function.blocks.len()];
    for block in function.block_ids() {
        function[block]
            .terminator
            .successors()
            .enumerate()
            .for_each(|(index, next)| sources[next.index()].push((block, index)));
    }
    // The edges from earlier in the script are tried first, since they lead out of loops.
    sources.iter_mut().for_each(|ways| ways.sort_by_key(|way| Reverse(function[way.0].offset)));
    let entries: BTreeMap<_, _> =
        function.resume_points.iter().map(|&(offset, block)| (block, offset)).collect();
    let seeks = Seeks::new(function);
    let impossible = seeks.impossible(function, &sources, |block| entries.contains_key(&block));
    let mut explorer = Explorer {
        function,
        sources,
        entries,
        seeks,
        meter: Meter::new(function),
        rng,
        visited: vec![None; function.blocks.len()],
        after_write: BTreeMap::new(),
        taken: BTreeSet::new(),
        left: BTreeSet::new(),
        impossible: impossible.into_iter().collect(),
        cases: Vec::new(),
    };
    // Later ones first: a block then gets the shortest path, from the resume point nearest to it.
    for &(offset, block) in function.resume_points.iter().rev() {
        let path = Path::new(offset, explorer.rng.fork());
        explorer.extend(path, block)?;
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
                    explorer.extend(path, explorer.target(way))?;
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
    // The driver will try its luck with each of these.
    for &(block, _) in &explorer.left {
        explorer.meter.spend_run(explorer.visited[block.index()].unwrap_or(0), block)?;
    }
    Ok((explorer.cases, explorer.impossible))
}

fn spend(steps: &mut usize, count: usize) -> Result<(), Unsolved> {
    *steps = steps.checked_sub(count).ok_or(Unsolved::Unknown)?;
    Ok(())
}

struct Explorer<'a> {
    function: &'a Function<Evd>,
    /// For each block, the edges that lead to it.
    sources: Vec<Vec<Way>>,
    entries: BTreeMap<BlockId, Offset>,
    seeks: Seeks,
    meter: Meter,
    rng: &'a mut Rng,
    /// The length of the first path to each block.
    visited: Vec<Option<usize>>,
    /// A path that has just left each block in which the host can write.
    after_write: BTreeMap<BlockId, Path>,
    taken: BTreeSet<Way>,
    /// The edges out of visited blocks that no path has taken yet.
    left: BTreeSet<Way>,
    impossible: BTreeSet<Way>,
    cases: Vec<Case>,
}

impl Explorer<'_> {
    fn target(&self, (block, index): Way) -> BlockId {
        self.function[block].terminator.successors().nth(index).expect("the edge exists")
    }

    fn is_write(&self, block: BlockId) -> bool {
        self.function[block].statements.iter().any(|statement| lets_host_write(&statement.op))
    }

    fn keep(&mut self, path: &Path, at: BlockId, runs_away: bool) -> Result<(), TooCostly> {
        self.meter.spend_run(path.length, at)?;
        self.cases.push(path.case(runs_away, self.rng.u64(..)));
        Ok(())
    }

    /// A copy of the path, if it can be narrowed to the inputs for which `constraint` is 1.
    fn fork(
        &mut self,
        path: &Path,
        at: BlockId,
        constraint: Term,
    ) -> Result<Option<Path>, TooCostly> {
        self.meter.spend(path.weight(), at)?;
        let mut fork = path.clone();
        Ok(fork.assume(constraint).is_ok().then_some(fork))
    }

    /// Grows a path from the start of `block` over every edge that is new, and keeps its ends.
    fn extend(&mut self, path: Path, block: BlockId) -> Result<(), TooCostly> {
        let mut pending = VecDeque::from([(path, block)]);
        while let Some((mut path, id)) = pending.pop_front() {
            let (block, is_new) = (&self.function[id], self.visited[id.index()].is_none());
            self.visited[id.index()].get_or_insert(path.length);
            if is_new && Evd::can_fault(block) {
                self.keep(&path, id, true)?;
            }
            // This one statement narrows the path.
            if block.statements.iter().any(|line| matches!(line.op, Op::SetCharacterFrom(..))) {
                self.meter.spend(path.weight(), id)?;
            }
            let (outcome, mut boundaries) = self.run(&mut path, id);
            if is_new && self.is_write(id) {
                self.after_write.insert(id, path.clone());
            }
            if let Terminator::Goto(next) = block.terminator
                && self.taken.insert((id, 0))
            {
                pending.push_back((path, next));
                continue;
            }
            let ways = block.terminator.successors().enumerate();
            let ways = ways.take(if is_new { usize::MAX } else { RETRIED_WAYS });
            let ways: Vec<_> = ways
                .filter(|&(index, _)| {
                    !self.taken.contains(&(id, index)) && !self.impossible.contains(&(id, index))
                })
                .collect();
            if is_new && let Terminator::Switch { .. } = block.terminator {
                let keys = ways.iter().flat_map(|way| &self.seeks.keys(id)[way.0]);
                let ends: BTreeSet<_> =
                    keys.flat_map(|keys| [*keys.start(), *keys.end()]).collect();
                boundaries.extend(ends.into_iter().map(|end| outcome.clone().equals(end)));
            }
            for boundary in boundaries.into_iter().filter(|_| is_new) {
                if let Some(probe) = self.fork(&path, id, boundary)? {
                    self.keep(&probe, id, false)?;
                }
            }
            let growing = pending.len();
            for (index, next) in ways {
                let (constraint, ranges) = self.constraint((id, index), &outcome);
                if let Some(mut longer) = self.fork(&path, id, constraint)? {
                    longer.length += ranges;
                    self.taken.insert((id, index));
                    self.left.remove(&(id, index));
                    pending.push_back((longer, next));
                } else if is_new {
                    self.left.insert((id, index));
                }
            }
            if pending.len() == growing {
                self.keep(&path, id, false)?;
            }
        }
        Ok(())
    }

    /// Executes a block. Returns its condition or key, and the condition's boundaries to probe.
    fn run(&self, path: &mut Path, id: BlockId) -> (Term, Vec<Term>) {
        let block = &self.function[id];
        path.length += usize::from(block.starts_command);
        block.statements.iter().for_each(|statement| path.execute(&statement.op));
        match &block.terminator {
            Terminator::Branch { condition: Condition::Test { test, expected }, .. } => {
                let (answer, boundaries) = path.ask(&test.question);
                (if *expected { answer } else { answer.negated() }, boundaries)
            }
            Terminator::Branch { condition, .. } => {
                (Term::Constant(matches!(condition, Condition::Constant(true)).into()), Vec::new())
            }
            Terminator::Switch { key, .. } => (path.read(*key), Vec::new()),
            _ => (Term::Constant(1), Vec::new()),
        }
    }

    /// What must hold of its block's outcome for an edge, and how many further ranges that tests.
    fn constraint(&self, (block, index): Way, outcome: &Term) -> (Term, usize) {
        match self.function[block].terminator {
            Terminator::Switch { .. } => {
                let keys = &self.seeks.keys(block)[index];
                (outcome.clone().within(keys), keys.len().saturating_sub(1))
            }
            _ if index == 0 => (outcome.clone(), 0),
            _ => (outcome.clone().negated(), 0),
        }
    }

    /// A path that takes `goal`. `live` says which blocks might be reached at all.
    fn search(&mut self, goal: Way, live: &[bool], steps: &mut usize) -> Result<Path, Unsolved> {
        let mut verdict = Unsolved::Impossible;
        // Each suffix is a run of edges that ends with the goal, listed backwards.
        let mut suffixes = vec![vec![goal]];
        while let Some(suffix) = suffixes.pop() {
            spend(steps, suffix.iter().map(|&way| self.steps(way)).sum())?;
            let first = suffix[suffix.len() - 1].0;
            let entry = self.entries.get(&first).copied();
            let fresh = Path::new(entry.unwrap_or_default(), self.rng.fork());
            match self.follow(fresh, &suffix) {
                Err(Unsolved::Impossible) => continue,
                Ok(path) if entry.is_some() => return Ok(path),
                Err(Unsolved::Unknown) if entry.is_some() => verdict = Unsolved::Unknown,
                _ => {}
            }
            let ways = &self.sources[first.index()];
            spend(steps, ways.len() / LOOKS_PER_STEP)?;
            for &way in
                ways.iter().filter(|way| live[way.0.index()] && !self.impossible.contains(way))
            {
                if self.is_write(way.0) {
                    spend(steps, suffix.len())?;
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

    /// What the search pays for following an edge.
    fn steps(&self, (block, index): Way) -> usize {
        match self.function[block].terminator {
            Terminator::Switch { .. } => 1 + self.seeks.keys(block)[index].len() / LOOKS_PER_STEP,
            _ => 1,
        }
    }

    /// Takes `path` along a suffix. A constraint that is not solved does not end the search for a proof.
    fn follow(&self, mut path: Path, suffix: &[Way]) -> Result<Path, Unsolved> {
        let mut is_solved = true;
        for &(block, index) in suffix.iter().rev() {
            let outcome = self.run(&mut path, block).0;
            match path.assume(self.constraint((block, index), &outcome).0) {
                Err(Unsolved::Impossible) => return Err(Unsolved::Impossible),
                solved => is_solved &= solved.is_ok(),
            }
        }
        if is_solved { Ok(path) } else { Err(Unsolved::Unknown) }
    }
}
