//! The pipeline for one MM2 record.

use evrecomp_runtime::ContentHash;
use evrecomp_runtime::mm2::RecordId;

use super::dialect::Test;
use super::lift;
use crate::pipeline::limits;
use crate::pipeline::{Job, Translation};
use crate::{Diagnostic, passes};

pub(crate) fn translate(
    job: &Job<'_>,
    index: usize,
    hash: ContentHash,
) -> Result<Translation, Diagnostic> {
    let (source, record) = (&job.data.sources[index], job.data.record(index));
    let (mut scripts, mut commands, mut diagnostics) = (Vec::new(), 0, Vec::new());
    for (record, (number, start)) in
        record.iter().flat_map(|record| record.scripts().map(move |script| (record, script)))
    {
        let name = format!("{}_{number:02}", source.name);
        let function = (job.tracing || !record.is_empty_script(start)).then(|| {
            let mut function = lift(record, start, &job.instrumentation(index, number));
            commands += function
                .commands()
                .filter(|at| record.bytes.get(at.0 as usize) != Some(&0xFF))
                .count();
            diagnostics.extend(
                job.stray_hooks(index, number, &function, |test| matches!(test, Test::Hook(_))),
            );
            passes::simplify(&mut function);
            function
        });
        limits::check_record(&source.name, commands)
            .map_err(|error| error.in_file(&source.origin))?;
        let (symbol, patch) =
            (job.config.symbols.script_symbol(&name), job.patches.replacement(index, number));
        scripts.push(super::emit::Script { function, symbol, patch });
    }
    let (kind, is_patched) = (RecordId(index as u8).into(), job.patches.touches(index));
    let module = super::emit::module(record.as_ref(), kind, hash, &scripts, job.names, is_patched);
    Ok(Translation { module, commands, diagnostics })
}
