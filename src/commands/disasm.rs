use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, bail, ensure};
use evrecomp::asm::disassemble;
use evrecomp::config::Config;
use evrecomp::frontend::evd::MAX_FILE_BYTES;
use evrecomp::input::mm2::{amiga, dos};
use evrecomp::{Error, Game};
use evrecomp_common::read;

use super::asm::shown;
use crate::output::{self, Force};

/// Print an EVD file or an event.dat as text that `asm` turns back into the same bytes
#[derive(clap::Args)]
#[command(after_help = "Example:\n  evrecomp disasm event.dat -o event.evasm")]
pub struct Args {
    /// One EVD file, or the Amiga event.dat
    file: PathBuf,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    /// Take names from this file [default: evrecomp.toml beside the input]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Read the file as this game's, whatever it holds: evd or mm2
    #[arg(long)]
    game: Option<Game>,
}

impl Args {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        ensure!(
            !self.file.is_dir(),
            "{} is a folder\n  help: name one file, or use `evrecomp show FOLDER SCRIPT --as asm`",
            shown(&self.file)
        );
        let bytes =
            read::bytes(&self.file, MAX_FILE_BYTES as u64).map_err(Error::io(&self.file))?;
        let game = self.game.map_or_else(|| recognise(&bytes), Ok);
        let game = game.with_context(|| shown(&self.file))?;
        let config = Config::find(self.config.as_deref(), std::slice::from_ref(&self.file))?;
        let text = disassemble(game, &bytes, &config.symbols);
        let read = [&self.file].into_iter().chain(&config.path).chain(&config.patch_file);
        let output = self.force.output(self.output.unwrap_or("-".into()));
        output::write(output, text.as_bytes(), read.map(AsRef::as_ref).collect())?;
        Ok(ExitCode::SUCCESS)
    }
}

fn recognise(bytes: &[u8]) -> anyhow::Result<Game> {
    let head = &bytes[..bytes.len().min(amiga::HEADER_BYTES)];
    if head.starts_with(b"EVD") {
        Ok(Game::Evd)
    } else if amiga::is_header(head) {
        Ok(Game::Mm2)
    } else if dos::Half::of_header(head).is_some() {
        bail!(
            "this is a packed file of the DOS release, which `asm` cannot write back\n  \
             help: read its scripts with `evrecomp show`"
        )
    } else {
        bail!(
            "this is neither an EVD file nor an Amiga event.dat\n  \
             help: if it is a damaged one, say which with `--game evd` or `--game mm2`"
        )
    }
}
