//! Checks one script: its planned cases, then a search for the edges that they missed.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use evrecomp_runtime::Offset;
use fastrand::Rng;

use super::lockstep::{CaseOf, Lockstep, ScriptOf};
use super::plan::*;
use super::trial::{Trial, panic_message};

/// For each missed edge and unit of effort. Without hints, only the seed can be varied.
const ATTEMPTS: u32 = 4000;
const ATTEMPTS_WITHOUT_HINTS: u32 = 32;
/// A longer run counts as several attempts, so that an edge costs no more in a long script.
const STEPS_PER_ATTEMPT: u64 = 64;

/// Is told of a case before each of its turns.
pub type Announce<'a, L> = dyn Fn(&Arc<CaseOf<L>>) + 'a;

/// Runs a case.
type Run<'a, L> = dyn Fn(&CaseOf<L>, &mut Trial<'_>) -> Result<(), Difference> + 'a;

pub fn check<L: Lockstep>(
    engines: &L,
    script: &ScriptOf<L>,
    effort: u32,
    announce: &Announce<'_, L>,
    runner: &Run<'_, L>,
) -> Finding {
    let seed = script.cases.first().map_or(0, |case| case.seed);
    let covered = vec![Coverage::None; script.edges.len()];
    let mut search = Search {
        engines,
        script,
        announce,
        runner,
        rng: Rng::with_seed(seed),
        covered,
        reaching: BTreeMap::new(),
        runs: 0,
        steps: 0,
    };
    let failed = search.explore(effort).err();
    let mismatch =
        failed.map(|(case, difference)| search.shrink(Arc::unwrap_or_clone(case), difference));

    let mut finding = Finding {
        name: script.subject.name.clone(),
        runs: search.runs,
        mismatch,
        ..Finding::default()
    };
    for (&(edge, is_feasible), covered) in script.edges.iter().zip(search.covered) {
        match (covered != Coverage::None, is_feasible) {
            (true, _) => finding.executed.push(edge.from),
            (false, true) => finding.missed.push(edge),
            (false, false) => finding.infeasible.push(edge),
        }
    }
    finding.covered = finding.executed.len();
    finding.executed.dedup();
    finding
}

pub fn mismatch<L: Lockstep>(case: &CaseOf<L>, difference: Difference) -> Mismatch {
    let json = serde_json::to_value(case).expect("a case is plain data");
    Mismatch { difference, seed: case.seed, case: json }
}

/// The difference that a case makes which does not come to its end.
pub fn unfinished<L: Lockstep>(case: &CaseOf<L>, found: String) -> Difference {
    Difference::new(L::start(case.entry).unwrap_or_default(), "a slice that ends", found)
}

fn hints_up_to<E, S>(script: &Script<E, S>, offset: Offset) -> &[(Offset, Vec<S>)] {
    &script.hints[..script.hints.partition_point(|hint| hint.0 <= offset)]
}

fn with_hint<E: Copy, S: Clone>(base: &Case<E, S>, hint: &[S]) -> Case<E, S> {
    Case { settings: [&base.settings[..], hint].concat(), ..*base }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Coverage {
    None,
    /// Taken in a later slice, from which the search cannot go on.
    Passed,
    Steered,
}

type Failure<L> = (Arc<CaseOf<L>>, Difference);

struct Search<'a, L: Lockstep> {
    engines: &'a L,
    script: &'a ScriptOf<L>,
    announce: &'a Announce<'a, L>,
    runner: &'a Run<'a, L>,
    rng: Rng,
    /// By the index of the edge.
    covered: Vec<Coverage>,
    /// A case whose first slice runs the command at each offset.
    reaching: BTreeMap<Offset, Arc<CaseOf<L>>>,
    runs: u64,
    /// The interpreter's, in all runs.
    steps: u64,
}

