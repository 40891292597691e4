//! Gives each edge to a bare yield or return a copy of it: `return` reads better than a jump to one.

use crate::ir::{Block, BlockId, Dialect, Function, Terminator};

pub fn copy_exits<D: Dialect>(function: &mut Function<D>) {
    let bare: Vec<bool> = function.blocks.iter().map(Block::only_leaves).collect();
    let copy = |function: &mut Function<D>, exit: BlockId, offset| {
        if !bare[exit.index()] {
            return exit;
        }
        // The copy is placed with the block that leads to it.
        function.blocks.push(Block { offset, starts_command: false, ..function[exit].clone() });
        BlockId(function.blocks.len() as u32 - 1)
    };
    for id in function.block_ids() {
        let mut terminator = std::mem::replace(&mut function[id].terminator, Terminator::Goto(id));
        match terminator {
            Terminator::Goto(exit) if bare[exit.index()] => {
                (terminator, function[id].last_offset) =
                    (function[exit].terminator.clone(), function[exit].last_offset);
            }
            _ => {
                let offset = function[id].last_offset;
                terminator.retarget(|target| copy(function, target, offset));
            }
        }
        function[id].terminator = terminator;
    }
    for index in 0..function.resume_points.len() {
        let (offset, block) = function.resume_points[index];
        function.resume_points[index].1 = copy(function, block, offset);
    }
}
