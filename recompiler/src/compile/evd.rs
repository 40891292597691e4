//! The pipeline for one EVD file.

use evrecomp_runtime::ContentHash;

use super::{Job, Translation};
use crate::frontend::evd::dialect::{Exit, Question};
use crate::frontend::evd::{self, File, INLINE_SEEK_ROWS};
use crate::ir::Terminator;
use crate::{Diagnostic, Place, emit};

pub fn translate(
    job: &Job<'_>,
    index: usize,
    hash: ContentHash,
) -> Result<Translation, Diagnostic> {
    let source = &job.data.sources[index];
    let file = File::parse(&source.bytes).map_err(|error| error.in_file(&source.origin))?;
    let mut function = evd::lift(&file, &job.instrumentation(index, 0), INLINE_SEEK_ROWS);
    let commands = function.commands().count();
    let mut diagnostics =
        job.stray_hooks(index, 0, &function, |test| matches!(test.question, Question::Hook(_)));
    evd::optimize(&mut function);

    let faulting = function
        .blocks
        .iter()
        .filter(|block| matches!(block.terminator, Terminator::Return(Exit::Fault(_))));
    let mut faults: Vec<_> = faulting.map(|block| block.last_offset).collect();
    faults.sort();
    faults.dedup();
    diagnostics.extend(faults.into_iter().map(|offset| {
        let warning = Diagnostic::warning(
            "fault",
            format!("the script can reach {offset}, where no whole command lies"),
        );
        let warning = warning
            .in_file(&source.origin)
            .help("it compiles to a fault, which is harmless unless it runs");
        match u64::try_from(offset.0) {
            Ok(offset) => warning.at(Place::Offset(offset)),
            Err(_) => warning,
        }
    }));
    let (patch, is_patched) = (job.patches.replacement(index, 0), job.patches.touches(index));
    let module = emit::evd::module(&file, hash, &function, job.names, patch, is_patched);
    Ok(Translation { module, commands, diagnostics })
}
