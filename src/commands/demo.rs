use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;
use evrecomp::Game;
use evrecomp::output::{embedded_files, write_folder};
use evrecomp_headless::jobs::Stdout;
use include_dir::{Dir, include_dir};

use crate::terminal::quoted;

static SAMPLES: [(Game, Dir<'static>); 2] = [
    (Game::Evd, include_dir!("$CARGO_MANIFEST_DIR/samples/evd")),
    (Game::Mm2, include_dir!("$CARGO_MANIFEST_DIR/samples/mm2")),
];

/// Build, verify and play the two sample games
#[derive(clap::Args)]
#[command(after_help = "Example:\n  evrecomp demo -o demo")]
pub struct Args {
    /// Keep the samples and their crates in this folder, to read and play with
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
}

impl Args {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let temporary = tempfile::tempdir()?;
        let root = self.output.as_deref().unwrap_or(temporary.path());
        for (game, files) in &SAMPLES {
            let (sample, code) = (root.join(game.id()), root.join(format!("{}-rust", game.id())));
            write_folder(&sample, &embedded_files(files, ""), "evrecomp.toml")?;
            let (word, movie) = (Path::new, sample.join("demo.movie"));
            let steps: [&[&Path]; 3] = [
                &[word("build"), &sample, word("-o"), &code],
                &[word("verify"), &sample, word("--min-coverage"), word("100")],
                &[
                    word("replay"),
                    &sample,
                    &movie,
                    word("--engine"),
                    word("both"),
                    word("--transcript"),
                ],
            ];
            for arguments in steps {
                let shown: Vec<_> = arguments.iter().map(|argument| quoted(argument)).collect();
                writeln!(Stdout, "\n$ evrecomp {}", shown.join(" "))?;
                let words = arguments.iter().map(OsString::from);
                let code = crate::Cli::try_parse_from(
                    [OsString::from("evrecomp")].into_iter().chain(words),
                )?
                .command
                .run()?;
                if code != ExitCode::SUCCESS {
                    return Ok(code);
                }
            }
        }
        let hint =
            if self.output.is_some() { "" } else { " `evrecomp demo -o DIR` keeps the files." };
        writeln!(Stdout, "\nBoth quests were finished, alike on both engines.{hint}")?;
        Ok(ExitCode::SUCCESS)
    }
}
