//! The three kinds of choice: on a condition, on a switch's key, and on the resume point.

use std::ops::RangeInclusive;

use super::{Syntax, Writer};
use crate::code;
use crate::emit::{Expr, Item};
use crate::ir::{Arm, BlockId, Condition, Dialect, Terminator};
use crate::structure::Node;

impl<D: Dialect, S: Syntax<D>> Writer<'_, D, S> {
    /// The condition of a block's branch.
    pub fn head(&mut self, block: BlockId, negated: bool) -> Expr {
        let block = &self.function[block];
        let Terminator::Branch { condition, .. } = &block.terminator else {
            unreachable!("an `if` is a branch")
        };
        let code = self.condition(condition, negated).at(block.last_offset);
        block.joined.iter().copied().fold(code, Expr::mapped)
    }

    fn condition(&mut self, condition: &Condition<D::Test>, negated: bool) -> Expr {
        let (parts, is_all) = match condition {
            Condition::Constant(holds) => return (*holds != negated).into(),
            Condition::Test { test, expected } => {
                return self.syntax.test(test, *expected != negated);
            }
            Condition::All(parts) => (parts, !negated),
            Condition::Any(parts) => (parts, negated),
        };
        let operand = |part: &Condition<D::Test>| match (part, self.condition(part, negated)) {
            (Condition::All(_) | Condition::Any(_), code) => code!["(", code, ")"],
            (_, code) => code,
        };
        Expr::chain(if is_all { "&&" } else { "||" }, parts.iter().map(operand))
    }

    pub fn branch(
        &mut self,
        block: BlockId,
        negated: bool,
        then: &[Node],
        otherwise: &[Node],
    ) -> Item {
        let condition = self.head(block, negated);
        if then.is_empty() && otherwise.is_empty() {
            // The answer makes no difference, but the host must be asked.
            return code!["_ = ", condition, ";"].into();
        }
        let mut blocks = vec![(code!["if ", condition], self.nodes(then, false))];
        let mut second = self.nodes(otherwise, false);
        match (otherwise, &mut second[..]) {
            ([], _) => {}
            ([Node::If { then, .. }], [Item::Blocks(more)]) if !then.is_empty() => {
                let (head, body) = more.remove(0);
                blocks.push((code!["else ", head], body));
                blocks.append(more);
            }
            _ => blocks.push(("else".into(), second)),
        }
        Item::Blocks(blocks)
    }

    pub fn switch(&mut self, block: BlockId, bodies: &[Vec<Node>], is_tail: bool) -> Item {
        let block = &self.function[block];
        let Terminator::Switch { key, cases, .. } = &block.terminator else {
            unreachable!("a `match` is a switch")
        };
        let key = self.syntax.key(key, block.last_offset).at(block.last_offset);
        // A case that does nothing is left to a default that does nothing.
        let default = &bodies[cases.len()];
        let kept: Vec<_> = cases
            .iter()
            .zip(bodies)
            .filter(|(_, body)| !default.is_empty() || !body.is_empty())
            .collect();
        let numbers = |keys| pattern(keys, |key| key.to_string());
        match kept[..] {
            [] if default.is_empty() => code!["_ = ", key, ";"].into(),
            [(case, body)] if body.is_empty() && is_single(&case.keys) => Item::block(
                code!["if ", key, " != ", numbers(&case.keys)],
                self.nodes(default, false),
            ),
            [(case, body)] if !body.is_empty() && case.keys.len() == 1 => {
                let test = match numbers(&case.keys) {
                    keys if is_single(&case.keys) => code!["if ", key, " == ", keys],
                    keys => code!["if let ", keys, " = ", key],
                };
                let mut blocks = vec![(test, self.nodes(body, is_tail))];
                if !default.is_empty() {
                    blocks.push(("else".into(), self.nodes(default, is_tail)));
                }
                Item::Blocks(blocks)
            }
            _ => {
                let arms = kept.iter().map(|&(case, body)| (numbers(&case.keys), body));
                let arms = arms.chain([("_".into(), default)]);
                let arms = arms.map(|(pattern, body)| self.arm(pattern, body, is_tail));
                Item::block(code!["match ", key], arms.collect())
            }
        }
    }

    pub fn dispatch(&mut self, cases: &[(Vec<Arm>, Vec<Node>)], is_tail: bool) -> Item {
        self.uses_at = true;
        if let ([(arms, first), (others, second)], false) = (cases, is_tail) {
            let test = if arms.len() <= 3 {
                Expr::chain("||", arms.iter().map(|&arm| code!["at == ", self.arm_name(arm)]))
            } else {
                code!["let ", self.arms_pattern(arms), " = at"]
            };
            let mut blocks = vec![(code!["if ", test], self.nodes(first, false))];
            if !second.is_empty() {
                blocks.push((self.the_rest("else", others), self.nodes(second, false)));
            }
            return Item::Blocks(blocks);
        }
        let arms = cases.iter().enumerate().map(|(index, (arms, body))| {
            let pattern = match index + 1 < cases.len() {
                true => self.arms_pattern(arms),
                false if body.is_empty() => "_".into(),
                false => self.the_rest("_", arms),
            };
            self.arm(pattern, body, is_tail)
        });
        Item::block("match at", arms.collect())
    }

    /// `word`, with a comment on which arms it stands for.
    fn the_rest(&mut self, word: &str, arms: &[Arm]) -> Expr {
        let name = |&arm: &Arm| self.syntax.mention(arm, self.offsets[&arm]);
        let names: Vec<_> = arms.iter().map(name).collect();
        Expr::from(word).remark(Some(format!("at is {}", names.join(" or "))))
    }

    pub fn arms_pattern(&mut self, arms: &[Arm]) -> Expr {
        let mut arms = arms.to_vec();
        arms.sort();
        // A range hides the names inside it, so short ones are spelled out.
        let runs = arms.chunk_by(|a, b| a.0 + 1 == b.0);
        let runs = runs.flat_map(|run| run.chunks(if run.len() > 3 { run.len() } else { 1 }));
        let runs: Vec<_> = runs.map(|run| run[0].0 as i32..=run[run.len() - 1].0 as i32).collect();
        pattern(&runs, |number| self.arm_name(Arm(number as u32)))
    }

    /// An arm of a `match`, on one line if it only leaves.
    fn arm(&mut self, pattern: Expr, body: &[Node], is_tail: bool) -> Item {
        if let [only] = body
            && let Some(result) = self.result(only)
        {
            return code![pattern, if is_tail { " => " } else { " => return " }, result, ","]
                .into();
        }
        Item::block(code![pattern, " =>"], self.nodes(body, is_tail))
    }
}

fn pattern(ranges: &[RangeInclusive<i32>], mut spell: impl FnMut(i32) -> String) -> Expr {
    let alternatives = ranges.iter().map(|range| match (spell(*range.start()), *range.end()) {
        (first, end) if end == *range.start() => first.into(),
        (first, i32::MAX) => code![first, ".."],
        (first, last) => code![first, "..=", spell(last)],
    });
    Expr::chain("|", alternatives)
}

fn is_single(ranges: &[RangeInclusive<i32>]) -> bool {
    matches!(ranges, [one] if one.start() == one.end())
}
