//! Where the tools write: files that the user names, and streams that may have been closed.

use std::io::{self, Write};
use std::path::Path;

use crate::Error;

/// Like `eprintln!`, but it does not panic if nobody is reading any more.
#[doc(hidden)]
#[macro_export]
macro_rules! notify {
    ($($words:tt)*) => {{
        use std::io::Write;
        _ = writeln!(std::io::stderr(), $($words)*);
    }};
}

/// Standard output. What a closed pipe refuses is dropped, so `| head` cannot change an exit code.
pub struct Stdout;

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        unless_closed(io::stdout().write(bytes), bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        unless_closed(io::stdout().flush(), ())
    }
}

fn unless_closed<T>(result: io::Result<T>, instead: T) -> io::Result<T> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(instead),
        other => other,
    }
}

/// Refuses an output that cannot be written, or that would destroy one of `inputs`.
pub fn check_output<'a>(
    output: &Path,
    inputs: impl IntoIterator<Item = &'a Path>,
) -> Result<(), Error> {
    let (existing, real) = (output.metadata().ok(), output.canonicalize().ok());
    let is_output = |input: &Path| real.is_some() && input.canonicalize().ok() == real;
    let folder = real.as_deref().unwrap_or(output).parent();
    let folder = folder.filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    let cause = match existing {
        Some(found) if found.is_dir() => "this is a folder; name a file".into(),
        _ if inputs.into_iter().any(is_output) => {
            "this file is being read; write to another".into()
        }
        // A pipe or a device.
        Some(found) if !found.is_file() => return Ok(()),
        Some(found) if found.permissions().readonly() => "the file is read-only".into(),
        _ if !folder.is_dir() => "its folder does not exist".into(),
        _ => match tempfile::tempfile_in(folder) {
            Ok(_) => return Ok(()),
            Err(error) => format!("its folder cannot be written to: {}", error.kind()),
        },
    };
    Err(Error::in_file(output)(Error::Option(cause)))
}
