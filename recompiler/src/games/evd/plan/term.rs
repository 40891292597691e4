//! Numbers that a script has computed, in terms of what it read.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::rc::Rc;

use evrecomp_headless::games::evd::lockstep::Cell;
use evrecomp_runtime::evd::compiled::{divide, remainder};

use crate::games::evd::{Comparison, Operator};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unknown {
    Cell(Cell),
    /// Whether a script is running: the path's question number so-and-so.
    Running(usize),
    /// Stands for a term that grew too large.
    Opaque(usize),
}

/// An unknown, and the greatest it can be if it cannot be just any number. The least is then 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Input(pub Unknown, pub Option<u16>);

impl Input {
    pub fn range(self) -> RangeInclusive<i32> {
        self.1.map_or(i32::MIN..=i32::MAX, |most| 0..=most.into())
    }
}

/// A number for each input.
pub type Model = BTreeMap<Input, i32>;

/// The last three are 1 or 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Term {
    Constant(i32),
    Input(Input),
    Binary(Rc<Term>, Operator, Rc<Term>),
    /// A number made of terms that are each 1 or 0, the first in bit 0.
    Bits(Rc<[Term]>),
    /// These fields of a clock.
    Time(u8, Rc<Term>),
    Bit(Rc<Term>, u8),
    Compare(Rc<Term>, Comparison, Rc<Term>),
    Within(Rc<Term>, Rc<[RangeInclusive<i32>]>),
}

/// The frames in a second, a minute, an hour and a day.
pub const UNITS: [u32; 4] = [60, 3_600, 216_000, 5_184_000];

pub fn time(fields: u8, clock: i32) -> i32 {
    let within =
        |field: usize| UNITS.get(field + 1).map_or(clock as u32, |above| clock as u32 % above);
    (0..4)
        .filter(|field| fields >> field & 1 != 0)
        .map(|field| within(field) / UNITS[field] * UNITS[field])
        .sum::<u32>() as i32
}

pub fn negation(comparison: Comparison) -> Comparison {
    use Comparison::*;
    match comparison {
        Equal => NotEqual,
        NotEqual => Equal,
        AtLeast => Less,
        Less => AtLeast,
        Greater => AtMost,
        AtMost => Greater,
        Never => unreachable!("lifting has made it a constant"),
    }
}

impl Term {
    pub fn binary(self, operator: Operator, right: Term) -> Term {
        Term::Binary(self.into(), operator, right.into()).folded()
    }

    pub fn compare(self, comparison: Comparison, right: Term) -> Term {
        Term::Compare(self.into(), comparison, right.into()).folded()
    }

    pub fn equals(self, number: i32) -> Term {
        self.compare(Comparison::Equal, Term::Constant(number))
    }

    pub fn within(self, ranges: &[RangeInclusive<i32>]) -> Term {
        Term::Within(self.into(), ranges.into()).folded()
    }

    pub fn bit(&self, index: u8) -> Term {
        match self {
            Term::Bits(bits) => bits.get(usize::from(index)).cloned().unwrap_or(Term::Constant(0)),
            _ => Term::Bit(self.clone().into(), index).folded(),
        }
    }

    pub fn bits(bits: Vec<Term>) -> Term {
        if let [Term::Bit(whole, 0), _, ..] = &bits[..]
            && bits.iter().zip(0..).all(|(bit, index)| *bit == Term::Bit(whole.clone(), index))
        {
            return Term::clone(whole)
                .binary(Operator::And, Term::Constant((u32::MAX >> (32 - bits.len())) as i32));
        }
        if let [only] = &bits[..] { only.clone() } else { Term::Bits(bits.into()).folded() }
    }

    /// Of a term that is 1 or 0.
    pub fn negated(self) -> Term {
        match self {
            Term::Compare(left, comparison, right) => {
                Term::Compare(left, negation(comparison), right)
            }
            Term::Within(term, ranges) => Term::Within(term, gaps(ranges.to_vec()).into()),
            _ => self.equals(0),
        }
    }

    fn folded(self) -> Term {
        let mut is_constant = true;
        self.each_part(&mut |part| is_constant &= matches!(part, Term::Constant(_)));
        if is_constant { Term::Constant(self.evaluate(&Model::new())) } else { self }
    }

    fn each_part(&self, visit: &mut dyn FnMut(&Term)) {
        match self {
            Term::Constant(_) | Term::Input(_) => {}
            Term::Binary(left, _, right) | Term::Compare(left, _, right) => {
                [left, right].into_iter().for_each(|part| visit(part))
            }
            Term::Bits(bits) => bits.iter().for_each(visit),
            Term::Time(_, part) | Term::Bit(part, _) | Term::Within(part, _) => visit(part),
        }
    }

    pub fn size(&self) -> usize {
        let mut size = 1;
        self.each_part(&mut |part| size += part.size());
        size
    }

    pub fn add_inputs(&self, inputs: &mut BTreeSet<Input>) {
        match self {
            Term::Input(input) => _ = inputs.insert(*input),
            _ => self.each_part(&mut |part| part.add_inputs(inputs)),
        }
    }

    pub fn evaluate(&self, model: &Model) -> i32 {
        match self {
            Term::Constant(number) => *number,
            Term::Input(input) => model.get(input).copied().unwrap_or(0),
            Term::Binary(left, operator, right) => {
                let (left, right) = (left.evaluate(model), right.evaluate(model));
                match operator {
                    Operator::Copy => right,
                    Operator::Add => left.wrapping_add(right),
                    Operator::Subtract => left.wrapping_sub(right),
                    Operator::Multiply => left.wrapping_mul(right),
                    Operator::Divide => divide(left, right),
                    Operator::Remainder => remainder(left, right),
                    Operator::And => left & right,
                    Operator::Or => left | right,
                }
            }
            Term::Bits(bits) => {
                bits.iter().rev().fold(0, |number, bit| number << 1 | bit.evaluate(model))
            }
            Term::Time(fields, clock) => time(*fields, clock.evaluate(model)),
            Term::Bit(term, index) => term.evaluate(model) >> index & 1,
            Term::Compare(left, comparison, right) => {
                comparison.holds(left.evaluate(model), right.evaluate(model)).into()
            }
            Term::Within(term, ranges) => {
                let number = term.evaluate(model);
                ranges.iter().any(|range| range.contains(&number)).into()
            }
        }
    }
}

/// The numbers that none of these disjoint ranges holds.
pub fn gaps(mut ranges: Vec<RangeInclusive<i32>>) -> Vec<RangeInclusive<i32>> {
    ranges.sort_by_key(|range| *range.start());
    let (mut gaps, mut next) = (Vec::new(), Some(i32::MIN));
    for range in ranges {
        gaps.extend(next.filter(|next| next < range.start()).map(|next| next..=range.start() - 1));
        next = range.end().checked_add(1);
    }
    gaps.extend(next.map(|next| next..=i32::MAX));
    gaps
}
