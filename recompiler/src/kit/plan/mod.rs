//! Plans the verification of any game of the kit, from its IR alone.
//!
//! Each way out of each choice gets a case, or is shown to be impossible. Each comparison is also
//! run at its boundary while it alone decides. What is left goes to the driver's search, with hints.

mod search;
mod solve;

use std::collections::{BTreeMap, BTreeSet};

use evrecomp_headless::kit::{Engines, Setting, When};
use evrecomp_headless::verify::{Case, Edge, Script, Subject, Target};
use evrecomp_runtime::Offset;
use evrecomp_runtime::kit::table::Table;
use fastrand::Rng;
use search::{Effort, Goal, Route, Search};
use solve::Failure;

use super::code::{self, Code, Exit, Op, Store, Test, Value, retyped};
use super::term::{Operator::*, Term};
use super::{Kit, Language};
use crate::Diagnostic;
use crate::game::{GameData, ScriptRef};
use crate::ir::{BlockId, Function, Terminator};
use crate::pipeline::lifted;
use crate::tools::verify::edges::reachable;
use crate::tools::verify::{Options, Planner};

/// The steps of all searches in a script, for each unit of effort: for each block, and besides.
const STEPS_PER_BLOCK: usize = 2000;
const FREE_STEPS: usize = 200_000;

const QUICK: Effort = Effort { steps: 2000, visits: 2, is_loose: false };
const REFUTING: Effort = Effort { steps: 5000, visits: 64, is_loose: true };
const THOROUGH: Effort = Effort { steps: 10_000, visits: 300, is_loose: false };

impl<L: Language> Planner for Kit<L> {
    type Lockstep = Engines<L::Machine>;

    fn check(data: &GameData) -> Result<(), Diagnostic> {
        data.sources.iter().try_for_each(|source| {
            let parsed = Self::parsed(&source.bytes);
            let lift = |script: &(u16, _)| parsed.lift(script.0, &Default::default()).map(drop);
            parsed.scripts.iter().try_for_each(lift).map_err(|error| error.in_file(&source.origin))
        })
    }

    fn script(
        data: &GameData,
        script: &ScriptRef,
        options: &Options,
    ) -> Result<Script<Offset, Setting>, Diagnostic> {
        let function = retyped(lifted::<Self>(data, script)?);
        Ok(plan(
            Self::TABLE,
            &function,
            script.subject(),
            options.effort,
            options.rng(&script.name),
        ))
    }
}

fn plan(
    table: &'static Table,
    function: &Function<Code>,
    subject: Subject,
    effort: u32,
    mut rng: Rng,
) -> Script<Offset, Setting> {
    let steps = (STEPS_PER_BLOCK * function.blocks.len() + FREE_STEPS) * effort as usize;
    let mut search = Search::new(table, function, steps);
    let (mut routes, mut is_complete) = (Vec::<Route>::new(), true);
    for id in search.order.clone() {
        let (block, terminator) = (&function[id], &function[id].terminator);
        let is_call = |op: &Op| matches!(op, Op::Call(..));
        if block.statements.iter().any(|it| is_call(&it.op))
            || matches!(code::lifted_test(terminator), Some(Test::Suspends(_)))
        {
            search.learn_route(id, QUICK);
        }
        if terminator.successors().count() < 2 {
            continue;
        }
        for successor in 0..terminator.successors().count() {
            match reach(&mut search, id, &search::goal(terminator, successor), effort) {
                Ok(route) => routes.push(route),
                Err(Failure::Impossible) => _ = search.closed.insert((id, successor)),
                Err(Failure::NotFound) => is_complete = false,
            }
        }
        for goal in boundaries(terminator) {
            routes.extend(search.find(id, &Goal::Holds(goal), QUICK));
        }
    }
    let entries = function.resume_points.iter().map(|point| (function[point.1].offset, Vec::new()));
    let starts = entries.chain(routes.into_iter().map(|route| (route.entry, route.settings)));
    let cases = BTreeSet::from_iter(starts).into_iter();
    let cases =
        cases.map(|(entry, settings)| Case { entry, seed: rng.u64(..), settings }).collect();
    let hints = if is_complete { Vec::new() } else { hints(table, function) };
    Script { subject, edges: edges(function, &search.closed), cases, hints }
}

