//! Conditions as reduced ordered binary decision diagrams (Bryant).
//!
//! A script that tests each of eight members has thousands of paths but a small diagram, and a test
//! whose branches meet again drops out. The worst case is exponential, so past [`MOST_NODES`] a
//! conjunction forgets its second part, and the search finds out by trying.

use rustc_hash::FxHashMap;

use super::fact::{Measure, Test, Whose};

const MOST_NODES: usize = 1 << 18;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Guard(u32);

impl Guard {
    pub const NEVER: Guard = Guard(0);
    pub const ALWAYS: Guard = Guard(1);
}

/// Tests are ordered by member first, which keeps those of one member together.
type Rank = (Option<Whose>, Test);

#[derive(Default)]
pub struct Logic {
    /// The test of `Guard(2 + index)`, and what is left if it fails and if it passes.
    nodes: Vec<(Test, [Guard; 2])>,
    known: FxHashMap<(Test, [Guard; 2]), Guard>,
    results: FxHashMap<[Guard; 3], Guard>,
}

impl Logic {
    pub fn node(&self, guard: Guard) -> Option<(Test, [Guard; 2])> {
        Some(self.nodes[guard.0.checked_sub(2)? as usize])
    }

    fn rank(&self, guard: Guard) -> Option<Rank> {
        self.node(guard).map(|(test, _)| match test.measure {
            Measure::Present(number) => (Some(Whose::Character(number)), test),
            measure => (measure.whose(), test),
        })
    }

    fn make(&mut self, test: Test, branches: [Guard; 2]) -> Guard {
        if branches[0] == branches[1] {
            return branches[0];
        }
        *self.known.entry((test, branches)).or_insert_with(|| {
            self.nodes.push((test, branches));
            Guard(self.nodes.len() as u32 + 1)
        })
    }

    /// `then` where `condition` holds, and `otherwise` elsewhere.
    pub fn choose(&mut self, condition: Guard, then: Guard, otherwise: Guard) -> Guard {
        let parts = [condition, then, otherwise];
        match parts {
            [Guard::ALWAYS, ..] => return then,
            [Guard::NEVER, ..] => return otherwise,
            [_, Guard::ALWAYS, Guard::NEVER] => return condition,
            _ if then == otherwise => return then,
            _ if self.results.len() > MOST_NODES => {
                return if then == Guard::NEVER { otherwise } else { then };
            }
            _ => {}
        }
        if let Some(&known) = self.results.get(&parts) {
            return known;
        }
        let (_, first) = parts
            .iter()
            .filter_map(|&part| self.rank(part))
            .min()
            .expect("the condition has a test");
        let branches = [0, 1].map(|outcome| {
            let [condition, then, otherwise] = parts.map(|part| match self.node(part) {
                Some((test, branches)) if test == first => branches[outcome],
                _ => part,
            });
            self.choose(condition, then, otherwise)
        });
        let result = self.make(first, branches);
        self.results.insert(parts, result);
        result
    }

    pub fn and(&mut self, a: Guard, b: Guard) -> Guard {
        self.choose(b, a, Guard::NEVER)
    }

    pub fn or(&mut self, a: Guard, b: Guard) -> Guard {
        self.choose(a, Guard::ALWAYS, b)
    }

    pub fn not(&mut self, a: Guard) -> Guard {
        self.choose(a, Guard::NEVER, Guard::ALWAYS)
    }

    pub fn implies(&mut self, a: Guard, b: Guard) -> bool {
        self.choose(a, b, Guard::ALWAYS) == Guard::ALWAYS
    }

    /// A measure is from `low` to `high`.
    pub fn within(&mut self, measure: Measure, low: u32, high: u32) -> Guard {
        match (low, high) {
            (0, u32::MAX) => Guard::ALWAYS,
            (0, _) => self.make(Test::at_least(measure, high + 1), [Guard::ALWAYS, Guard::NEVER]),
            _ => self.make(Test { measure, low, high }, [Guard::NEVER, Guard::ALWAYS]),
        }
    }

    /// A measure is not 0.
    pub fn has(&mut self, measure: Measure) -> Guard {
        self.at_least(measure, 1)
    }

    /// A test of some bits of a byte comes apart into its bits, which different scripts may set.
    pub fn at_least(&mut self, measure: Measure, low: u32) -> Guard {
        match measure {
            Measure::Byte { whose, byte, mask } if mask != 0xFF => {
                self.by_bits(whose, byte, mask, 0, &|value| u32::from(value) >= low)
            }
            _ => self.within(measure, low, u32::MAX),
        }
    }

    /// Any condition on the bits `mask` of a byte. `value` has the bits that are decided.
    pub fn by_bits(
        &mut self,
        whose: Whose,
        byte: u8,
        mask: u8,
        value: u8,
        holds: &dyn Fn(u8) -> bool,
    ) -> Guard {
        if mask == 0 {
            return if holds(value) { Guard::ALWAYS } else { Guard::NEVER };
        }
        let bit = 1 << mask.trailing_zeros();
        let [off, on] =
            [0, bit].map(|set| self.by_bits(whose, byte, mask & !bit, value | set, holds));
        let test = self.within(Measure::Byte { whose, byte, mask: bit }, 1, u32::MAX);
        self.choose(test, on, off)
    }
}
