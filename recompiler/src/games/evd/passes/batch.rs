//! Joins engine commands with nothing between them, so that a run costs one call.

use crate::games::evd::dialect::{Evd, Op};
use crate::ir::Function;

pub fn batch_commands(function: &mut Function<Evd>) {
    for block in &mut function.blocks {
        block.statements.dedup_by(|later, earlier| match (&mut earlier.op, &mut later.op) {
            (Op::Engine(run), Op::Engine(more)) => {
                run.append(more);
                true
            }
            _ => false,
        });
    }
}
