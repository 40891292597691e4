use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::ensure;
use evrecomp::tools::statements::Statements;
use evrecomp_headless::jobs::{Job, Movie, TestJob};
use walkdir::WalkDir;

use crate::headless::{EitherEngine, GameArgs};
use crate::input::take_last;
use crate::terminal::quoted;

const INPUTS_HELP: &str =
    "A disc image, a game's folder, or single files; and last FOLDER, which has the movies";

/// Replay every movie in a folder, and say how much of the game they cover
///
/// A movie is run even if it was made with other scripts of the game, so that it can test a mod.
/// Exits with 1 if one fails.
#[derive(clap::Args)]
#[command(override_usage = "evrecomp test [OPTIONS] <INPUT>... <FOLDER>")]
#[command(mut_arg("inputs", |inputs| inputs.help(INPUTS_HELP)))]
#[command(after_help = "Examples:
  evrecomp test samples/mm2 samples/mm2
  evrecomp test my-mod movies --update")]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// What runs the scripts [default: interpreter, or compiled if there are patches]
    #[arg(long, value_enum)]
    engine: Option<EitherEngine>,
    /// Record the checkpoints again, in the movies themselves. Their other lines stay, and assertions must hold
    #[arg(long)]
    update: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(mut self) -> anyhow::Result<ExitCode> {
        let movies = movies(&take_last(&mut self.game.inputs, "FOLDER"))?;
        let game = self.game.open()?;
        let engine = self.engine.map_or(game.quickest_engine(), Into::into);
        let data = &game.loaded.data;
        let job = TestJob {
            knowledge: game.knowledge(),
            movies,
            engine,
            update: self.update,
            json: self.json,
            scripts: data.scripts().into_iter().map(|it| (it.name, it.source)).collect(),
            statements: Statements::new(data, &game.config.symbols)?.written(),
        };
        game.run(Job::Test(job), engine)
    }
}

/// The movies in and below a folder, by name, without hidden files. A file stands for itself.
fn movies(folder: &Path) -> anyhow::Result<Vec<Movie>> {
    let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    let is_hidden = |name: &std::ffi::OsStr| name.as_encoded_bytes().starts_with(b".");
    let is_movie = |path: &Path| {
        !path.is_dir() && path.extension().is_some_and(|end| end.eq_ignore_ascii_case("movie"))
    };
    let mut movies = Vec::new();
    for entry in entries.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry.file_name())) {
        let path: PathBuf = match entry {
            Ok(entry) => entry.into_path(),
            // A link that leads nowhere matters only if it is meant to be a movie.
            Err(error) if error.depth() > 0 && error.path().is_some_and(Path::is_symlink) => error
                .path()
                .filter(|path| !path.file_name().is_some_and(is_hidden))
                .map(Into::into)
                .unwrap_or_default(),
            Err(error) => return Err(error.into()),
        };
        if is_movie(&path) {
            let name = path.strip_prefix(folder).ok().filter(|_| folder.is_dir()).unwrap_or(&path);
            movies.push(Movie { name: name.to_string_lossy().into(), path });
        }
    }
    ensure!(
        !movies.is_empty(),
        "there is no .movie file in {}\n  help: record one with `evrecomp play` or `evrecomp search`",
        quoted(folder)
    );
    Ok(movies)
}
