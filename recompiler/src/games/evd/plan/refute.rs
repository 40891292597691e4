//! Shows that constraints cannot all hold, from the range that they leave to each term.
//!
//! It never refutes what can hold; it may fail to refute what cannot.

use std::ops::RangeInclusive;

use super::term::{Term, UNITS, gaps, time};
use crate::games::evd::{Comparison, Operator};

type Bounds = (i64, i64);

const ANY: Bounds = (i32::MIN as i64, i32::MAX as i64);
/// A term with at most this many candidates has each of them looked at.
const FEW: i64 = 128;

/// The ranges in which constraints confine terms. A term can have several entries.
pub struct Facts(Vec<(Term, Vec<RangeInclusive<i32>>)>);

impl Facts {
    pub fn new(constraints: &[&Term]) -> Facts {
        let mut facts = Facts(Vec::new());
        constraints.iter().for_each(|constraint| facts.learn(constraint, vec![1..=1]));
        facts
    }

    fn learn(&mut self, term: &Term, ranges: Vec<RangeInclusive<i32>>) {
        self.0.push((term.clone(), ranges));
        let (low, high) = self.bounds(term);
        let number = low as i32;
        match term {
            _ if low != high => {}
            Term::Compare(left, comparison, right) => {
                if let Term::Constant(other) = **right {
                    let parts = [
                        other.checked_sub(1).map(|below| i32::MIN..=below),
                        Some(other..=other),
                        other.checked_add(1).map(|above| above..=i32::MAX),
                    ];
                    let fitting = parts
                        .into_iter()
                        .flatten()
                        .filter(|part| comparison.holds(*part.start(), other) == (number != 0));
                    self.learn(left, fitting.collect());
                }
            }
            Term::Within(inner, ranges) => {
                self.learn(inner, if number != 0 { ranges.to_vec() } else { gaps(ranges.to_vec()) })
            }
            Term::Bits(bits) => bits
                .iter()
                .zip(0..)
                .for_each(|(bit, i)| self.learn(bit, vec![number >> i & 1..=number >> i & 1])),
            _ => {}
        }
    }

    pub fn is_contradictory(&self) -> bool {
        let is_impossible = |term: &Term| match self.bounds(term) {
            (low, high) if high - low <= FEW => {
                !(low..=high).any(|number| self.may_equal(term, number as i32))
            }
            _ => false,
        };
        // The orders of two terms that the comparisons which must hold leave possible.
        let has_no_order = |term: &Term| {
            let Term::Compare(left, _, right) = term else { return false };
            let allows = |order: i32| {
                self.0.iter().all(|(other, ranges)| match other {
                    Term::Compare(a, comparison, b)
                        if (a, b) == (left, right) && *ranges == [1..=1] =>
                    {
                        comparison.holds(order, 0)
                    }
                    _ => true,
                })
            };
            !(-1..=1).any(|order| (order == 0 || left != right) && allows(order))
        };
        self.0.iter().any(|(term, _)| is_impossible(term) || has_no_order(term))
    }

    /// The least and the greatest that the term can be. They cross if it can be nothing.
    pub fn bounds(&self, term: &Term) -> Bounds {
        let mut bounds = Some(self.natural_bounds(term))
            .filter(|(low, high)| *low >= ANY.0 && *high <= ANY.1)
            .unwrap_or(ANY);
        // The second round lets a bound move past what an earlier fact excludes.
        for (_, ranges) in self.0.iter().chain(&self.0).filter(|fact| fact.0 == *term) {
            let parts = ranges.iter().map(|range| {
                (bounds.0.max((*range.start()).into()), bounds.1.min((*range.end()).into()))
            });
            bounds = parts
                .filter(|(low, high)| low <= high)
                .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
                .unwrap_or((1, 0));
        }
        bounds
    }

