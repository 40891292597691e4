//! Finds numbers that make some terms true, by trying those around their constants.

use std::collections::{BTreeMap, BTreeSet};

use crate::kit::term::{Leaf, Operator::*, Term};

/// The most candidates that are tried for one group of terms.
const MOST_TRIES: u32 = 4000;

/// Why there are no such numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    Impossible,
    NotFound,
}

/// Splits terms into groups that share no leaf.
pub fn groups<L: Leaf + Ord>(terms: &[Term<L>]) -> Vec<Vec<&Term<L>>> {
    let mut groups: Vec<(BTreeSet<&L>, Vec<&Term<L>>)> = Vec::new();
    for term in terms {
        let (mut leaves, mut members) = (BTreeSet::from_iter(term.leaves()), vec![term]);
        for (more, others) in groups.extract_if(.., |group| term.reads(&|it| group.0.contains(it)))
        {
            leaves.extend(more);
            members.extend(others);
        }
        groups.push((leaves, members));
    }
    groups.into_iter().map(|group| group.1).collect()
}

/// A value for each leaf of a group, such that no term is 0.
pub fn solve<L: Leaf + Ord>(terms: &[&Term<L>]) -> Result<BTreeMap<L, u32>, Failure> {
    let mut search = Search { terms, candidates: BTreeMap::new(), tries: 0 };
    let is_exhaustive = search.suggest();
    let (leaves, mut found) = (Vec::from_iter(search.candidates.keys().copied()), BTreeMap::new());
    let is_contradictory = |term: &&Term<L>| terms.contains(&&(*term).clone().negated());
    if search.assign(&leaves, &mut found) {
        Ok(found)
    } else if is_exhaustive && search.tries < MOST_TRIES || terms.iter().any(is_contradictory) {
        Err(Failure::Impossible)
    } else {
        Err(Failure::NotFound)
    }
}

struct Search<'a, L> {
    terms: &'a [&'a Term<L>],
    candidates: BTreeMap<&'a L, Vec<u32>>,
    tries: u32,
}

impl<'a, L: Leaf + Ord> Search<'a, L> {
    /// Fills in the candidates, and says whether a solution must be among them: they stand for
    /// all numbers if each leaf is only compared with constants, whole or by its low half.
    fn suggest(&mut self) -> bool {
        let (mut is_exhaustive, mut has_mask, mut is_narrow) = (true, false, true);
        let mut atoms = self.terms.to_vec();
        while let Some(atom) = atoms.pop() {
            match atom {
                Term::Binary(And | Or, sides) => {
                    atoms.extend(sides.iter());
                    continue;
                }
                Term::Binary(operator, sides) if atom.is_boolean() => {
                    let is_low_half = matches!(&sides[0], Term::Binary(BitAnd, masked)
                        if matches!(**masked, [Term::Leaf(_), Term::Number(0xFFFF)]));
                    is_exhaustive &= sides[1].number().is_some()
                        && (is_low_half || matches!(sides[0], Term::Leaf(_)));
                    has_mask |= is_low_half;
                    is_narrow &=
                        matches!(operator, Equal | NotEqual) && sides[1].max_value() <= 0xFFFF;
                }
                Term::Binary(..) => is_exhaustive = false,
                Term::Number(_) | Term::Leaf(_) => {}
            }
            let mut constants = Vec::new();
            atom.walk(&mut |term| constants.extend(term.number()));
            let mut near = Vec::new();
            for (index, &a) in constants.iter().enumerate().rev().take(4) {
                if constants.len() > 1 {
                    // High bits show a mask that is missing.
                    near.push(a | 0x1_0000);
                }
                near.push(a);
                for &b in constants[..index].iter().take(3) {
                    near.extend([a.wrapping_sub(b), a.wrapping_add(b), b.wrapping_sub(a)]);
                }
            }
            for leaf in atom.leaves() {
                self.candidates.entry(leaf).or_default().extend(&near);
            }
        }
        for (leaf, near) in &mut self.candidates {
            let beside = near.iter().flat_map(|&it| [it.wrapping_add(1), it.wrapping_sub(1)]);
            let all =
                near.iter().copied().chain(beside).chain([1, 0, 2, 0x1_0000, leaf.max_value()]);
            let mut seen = BTreeSet::new();
            *near = all.filter(|&it| it <= leaf.max_value() && seen.insert(it)).collect();
        }
        is_exhaustive && (is_narrow || !has_mask)
    }

    /// Recurses once for each leaf, which a try pays for.
    fn assign(&mut self, leaves: &[&'a L], found: &mut BTreeMap<L, u32>) -> bool {
        if self.terms.iter().any(|term| evaluate(term, found) == Some(0)) {
            return false;
        }
        let [leaf, rest @ ..] = leaves else { return true };
        let others = found.values().flat_map(|&it| [it, it.wrapping_add(1), it.wrapping_sub(1)]);
        let mut candidates = self.candidates[leaf].clone();
        for other in others.filter(|&it| it <= leaf.max_value()) {
            if !candidates.contains(&other) {
                candidates.push(other);
            }
        }
        for candidate in candidates {
            if self.tries == MOST_TRIES {
                break;
            }
            self.tries += 1;
            found.insert((*leaf).clone(), candidate);
            if self.assign(rest, found) {
                return true;
            }
        }
        found.remove(leaf);
        false
    }
}

/// `None` if it depends on a leaf without a value.
fn evaluate<L: Ord>(term: &Term<L>, values: &BTreeMap<L, u32>) -> Option<u32> {
    match term {
        Term::Number(number) => Some(*number),
        Term::Leaf(leaf) => values.get(leaf).copied(),
        Term::Binary(operator, sides) => {
            match (operator, evaluate(&sides[0], values), evaluate(&sides[1], values)) {
                (_, Some(left), Some(right)) => Some(operator.apply(left, right)),
                (And, Some(0), _) | (And, _, Some(0)) => Some(0),
                (Or, Some(1..), _) | (Or, _, Some(1..)) => Some(1),
                _ => None,
            }
        }
    }
}
