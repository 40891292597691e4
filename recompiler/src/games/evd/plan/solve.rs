//! Finds inputs under which constraints hold, by running their terms backwards.

use std::collections::BTreeSet;
use std::rc::Rc;

use fastrand::Rng;

use super::refute::Facts;
use super::term::{Input, Model, Term, UNITS, negation};
use crate::games::evd::{Comparison, Operator};

/// Inputs with at most this many combinations are tried in full.
const COMBINATIONS: u64 = 1 << 10;
const REPAIRS: usize = 240;
/// Each repair looks at every constraint, so with more than this they get fewer.
const FEW_CONSTRAINTS: usize = 32;
const FEWEST_REPAIRS: usize = 12;
/// Of the constraints tied to a new one, only the latest take part in a proof.
const MOST_FACTS: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unsolved {
    Impossible,
    /// Neither solved nor refuted.
    Unknown,
}

/// A term that must be 1.
pub struct Constraint {
    pub term: Term,
    inputs: Vec<Input>,
}

impl Constraint {
    pub fn new(term: Term) -> Constraint {
        let mut inputs = BTreeSet::new();
        term.add_inputs(&mut inputs);
        Constraint { term, inputs: inputs.into_iter().collect() }
    }
}

/// Changes `model`, under which `earlier` hold, so that `new` does too.
/// After a failure the model is of no use.
pub fn solve(
    earlier: &[Rc<Constraint>],
    new: &Constraint,
    model: &mut Model,
    rng: &mut Rng,
) -> Result<(), Unsolved> {
    if new.term.evaluate(model) != 0 {
        return Ok(());
    }
    let (constraints, inputs) = related(earlier, new);
    let facts = Facts::new(&constraints[..constraints.len().min(MOST_FACTS)]);
    if facts.is_contradictory() {
        return Err(Unsolved::Impossible);
    }
    let original = model.clone();
    let mut repair = Repair { facts: &facts, model, rng };
    for attempt in
        1..=(REPAIRS * FEW_CONSTRAINTS / constraints.len()).clamp(FEWEST_REPAIRS, REPAIRS)
    {
        let broken: Vec<_> = constraints
            .iter()
            .filter(|constraint| constraint.evaluate(repair.model) == 0)
            .collect();
        let Some(constraint) = repair.rng.choice(broken) else { return Ok(()) };
        repair.make(constraint, 1);
        if attempt % 24 == 0 {
            repair.model.clone_from(&original);
            for &input in &inputs {
                if repair.rng.bool() {
                    repair.model.insert(input, any_number(input, repair.rng));
                }
            }
        }
    }
    enumerate(&constraints, &inputs, model)
}

/// A number for an input, with the small ones likely.
pub fn any_number(input: Input, rng: &mut Rng) -> i32 {
    let (least, most) = input.range().into_inner();
    let reach = [3, 3, 100, i32::MAX][rng.usize(..4)];
    rng.i32(least.max(-reach / 4)..=most.min(reach))
}

/// `new` and the constraints that share inputs with it, directly or not, and all those inputs.
fn related<'a>(
    earlier: &'a [Rc<Constraint>],
    new: &'a Constraint,
) -> (Vec<&'a Term>, BTreeSet<Input>) {
    let (mut constraints, mut inputs) = (vec![&new.term], BTreeSet::from_iter(new.inputs.clone()));
    let (mut others, mut known): (Vec<_>, _) = (earlier.iter().rev().collect(), 0);
    while std::mem::replace(&mut known, inputs.len()) < inputs.len() {
        for tied in others.extract_if(.., |other| {
            let is_tied = other.inputs.iter().any(|input| inputs.contains(input));
            if is_tied {
                inputs.extend(&other.inputs);
            }
            is_tied
        }) {
            constraints.push(&tied.term);
        }
    }
    (constraints, inputs)
}

fn enumerate(
    constraints: &[&Term],
    inputs: &BTreeSet<Input>,
    model: &mut Model,
) -> Result<(), Unsolved> {
    let size = |input: &Input| input.1.map_or(u64::MAX, |most| u64::from(most) + 1);
    let combinations = inputs.iter().map(size).fold(1, u64::saturating_mul);
    if combinations > COMBINATIONS {
        return Err(Unsolved::Unknown);
    }
    for mut digits in 0..combinations {
        for input in inputs {
            model.insert(*input, (digits % size(input)) as i32);
            digits /= size(input);
        }
        if constraints.iter().all(|constraint| constraint.evaluate(model) != 0) {
            return Ok(());
        }
    }
    Err(Unsolved::Impossible)
}

struct Repair<'a> {
    facts: &'a Facts,
    model: &'a mut Model,
    rng: &'a mut Rng,
}

