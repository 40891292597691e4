use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::ensure;
use evrecomp::asm::{MAX_SOURCE_BYTES, assemble};
use evrecomp::games::mm2::input::dos::Half;
use evrecomp::text::printable;
use evrecomp::tools::check;
use evrecomp::{Diagnostic, Error};
use evrecomp_common::{notify, read};

use crate::output::{self, Force};
use crate::terminal;

/// Assemble a text into an EVD file, an event.dat or the DOS pair
#[derive(clap::Args)]
#[command(after_help = "Example:\n  evrecomp asm samples/mm2/event.evasm -o hearth.dat")]
pub struct Args {
    /// The assembly text (.evasm)
    source: PathBuf,
    /// The file to write, or the folder for the DOS pair; left alone if the text has errors
    #[arg(short, long, value_name = "PATH")]
    output: PathBuf,
    #[command(flatten)]
    force: Force,
}

impl Args {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let text =
            read::text(&self.source, MAX_SOURCE_BYTES as u64).map_err(Error::io(&self.source))?;
        let assembled = match assemble(&text) {
            Ok(assembled) => assembled,
            Err(errors) => {
                for error in errors {
                    notify!("error: {}", error.in_file(self.source.display()));
                }
                return Ok(ExitCode::FAILURE);
            }
        };
        let in_source = |warning: &Diagnostic| warning.clone().in_file(self.source.display());
        let mut warnings: Vec<_> = assembled.warnings.iter().map(in_source).collect();
        warnings.extend(check::assembled(&assembled, &self.source, &self.output));
        terminal::report(&warnings);
        if let Some(files) = assembled.dos_files() {
            self.write_pair(files)?;
        } else {
            ensure!(
                !names_a_dos_file(&self.output),
                "{}: this is a file of the DOS release, and the text is not for DOS\n  \
                 help: name another file, or begin the text with `evasm 2 mm2 dos`",
                shown(&self.output)
            );
            output::write(self.force.output(&self.output), &assembled.bytes, vec![&self.source])?;
        }
        Ok(ExitCode::SUCCESS)
    }

    /// Writes neither file unless both may be written.
    fn write_pair(&self, files: [(&str, Vec<u8>); 2]) -> anyhow::Result<()> {
        let folder = match names_a_dos_file(&self.output) {
            true => folder_of(&self.output),
            false => &self.output,
        };
        let is_dat = folder.extension().is_some_and(|end| end.eq_ignore_ascii_case("dat"));
        ensure!(
            folder.is_dir() || !(folder.exists() || is_dat || folder == Path::new("-")),
            "{}: the text is for DOS, which has two event files\n  \
             help: name a folder for them, or remove `dos` from the first line to get an event.dat",
            shown(folder)
        );
        if !folder.is_dir() {
            fs::create_dir(folder).map_err(Error::io(folder))?;
        }
        let mut outputs = Vec::new();
        for (name, bytes) in &files {
            let path = find(folder, name)?.unwrap_or_else(|| folder.join(name));
            let output = self.force.output(&path);
            output::check([&output], vec![&self.source])?;
            if !read::bytes(&path, bytes.len() as u64).is_ok_and(|old| old == *bytes) {
                output.check_way(None).map_err(Error::io(&path))?;
            }
            outputs.push((output, bytes));
        }
        for (output, bytes) in outputs {
            output::write(output, bytes, vec![&self.source])?;
        }
        Ok(())
    }
}

fn names_a_dos_file(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    Half::BOTH.iter().any(|half| name.eq_ignore_ascii_case(half.file_name()))
}

pub fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The file of this name in any letter case, since copies of old games come in all of them.
pub fn find(folder: &Path, name: &str) -> anyhow::Result<Option<PathBuf>> {
    let entries = fs::read_dir(folder).map_err(Error::io(folder))?.flatten();
    let named = entries.filter(|entry| entry.file_name().eq_ignore_ascii_case(name));
    let mut found: Vec<_> = named.map(|entry| entry.path()).collect();
    ensure!(
        found.len() < 2,
        "{}: several files are named {name}, in different letter case\n  \
         help: move all but one to another folder",
        shown(folder)
    );
    Ok(found.pop())
}

pub fn shown(path: &Path) -> String {
    printable(&path.display().to_string())
}
