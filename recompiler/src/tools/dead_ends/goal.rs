//! What a goal reads.

use evrecomp_headless::expr::{Expr, Place};

/// A place in a goal.
pub struct Term {
    pub place: Place,
    /// The bits of it that count.
    pub mask: i64,
}

pub fn terms(goal: &Expr) -> Vec<Term> {
    let all = |parts: &[Expr]| parts.iter().flat_map(terms).collect();
    match goal {
        Expr::All(parts) | Expr::Any(parts) => all(parts),
        Expr::Compare(sides, _) => all(&sides[..]),
        Expr::Not(inner) => terms(inner),
        Expr::Bits(parts) => {
            let narrow =
                |mask, part: &Expr| if let Expr::Number(bits) = part { mask & bits } else { mask };
            let mask = parts.iter().fold(-1, narrow);
            let of_part = |part: &Expr| match *part {
                Expr::Place(place) => vec![Term { place, mask }],
                _ => terms(part),
            };
            parts.iter().flat_map(of_part).collect()
        }
        _ => goal.places().into_iter().map(|place| Term { place, mask: -1 }).collect(),
    }
}

/// The numbers in the comparisons that read a place of this family.
pub fn compared_with(goal: &Expr, family: &str) -> Vec<i64> {
    fn numbers(expr: &Expr) -> Vec<i64> {
        match *expr {
            Expr::Number(number) => vec![number],
            _ => expr.parts().iter().flat_map(numbers).collect(),
        }
    }
    match goal {
        Expr::Compare(..) if goal.places().iter().any(|it| it.family.name == family) => {
            numbers(goal)
        }
        _ => goal.parts().iter().flat_map(|part| compared_with(part, family)).collect(),
    }
}
