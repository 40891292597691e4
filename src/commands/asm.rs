use std::path::{Path, PathBuf};
use std::process::ExitCode;

use evrecomp::Error;
use evrecomp::asm::{MAX_SOURCE_BYTES, assemble};
use evrecomp::text::printable;
use evrecomp_common::{notify, read};

use crate::output::{self, Force};

/// Assemble a text into an EVD file or an event.dat
#[derive(clap::Args)]
#[command(after_help = "Example:\n  evrecomp asm samples/mm2/event.evasm -o hearth.dat")]
pub struct Args {
    /// The assembly text (.evasm)
    source: PathBuf,
    /// The file to write; it is left alone if the text has errors
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    force: Force,
}

impl Args {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let text =
            read::text(&self.source, MAX_SOURCE_BYTES as u64).map_err(Error::io(&self.source))?;
        match assemble(&text) {
            Ok(assembled) => output::write(
                self.force.output(&self.output),
                &assembled.bytes,
                vec![&self.source],
            )?,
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
