use std::io::{BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use evrecomp::text::printable;

use crate::input::InputArgs;

/// Show the scripts in a game's files
#[derive(clap::Args)]
#[command(after_help = "Example:\n  evrecomp list radiata.iso")]
pub struct Args {
    /// A disc image, a game's folder, or single files
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    input: InputArgs,
}

impl Args {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let loaded = self.input.load(&self.inputs)?;
        let mut out = BufWriter::new(std::io::stdout().lock());
        for source in &loaded.data.sources {
            writeln!(out, "{} {}", printable(&source.name), source.bytes.len())?;
        }
        out.flush()?;
        Ok(ExitCode::from(u8::from(loaded.has_errors())))
    }
}
