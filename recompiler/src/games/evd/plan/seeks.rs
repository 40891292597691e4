//! What is known of a seek's edges without a path to it.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::explore::Way;
use super::term::gaps;
use crate::games::evd::Evd;
use crate::games::evd::dialect::{Op, Source};
use crate::ir::{BlockId, Function, Terminator};

type Keys = Vec<RangeInclusive<i32>>;

/// For each seek, the keys that lead to each of its successors.
pub struct Seeks(BTreeMap<BlockId, (Source, Vec<Keys>)>);

impl Seeks {
    pub fn new(function: &Function<Evd>) -> Seeks {
        let seek = |id: BlockId| {
            let Terminator::Switch { key, cases, .. } = &function[id].terminator else {
                return None;
            };
            let mut keys: Vec<_> = cases.iter().map(|case| case.keys.clone()).collect();
            keys.push(gaps(keys.concat()));
            Some((id, (*key, keys)))
        };
        Seeks(function.block_ids().filter_map(seek).collect())
    }

    pub fn keys(&self, seek: BlockId) -> &[Keys] {
        &self.0[&seek].1
    }

    /// The edges that a seek cannot take, because only other seeks of the same key lead to it.
    /// A search would go over every way in again for each of them.
    pub fn impossible(
        &self,
        function: &Function<Evd>,
        sources: &[Vec<Way>],
        is_entry: impl Fn(BlockId) -> bool,
    ) -> Vec<Way> {
        // A jump has one successor, so no block is met twice, from this seek or another.
        let arriving = |seek: BlockId, key: Source| {
            let (mut keys, mut pending) = (Keys::new(), vec![seek]);
            while let Some(id) = pending.pop() {
                let mut ops = function[id].statements.iter().map(|statement| &statement.op);
                if is_entry(id) || !ops.all(|op| matches!(op, Op::Spend)) {
                    return None;
                }
                for &(from, index) in &sources[id.index()] {
                    match (&function[from].terminator, self.0.get(&from)) {
                        (Terminator::Goto(_), _) => pending.push(from),
                        (_, Some((same, all))) if *same == key => {
                            keys.extend_from_slice(&all[index])
                        }
                        _ => return None,
                    }
                }
            }
            Some(joined(keys))
        };
        let mut ways = Vec::new();
        for (&seek, (key, all)) in self.0.iter().filter(|(_, (key, _))| key.is_pure()) {
            let Some(known) = arriving(seek, *key) else { continue };
            let can_come = |keys: &RangeInclusive<i32>| {
                let first = known.partition_point(|known| known.end() < keys.start());
                known.get(first).is_some_and(|known| known.start() <= keys.end())
            };
            let closed = (0..all.len()).filter(|&index| !all[index].iter().any(can_come));
            ways.extend(closed.map(|index| (seek, index)));
        }
        ways
    }
}

/// The same keys, rising and disjoint.
fn joined(mut keys: Keys) -> Keys {
    keys.sort_by_key(|keys| *keys.start());
    keys.dedup_by(|later, earlier| {
        let overlaps = later.start() <= earlier.end();
        if overlaps {
            *earlier = *earlier.start()..=*earlier.end().max(later.end());
        }
        overlaps
    });
    keys
}
