//! Breadth-first search, a batch of states at a time.
//!
//! Threads try the moves of a batch and only read what has been seen. One thread then takes the
//! new states in the order of state and move, so the result does not depend on their number.
//! A state is its hash and the move that led to it. Whole runs are only a cache: one that is
//! not kept is made again from its ancestors, which costs time but keeps the result shortest.

use std::collections::HashSet;
use std::hash::{BuildHasherDefault, Hasher};
use std::ops::Range;
use std::time::Instant;

use rayon::prelude::*;

use super::findings::Ending;
use super::left_out::Met;
use super::plan::{Explorable, Plan};
use super::trail::{Lineage, Link, Trail};
use crate::expr::Expr;
use crate::input::{Input, Refusal};
use crate::observe::Taps;
use crate::session::choices;

/// What a seen state costs at worst, while the set and the trail are growing.
const BYTES_PER_STATE: usize = 64;

/// Moves to a batch. The batches decide the count of states, so they must not depend on threads.
const BATCH_MOVES: usize = 1 << 15;

/// With fewer moves than this, waking the other threads costs more than it saves.
const PARALLEL_MOVES: usize = 1 << 9;

/// The keys are hashes already.
#[derive(Default)]
struct Unhashed(u64);

impl Hasher for Unhashed {
    fn write(&mut self, _: &[u8]) {
        unreachable!("keys are u64");
    }

    fn write_u64(&mut self, key: u64) {
        self.0 = key;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

/// The states of one depth, and the runs of the first of them. Runs outlive a level, for reuse.
struct Level<S> {
    states: Range<usize>,
    runs: Vec<S>,
    cached: usize,
}

/// One share of a batch.
struct Worker<S> {
    lineage: Lineage<S>,
    child: S,
    found: Vec<(u64, Link)>,
    goal: Option<Link>,
    /// The moves that wait to be tried with another dialogue choice, the next one last.
    pending: Vec<Link>,
    met: Met,
    steps: u64,
    late: bool,
}

pub struct Explorer<'a, S> {
    start: &'a S,
    plan: &'a Plan,
    /// The most moves that any state has.
    most: usize,
    goal: &'a Expr,
    deadline: Option<Instant>,
    seen: HashSet<u64, BuildHasherDefault<Unhashed>>,
    pub trail: Trail<'a, S>,
    pub met: Met,
    level: Level<S>,
    /// No route has this many moves or fewer, unless one was returned.
    pub depth: u64,
    pub steps: u64,
}

impl<'a, S: Explorable> Explorer<'a, S> {
    pub fn new(
        start: &'a mut S,
        plan: &'a Plan,
        goal: &'a Expr,
        deadline: Option<Instant>,
    ) -> Self {
        let (seen, start) = ([start.key(None)].into_iter().collect(), &*start);
        let level = Level { states: 0..1, runs: Vec::new(), cached: 0 };
        let trail = Trail::new(start, &plan.inputs);
        let met = Met::default();
        let most = plan.groups.iter().map(ExactSizeIterator::len).max().unwrap_or(0);
        Explorer { start, plan, most, goal, deadline, seen, trail, met, level, depth: 0, steps: 0 }
    }

    /// Half of `memory` is for the states seen, and half for the runs of two levels.
    pub fn explore(&mut self, memory: usize, max_depth: Option<u64>) -> Result<Vec<Input>, Ending> {
        if self.goal.holds(self.start) {
            return Ok(Vec::new());
        }
        let max_states = (memory / 2 / BYTES_PER_STATE).min(u32::MAX as usize);
        let max_runs = memory / 4 / (size_of::<S>() + S::HEAP_BYTES);
        let batch = (BATCH_MOVES / self.most.max(1)).max(1);
        let mut workers: Vec<_> =
            (0..4 * rayon::current_num_threads()).map(|_| self.worker()).collect();
        let mut next = Level { states: 0..0, runs: Vec::new(), cached: 0 };
        while !self.level.states.is_empty() {
            if Some(self.depth) == max_depth {
                return Err(Ending::MoveLimit);
            }
            let Range { start, end } = self.level.states;
            for first in (start..end).step_by(batch) {
                let busy = self.expand(first..end.min(first + batch), &mut workers);
                if let Some(route) = self.collect(&workers[..busy], max_states)? {
                    return Ok(route);
                }
            }
            self.depth += 1;
            next.states = end..self.trail.links.len();
            self.fill(&mut next, max_runs);
            std::mem::swap(&mut self.level, &mut next);
        }
        Err(Ending::Exhausted)
    }

    fn worker(&self) -> Worker<S> {
        let (lineage, child) = (Lineage::new(), self.start.clone());
        let (found, pending, met) = Default::default();
        Worker { lineage, child, found, goal: None, pending, met, steps: 0, late: false }
    }