impl<L: Lockstep> Search<'_, L> {
    fn explore(&mut self, effort: u32) -> Result<(), Failure<L>> {
        let script = self.script;
        let mut ran = Vec::new();
        for case in &script.cases {
            ran.push((case, self.run(case.clone())?));
            for _ in 1..2 * effort {
                let seed = self.rng.u64(..);
                self.run(Case { seed, ..case.clone() })?;
            }
        }
        if effort == 0 {
            return Ok(());
        }
        for case in self.engines.follow_up(&ran) {
            self.run(case)?;
        }
        let attempts =
            effort * if script.hints.is_empty() { ATTEMPTS_WITHOUT_HINTS } else { ATTEMPTS };
        // Edges are in order of offset, so a success opens the way to those that follow.
        for (index, &(edge, is_feasible)) in script.edges.iter().enumerate() {
            // First each hint alone, the nearest first; then several at random.
            let mut single = hints_up_to(script, edge.from).iter().rev();
            let last_step = self.steps + STEPS_PER_ATTEMPT * u64::from(attempts);
            for _ in 0..if is_feasible { attempts } else { 0 } {
                let Some(base) = self
                    .reaching
                    .get(&edge.from)
                    .filter(|_| self.covered[index] != Coverage::Steered && self.steps < last_step)
                else {
                    break;
                };
                let case = match single.next() {
                    Some((_, hint)) => with_hint(base, hint),
                    None => self.vary(Case::clone(base), edge.from),
                };
                self.run(case)?;
            }
        }
        for (offset, hint) in &script.hints {
            if let Some(base) = self.reaching.get(offset) {
                self.run(with_hint(base, hint))?;
            }
        }
        Ok(())
    }

    /// The case with a few hints more, mostly from shortly before `goal`, or with another seed.
    fn vary(&mut self, mut case: CaseOf<L>, goal: Offset) -> CaseOf<L> {
        let hints = hints_up_to(self.script, goal);
        if hints.is_empty() || self.rng.u8(..4) == 0 {
            case.seed = self.rng.u64(..);
        }
        if !case.settings.is_empty() && self.rng.u8(..8) == 0 {
            case.settings.remove(self.rng.usize(..case.settings.len()));
        }
        for _ in 0..self.rng.usize(1..=3).min(hints.len()) {
            let reach = (8 << self.rng.u8(..6)).min(hints.len());
            case.settings.extend_from_slice(&hints[hints.len() - 1 - self.rng.usize(..reach)].1);
        }
        case
    }

    /// Runs a case and notes what it covered. Returns the last step of its first slice.
    fn run(&mut self, case: CaseOf<L>) -> Result<Option<Edge>, Failure<L>> {
        let case = Arc::new(case);
        let (edges, steered) = self.trial(&case).map_err(|found| (case.clone(), found))?;
        self.steps += edges.len() as u64;
        for (step, edge) in edges.iter().enumerate() {
            if let Some(index) = self.index_of(edge) {
                let how = if step < steered { Coverage::Steered } else { Coverage::Passed };
                self.covered[index] = self.covered[index].max(how);
            }
            if step < steered {
                self.reaching.entry(edge.from).or_insert_with(|| case.clone());
            }
        }
        // A command that failed inside the runtime has left no edge, but it was reached.
        let last = edges[..steered].last().copied();
        if let (Some(Edge { to: Target::Command(offset), .. }), _) | (None, Some(offset)) =
            (last, L::start(case.entry))
        {
            self.reaching.entry(offset).or_insert(case);
        }
        Ok(last)
    }

    fn index_of(&self, edge: &Edge) -> Option<usize> {
        self.script.edges.binary_search_by_key(edge, |known| known.0).ok()
    }

    /// The interpreter's steps in a case, and how many of them it steered.
    ///
    /// A step that the CFG lacks, or calls impossible, is a difference too.
    fn trial(&mut self, case: &Arc<CaseOf<L>>) -> Result<(Vec<Edge>, usize), Difference> {
        self.runs += 1;
        let pulse = || (self.announce)(case);
        pulse();
        let mut trial = Trial { edges: Vec::new(), steered: 0, pulse: &pulse };
        let run = AssertUnwindSafe(|| (self.runner)(case, &mut trial));
        catch_unwind(run).map_err(|panic| {
            unfinished::<L>(case, format!("a panic: {}", panic_message(&*panic)))
        })??;
        for edge in &trial.edges {
            let found = match self.index_of(edge) {
                Some(index) if self.script.edges[index].1 => continue,
                Some(_) => "an edge of the CFG that was shown to be impossible",
                None => "no such edge in the CFG",
            };
            return Err(Difference::new(edge.from, format!("the step from {edge}"), found));
        }
        Ok((trial.edges, trial.steered))
    }

    /// Keeps only the settings without which the engines would agree.
    fn shrink(&mut self, mut case: CaseOf<L>, mut difference: Difference) -> Mismatch {
        drop_settings(&mut case, |smaller| {
            self.trial(&Arc::new(smaller.clone())).map_err(|still| difference = still).is_err()
        });
        mismatch::<L>(&case, difference)
    }
}

/// Drops every run of settings without which the case `still_serves`.
pub fn drop_settings<E: Copy, S: Clone>(
    case: &mut Case<E, S>,
    mut still_serves: impl FnMut(&Case<E, S>) -> bool,
) {
    let mut width = case.settings.len().next_power_of_two();
    while width > 0 {
        for start in (0..case.settings.len()).step_by(width).rev() {
            let mut smaller = case.clone();
            smaller.settings.drain(start..(start + width).min(case.settings.len()));
            if still_serves(&smaller) {
                *case = smaller;
            }
        }
        width /= 2;
    }
}
