//! Divides a long script into parts, because rustc's time grows faster than a function's length.

use std::ops::Range;

use crate::ir::{Dialect, Function};

/// A part ends at the first place after this weight where no edge crosses...
const ENOUGH: usize = 300;
/// ...or here, whatever crosses.
const TOO_MUCH: usize = 600;

/// Consecutive ranges of block numbers that cover the function.
pub fn split<D: Dialect>(function: &Function<D>) -> Vec<Range<u32>> {
    // Summed up to a block, this is how many edges cross the boundary after it.
    let mut crossings = vec![0i32; function.blocks.len()];
    for block in function.block_ids() {
        for target in function[block].terminator.successors() {
            crossings[block.min(target).index()] += 1;
            crossings[block.max(target).index()] -= 1;
        }
    }
    let mut parts = Vec::new();
    let (mut start, mut weight, mut open) = (0, 0, 0);
    for block in function.block_ids() {
        weight += function[block].statements.len()
            + function[block].terminator.successors().count().max(1);
        open += crossings[block.index()];
        if weight >= if open == 0 { ENOUGH } else { TOO_MUCH }
            || block.index() + 1 == function.blocks.len()
        {
            parts.push(start..block.0 + 1);
            (start, weight) = (block.0 + 1, 0);
        }
    }
    parts
}