fn reach(search: &mut Search<'_>, id: BlockId, goal: &Goal, effort: u32) -> Result<Route, Failure> {
    let more = |base: Effort| Effort { steps: base.steps * effort as usize, ..base };
    match search.find(id, goal, QUICK) {
        Err(Failure::NotFound) => match search.find(id, goal, more(REFUTING)) {
            Err(Failure::Impossible) => Err(Failure::Impossible),
            _ => search.find(id, goal, more(THOROUGH)),
        },
        settled => settled,
    }
}

/// Goals that tell a choice from a slightly wrong one.
fn boundaries(terminator: &Terminator<Code>) -> Vec<Vec<Value>> {
    let mut goals = Vec::new();
    let mut pending = match (terminator, code::lifted_test(terminator)) {
        (Terminator::Switch { key, cases, .. }, _) => {
            let keys = cases.iter().flat_map(|case| &case.keys);
            return keys.map(|keys| vec![key.clone().with(Equal, *keys.start() as u32)]).collect();
        }
        (_, Some(Test::Holds(value))) => vec![(value.clone().truth(), Vec::new())],
        _ => return goals,
    };
    // With each part go the conditions under which it decides the whole.
    while let Some((part, deciding)) = pending.pop() {
        let Term::Binary(operator, sides) = part else { continue };
        let with = |more: Value| [&deciding[..], &[more]].concat();
        let [left, right] = (*sides).clone();
        let apart = |by: i32| with(left.clone().with(Equal, right.clone().with(Add, by as u32)));
        match operator {
            And => pending
                .extend([(left.clone().truth(), with(right.clone())), (right.truth(), with(left))]),
            Or => pending.extend([
                (left.clone().truth(), with(right.clone().negated())),
                (right.truth(), with(left.negated())),
            ]),
            _ => goals.extend([-1, 0, 1].map(apart)),
        }
    }
    goals
}

/// For each choice, its cells at and beside each of its constants.
fn hints(table: &Table, function: &Function<Code>) -> Vec<(Offset, Vec<Setting>)> {
    let mut hints = BTreeSet::new();
    for block in function.blocks.iter().filter(|block| block.terminator.successors().count() > 1) {
        for value in code::values(&block.terminator) {
            let mut numbers = vec![0];
            value.walk(&mut |term| numbers.extend(term.number()));
            for store in value.leaves() {
                let Store::Cell(cell) = *store else { continue };
                let near =
                    numbers.iter().flat_map(|&it| [it.wrapping_sub(1), it, it.wrapping_add(1)]);
                let hint =
                    |value| (block.offset, vec![search::setting(table, When::Always, cell, value)]);
                hints.extend(near.map(hint));
            }
        }
    }
    hints.into_iter().collect()
}

/// Every step from a command to the next, in order, and whether it might be taken.
fn edges(function: &Function<Code>, closed: &BTreeSet<(BlockId, usize)>) -> Vec<(Edge, bool)> {
    let is_open = |block, successor| !closed.contains(&(block, successor));
    let (reached, mut edges) = (reachable(function, is_open), BTreeMap::new());
    for first in function.block_ids().filter(|&id| function[id].starts_command) {
        let from = function[first].offset;
        let mut add = |to, is_feasible| {
            *edges.entry(Edge { from, holds: None, to }).or_default() |= is_feasible;
        };
        let (mut pending, mut seen) = (vec![(first, reached[first.index()])], BTreeSet::new());
        while let Some((id, is_feasible)) = pending.pop() {
            match function[id].terminator {
                Terminator::Yield { resume, .. } => add(Target::Yield(resume), is_feasible),
                Terminator::Return(Exit::End) => add(Target::End, is_feasible),
                Terminator::Return(Exit::Fault(..)) => add(Target::Fault, is_feasible),
                _ => {}
            }
            for (index, next) in function[id].terminator.successors().enumerate() {
                let step = (next, is_feasible && is_open(id, index));
                if function[next].starts_command {
                    add(Target::Command(function[next].offset), step.1);
                } else if seen.insert(step) {
                    pending.push(step);
                }
            }
        }
    }
    edges.into_iter().collect()
}
