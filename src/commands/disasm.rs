use std::path::PathBuf;
use std::process::ExitCode;

use evrecomp::asm::{Assembly, Binary, disassemble_release, no_assembler};
use evrecomp::config::Config;
use evrecomp::{Diagnostic, Error, Game};

use crate::input::{game_parser, games};
use crate::output::{self, Force};

/// Print a game's file as text that `asm` turns back into it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  evrecomp disasm event.dat -o event.evasm")]
pub struct Args {
    /// One script file, a game's event file, or the folder of that
    #[arg(value_name = "INPUT")]
    input: PathBuf,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    /// Take names from this file [default: evrecomp.toml beside the input]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Read the file as this game's, whatever it holds
    #[arg(long, value_parser = game_parser(), ignore_case = true)]
    game: Option<Game>,
}

impl Args {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let (game, Binary { bytes, release, read }) = self.open()?;
        let mut config = Config::find(self.config.as_deref(), &read[..1], game)?;
        let (names, tables, warnings) = game.tool::<dyn Assembly>()?.names_beside(&read[0]);
        crate::terminal::report(&warnings);
        config.symbols.adopt(&names);
        let text = disassemble_release(game, release, &bytes, &config.symbols);
        let read = read.iter().chain(&tables).chain(config.files()).chain(&config.patch_file);
        let output = self.force.output(self.output.unwrap_or("-".into()));
        output::write(output, text.as_bytes(), read.map(AsRef::as_ref).collect())?;
        Ok(ExitCode::SUCCESS)
    }

    fn open(&self) -> Result<(Game, Binary), Error> {
        let games = self.game.as_ref().map_or(games(), std::slice::from_ref);
        let (chosen, mut options) = (games.len() == 1, Vec::new());
        for &game in games {
            let assembly = game.tool::<dyn Assembly>().and_then(|assembly| {
                assembly.assembler(None).map(|_| assembly).ok_or_else(|| no_assembler(game))
            });
            if assembly.is_err() && !chosen {
                continue;
            }
            match assembly?.open(&self.input, chosen)? {
                Some(binary) => return Ok((game, binary)),
                None => options.push(format!("`--game {}`", game.id())),
            }
        }
        let help = match self.input.is_dir() {
            true => "name one file, or use `evrecomp show FOLDER SCRIPT --as asm`".into(),
            false => format!(
                "if it is a damaged one, say which with {}; if it holds several, `evrecomp extract` takes them out",
                options.join(" or ")
            ),
        };
        let error = Diagnostic::error("unrecognised", "this is no file that has assembly text");
        Err(error.in_file(self.input.display()).help(help).into())
    }
}