    /// Without regard to wrapping.
    fn natural_bounds(&self, term: &Term) -> Bounds {
        match term {
            Term::Constant(number) => ((*number).into(), (*number).into()),
            Term::Input(input) => ((*input.range().start()).into(), (*input.range().end()).into()),
            Term::Binary(left, operator, right) => {
                binary_bounds(self.bounds(left), *operator, self.bounds(right))
            }
            Term::Bits(bits) if bits.len() == 32 => ANY,
            Term::Bits(bits) => bits
                .iter()
                .rev()
                .map(|bit| self.bounds(bit))
                .fold((0, 0), |sum, bit| (2 * sum.0 + bit.0, 2 * sum.1 + bit.1)),
            Term::Time(8.., _) => ANY,
            Term::Time(fields, _) => (0, time(*fields, UNITS[3] as i32 - 1).into()),
            Term::Bit(inner, index) => match self.bounds(inner) {
                (low, high) if low >> index == high >> index => {
                    (low >> index & 1, low >> index & 1)
                }
                _ => (0, 1),
            },
            Term::Compare(left, comparison, right) => {
                let (left, right) = (self.bounds(left), self.bounds(right));
                let orders = [
                    (-1, left.0 < right.1),
                    (0, left.0 <= right.1 && right.0 <= left.1),
                    (1, left.1 > right.0),
                ];
                let can_be = |outcome| {
                    orders.iter().any(|&(order, is_possible)| {
                        is_possible && Comparison::holds(*comparison, order, 0) == outcome
                    })
                };
                ((!can_be(false)).into(), can_be(true).into())
            }
            Term::Within(..) => (0, 1),
        }
    }

    fn may_equal(&self, term: &Term, number: i32) -> bool {
        let (low, high) = self.bounds(term);
        let mut own = self.0.iter().filter(|fact| fact.0 == *term);
        if !(low..=high).contains(&number.into())
            || !own.all(|fact| fact.1.iter().any(|range| range.contains(&number)))
        {
            return false;
        }
        match term {
            Term::Bits(bits) => {
                bits.iter().zip(0..).all(|(bit, index)| self.may_equal(bit, number >> index & 1))
            }
            Term::Time(fields, _) => time(*fields, number) == number,
            Term::Binary(left, operator, right) => match (operator, &**right) {
                (Operator::Add, &Term::Constant(other)) => {
                    self.may_equal(left, number.wrapping_sub(other))
                }
                (Operator::Subtract, &Term::Constant(other)) => {
                    self.may_equal(left, number.wrapping_add(other))
                }
                (Operator::Multiply, &Term::Constant(other)) => {
                    number.trailing_zeros() >= other.trailing_zeros()
                }
                (Operator::And, &Term::Constant(other)) => number & !other == 0,
                (Operator::Or, &Term::Constant(other)) => number & other == other,
                _ => true,
            },
            _ => true,
        }
    }
}

fn binary_bounds(left: Bounds, operator: Operator, right: Bounds) -> Bounds {
    let corners = |combine: fn(i64, i64) -> i64| {
        let all = [
            combine(left.0, right.0),
            combine(left.0, right.1),
            combine(left.1, right.0),
            combine(left.1, right.1),
        ];
        all.into_iter()
            .fold((i64::MAX, i64::MIN), |(low, high), number| (low.min(number), high.max(number)))
    };
    let magnitude = |bounds: Bounds| bounds.0.abs().max(bounds.1.abs());
    match operator {
        Operator::Copy => right,
        Operator::Add => (left.0 + right.0, left.1 + right.1),
        Operator::Subtract => (left.0 - right.1, left.1 - right.0),
        Operator::Multiply => corners(|a, b| a * b),
        Operator::Divide if right == (0, 0) => (0, 0),
        Operator::Divide if right.0.signum() * right.1.signum() > 0 => corners(|a, b| a / b),
        Operator::Divide => (-magnitude(left), magnitude(left)),
        Operator::Remainder => {
            let most = (magnitude(right) - 1).max(0);
            (left.0.clamp(-most, 0), left.1.clamp(0, most))
        }
        Operator::And => [left, right]
            .into_iter()
            .filter(|side| side.0 >= 0)
            .map(|side| (0, side.1))
            .min()
            .unwrap_or(ANY),
        Operator::Or if left.0 >= 0 && right.0 >= 0 => (
            left.0.max(right.0),
            (left.1.max(right.1).max(0) as u64 + 1).next_power_of_two() as i64 - 1,
        ),
        Operator::Or if left.1 < 0 || right.1 < 0 => (ANY.0, -1),
        Operator::Or => ANY,
    }
}
