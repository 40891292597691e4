//! Errors and progress on standard error.

use std::io;
use std::process::ExitCode;

/// Reports the error that ended a command. A closed pipe, as with `| head`, is no error.
pub fn fail(error: &anyhow::Error) -> ExitCode {
    if error.downcast_ref::<io::Error>().is_some_and(|e| e.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    eprintln!("error: {error:#}");
    ExitCode::FAILURE
}
