//! Lists a lifted script's edges as the interpreter would see them: from command to command.

use std::collections::BTreeMap;

use evrecomp_headless::verify::{Edge, GATE, Target};

use crate::ir::{Block, BlockId, Dialect, Function, Terminator};

/// What the shared IR cannot know of a game's edges.
pub trait Ends: Dialect {
    fn target(exit: &Self::Exit) -> Target;

    /// Whether the block can also end the script with a fault, besides what its terminator does.
    fn can_fault(block: &Block<Self>) -> bool;
}

/// Every edge in order, and whether it might be taken. `is_open` says that of a block's successor.
pub fn edges<D: Ends>(
    function: &Function<D>,
    is_open: impl Fn(BlockId, usize) -> bool,
) -> Vec<(Edge, bool)> {
    let reachable = reachable(function, &is_open);
    let commands = function
        .block_ids()
        .filter(|&id| function[id].starts_command)
        .map(|id| (id, function[id].offset));
    let gates = function
        .resume_points
        .iter()
        .filter(|point| !function[point.1].starts_command)
        .map(|point| (point.1, GATE));
    let mut edges = BTreeMap::new();
    for (first, from) in commands.chain(gates) {
        let mut add = |holds, to, is_feasible| {
            *edges.entry(Edge { from, holds, to }).or_default() |= is_feasible
        };
        let mut pending = vec![(first, None)];
        while let Some((id, holds)) = pending.pop() {
            let (block, is_reached) = (&function[id], reachable[id.index()]);
            if D::can_fault(block) {
                add(holds, Target::Fault, is_reached);
            }
            match &block.terminator {
                Terminator::Yield { resume, .. } => add(holds, Target::Yield(*resume), is_reached),
                Terminator::Return(exit) => add(holds, D::target(exit), is_reached),
                _ => {}
            }
            for (index, next) in block.terminator.successors().enumerate() {
                let holds = if let Terminator::Branch { .. } = block.terminator {
                    Some(index == 0)
                } else {
                    holds
                };
                match function[next].starts_command {
                    true => add(
                        holds,
                        Target::Command(function[next].offset),
                        is_reached && is_open(id, index),
                    ),
                    false => pending.push((next, holds)),
                }
            }
        }
    }
    edges.into_iter().collect()
}

/// For each block, whether open edges lead to it from a resume point.
pub fn reachable<D: Dialect>(
    function: &Function<D>,
    is_open: impl Fn(BlockId, usize) -> bool,
) -> Vec<bool> {
    let mut reached = vec![false; function.blocks.len()];
    let mut pending: Vec<_> = function.resume_points.iter().map(|point| point.1).collect();
    while let Some(block) = pending.pop() {
        if !std::mem::replace(&mut reached[block.index()], true) {
            let successors = function[block].terminator.successors().enumerate();
            pending.extend(
                successors.filter(|&(index, _)| is_open(block, index)).map(|(_, next)| next),
            );
        }
    }
    reached
}
