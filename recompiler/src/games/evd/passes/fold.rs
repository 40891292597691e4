//! Decides the comparisons and seeks whose outcome follows from the range of their operands.

use std::ops::RangeInclusive;

use crate::games::evd::Comparison;
use crate::games::evd::dialect::*;
use crate::ir::{BlockId, Case, Condition, Function, Statement, Terminator};

pub fn fold_constants(function: &mut Function<Evd>) {
    for block in &mut function.blocks {
        match &mut block.terminator {
            Terminator::Branch { condition, .. } => {
                let read = fold_comparison(condition).filter(|source| !source.is_pure());
                let offset = block.last_offset;
                block
                    .statements
                    .extend(read.map(|read| Statement { offset, op: Op::Discard(read) }));
            }
            Terminator::Switch { key, cases, otherwise } => {
                narrow(cases, otherwise, key.range());
                if cases.is_empty() {
                    let read = Statement { offset: block.last_offset, op: Op::Discard(*key) };
                    block.statements.extend((!key.is_pure()).then_some(read));
                    block.terminator = Terminator::Goto(*otherwise);
                }
            }
            _ => {}
        }
    }
}

/// Returns the operand that the condition no longer reads, if it has become constant.
fn fold_comparison(condition: &mut Condition<Test>) -> Option<Source> {
    let Condition::Test { test, expected } = condition else { return None };
    let Question::Compare(left, comparison, right) = test.question else { return None };
    let outcome = |left, right| comparison.holds(left, right) == *expected;
    if left == right && left.is_pure() {
        *condition = Condition::Constant(outcome(0, 0));
    } else if let Source::Literal(number) = right {
        let (least, most) = left.range().into_inner();
        let nearest = number.clamp(least, most);
        let [low, middle, high] = [least, nearest, most].map(|left| outcome(left, number));
        if low == middle && middle == high {
            *condition = Condition::Constant(low);
            return Some(left);
        } else if let Source::Store(Store::Flags(flag, 1)) = left {
            (test.question, *expected) = (Question::Flag(flag), high);
        } else if (least, most) == (0, 1) {
            (test.question, *expected) =
                (Question::Compare(left, Comparison::NotEqual, Source::Literal(0)), high);
        }
    }
    None
}

/// Drops the keys that cannot occur. If the cases then leave none over, the last takes the rest.
fn narrow(cases: &mut Vec<Case>, otherwise: &mut BlockId, possible: RangeInclusive<i32>) {
    let size = |keys: &RangeInclusive<i32>| i64::from(*keys.end()) - i64::from(*keys.start()) + 1;
    for case in cases.iter_mut() {
        for keys in &mut case.keys {
            *keys = *keys.start().max(possible.start())..=*keys.end().min(possible.end());
        }
        case.keys.retain(|keys| !keys.is_empty());
    }
    cases.retain(|case| !case.keys.is_empty());
    if cases.iter().flat_map(|case| &case.keys).map(size).sum::<i64>() == size(&possible)
        && let Some(last) = cases.pop()
    {
        *otherwise = last.target;
    }
}
