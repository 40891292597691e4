use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use evrecomp::config::Config;
use evrecomp::output::write_folder;
use evrecomp::tools::inspect::{Catalogue, Coverage, report};
use evrecomp_headless::jobs::{Stdout, route_of};

use crate::headless::Opened;
use crate::input::InputArgs;
use crate::terminal::{self, count, quoted};

/// Write a site with every script's assembly, graph and Rust, to read without a server
#[derive(clap::Args)]
#[command(after_help = "Example:\n  evrecomp report event.dat -o report")]
pub struct Args {
    /// A disc image, a game's folder, or single files
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// The site's folder. Files that evrecomp did not write are never overwritten
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Mark what ran, from `verify --coverage` or `replay --trace`. May be repeated
    #[arg(long, value_name = "FILE")]
    coverage: Vec<PathBuf>,
    /// Draw the walk of this movie over the maps
    #[arg(long, value_name = "MOVIE")]
    route: Option<PathBuf>,
    /// Symbols, patches and hooks [default: the evrecomp.toml in or beside an input]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    input: InputArgs,
}

impl Args {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let mut coverage = Coverage::default();
        self.coverage.iter().try_for_each(|path| coverage.read(path))?;
        let loaded = self.input.load(&self.inputs)?;
        let config = Config::for_game(self.config.as_deref(), &self.inputs, &loaded)?;
        let opened = Opened { loaded, config };
        let route = match &self.route {
            Some(movie) => route_of(movie, &opened.loaded.data.interpret()?, &opened.knowledge())?,
            None => Vec::new(),
        };
        let Opened { loaded, config } = opened;
        let game = Catalogue::new(&loaded.data, &config.symbols);

        let bar = terminal::progress("Drawing", loaded.data.sources.len() + game.scripts.len());
        let report = report(&game, &config, &coverage, &route, &|| bar.inc(1))?;
        bar.set_message("Writing");
        write_folder(&self.output, &report.files, "index.html")?;
        drop(bar);

        terminal::report(&report.diagnostics);
        let bytes: usize = report.files.values().map(String::len).sum();
        writeln!(
            Stdout,
            "{}: {}, {}, {} in all.\nOpen {}",
            loaded.data.game,
            count(game.scripts.len(), "script"),
            count(report.warnings, "warning"),
            indicatif::DecimalBytes(bytes as u64),
            quoted(&self.output.join("index.html")),
        )?;
        Ok(ExitCode::from(u8::from(loaded.has_errors())))
    }
}
