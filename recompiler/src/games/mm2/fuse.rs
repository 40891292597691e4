//! Rewrites that make a script read as tests, without its register and its era gate.

use evrecomp_runtime::mm2::Request;

use super::decode::Action;
use super::dialect::{Mm2, Op, Question, Test};
use crate::ir::{BlockId, Condition, Function, Terminator};
use crate::passes::{run, simplify};

/// Every pass, in order.
pub fn optimise(function: &mut Function<Mm2>) {
    run(function, "fuse_tests", fuse_tests);
    run(function, "pass_the_gate", pass_the_gate);
    simplify(function);
    let conditions = function.blocks.iter_mut().filter_map(|block| match &mut block.terminator {
        Terminator::Branch { condition, .. } => Some(condition),
        _ => None,
    });
    // With fewer tests in them, more conditions can be joined.
    if conditions.map(fuse_ranges).sum::<usize>() > 0 {
        simplify(function);
    }
}

/// The runtime tests the era, by the record's table.
fn pass_the_gate(function: &mut Function<Mm2>) {
    if let Terminator::Branch {
        condition: Condition::Test { test: Test::WrongEra, .. },
        otherwise,
        ..
    } = function[function.resume_points[0].1].terminator
    {
        function.resume_points[0].1 = otherwise;
    }
}

/// Joins each test of `cond` with the commands that lead only to it and set `cond`. Needs a block
/// for each command. A trace or a hook between them keeps them apart.
fn fuse_tests(function: &mut Function<Mm2>) {
    let (sources, mut is_entry) = (function.predecessors(), vec![false; function.blocks.len()]);
    function.resume_points.iter().for_each(|point| is_entry[point.1.index()] = true);
    // The command that always runs just before this one.
    let before = |function: &Function<Mm2>, id: BlockId| {
        let [source] = sources[id.index()][..] else { return None };
        match (&function[source].statements[..], &function[source].terminator) {
            ([only], Terminator::Goto(_)) if !is_entry[id.index()] => match only.op {
                Op::Do(action) => Some((source, action)),
                _ => None,
            },
            _ => None,
        }
    };
    for id in function.block_ids() {
        if let Terminator::Yield { pause: Request::YesNo { animate }, resume } =
            function[id].terminator
            && let next = function.block_at(resume)
            && sources[next.index()].is_empty()
            && let Some(test) = test_of_cond(function, next)
        {
            *test = Test::Yes { animate };
        }
        if test_of_cond(function, id).is_none() {
            continue;
        }
        let Some((last, action)) = before(function, id) else { continue };
        let with_threshold = match action {
            Action::Threshold { least } => before(function, last)
                .and_then(|(first, action)| Some((first, Question::new(action, Some(least))?))),
            _ => None,
        };
        let Some((first, question)) =
            with_threshold.or(Question::new(action, None).map(|it| (last, it)))
        else {
            continue;
        };
        *test_of_cond(function, id).expect("it was there") =
            Test::Ask(function[first].offset, question);
        let terminator = std::mem::replace(&mut function[id].terminator, Terminator::Goto(id));
        let joined = [last, id].into_iter().filter(|&block| block != first);
        function[first].joined = joined.map(|block| function[block].offset).collect();
        (function[first].statements, function[first].terminator) = (Vec::new(), terminator);
    }
}

/// The test of a block that does nothing but branch on `cond`.
fn test_of_cond(function: &mut Function<Mm2>, id: BlockId) -> Option<&mut Test> {
    let block = &mut function[id];
    match &mut block.terminator {
        Terminator::Branch {
            condition: Condition::Test { test: test @ Test::Cond, .. }, ..
        } => block.statements.is_empty().then_some(test),
        _ => None,
    }
}

/// Makes one test of each two that bound a number from both sides. Returns how many it has made.
fn fuse_ranges(condition: &mut Condition<Test>) -> usize {
    let (parts, inside) = match condition {
        Condition::All(parts) => (parts, true),
        Condition::Any(parts) => (parts, false),
        _ => return 0,
    };
    let (inner, before) = (parts.iter_mut().map(fuse_ranges).sum::<usize>(), parts.len());
    parts.dedup_by(|second, first| {
        if let Condition::Test { test: Test::Ask(_, low), expected } = first
            && let Condition::Test { test: Test::Ask(_, high), expected: exceeds } = *second
            && (*expected, exceeds) == (inside, !inside)
            && let Some(range) = low.and_below(high)
        {
            *low = range;
            return true;
        }
        false
    });
    let fused = inner + before - parts.len();
    if let [only] = &parts[..] {
        *condition = only.clone();
    }
    fused
}
