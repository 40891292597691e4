use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, ensure};
use evrecomp::asm::{MAX_SOURCE_BYTES, assemble};
use evrecomp::text::printable;
use evrecomp_headless::jobs::Stdout;
use evrecomp_headless::notify;

/// Assemble a text into an EVD file or an event.dat
#[derive(clap::Args)]
#[command(after_help = "Example:\n  evrecomp asm samples/mm2/event.evasm -o event.dat")]
pub struct Args {
    /// The assembly text (.evasm)
    source: PathBuf,
    /// The file to write; it is left alone if the text has errors
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

impl Args {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let text = String::from_utf8(read(&self.source, MAX_SOURCE_BYTES)?)
            .with_context(|| format!("{}: save it as UTF-8 text", shown(&self.source)))?;
        match assemble(&text) {
            Ok(assembled) => write(&self.source, &self.output, &assembled.bytes)?,
            Err(errors) => {
                for error in errors {
                    notify!("error: {}", error.in_file(self.source.display()));
                }
                return Ok(ExitCode::FAILURE);
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}

pub fn shown(path: &Path) -> String {
    printable(&path.display().to_string())
}

/// Reads a whole file of at most `limit` bytes.
pub fn read(path: &Path, limit: usize) -> anyhow::Result<Vec<u8>> {
    use std::io::Read;
    let read = || {
        let (file, mut bytes) = (fs::File::open(path)?, Vec::new());
        let fits = |length: u64| length <= limit as u64;
        let too_large = format!("the file has over {limit} bytes");
        ensure!(fits(file.metadata()?.len()), too_large);
        ensure!(fits(file.take(limit as u64 + 1).read_to_end(&mut bytes)? as u64), too_large);
        Ok(bytes)
    };
    read().with_context(|| shown(path))
}

/// Replaces `output` in one step, so that a failure leaves the old file whole.
pub fn write(input: &Path, output: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    let write = || {
        if output == Path::new("-") {
            return Ok(Stdout.write_all(bytes).and_then(|()| Stdout.flush())?);
        }
        let Ok(old) = fs::metadata(output) else { return Ok(fs::write(output, bytes)?) };
        if !old.is_file() {
            return Ok(fs::write(output, bytes)?);
        }
        let target = output.canonicalize()?;
        let is_input = input.canonicalize().is_ok_and(|input| input == target);
        ensure!(!is_input, "this is the input; write to another file");
        ensure!(!old.permissions().readonly(), "the file is read-only");
        let mut new = tempfile::NamedTempFile::new_in(target.parent().unwrap_or(&target))?;
        new.write_all(bytes)?;
        new.as_file().set_permissions(old.permissions())?;
        new.persist(&target)?;
        Ok(())
    };
    write().with_context(|| shown(output))
}
