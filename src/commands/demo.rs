use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context;
use clap::Parser;
use evrecomp::output::{embedded_files, write_folder};
use evrecomp_common::output::Output;
use evrecomp_headless::jobs::Stdout;
use include_dir::{Dir, include_dir};

use crate::terminal::quoted;

/// A folder for each game, named by its id.
static SAMPLES: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/samples");

/// Build, verify and play the sample games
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
        let has_movie = |files: &&Dir| files.contains(files.path().join("demo.movie"));
        let samples = crate::input::games()
            .iter()
            .filter_map(|game| Some((game, SAMPLES.get_dir(game.id()).filter(has_movie)?)));
        let samples: Vec<_> = samples.collect();
        anyhow::ensure!(!samples.is_empty(), "no game of this program has a sample to play");
        for (game, files) in samples {
            let (sample, code) = (root.join(game.id()), root.join(format!("{}-rust", game.id())));
            let tables = files.files().filter(|file| file.contents_utf8().is_none());
            let has_walls = files.contains(files.path().join("map.dat"));
            let files = embedded_files(files, "").into_iter();
            let files = files.map(|(path, text)| (path[game.id().len() + 1..].to_owned(), text));
            write_folder(&sample, &files.collect(), "evrecomp.toml")?;
            for table in tables {
                let path = root.join(table.path());
                if std::fs::read(&path).ok().as_deref() != Some(table.contents()) {
                    Output::new(&path, false)
                        .write(table.contents())
                        .with_context(|| quoted(&path))?;
                }
            }
            // Each run may find another route, so that one is not kept.
            let (movie, walk) = (sample.join("demo.movie"), temporary.path().join("walk.movie"));
            let steps: [(&str, &[&Path]); 5] = [
                ("build _ -o _", &[&sample, &code]),
                ("verify _ --min-coverage 100", &[&sample]),
                ("replay _ _ --engine both --transcript", &[&sample, &movie]),
                ("search _ --goal quest_done --time-limit 10 -o _", &[&sample, &walk]),
                ("replay _ _ --engine both", &[&sample, &walk]),
            ];
            for (line, paths) in steps.iter().filter(|it| has_walls || !it.1.contains(&&*walk)) {
                let (mut paths, mut words) =
                    (paths.iter(), Vec::from([OsString::from("evrecomp")]));
                let mut shown = String::from("evrecomp");
                for word in line.split(' ') {
                    let path = if word == "_" { paths.next() } else { None };
                    words.push(path.map_or(word.into(), OsString::from));
                    shown += &format!(" {}", path.map_or(word.into(), |path| quoted(path)));
                }
                writeln!(Stdout, "\n$ {shown}")?;
                let code = crate::Cli::try_parse_from(words)?.command.run()?;
                if code != ExitCode::SUCCESS {
                    return Ok(code);
                }
            }
        }
        let hint =
            if self.output.is_some() { "" } else { " `evrecomp demo -o DIR` keeps the files." };
        writeln!(Stdout, "\nEach quest was finished, alike on both engines.{hint}")?;
        Ok(ExitCode::SUCCESS)
    }
}