impl Repair<'_> {
    /// Tries to change inputs so that the term is `wanted`.
    fn make(&mut self, term: &Term, wanted: i32) {
        if term.evaluate(self.model) == wanted {
            return;
        }
        match term {
            Term::Constant(_) => {}
            Term::Input(input) => {
                _ = self
                    .model
                    .insert(*input, wanted.clamp(*input.range().start(), *input.range().end()))
            }
            Term::Bits(bits) => {
                bits.iter().zip(0..).for_each(|(bit, index)| self.make(bit, wanted >> index & 1))
            }
            Term::Bit(whole, index) => self.make(whole, whole.evaluate(self.model) ^ 1 << index),
            Term::Time(fields, clock) => {
                let unit = UNITS[fields.trailing_zeros() as usize % 4] as i32;
                let rounding = self.rng.i32(0..2) * (unit - 1);
                self.make(clock, wanted.wrapping_add(rounding));
            }
            Term::Binary(left, operator, right) => self.make_binary(left, *operator, right, wanted),
            Term::Compare(left, comparison, right) => {
                self.make_hold(
                    left,
                    if wanted != 0 { *comparison } else { negation(*comparison) },
                    right,
                );
            }
            Term::Within(..) if wanted == 0 => self.make(&term.clone().negated(), 1),
            Term::Within(inner, ranges) => {
                let (low, high) = self.facts.bounds(inner);
                let parts = ranges.iter().map(|range| {
                    (low.max((*range.start()).into()), high.min((*range.end()).into()))
                });
                if let Some((low, high)) =
                    self.rng.choice(parts.filter(|(low, high)| low <= high).collect::<Vec<_>>())
                {
                    let number = [low, high, self.rng.i64(low..=high)][self.rng.usize(..3)];
                    self.make(inner, number as i32);
                }
            }
        }
    }

    fn picks_left(&mut self, left: &Term, right: &Term) -> bool {
        matches!(right, Term::Constant(_)) || !matches!(left, Term::Constant(_)) && self.rng.bool()
    }

    fn make_hold(&mut self, left: &Term, comparison: Comparison, right: &Term) {
        let is_left = self.picks_left(left, right);
        let (moved, other) = if is_left {
            (left, right.evaluate(self.model))
        } else {
            (right, left.evaluate(self.model))
        };
        let (low, high) = self.facts.bounds(moved);
        let (step, anywhere) = (1 << self.rng.u8(..24), self.rng.i64(low..=high.max(low)));
        let near = [0, 1, -1, step, -step].map(|distance| i64::from(other) + distance);
        let fits = |&number: &i64| {
            let (a, b) = if is_left { (number as i32, other) } else { (other, number as i32) };
            (low..=high).contains(&number) && comparison.holds(a, b)
        };
        let candidates: Vec<_> =
            near.into_iter().chain([low, high, anywhere, 0]).filter(fits).collect();
        if let Some(number) = self.rng.choice(candidates) {
            self.make(moved, number as i32);
        }
    }

    fn make_binary(&mut self, left: &Term, operator: Operator, right: &Term, wanted: i32) {
        let is_left = self.picks_left(left, right);
        let (moved, fixed) = if is_left { (left, right) } else { (right, left) };
        match operator {
            Operator::Multiply | Operator::Divide if self.rng.bool() => {
                self.make(fixed, if is_left || operator == Operator::Multiply { 1 } else { wanted })
            }
            Operator::Remainder if is_left && self.rng.bool() => {
                self.make(fixed, wanted.saturating_abs().saturating_add(1))
            }
            Operator::And => self.make(fixed, fixed.evaluate(self.model) | wanted),
            Operator::Or => self.make(fixed, fixed.evaluate(self.model) & wanted),
            _ => {}
        }
        let (now, other) = (moved.evaluate(self.model), fixed.evaluate(self.model));
        let quotient = |dividend: i32, divisor: i32| dividend.checked_div(divisor).unwrap_or(0);
        let number = match operator {
            Operator::Copy => wanted,
            Operator::Add => wanted.wrapping_sub(other),
            Operator::Subtract if is_left => wanted.wrapping_add(other),
            Operator::Subtract => other.wrapping_sub(wanted),
            Operator::Multiply if self.rng.bool() => {
                quotient(wanted, other).wrapping_add(self.rng.i32(-1..=1))
            }
            Operator::Multiply => wanted
                .checked_shr(other.trailing_zeros())
                .unwrap_or(0)
                .wrapping_mul(inverse(other.checked_shr(other.trailing_zeros()).unwrap_or(1))),
            Operator::Divide if is_left => wanted.wrapping_mul(other),
            Operator::Divide => quotient(other, wanted),
            Operator::Remainder if is_left => {
                wanted.wrapping_add(other.wrapping_mul(self.rng.i32(0..3)))
            }
            Operator::Remainder => other.wrapping_sub(wanted),
            Operator::And => now & !other | wanted,
            Operator::Or => now & other | wanted & !other,
        };
        self.make(moved, number);
    }
}

/// The number whose wrapping product with `odd` is 1. Each of Newton's steps doubles the good bits.
fn inverse(odd: i32) -> i32 {
    (0..4).fold(odd, |guess, _| guess.wrapping_mul(2i32.wrapping_sub(odd.wrapping_mul(guess))))
}
