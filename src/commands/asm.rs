use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use evrecomp::asm::{Assembly, MAX_SOURCE_BYTES, assemble_among, assemble_with_names};
use evrecomp::config::Config;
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
    /// Take names that the text does not define from this file [default: the evrecomp.toml beside it]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
}

impl Args {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let text =
            read::text(&self.source, MAX_SOURCE_BYTES as u64).map_err(Error::io(&self.source))?;
        let in_source = |finding: &Diagnostic| finding.clone().in_file(self.source.display());
        // A text that stands alone needs no configuration, not even a sound one.
        let mut config = Ok(Config::default());
        let assembled = assemble_among(games(), &text).or_else(|_| {
            assemble_with_names(games(), &text, &mut |game| {
                config =
                    Config::find(self.config.as_deref(), std::slice::from_ref(&self.source), game);
                config.as_ref().map(|config| config.symbols.clone()).unwrap_or_default()
            })
        });
        let config = config?;
        let assembled = match assembled {
            Ok(assembled) => assembled,
            Err(errors) => {
                errors.iter().for_each(|error| notify!("error: {}", in_source(error)));
                return Ok(ExitCode::FAILURE);
            }
        };
        let mut warnings: Vec<_> = assembled.warnings.iter().map(in_source).collect();
        warnings.extend(check::assembled(&assembled, &self.source, &self.output));
        terminal::report(&warnings);
        let files = assembled.game.tool::<dyn Assembly>()?.files(&assembled, &self.output)?;
        self.write(files, config.files().chain([&self.source]).map(AsRef::as_ref).collect())?;
        Ok(ExitCode::SUCCESS)
    }

    /// Writes no file unless all may be written.
    fn write(&self, files: Vec<(PathBuf, Vec<u8>)>, read: Vec<&Path>) -> Result<(), Error> {
        if files.iter().any(|(path, _)| path.parent() == Some(&self.output))
            && !self.output.exists()
        {
            fs::create_dir(&self.output).map_err(Error::io(&self.output))?;
        }
        for (path, bytes) in &files {
            let output = self.force.output(path);
            output::check([&output], read.clone())?;
            if !output::holds(path, bytes) {
                output.check_way(None).map_err(Error::io(path))?;
            }
        }
        files.iter().try_for_each(|(path, bytes)| {
            output::write(self.force.output(path), bytes, read.clone())
        })
    }
}
