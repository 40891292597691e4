//! The threads on which scripts are compiled.

use std::sync::LazyLock;

use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

use crate::Diagnostic;

/// The structurer and the emitter recurse, to a bounded depth, in frames that are large in an
/// unoptimised build script.
const STACK_BYTES: usize = 64 << 20;

/// Runs `work` where it may use all cores and has the stack that compiling needs.
pub fn on_workers<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T, Diagnostic> {
    static WORKERS: LazyLock<Result<ThreadPool, ThreadPoolBuildError>> =
        LazyLock::new(|| ThreadPoolBuilder::new().stack_size(STACK_BYTES).build());
    WORKERS.as_ref().map(|workers| workers.install(work)).map_err(|cause| {
        Diagnostic::error("threads", format!("cannot start a thread for each core: {cause}"))
            .help("allow more memory or processes, or set RAYON_NUM_THREADS=1")
    })
}
