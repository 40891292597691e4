//! The stages of `compile::compile` for one source, without the threads that it starts each time.

use evrecomp::config::Symbols;
use evrecomp::emit::{self, Names};
use evrecomp::games::mm2::Record;
use evrecomp::pipeline::Instrumentation;
use evrecomp::games::{evd, mm2};
use evrecomp::{Game, passes};
use evrecomp_runtime::ContentHash;
use evrecomp_runtime::mm2::RecordId;

pub fn compile_evd(file: &evd::File, tracing: bool) -> String {
    let instrumentation = Instrumentation { tracing, ..Default::default() };
    let mut function = evd::lift(file, &instrumentation, evd::INLINE_SEEK_ROWS);
    evd::optimize(&mut function);
    function.validate().unwrap();
    let names = Names::new(Game::Evd, &Symbols::default());
    emit::evd::module(file, ContentHash(0), &function, &names, None, false).text
}

pub fn compile_record(id: RecordId, bytes: &[u8], tracing: bool) -> String {
    let instrumentation = Instrumentation { tracing, ..Default::default() };
    let (record, mut scripts) = (Record::parse(bytes, id.into()), Vec::new());
    if let Some(record) = &record {
        for (_, start) in record.scripts() {
            let function = (tracing || !record.is_empty_script(start)).then(|| {
                let mut function = mm2::lift(record, start, &instrumentation);
                passes::simplify(&mut function);
                function.validate().unwrap();
                function
            });
            scripts.push(emit::mm2::Script { function, symbol: None, patch: None });
        }
    }
    let names = Names::new(Game::Mm2, &Symbols::default());
    emit::mm2::module(record.as_ref(), id.into(), ContentHash(0), &scripts, &names, false).text
}
