use std::collections::HashSet;
use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use evrecomp::input::{Loader, Source, beside, has_extension};
use evrecomp::text::printable;
use evrecomp::{Diagnostic, Error};
use evrecomp_common::output::Output;
use evrecomp_common::write::Stdout;

use crate::input::InputArgs;
use crate::output::holds;
use crate::terminal;

/// Write each script of a game as a file of its own
#[derive(clap::Args)]
#[command(after_help = "Example:\n  evrecomp extract radiata.iso -o scripts")]
pub struct Args {
    /// A disc image, its extraction folder, or single files
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// The folder to write to; no file in it is ever replaced
    #[arg(short, long, alias = "out", value_name = "DIR")]
    output: PathBuf,
    #[command(flatten)]
    input: InputArgs,
}

impl Args {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let loaded = self.input.load(&self.inputs)?;
        let (game, sources) = (loaded.data.game, &loaded.data.sources);
        let extension = game.tool::<dyn Loader>()?.script_extension().with_context(|| {
            let help = "the other commands read its files as they are";
            format!("{game} has no script files to extract\n  help: {help}")
        })?;
        let path = |source: &Source| self.output.join(format!("{}.{extension}", source.name));
        let files: Vec<_> = sources.iter().map(|source| (path(source), source)).collect();
        let new = unwritten(&files)?;
        fs::create_dir_all(&self.output).map_err(Error::io(&self.output))?;
        for (path, source) in &new {
            Output::new(path, false).write(&source.bytes).map_err(Error::io(path))?;
        }
        Self::warn_of_strangers(&files, extension);
        let (count, folder) = (new.len(), printable(&self.output.to_string_lossy()));
        let kept = files.len() - count;
        writeln!(Stdout, "Scripts in {folder}: {count} written, {kept} already there")?;
        Ok(ExitCode::from(u8::from(loaded.has_errors())))
    }

    /// Scripts that were in the folder before would become part of the game when it is read back.
    fn warn_of_strangers(files: &[(PathBuf, &Source)], extension: &str) {
        let ours: HashSet<_> = files.iter().map(|(path, _)| path).collect();
        let paths = beside(&files[0].0, |path| has_extension(path, &[extension]));
        let warnings = paths.iter().filter(|path| !ours.contains(path)).map(|path| {
            Diagnostic::warning("other-script", "this script is not from the input")
                .in_file(path.display())
                .help("remove it, unless it should be built with the others")
        });
        terminal::report(&warnings.collect::<Vec<_>>());
    }
}

/// The files that are not there yet. Fails if something else is in the place of any.
fn unwritten<'a>(files: &'a [(PathBuf, &Source)]) -> Result<Vec<&'a (PathBuf, &'a Source)>, Error> {
    let (present, new): (Vec<_>, Vec<_>) =
        files.iter().partition(|(path, _)| path.symlink_metadata().is_ok());
    let differing = present.iter().filter(|(path, source)| !holds(path, &source.bytes));
    let errors = Vec::from_iter(differing.map(|(path, _)| {
        Diagnostic::error("in-the-way", "this exists, with other content, so nothing was written")
            .in_file(path.display())
            .help("move it away, or extract to another folder")
    }));
    if errors.is_empty() { Ok(new) } else { Err(Error::Input(errors)) }
}
