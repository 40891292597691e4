//! Structures a script as it runs from start to end, for source style.
//!
//! What has no
//! structured form is a section of its own, reached by `goto!`: code that only a marker leads to, a
//! second way into a loop, too deep a nest, and the rest of a very long script.

use std::collections::BTreeSet;

use super::awaiting::{Awaiting, Step, with_waits};
use super::{Analysis, Node, nesting, translate};
use crate::ir::cfg::Cfg;
use crate::ir::{Arm, BlockId, Dialect, Function, Statement, Terminator};

/// The tree builder recurses on a section's length.
const MOST_BLOCKS: usize = 2000;

/// A script in the order in which it runs.
#[derive(Debug)]
pub struct Story<D: Dialect> {
    pub function: Function<Awaiting<D>>,
    /// The first begins at the start. None runs on into the next.
    pub sections: Vec<Vec<Node>>,
    /// Whether no section jumps to another.
    pub is_direct: bool,
    /// Whether a wait goes on at the first command.
    pub waits_at_start: bool,
}

pub fn story<D: Dialect>(script: &Function<D>) -> Story<D> {
    let mut function = with_waits(script);
    let mut cuts = BTreeSet::new();
    // Each round begins a section at one more block at least, so they end.
    loop {
        let sections = partition(&function, &cuts);
        let mut home = vec![0; function.blocks.len()];
        for (index, section) in sections.iter().enumerate() {
            section.iter().for_each(|block| home[block.index()] = index);
        }
        let mut labelled = BTreeSet::new();
        for &block in sections.iter().flatten() {
            let leaves = |target: &BlockId| home[target.index()] != home[block.index()];
            labelled.extend(function[block].terminator.successors().filter(leaves));
        }
        for &block in &labelled {
            let label = Statement { offset: function[block].offset, op: Step::Label(block) };
            function[block].statements.insert(0, label);
        }
        let (mut bodies, known) = (Vec::new(), cuts.len());
        for section in &sections {
            let cfg =
                Cfg::new(&function, &sorted(&function, section), [(Arm(0), section[0])], |_| true);
            let body = Analysis::new(&function, &cfg).and_then(|analysis| {
                let body = translate::translate(&function, &analysis, &BTreeSet::new());
                nesting::check(body, |block| block != section[0])
            });
            match body {
                Ok(body) => bodies.push(body),
                Err(more) => cuts.extend(more),
            }
        }
        if cuts.len() == known {
            let waits_at_start = script.blocks.iter().any(|block| {
                matches!(block.terminator, Terminator::Yield { resume, .. } if script.resume_point(resume) == Arm(0))
            });
            return Story {
                function,
                sections: bodies,
                is_direct: labelled.is_empty(),
                waits_at_start,
            };
        }
        labelled.iter().for_each(|&block| _ = function[block].statements.remove(0));
    }
}

fn sorted<D: Dialect>(function: &Function<D>, blocks: &[BlockId]) -> Vec<BlockId> {
    let mut blocks = blocks.to_vec();
    blocks.sort_by_key(|&block| (function[block].offset, block));
    blocks
}

/// The blocks of each section, with the one that begins it first.
fn partition<D: Dialect>(function: &Function<D>, cuts: &BTreeSet<BlockId>) -> Vec<Vec<BlockId>> {
    let by_offset = |block: BlockId| (function[block].offset, block);
    let (mut sections, mut taken) = (Vec::new(), vec![false; function.blocks.len()]);
    let mut points = function.resume_points.iter().map(|point| point.1);
    let mut reached = BTreeSet::new();
    while let Some(first) = reached.pop_first().map(|(_, block)| block).or_else(|| points.next()) {
        let (mut section, mut pending) = (Vec::new(), BTreeSet::from([by_offset(first)]));
        while let Some((offset, block)) = pending.pop_first() {
            if block != first && (cuts.contains(&block) || section.len() == MOST_BLOCKS) {
                reached.insert((offset, block));
            } else if !std::mem::replace(&mut taken[block.index()], true) {
                section.push(block);
                pending.extend(function[block].terminator.successors().map(by_offset));
            }
        }
        sections.extend((!section.is_empty()).then_some(section));
    }
    sections
}
