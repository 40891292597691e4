//! Appends each block to the only one that leads to it.

use crate::ir::{Dialect, Function, Terminator};

/// A longer block could not be split between functions.
const MOST_STATEMENTS: usize = 128;

pub fn merge_blocks<D: Dialect>(function: &mut Function<D>) {
    let uses = super::count_uses(function);
    for id in function.block_ids() {
        while let Terminator::Goto(next) = function[id].terminator
            && next != id
            && uses[next.index()] == 1
            && function[id].statements.len() + function[next].statements.len() <= MOST_STATEMENTS
        {
            // What is left of `next` leads only to itself, and nothing leads to it.
            let terminator =
                std::mem::replace(&mut function[next].terminator, Terminator::Goto(next));
            let (statements, last_offset) =
                (std::mem::take(&mut function[next].statements), function[next].last_offset);
            let joined = std::mem::take(&mut function[next].joined);
            let block = &mut function[id];
            block.statements.extend(statements);
            (block.terminator, block.last_offset, block.joined) = (terminator, last_offset, joined);
        }
    }
}