    fn is_late(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// Shares `states` out in order, and says how many workers got some.
    fn expand(&self, states: Range<usize>, workers: &mut [Worker<S>]) -> usize {
        if states.len() * self.most < PARALLEL_MOVES {
            self.try_moves(states, &mut workers[0]);
            return 1;
        }
        let share = states.len().div_ceil(workers.len());
        let busy = states.len().div_ceil(share);
        workers[..busy].par_iter_mut().enumerate().for_each(|(index, worker)| {
            let first = states.start + index * share;
            self.try_moves(first..states.end.min(first + share), worker);
        });
        busy
    }

    fn try_moves(&self, states: Range<usize>, worker: &mut Worker<S>) {
        let Worker { lineage, child, found, goal, pending, met, steps, late } = worker;
        (*goal, *met, *steps) = (None, Met::default(), 0);
        pending.clear();
        found.clear();
        for state in states {
            *late = self.is_late();
            if *late {
                return;
            }
            let parent = self.cached(state).unwrap_or_else(|| lineage.run_of(state, &self.trail));
            let group = parent.group();
            met.groups |= 1 << group.min(63);
            let first = |by| Link { parent: state as u32, by, ..Link::default() };
            let mut plain = self.plan.groups.get(group).cloned().unwrap_or_default().map(first);
            while let Some(link) = pending.pop().or_else(|| plain.next()) {
                *steps += 1;
                if !self.make(link, parent, child, pending, met) {
                    continue;
                }
                if self.goal.holds(child) {
                    *goal = Some(link);
                    return;
                }
                let key = child.key(Some(parent));
                if found.last().is_none_or(|last| last.0 != key) && !self.seen.contains(&key) {
                    found.push((key, link));
                }
            }
        }
    }

    /// Takes in what the workers found, up to the first route.
    fn collect(
        &mut self,
        workers: &[Worker<S>],
        max_states: usize,
    ) -> Result<Option<Vec<Input>>, Ending> {
        for worker in workers {
            self.steps += worker.steps;
            self.met.add(&worker.met);
            for &(key, link) in &worker.found {
                self.trail.links.extend(self.seen.insert(key).then_some(link));
            }
            if let Some(link) = worker.goal {
                return Ok(Some(self.trail.route(link)));
            }
            if worker.late {
                return Err(Ending::TimeLimit);
            }
        }
        if self.trail.links.len() > max_states { Err(Ending::MemoryLimit) } else { Ok(None) }
    }

    /// Makes a move, and says whether a route may go this way. One that meets a question is put
    /// in `pending` once for each answer.
    #[inline]
    fn make(
        &self,
        link: Link,
        parent: &S,
        child: &mut S,
        pending: &mut Vec<Link>,
        met: &mut Met,
    ) -> bool {
        let input = self.plan.inputs[link.by as usize];
        let prepare = |child: &mut S| {
            child.copy_changed(parent);
            link.chosen().for_each(|choice| _ = child.step(choice, &mut Taps::default()));
        };
        prepare(child);
        let made = child.step(input, &mut Taps::default());
        met.roll |= child.random() != parent.random();
        if let Err(refusal) = made {
            met.endless |= refusal == Refusal::Endless;
        } else if child.question().is_some() {
            met.question = true;
            let Some(next) = link.choices.iter().position(|&choice| choice == 0) else {
                met.too_many_questions = true;
                return false;
            };
            prepare(child);
            let answers = choices(child, |probe| _ = probe.step(input, &mut Taps::default()));
            pending.extend(answers.rev().map(|choice| {
                let mut answered = link;
                answered.choices[next] = choice;
                answered
            }));
        } else if child.faults() != parent.faults() {
            met.fault.get_or_insert(link);
            if self.goal.holds(child) {
                met.fault_at_goal.get_or_insert(link);
            }
        } else {
            return true;
        }
        false
    }

    /// The run of a state of the current level, if it was kept.
    fn cached(&self, state: usize) -> Option<&S> {
        self.level.runs[..self.level.cached].get(state - self.level.states.start)
    }

    /// Makes the runs of the next level from those of this one, as far as they fit.
    fn fill(&self, next: &mut Level<S>, max_runs: usize) {
        // In a widening search few ancestors serve many states, and making a run again from them
        // is cheaper than writing it to memory.
        let widening = next.states.len() > self.level.states.len() * 3 / 2 + PARALLEL_MOVES;
        next.cached = if widening { 0 } else { next.states.len().min(max_runs) };
        let links = &self.trail.links[next.states.clone()][..next.cached];
        let (grain, missing) = (PARALLEL_MOVES / 2, links.len().saturating_sub(next.runs.len()));
        let blanks = (0..missing).into_par_iter().with_min_len(grain).map(|_| self.start.clone());
        next.runs.reserve_exact(missing);
        next.runs.par_extend(blanks);
        let pairs = next.runs.par_iter_mut().zip(links).with_min_len(grain);
        pairs.for_each_init(Lineage::new, |lineage, (run, link)| {
            // After the deadline nothing looks at these runs again.
            if !self.is_late() {
                let parent = link.parent as usize;
                let parent =
                    self.cached(parent).unwrap_or_else(|| lineage.run_of(parent, &self.trail));
                self.trail.repeat(*link, parent, run);
            }
        });
    }
}
