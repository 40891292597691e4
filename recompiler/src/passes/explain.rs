//! Makes a script that was lifted with tracing explain each command.

use evrecomp_runtime::Offset;

use crate::ir::{Block, BlockId, Dialect, Explanation, Function, Notes, Statement, Terminator};

/// A test is explained on each of its edges, and any other command just after it is traced. The
/// branch of a command that `is_hooked` is the hook's, so it tells no outcome.
pub fn explain<D: Dialect>(
    function: &mut Function<D>,
    notes: &Notes,
    symbol: &str,
    is_hooked: impl Fn(Offset) -> bool,
) {
    let (count, mut edges) = (function.blocks.len(), Vec::new());
    for block in function.blocks.iter_mut().filter(|block| block.starts_command) {
        let offset = block.offset;
        let Some(note) = notes.get(&offset) else { continue };
        let statement = |holds| {
            let op = D::explain(Explanation { symbol: symbol.into(), note: note.clone(), holds });
            op.map(|op| Statement { offset, op })
        };
        match &mut block.terminator {
            Terminator::Branch { then, otherwise, .. } if note.is_test && !is_hooked(offset) => {
                for (target, holds) in [(then, true), (otherwise, false)] {
                    let edge = BlockId((count + edges.len()) as u32);
                    edges.push(Block {
                        offset,
                        starts_command: false,
                        statements: statement(Some(holds)).into_iter().collect(),
                        last_offset: offset,
                        joined: Vec::new(),
                        terminator: Terminator::Goto(std::mem::replace(target, edge)),
                    });
                }
            }
            _ => _ = block.statements.splice(1..1, statement(None)),
        }
    }
    function.blocks.extend(edges);
}
