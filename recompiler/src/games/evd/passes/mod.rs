//! From one block for each command to what is emitted.

mod batch;
mod fold;
mod fuse;
mod sleep;

use super::dialect::Evd;
use crate::ir::Function;
use crate::passes;

/// Every pass, in order.
pub fn optimize(function: &mut Function<Evd>) {
    passes::run(function, "fold_constants", fold::fold_constants);
    passes::simplify(function);
    passes::run(function, "batch_commands", batch::batch_commands);
    passes::run(function, "find_waiting_loops", sleep::find_waiting_loops);
    passes::run(function, "fuse_pauses", fuse::fuse_pauses);
}
