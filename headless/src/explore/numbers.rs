//! Sets of numbers, and the set that an expression can come to if its places stay in theirs.

use std::collections::BTreeSet;
use std::fmt;

use crate::expr::{Expr, Place};

/// More spans than this are joined into one, since comparing two sets takes every pair.
const MAX_SPANS: usize = 256;

/// Spans of first and last number, in order and apart. Never empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Numbers(Vec<(i64, i64)>);

impl Numbers {
    pub fn span(first: i64, last: i64) -> Numbers {
        Numbers(vec![(first, last)])
    }

    pub fn one(number: i64) -> Numbers {
        Numbers::span(number, number)
    }

    pub fn any() -> Numbers {
        Numbers::span(i64::MIN, i64::MAX)
    }

    /// Any number if the place `changes`, or else only the one that it has `now`.
    pub fn free_if(changes: bool, now: i64) -> Numbers {
        if changes { Numbers::any() } else { Numbers::one(now) }
    }

    /// Also these numbers.
    pub fn and(self, more: impl IntoIterator<Item = i64>) -> Numbers {
        Numbers::join(self.0.into_iter().chain(more.into_iter().map(|number| (number, number))))
    }

    fn join(spans: impl IntoIterator<Item = (i64, i64)>) -> Numbers {
        let mut spans = Vec::from_iter(BTreeSet::from_iter(spans));
        spans.dedup_by(|later, earlier| {
            let touches = later.0 <= earlier.1.saturating_add(1);
            if touches {
                earlier.1 = earlier.1.max(later.1);
            }
            touches
        });
        match spans[..] {
            [(first, _), .., (_, last)] if spans.len() > MAX_SPANS => Numbers::span(first, last),
            _ => Numbers(spans),
        }
    }

    fn truths(truths: impl IntoIterator<Item = bool>) -> Numbers {
        Numbers::join(truths.into_iter().map(|truth| (truth.into(), truth.into())))
    }

    pub fn covers(&self, other: &Numbers) -> bool {
        Numbers::join(self.0.iter().chain(&other.0).copied()) == *self
    }

    /// Whether one of the numbers counts as `truth`.
    pub fn can_be(&self, truth: bool) -> bool {
        self.0.iter().any(|&(first, last)| match truth {
            true => (first, last) != (0, 0),
            false => (first..=last).contains(&0),
        })
    }

    fn pairs<'a>(&'a self, other: &'a Numbers) -> impl Iterator<Item = [(i64, i64); 2]> + 'a {
        self.0.iter().flat_map(|&a| other.0.iter().map(move |&b| [a, b]))
    }

    /// At least every number that `expr` can be. Its places count as independent of each other.
    pub fn of(expr: &Expr, places: &dyn Fn(&Place) -> Numbers) -> Numbers {
        let of = |expr| Numbers::of(expr, places);
        match expr {
            Expr::Number(number) => Numbers::one(*number),
            Expr::Place(place) => places(place),
            Expr::Happened(_) => Numbers::span(0, 1),
            Expr::Sum(parts, signs) => {
                parts.iter().zip(signs).fold(Numbers::one(0), |sum, (part, &sign)| {
                    Numbers::join(sum.pairs(&of(part)).map(|[(a, b), (c, d)]| match sign {
                        1 => (a.saturating_add(c), b.saturating_add(d)),
                        _ => (a.saturating_sub(d), b.saturating_sub(c)),
                    }))
                })
            }
            Expr::Bits(parts) => parts.iter().map(of).fold(Numbers::one(-1), |bits, part| {
                Numbers::join(bits.pairs(&part).map(common_bits))
            }),
            Expr::Compare(sides, (_, compare)) => {
                // The extremes, and a number of both spans if there is one, show every order.
                let telling = |[(a, b), (c, d)]: [(i64, i64); 2]| {
                    [(a, d), (b, c), (c.clamp(a, b), a.clamp(c, d))]
                };
                let (left, right) = (of(&sides[0]), of(&sides[1]));
                Numbers::truths(left.pairs(&right).flat_map(telling).map(|(a, b)| compare(&a, &b)))
            }
            Expr::Not(inner) => {
                let inner = of(inner);
                Numbers::truths([false, true].into_iter().filter(|&truth| inner.can_be(!truth)))
            }
            Expr::All(parts) | Expr::Any(parts) => {
                let decisive = matches!(expr, Expr::Any(_));
                let parts: Vec<_> = parts.iter().map(of).collect();
                Numbers::truths([false, true].into_iter().filter(|&truth| {
                    let mut can = parts.iter().map(|part| part.can_be(truth));
                    if truth == decisive { can.any(|can| can) } else { can.all(|can| can) }
                }))
            }
        }
    }
}

fn common_bits([(a, b), (c, d)]: [(i64, i64); 2]) -> (i64, i64) {
    match (a >= 0, c >= 0) {
        _ if (a, c) == (b, d) => (a & c, a & c),
        (true, true) => (0, b.min(d)),
        (true, false) => (0, b),
        (false, true) => (0, d),
        (false, false) => (i64::MIN, i64::MAX),
    }
}

/// `0`, `0 or 1`, `0, 3 or 7 to 9`.
impl fmt::Display for Numbers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = self.0.iter().flat_map(|&(first, last)| match last.abs_diff(first) {
            0 | 1 => (first..=last).map(|number| number.to_string()).collect(),
            _ => vec![format!("{first} to {last}")],
        });
        f.write_str(&super::listed(parts, "or"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::expr::{BYTE, Family, Names, Reading};

    static VALUES: [Family; 1] = [Family { name: "value", indexes: &[BYTE], ..Family::PLAIN }];

    impl Reading for [i64; 2] {
        fn read(&self, place: &Place) -> i64 {
            self[place.indexes[0] as usize - 1]
        }
    }

    #[test]
    fn the_set_holds_what_the_expression_comes_to_and_is_exact_for_a_comparison() {
        let names = Names::new(&VALUES, &[]);
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let sets = [(); 2].map(|()| [(); 3].map(|()| random.i64(-2..5)));
            let places = |place: &Place| {
                let set = sets[place.indexes[0] as usize - 1];
                Numbers::one(set[0]).and(set)
            };
            let sign = random.choice(["==", "!=", "<", "<=", ">", ">="]).unwrap();
            for (text, exact) in [
                (format!("value[1] {sign} value[2]"), true),
                (format!("not value[1] or value[2] {sign} 2"), true),
                (format!("value[1] and not value[2] {sign} 2"), true),
                (format!("value[1] & value[2] {sign} 2"), false),
            ] {
                let expr = Expr::parse(&text, &names).unwrap();
                let states = sets[0].into_iter().flat_map(|a| sets[1].map(|b| [a, b]));
                let seen: Vec<_> = states.map(|state| expr.holds(&state)).collect();
                let found = Numbers::of(&expr, &places);
                for truth in [false, true] {
                    let (can, was) = (found.can_be(truth), seen.contains(&truth));
                    assert!(can == was || can && !exact, "{text} with {sets:?}");
                }
            }
        }
    }
}
