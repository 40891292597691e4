//! The kit's own passes, around the shared ones. Each takes linear time for each local.

use std::collections::{BTreeSet, HashSet};

use super::code::{self, Code, Exit, Op, Store, Test, Value};
use super::term::{Operator, Term};
use crate::ir::{Block, Condition, Dialect, Function, Terminator};
use crate::passes::{run, simplify};

pub(super) fn optimise(function: &mut Function<Code>) {
    run(function, "leave_at_restarts", leave_at_restarts);
    run(function, "fold_choices", fold_choices);
    remove_locals(function);
    run(function, "fold_choices", fold_choices);
    run(function, "split_conditions", split_conditions);
    simplify(function);
    // Each way to a wait now has its own copy of it, where more is known.
    remove_locals(function);
}

fn remove_locals(function: &mut Function<Code>) {
    for local in locals_read(function) {
        run(function, "propagate", |function| propagate(function, local));
    }
    run(function, "drop_dead_stores", drop_dead_stores);
}

/// Only the runtime knows which script a thread was given.
fn leave_at_restarts(function: &mut Function<Code>) {
    for block in &mut function.blocks {
        if block.statements.pop_if(|last| matches!(last.op, Op::Restart)).is_some() {
            block.terminator = Terminator::Return(Exit::Restart);
        }
    }
}

/// Turns branches and switches on constants into jumps.
fn fold_choices(function: &mut Function<Code>) {
    for Block { terminator, .. } in &mut function.blocks {
        let target = match (&*terminator, code::lifted_test(terminator)) {
            (
                Terminator::Branch { then, otherwise, .. },
                Some(Test::Holds(Term::Number(holds))),
            ) => {
                if *holds != 0 {
                    *then
                } else {
                    *otherwise
                }
            }
            (Terminator::Switch { key: Term::Number(key), cases, otherwise }, _) => {
                let has = |keys: &[_]| keys.contains(&(*key as i32..=*key as i32));
                cases.iter().find(|case| has(&case.keys)).map_or(*otherwise, |case| case.target)
            }
            _ => continue,
        };
        *terminator = Terminator::Goto(target);
    }
}

/// Makes `&&` and `||` part of the condition, so that they join with those of other branches.
fn split_conditions(function: &mut Function<Code>) {
    fn split(value: &Value) -> Condition<Test> {
        let not = |value| split(value).negated_if(true);
        match value {
            Term::Binary(Operator::And, sides) => split(&sides[0]).and(split(&sides[1])),
            Term::Binary(Operator::Or, sides) => {
                not(&sides[0]).and(not(&sides[1])).negated_if(true)
            }
            _ => Condition::test(Test::Holds(value.clone())),
        }
    }
    for block in &mut function.blocks {
        if let Terminator::Branch { condition, .. } = &mut block.terminator
            && let Condition::Test { test: Test::Holds(value), .. } = condition
        {
            *condition = split(value);
        }
    }
}

fn locals_read(function: &Function<Code>) -> BTreeSet<Store> {
    let values = function.blocks.iter().flat_map(|block| {
        let stated = block.statements.iter().flat_map(|statement| statement.op.values());
        stated.chain(code::values(&block.terminator))
    });
    let leaves = values.flat_map(Term::leaves).copied();
    leaves.filter(|store| matches!(store, Store::Local(_) | Store::Slot(_))).collect()
}

