//! The pipeline for one EVD file.

use evrecomp_runtime::ContentHash;

use super::dialect::Question;
use super::{File, INLINE_SEEK_ROWS};
use crate::Diagnostic;
use crate::games::evd;
use crate::pipeline::{Job, Translation};

pub(crate) fn translate(
    job: &Job<'_>,
    index: usize,
    hash: ContentHash,
) -> Result<Translation, Diagnostic> {
    let source = &job.data.sources[index];
    let file =
        File::parse_for_lifting(&source.bytes).map_err(|error| error.in_file(&source.origin))?;
    let mut function = evd::lift(&file, &job.instrumentation(index, 0), INLINE_SEEK_ROWS);
    let commands = function.commands().count();
    let diagnostics =
        job.stray_hooks(index, 0, &function, |test| matches!(test.question, Question::Hook(_)));
    evd::optimize(&mut function);
    let (patch, is_patched) = (job.patches.replacement(index, 0), job.patches.touches(index));
    let module = super::emit::module(&file, hash, &function, job.names, patch, is_patched);
    Ok(Translation { module, commands, diagnostics })
}
