//! Rebuilds loops and branches from a CFG (after Ramsey, "Beyond Relooper").
//!
//! Needs: pruned blocks, in the order of their offsets. Gives: each block exactly once, in parts of
//! bounded size and depth. Every step works on one part, so the whole takes linear time.
//!
//! Ways in that meet again share the code after their join, after a test of the resume
//! point. A second way into a loop, or too deep a nest, gets a dispatch arm instead: copying blocks
//! could grow exponentially.

mod analysis;
mod awaiting;
mod flatten;
mod nesting;
mod split;
mod story;
#[cfg(test)]
mod tests;
mod translate;
mod tree;

use std::collections::{BTreeMap, BTreeSet};

use analysis::Analysis;
pub use awaiting::{Asked, Awaiting, Step, Wait};
pub use story::{Story, story};
pub use tree::{Label, Node};

use crate::ir::cfg::Cfg;
use crate::ir::{Arm, BlockId, Dialect, Function};

/// How scripts are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Style {
    /// As functions that test where they are resumed. They need no other crate.
    #[default]
    Machine,
    /// As `#[script] async fn`, with `.await` at each wait. They need the crate `evrecomp-script`.
    Source,
}

/// A script's loops and branches in one of the styles.
#[derive(Debug)]
pub enum Shape<D: Dialect> {
    Machine(Structured),
    Source(Story<D>),
}

impl<D: Dialect> Shape<D> {
    pub fn of(function: &Function<D>, style: Style) -> Self {
        match style {
            Style::Machine => Shape::Machine(structure(function)),
            Style::Source => Shape::Source(story(function)),
        }
    }

    /// Whether loops and branches are enough, with no further dispatch or `goto!`.
    pub fn is_direct(&self) -> bool {
        match self {
            Shape::Machine(structured) => structured.is_direct(),
            Shape::Source(story) => story.is_direct,
        }
    }
}

/// A script as one or more Rust functions.
#[derive(Debug)]
pub struct Structured {
    pub parts: Vec<Part>,
    /// The arm of each block that is reached by going back to the dispatch.
    pub arms: BTreeMap<BlockId, Arm>,
}

#[derive(Debug)]
pub struct Part {
    /// The arms that this part serves, rising.
    pub arms: Vec<Arm>,
    pub body: Vec<Node>,
    /// Whether the body has a [`Node::Redispatch`].
    pub redispatches: bool,
}

impl Structured {
    /// Whether the script needs no dispatch beyond the one on its resume point.
    pub fn is_direct(&self) -> bool {
        self.arms.is_empty()
    }
}

pub fn structure<D: Dialect>(function: &Function<D>) -> Structured {
    let ranges = split::split(function);
    let part_of = |block: BlockId| ranges.partition_point(|range| range.end <= block.0);
    let mut entries = vec![Vec::new(); ranges.len()];
    for (number, &(_, block)) in (0..).zip(&function.resume_points) {
        entries[part_of(block)].push((Arm(number), block));
    }
    let mut arms = Arms { of_block: BTreeMap::new(), next: function.resume_points.len() as u32 };
    let mut imports = vec![BTreeSet::new(); ranges.len()];
    for block in function.block_ids() {
        for target in function[block]
            .terminator
            .successors()
            .filter(|&target| part_of(target) != part_of(block))
        {
            imports[part_of(target)].insert(target);
        }
    }

    let mut parts = Vec::new();
    for ((range, mut entries), imports) in ranges.iter().zip(entries).zip(imports) {
        let blocks: Vec<_> = range.clone().map(BlockId).collect();
        imports.into_iter().for_each(|block| arms.add(block, &mut entries));
        // Each round cuts the edges into at least one more block, so there are few and they end.
        let mut cut = BTreeSet::new();
        let body = loop {
            let cfg = Cfg::new(function, &blocks, entries.iter().copied(), |target| {
                !cut.contains(&target)
            });
            let attempt = Analysis::new(function, &cfg).and_then(|analysis| {
                let body = flatten::flatten(translate::translate(function, &analysis, &cut));
                nesting::check(body, |block| analysis.can_cut(block))
            });
            match attempt {
                Ok(body) => break body,
                Err(more) => {
                    more.iter().for_each(|&block| arms.add(block, &mut entries));
                    cut.extend(more);
                }
            }
        };
        let mut served: Vec<_> = entries.iter().map(|entry| entry.0).collect();
        served.sort();
        parts.push(Part { arms: served, body, redispatches: !cut.is_empty() });
    }
    Structured { parts, arms: arms.of_block }
}

struct Arms {
    of_block: BTreeMap<BlockId, Arm>,
    next: u32,
}

impl Arms {
    /// Gives `block` an arm: the resume point that it is, if it is one.
    fn add(&mut self, block: BlockId, entries: &mut Vec<(Arm, BlockId)>) {
        let arm =
            entries.iter().find(|entry| entry.1 == block).map(|entry| entry.0).unwrap_or_else(
                || {
                    entries.push((Arm(self.next), block));
                    self.next += 1;
                    Arm(self.next - 1)
                },
            );
        self.of_block.insert(block, arm);
    }
}
