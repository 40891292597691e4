//! Joins engine commands that follow each other directly, so that a run costs one call.

use crate::games::evd::dialect::{Evd, Op};
use crate::ir::Function;

pub fn batch_commands(function: &mut Function<Evd>) {
    for block in &mut function.blocks {
        block.statements.dedup_by(|later, earlier| match (&mut earlier.op, &mut later.op) {
            // The host works out each command's offset from the first, so there must be no gap.
            (Op::Engine(run), Op::Engine(more))
                if run.last().is_some_and(|last| last.end() == later.offset) =>
            {
                run.append(more);
                true
            }
            _ => false,
        });
    }
}
