//! The three kinds of choice: on a condition, on a seek's key, and on the resume point.

use std::ops::RangeInclusive;

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::{Syntax, Writer, pattern, ranges};
use crate::ir::{Arm, BlockId, Condition, Dialect, Terminator};
use crate::structure::Node;

/// A longer condition gets a line for each of its parts.
const LONGEST_CONDITION: usize = 80;

impl<D: Dialect, S: Syntax<D>> Writer<'_, D, S> {
    /// The condition of a block's branch.
    pub fn head(&mut self, block: BlockId, negated: bool) -> TokenStream {
        let block = &self.function[block];
        let Terminator::Branch { condition, .. } = &block.terminator else {
            unreachable!("an `if` is a branch")
        };
        let remarks = condition.tests().into_iter().filter_map(|test| self.syntax.remark(test));
        let comment =
            remarks.fold(block.last_offset.to_string(), |comment, remark| comment + " " + remark);
        let code = self.condition(condition, negated);
        let code = self.using(code);
        self.notes.expression(code, comment)
    }

    fn condition(&mut self, condition: &Condition<D::Test>, negated: bool) -> String {
        let (parts, is_all) = match condition {
            Condition::Constant(holds) => return (*holds != negated).to_string(),
            Condition::Test { test, expected } => {
                return self.syntax.test(test, *expected != negated);
            }
            Condition::All(parts) => (parts, !negated),
            Condition::Any(parts) => (parts, negated),
        };
        let operand = |part: &Condition<D::Test>| {
            let code = self.condition(part, negated);
            if matches!(part, Condition::All(_) | Condition::Any(_)) {
                format!("({code})")
            } else {
                code
            }
        };
        let parts: Vec<_> = parts.iter().map(operand).collect();
        let gap = if parts.iter().map(String::len).sum::<usize>() > LONGEST_CONDITION {
            "\n    "
        } else {
            " "
        };
        parts.join(&format!("{gap}{} ", if is_all { "&&" } else { "||" }))
    }

    pub fn branch(
        &mut self,
        block: BlockId,
        negated: bool,
        then: &[Node],
        otherwise: &[Node],
    ) -> TokenStream {
        let condition = self.head(block, negated);
        if then.is_empty() && otherwise.is_empty() {
            // The answer makes no difference, but the host must be asked.
            return quote!(_ = #condition;);
        }
        let (first, second) = (self.nodes(then, false), self.nodes(otherwise, false));
        match otherwise {
            [] => quote!(if #condition { #first }),
            [Node::If { then, .. }] if !then.is_empty() => {
                quote!(if #condition { #first } else #second)
            }
            _ => quote!(if #condition { #first } else { #second }),
        }
    }

    pub fn switch(&mut self, block: BlockId, bodies: &[Vec<Node>], is_tail: bool) -> TokenStream {
        let block = &self.function[block];
        let Terminator::Switch { key, cases, .. } = &block.terminator else {
            unreachable!("a `match` is a switch")
        };
        let key = self.syntax.key(key, block.last_offset);
        let key = self.using(key);
        let key = self.notes.expression(key, format!("{} seek", block.last_offset));
        // A case that does nothing is left to a default that does nothing.
        let default = &bodies[cases.len()];
        let kept: Vec<_> = cases
            .iter()
            .zip(bodies)
            .filter(|(_, body)| !default.is_empty() || !body.is_empty())
            .collect();
        match kept[..] {
            [] if default.is_empty() => quote!(_ = #key;),
            [(case, body)] if body.is_empty() && is_single(&case.keys) => {
                let (keys, body) = (pattern(&case.keys), self.nodes(default, false));
                quote!(if #key != #keys { #body })
            }
            [(case, body)] if !body.is_empty() && case.keys.len() == 1 => {
                let (keys, body) = (pattern(&case.keys), self.nodes(body, is_tail));
                let test = if is_single(&case.keys) {
                    quote!(#key == #keys)
                } else {
                    quote!(let #keys = #key)
                };
                let otherwise = (!default.is_empty())
                    .then(|| self.nodes(default, is_tail))
                    .map(|body| quote!(else { #body }));
                quote!(if #test { #body } #otherwise)
            }
            _ => {
                let mut arms: TokenStream = kept
                    .iter()
                    .map(|(case, body)| self.arm(pattern(&case.keys), body, is_tail, None))
                    .collect();
                arms.extend(self.arm(quote!(_), default, is_tail, None));
                quote!(match #key { #arms })
            }
        }
    }

    pub fn dispatch(&mut self, cases: &[(Vec<Arm>, Vec<Node>)], is_tail: bool) -> TokenStream {
        self.uses.at = true;
        let which = |arms: &[Arm]| {
            format!(
                "at is {}",
                arms.iter().map(|arm| arm.0.to_string()).collect::<Vec<_>>().join(" or ")
            )
        };
        if let ([(arms, first), (others, second)], false) = (cases, is_tail) {
            let (first, numbers) =
                (self.nodes(first, false), arms.iter().map(|arm| Literal::u32_unsuffixed(arm.0)));
            let keys = pattern(&ranges(arms));
            let test =
                if arms.len() <= 3 { quote!(#(at == #numbers)||*) } else { quote!(let #keys = at) };
            if second.is_empty() {
                return quote!(if #test { #first });
            }
            let (note, second) =
                (self.notes.on_previous_line(which(others)), self.nodes(second, false));
            return quote!(if #test { #first } else { #note #second });
        }
        let arms =
            cases.iter().enumerate().map(|(index, (arms, body))| match index + 1 < cases.len() {
                true => self.arm(pattern(&ranges(arms)), body, is_tail, None),
                false => self.arm(quote!(_), body, is_tail, Some(which(arms))),
            });
        let arms: TokenStream = arms.collect();
        quote!(match at { #arms })
    }

    /// An arm of a `match`, on one line if it only leaves.
    fn arm(
        &mut self,
        pattern: TokenStream,
        body: &[Node],
        is_tail: bool,
        remark: Option<String>,
    ) -> TokenStream {
        if let [only] = body
            && let Some((result, comment)) = self.result(only)
        {
            let result = if is_tail { result } else { format!("return {result}") };
            let result = self.notes.expression(
                result,
                remark.into_iter().fold(comment, |comment, remark| comment + "; " + &remark),
            );
            return quote!(#pattern => #result,);
        }
        let note =
            remark.filter(|_| !body.is_empty()).map(|remark| self.notes.on_previous_line(remark));
        let body = self.nodes(body, is_tail);
        quote!(#pattern => { #note #body })
    }
}

fn is_single(ranges: &[RangeInclusive<i32>]) -> bool {
    matches!(ranges, [one] if one.start() == one.end())
}
