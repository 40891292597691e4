//! Folds constant branches, and leads each edge past blocks that only jump on.

use crate::ir::{BlockId, Condition, Dialect, Function, Terminator};

pub fn thread_jumps<D: Dialect>(function: &mut Function<D>) {
    for block in &mut function.blocks {
        if let Terminator::Branch { condition: Condition::Constant(holds), then, otherwise } =
            block.terminator
        {
            block.terminator = Terminator::Goto(if holds { then } else { otherwise });
        }
    }
    let destinations = destinations(function);
    for block in &mut function.blocks {
        block.terminator.retarget(|target| destinations[target.index()]);
        if let Terminator::Branch { ref condition, then, otherwise } = block.terminator
            && then == otherwise
            && condition.tests().into_iter().all(D::is_pure)
        {
            block.terminator = Terminator::Goto(then);
        }
    }
    for (_, block) in &mut function.resume_points {
        *block = destinations[block.index()];
    }
}

/// For each block, the first one from there on that does something.
fn destinations<D: Dialect>(function: &Function<D>) -> Vec<BlockId> {
    let mut found: Vec<Option<BlockId>> = vec![None; function.blocks.len()];
    let mut path = Vec::new();
    for start in function.block_ids() {
        let mut block = start;
        while found[block.index()].is_none() {
            // Marking the block first ends the walk if the jumps form a cycle.
            found[block.index()] = Some(block);
            let empty = function[block].statements.is_empty();
            match function[block].terminator {
                Terminator::Goto(target) if empty => {
                    path.push(std::mem::replace(&mut block, target))
                }
                _ => break,
            }
        }
        let end = found[block.index()];
        path.drain(..).for_each(|passed| found[passed.index()] = end);
    }
    found.into_iter().flatten().collect()
}
