//! Pure expressions over unsigned 32-bit numbers, folded as they are built.

use std::sync::Arc;

/// An operation on two numbers. Arithmetic wraps, comparisons are unsigned, and true is 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names say it")]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    BitAnd,
    BitOr,
    BitXor,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    /// Neither is 0.
    And,
    /// Not both are 0.
    Or,
}

use Operator::*;

impl Operator {
    pub(super) fn apply(self, left: u32, right: u32) -> u32 {
        match self {
            Add => left.wrapping_add(right),
            Subtract => left.wrapping_sub(right),
            Multiply => left.wrapping_mul(right),
            BitAnd => left & right,
            BitOr => left | right,
            BitXor => left ^ right,
            Equal => (left == right).into(),
            NotEqual => (left != right).into(),
            Less => (left < right).into(),
            LessOrEqual => (left <= right).into(),
            Greater => (left > right).into(),
            GreaterOrEqual => (left >= right).into(),
            And => (left != 0 && right != 0).into(),
            Or => (left != 0 || right != 0).into(),
        }
    }

    /// The comparison that holds whenever this one does not. `None` if this is no comparison.
    pub(super) fn opposite(self) -> Option<Operator> {
        Some(match self {
            Equal => NotEqual,
            NotEqual => Equal,
            Less => GreaterOrEqual,
            GreaterOrEqual => Less,
            Greater => LessOrEqual,
            LessOrEqual => Greater,
            _ => return None,
        })
    }

    /// The operator that gives the same with its sides swapped.
    fn mirrored(self) -> Option<Operator> {
        Some(match self {
            Subtract => return None,
            Less => Greater,
            Greater => Less,
            LessOrEqual => GreaterOrEqual,
            GreaterOrEqual => LessOrEqual,
            same => same,
        })
    }
}

/// What a [`Term`] reads.
pub trait Leaf: Clone + PartialEq {
    /// The highest value that it can have.
    fn max_value(&self) -> u32;
}

/// An expression over leaves of the type `L`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Term<L> {
    /// A constant.
    Number(u32),
    /// What is there when the term is evaluated.
    Leaf(L),
    /// Made by [`Term::with`].
    Binary(Operator, Arc<[Term<L>; 2]>),
}

impl<L> From<u32> for Term<L> {
    fn from(number: u32) -> Self {
        Term::Number(number)
    }
}

impl<L: Leaf> Term<L> {
    /// `self operator right`, as simple as it can be made. A constant goes to the right.
    pub fn with(self, operator: Operator, right: impl Into<Self>) -> Self {
        use Term::{Binary, Number};
        match (self, operator, right.into()) {
            (Number(left), _, Number(right)) => Number(operator.apply(left, right)),
            (left @ Number(_), _, right) if operator != Subtract => {
                right.with(operator.mirrored().unwrap_or(operator), left)
            }
            (left, Add | Subtract | BitOr | BitXor, Number(0)) | (left, Multiply, Number(1)) => {
                left
            }
            (_, And | BitAnd | Multiply, Number(0)) => Number(0),
            (left, And, Number(_)) | (left, Or, Number(0)) => left.truth(),
            (_, Or, Number(_)) => Number(1),
            (left, Greater, Number(0)) => left.truth(),
            (left, LessOrEqual, Number(0)) => left.with(Equal, 0),
            (left, BitAnd, Number(mask))
                if mask & mask.wrapping_add(1) == 0 && left.max_value() <= mask =>
            {
                left
            }
            (left, Equal, Number(0)) if left.is_boolean() => left.negated(),
            (left, NotEqual, Number(0)) | (left, Equal, Number(1)) if left.is_boolean() => left,
            (Binary(inner @ (Add | Subtract), sides), Add | Subtract, Number(more))
                if matches!(sides[1], Number(_)) =>
            {
                let sum = operator.apply(inner.apply(0, sides[1].number().unwrap_or(0)), more);
                let (operator, by) =
                    if sum >> 31 == 0 { (Add, sum) } else { (Subtract, sum.wrapping_neg()) };
                sides[0].clone().with(operator, by)
            }
            (left, _, right) if left == right && operator.opposite().is_some() => {
                Number(operator.apply(0, 0))
            }
            (left, _, right) => Binary(operator, Arc::new([left, right])),
        }
    }

    /// 1 if this is 0, and otherwise 0.
    pub fn negated(self) -> Self {
        match &self {
            Term::Binary(joint @ (And | Or), sides) => {
                let [left, right] = (**sides).clone().map(Self::negated);
                left.with(if *joint == And { Or } else { And }, right)
            }
            Term::Binary(operator, sides) if operator.opposite().is_some() => {
                Term::Binary(operator.opposite().unwrap_or(*operator), sides.clone())
            }
            _ => self.with(Equal, 0),
        }
    }

    /// 0 if this is 0, and otherwise 1.
    pub(super) fn truth(self) -> Self {
        self.with(NotEqual, 0)
    }

    pub(super) fn is_boolean(&self) -> bool {
        matches!(self, Term::Binary(operator, _) if matches!(operator, And | Or) || operator.opposite().is_some())
    }

    pub(super) fn number(&self) -> Option<u32> {
        match *self {
            Term::Number(number) => Some(number),
            _ => None,
        }
    }

    /// No evaluation gives more than this.
    pub(super) fn max_value(&self) -> u32 {
        match self {
            Term::Number(number) => *number,
            Term::Leaf(leaf) => leaf.max_value(),
            _ if self.is_boolean() => 1,
            Term::Binary(operator, sides) => {
                let [left, right] = [&sides[0], &sides[1]].map(Self::max_value);
                match operator {
                    Add => left.saturating_add(right),
                    Multiply => left.saturating_mul(right),
                    BitAnd => left.min(right),
                    BitOr | BitXor => u32::MAX.unbounded_shr((left | right).leading_zeros()),
                    _ => u32::MAX,
                }
            }
        }
    }

    /// Calls `visit` for this term and each within it.
    pub(super) fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        if let Term::Binary(_, sides) = self {
            sides.iter().for_each(|side| side.walk(visit));
        }
    }

    pub(super) fn size(&self) -> usize {
        let mut size = 0;
        self.walk(&mut |_| size += 1);
        size
    }

    /// Each leaf, as often as it is read.
    pub(super) fn leaves(&self) -> Vec<&L> {
        let mut leaves = Vec::new();
        self.walk(&mut |term| {
            if let Term::Leaf(leaf) = term {
                leaves.push(leaf);
            }
        });
        leaves
    }

    pub(super) fn reads(&self, wanted: &impl Fn(&L) -> bool) -> bool {
        match self {
            Term::Number(_) => false,
            Term::Leaf(leaf) => wanted(leaf),
            Term::Binary(_, sides) => sides.iter().any(|side| side.reads(wanted)),
        }
    }

    /// The term with another in place of each leaf.
    pub(super) fn map<M: Leaf>(&self, replace: &impl Fn(&L) -> Term<M>) -> Term<M> {
        match self {
            Term::Number(number) => Term::Number(*number),
            Term::Leaf(leaf) => replace(leaf),
            Term::Binary(operator, sides) => {
                sides[0].map(replace).with(*operator, sides[1].map(replace))
            }
        }
    }

    /// The term with `value` in place of one leaf.
    pub(super) fn substitute(&self, leaf: &L, value: &Self) -> Self {
        self.map(&|found| if found == leaf { value.clone() } else { Term::Leaf(found.clone()) })
    }
}
