//! Tests joined by `&&` and `||`, with negation pushed down to the tests.

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Condition<T> {
    Constant(bool),
    /// True if the test comes out as `expected`.
    Test {
        test: T,
        expected: bool,
    },
    /// Evaluated in order, until one is false.
    All(Vec<Condition<T>>),
    /// Evaluated in order, until one is true.
    Any(Vec<Condition<T>>),
}

impl<T> Condition<T> {
    pub fn test(test: T) -> Self {
        Condition::Test { test, expected: true }
    }

    pub fn negated_if(self, negate: bool) -> Self {
        let each = |parts: Vec<Self>| parts.into_iter().map(|part| part.negated_if(true)).collect();
        match self {
            _ if !negate => self,
            Condition::Constant(holds) => Condition::Constant(!holds),
            Condition::Test { test, expected } => Condition::Test { test, expected: !expected },
            Condition::All(parts) => Condition::Any(each(parts)),
            Condition::Any(parts) => Condition::All(each(parts)),
        }
    }

    pub fn and(self, other: Self) -> Self {
        let parts = |condition| match condition {
            Condition::All(parts) => parts,
            single => vec![single],
        };
        Condition::All(parts(self).into_iter().chain(parts(other)).collect())
    }

    /// The same condition on other tests, which `map` is given in order.
    pub fn map<U>(&self, map: &mut impl FnMut(&T) -> U) -> Condition<U> {
        match self {
            &Condition::Constant(holds) => Condition::Constant(holds),
            Condition::Test { test, expected } => {
                Condition::Test { test: map(test), expected: *expected }
            }
            Condition::All(parts) => Condition::All(parts.iter().map(|it| it.map(map)).collect()),
            Condition::Any(parts) => Condition::Any(parts.iter().map(|it| it.map(map)).collect()),
        }
    }

    /// Whether a test is made whatever the state, before anything else.
    pub fn begins_with_test(&self) -> bool {
        match self {
            Condition::Constant(_) => false,
            Condition::Test { .. } => true,
            Condition::All(parts) | Condition::Any(parts) => {
                parts.first().is_some_and(Self::begins_with_test)
            }
        }
    }

    /// Every test, in order.
    pub fn tests(&self) -> Vec<&T> {
        match self {
            Condition::Constant(_) => Vec::new(),
            Condition::Test { test, .. } => vec![test],
            Condition::All(parts) | Condition::Any(parts) => {
                parts.iter().flat_map(Self::tests).collect()
            }
        }
    }
}
