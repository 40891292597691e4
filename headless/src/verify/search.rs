//! Checks one script: its planned cases, then a search for the edges that they missed.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use evrecomp_runtime::Offset;
use fastrand::Rng;

use super::*;

/// For each missed edge and unit of effort. Without hints, only the seed can be varied.
const ATTEMPTS: u32 = 4000;
const ATTEMPTS_WITHOUT_HINTS: u32 = 32;
/// A longer run counts as several attempts, so that an edge costs no more in a long script.
const STEPS_PER_ATTEMPT: u64 = 64;

/// Is told of each case before it runs.
type Announce<'a, S> = dyn Fn(&Arc<Case<S>>) + 'a;

pub fn check<L: Lockstep>(
    engines: &L,
    script: &Script<L::Setting>,
    effort: u32,
    announce: &Announce<'_, L::Setting>,
) -> Finding {
    let seed = script.cases.first().map_or(0, |case| case.seed);
    let covered = vec![Coverage::None; script.edges.len()];
    let mut search = Search {
        engines,
        script,
        announce,
        rng: Rng::with_seed(seed),
        covered,
        reaching: BTreeMap::new(),
        runs: 0,
        steps: 0,
    };
    let failed = search.explore(effort).err();
    let mismatch =
        failed.map(|(case, difference)| search.shrink(Arc::unwrap_or_clone(case), difference));

    let mut finding =
        Finding { name: script.name.clone(), runs: search.runs, mismatch, ..Finding::default() };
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

pub fn mismatch<S: serde::Serialize>(case: &Case<S>, difference: Difference) -> Mismatch {
    Mismatch {
        difference,
        seed: case.seed,
        case: serde_json::to_string(case).expect("a case is plain data"),
    }
}

fn hints_up_to<S>(script: &Script<S>, offset: Offset) -> &[(Offset, Vec<S>)] {
    &script.hints[..script.hints.partition_point(|hint| hint.0 <= offset)]
}

fn with_hint<S: Clone>(base: &Case<S>, hint: &[S]) -> Case<S> {
    Case { settings: [&base.settings[..], hint].concat(), ..*base }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Coverage {
    None,
    /// Taken in a later slice, from which the search cannot go on.
    Passed,
    Steered,
}

type Failure<S> = (Arc<Case<S>>, Difference);

struct Search<'a, L: Lockstep> {
    engines: &'a L,
    script: &'a Script<L::Setting>,
    announce: &'a Announce<'a, L::Setting>,
    rng: Rng,
    /// By the index of the edge.
    covered: Vec<Coverage>,
    /// A case whose first slice runs the command at each offset.
    reaching: BTreeMap<Offset, Arc<Case<L::Setting>>>,
    runs: u64,
    /// The interpreter's, in all runs.
    steps: u64,
}

impl<L: Lockstep> Search<'_, L> {
    fn explore(&mut self, effort: u32) -> Result<(), Failure<L::Setting>> {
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
    fn vary(&mut self, mut case: Case<L::Setting>, goal: Offset) -> Case<L::Setting> {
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
    fn run(&mut self, case: Case<L::Setting>) -> Result<Option<Edge>, Failure<L::Setting>> {
        let case = Arc::new(case);
        let trial = self.trial(&case);
        if let Some(difference) = trial.difference {
            return Err((case, difference));
        }
        self.steps += trial.edges.len() as u64;
        for (step, edge) in trial.edges.iter().enumerate() {
            if let Some(index) = self.index_of(edge) {
                let how = if step < trial.steered { Coverage::Steered } else { Coverage::Passed };
                self.covered[index] = self.covered[index].max(how);
            }
            if step < trial.steered {
                self.reaching.entry(edge.from).or_insert_with(|| case.clone());
            }
        }
        // A command that failed inside the runtime has left no edge, but it was reached.
        if let (Some(&Edge { to: Target::Command(offset), .. }), _) | (None, Entry::At(offset)) =
            (trial.edges[..trial.steered].last(), case.entry)
        {
            self.reaching.entry(offset).or_insert_with(|| case.clone());
        }
        Ok(trial.edges[..trial.steered].last().copied())
    }

    fn index_of(&self, edge: &Edge) -> Option<usize> {
        self.script.edges.binary_search_by_key(edge, |known| known.0).ok()
    }

    /// Runs a case. A step that the CFG lacks, or calls impossible, is a difference too.
    fn trial(&mut self, case: &Arc<Case<L::Setting>>) -> Trial {
        (self.announce)(case);
        self.runs += 1;
        let mut trial =
            catch_unwind(AssertUnwindSafe(|| self.engines.run(&self.script.name, case)))
                .unwrap_or_else(|panic| {
                    let cause = panic
                        .downcast_ref::<String>()
                        .map(String::as_str)
                        .or(panic.downcast_ref::<&str>().copied());
                    let found = format!("a panic: {}", cause.unwrap_or_default());
                    Trial {
                        difference: Some(Difference::at_entry(
                            case.entry,
                            "a slice that ends",
                            found,
                        )),
                        ..Trial::default()
                    }
                });
        let unknown = trial
            .edges
            .iter()
            .find(|edge| self.index_of(edge).is_none_or(|index| !self.script.edges[index].1));
        if let Some(edge) = unknown.filter(|_| trial.difference.is_none()) {
            let found = match self.index_of(edge) {
                Some(_) => "an edge of the CFG that was shown to be impossible",
                None => "no such edge in the CFG",
            };
            let expected = format!("the step from {edge}");
            trial.difference = Some(Difference {
                offset: edge.from,
                expected,
                found: found.into(),
                ..Difference::default()
            });
        }
        trial
    }

    /// Drops every run of settings without which the engines still differ.
    fn shrink(&mut self, mut case: Case<L::Setting>, mut difference: Difference) -> Mismatch {
        let mut width = case.settings.len().next_power_of_two();
        while width > 0 {
            for start in (0..case.settings.len()).step_by(width).rev() {
                let mut smaller = case.clone();
                smaller.settings.drain(start..(start + width).min(case.settings.len()));
                if let Some(still) = self.trial(&Arc::new(smaller.clone())).difference {
                    (case, difference) = (smaller, still);
                }
            }
            width /= 2;
        }
        mismatch(&case, difference)
    }
}
