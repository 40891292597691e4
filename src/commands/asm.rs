use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

use evrecomp::asm::{Assembly, MAX_SOURCE_BYTES, assemble_among};
use evrecomp::tools::check;
use evrecomp::{Diagnostic, Error};
use evrecomp_common::{notify, read};

use crate::input::games;
use crate::output::{self, Force};
use crate::terminal;

/// Assemble a text into a game's own file
#[derive(clap::Args)]
#[command(after_help = "Example:\n  evrecomp asm samples/mm2/event.evasm -o hearth.dat")]
pub struct Args {
    /// The assembly text (.evasm)
    source: PathBuf,
    /// The file to write, or the folder if there are several; left alone if the text has errors
    #[arg(short, long, value_name = "PATH")]
    output: PathBuf,
    #[command(flatten)]
    force: Force,
}

impl Args {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let text =
            read::text(&self.source, MAX_SOURCE_BYTES as u64).map_err(Error::io(&self.source))?;
        let in_source = |finding: &Diagnostic| finding.clone().in_file(self.source.display());
        let assembled = match assemble_among(games(), &text) {
            Ok(assembled) => assembled,
            Err(errors) => {
                errors.iter().for_each(|error| notify!("error: {}", in_source(error)));
                return Ok(ExitCode::FAILURE);
            }
        };
        let mut warnings: Vec<_> = assembled.warnings.iter().map(in_source).collect();
        warnings.extend(check::assembled(&assembled, &self.source, &self.output));
        terminal::report(&warnings);
        self.write(assembled.game.tool::<dyn Assembly>()?.files(&assembled, &self.output)?)?;
        Ok(ExitCode::SUCCESS)
    }

    /// Writes no file unless all may be written.
    fn write(&self, files: Vec<(PathBuf, Vec<u8>)>) -> Result<(), Error> {
        if files.iter().any(|(path, _)| path.parent() == Some(&self.output))
            && !self.output.exists()
        {
            fs::create_dir(&self.output).map_err(Error::io(&self.output))?;
        }
        for (path, bytes) in &files {
            let output = self.force.output(path);
            output::check([&output], vec![&self.source])?;
            if !output::holds(path, bytes) {
                output.check_way(None).map_err(Error::io(path))?;
            }
        }
        files.iter().try_for_each(|(path, bytes)| {
            output::write(self.force.output(path), bytes, vec![&self.source])
        })
    }
}
