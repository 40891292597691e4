//! Drops the blocks that nothing leads to, and numbers the rest in the order of their offsets.

use crate::ir::{BlockId, Dialect, Function};

pub fn prune<D: Dialect>(function: &mut Function<D>) {
    let mut reached = vec![false; function.blocks.len()];
    let mut pending: Vec<_> = function.resume_points.iter().map(|point| point.1).collect();
    let mut order = Vec::new();
    while let Some(block) = pending.pop() {
        if !std::mem::replace(&mut reached[block.index()], true) {
            order.push(block);
            pending.extend(function[block].terminator.successors());
        }
    }
    // Stable, so the blocks of one command stay in the order in which they were reached.
    order.sort_by_key(|&block| function[block].offset);

    let mut numbers = vec![BlockId(0); function.blocks.len()];
    order.iter().zip(0..).for_each(|(block, number)| numbers[block.index()] = BlockId(number));
    let mut old: Vec<_> = std::mem::take(&mut function.blocks).into_iter().map(Some).collect();
    function.blocks = order.iter().filter_map(|block| old[block.index()].take()).collect();
    for block in &mut function.blocks {
        block.terminator.retarget(|target| numbers[target.index()]);
    }
    for (_, block) in &mut function.resume_points {
        *block = numbers[block.index()];
    }
}