/// Replaces a local by the constant or cell that it is sure to equal.
fn propagate(function: &mut Function<Code>, local: Store) {
    // The outer `None` is a block that nothing has led to yet.
    let mut on_entry: Vec<Option<Option<Value>>> = vec![None; function.blocks.len()];
    let mut pending: Vec<_> =
        function.resume_points.iter().map(|point| (point.1, Some(Term::Number(0)))).collect();
    while let Some((id, known)) = pending.pop() {
        let entry = &mut on_entry[id.index()];
        let mut known = match entry {
            Some(earlier) if *earlier == known || earlier.is_none() => continue,
            Some(_) => None,
            None => known,
        };
        *entry = Some(known.clone());
        let block = &function[id];
        block.statements.iter().for_each(|statement| follow(&mut known, local, &statement.op));
        if !block.terminator.tests().into_iter().all(Code::is_pure) {
            follow(&mut known, local, &Op::Trace);
        }
        pending.extend(block.terminator.successors().map(|next| (next, known.clone())));
    }
    for (block, known) in function.blocks.iter_mut().zip(on_entry) {
        let mut known = known.flatten();
        let replace = |values: &mut [Value], known: &Option<Value>| {
            for (value, known) in values.iter_mut().zip(known.iter().cycle()) {
                *value = value.substitute(&local, known);
            }
        };
        for statement in &mut block.statements {
            let op = statement.op.clone();
            replace(statement.op.values_mut(), &known);
            follow(&mut known, local, &op);
        }
        match &mut block.terminator {
            Terminator::Switch { key: value, .. }
            | Terminator::Branch {
                condition: Condition::Test { test: Test::Holds(value), .. },
                ..
            } => replace(std::slice::from_mut(value), &known),
            Terminator::Yield { pause: Some(call), .. }
            | Terminator::Branch {
                condition: Condition::Test { test: Test::Suspends(call), .. },
                ..
            } => replace(&mut call.arguments, &known),
            _ => {}
        }
    }
}

/// Brings what a local is known to equal past a statement.
fn follow(known: &mut Option<Value>, local: Store, op: &Op) {
    match (op, &*known) {
        (Op::Set(store, value), _) if *store == local => {
            let is_plain = matches!(value, Term::Number(_) | Term::Leaf(Store::Cell(_)));
            *known = is_plain.then(|| value.clone());
        }
        (Op::Set(store, _), Some(Term::Leaf(cell))) if store != cell => {}
        // The host may change any cell.
        (_, Some(Term::Leaf(_))) => *known = None,
        _ => {}
    }
}

/// Removes the stores to locals and temporaries that nothing reads.
fn drop_dead_stores(function: &mut Function<Code>) {
    let predecessors = function.predecessors();
    let mut read_after = vec![HashSet::new(); function.blocks.len()];
    let mut pending: Vec<_> = function.block_ids().collect();
    while let Some(id) = pending.pop() {
        let mut live = read_after[id.index()].clone();
        sweep(&function[id], &mut live);
        for &before in &predecessors[id.index()] {
            if !live.is_subset(&read_after[before.index()]) {
                read_after[before.index()].extend(&live);
                pending.push(before);
            }
        }
    }
    for (block, mut live) in function.blocks.iter_mut().zip(read_after) {
        let mut is_read = sweep(block, &mut live).into_iter().rev();
        block.statements.retain_mut(|statement| match (&mut statement.op, is_read.next()) {
            (Op::Set(..), Some(false)) => false,
            (Op::Call(_, result), Some(false)) => {
                *result = None;
                true
            }
            _ => true,
        });
    }
}

/// Takes what is read after a block to its start. Returns, for each statement from the last to
/// the first, whether what it stores is read.
fn sweep(block: &Block<Code>, live: &mut HashSet<Store>) -> Vec<bool> {
    let read = |live: &mut HashSet<Store>, value: &Value| {
        live.extend(value.leaves().into_iter().filter(|store| !matches!(store, Store::Cell(_))));
    };
    code::values(&block.terminator).into_iter().for_each(|value| read(live, value));
    let statement = |op: &Op| {
        let is_read = match op {
            Op::Set(Store::Cell(_), _) | Op::Call(_, None) | Op::Trace | Op::Restart => true,
            Op::Set(store, _) | Op::Call(_, Some(store)) => live.remove(store),
        };
        if is_read || !matches!(op, Op::Set(..)) {
            op.values().iter().for_each(|value| read(live, value));
        }
        is_read
    };
    block.statements.iter().rev().map(|statement| &statement.op).map(statement).collect()
}
