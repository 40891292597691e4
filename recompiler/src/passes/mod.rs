//! Rewrites of the IR that hold for every game. Each takes linear time and keeps no stack.

mod exits;
mod explain;
mod merge;
mod prune;
mod short_circuit;
mod thread;

pub use explain::explain;

use crate::ir::{Dialect, Function};

/// Turns one block for each command into basic blocks that read well.
pub fn simplify<D: Dialect>(function: &mut Function<D>) {
    run(function, "thread_jumps", thread::thread_jumps);
    run(function, "prune", prune::prune);
    run(function, "merge_blocks", merge::merge_blocks);
    run(function, "short_circuit", short_circuit::short_circuit);
    run(function, "copy_exits", exits::copy_exits);
    run(function, "prune", prune::prune);
}

/// Runs a pass and, in tests and debug builds, checks what it left.
pub fn run<D: Dialect>(
    function: &mut Function<D>,
    name: &str,
    pass: impl FnOnce(&mut Function<D>),
) {
    pass(function);
    if cfg!(debug_assertions)
        && let Err(fault) = function.validate()
    {
        panic!("after the pass {name}: {fault}");
    }
}

/// How many edges and resume points lead to each block.
fn count_uses<D: Dialect>(function: &Function<D>) -> Vec<u32> {
    let mut uses = vec![0; function.blocks.len()];
    let edges = function.blocks.iter().flat_map(|block| block.terminator.successors());
    edges
        .chain(function.resume_points.iter().map(|point| point.1))
        .for_each(|block| uses[block.index()] += 1);
    uses
}
