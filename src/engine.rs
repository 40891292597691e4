//! Gets a game onto an engine: the interpreter in this process, or a compiled driver program.

use std::process::ExitCode;

use evrecomp::Style;
use evrecomp::config::Config;
use evrecomp::input::{GameData, Loaded};
use evrecomp::pipeline::Options;
use evrecomp::tools::driver::{Cache, Driver, Progress};
use evrecomp::tools::statements::Statements;
use evrecomp_headless::jobs::{Engines, Job, Local};
use evrecomp_headless::notify;

use crate::terminal;

#[derive(clap::Args)]
pub struct PatchArgs {
    /// Run the original scripts, without the configuration's patches and hooks
    #[arg(long)]
    pub no_patches: bool,
}

impl PatchArgs {
    pub fn apply(&self, config: &mut Config) {
        if self.no_patches {
            config.patches.clear();
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum StyleChoice {
    /// State machines, which need no other crate
    #[default]
    Machine,
    /// `#[script] async fn`, which reads from top to bottom
    Source,
}

impl From<StyleChoice> for Style {
    fn from(choice: StyleChoice) -> Style {
        match choice {
            StyleChoice::Machine => Style::Machine,
            StyleChoice::Source => Style::Source,
        }
    }
}

/// The game with its patches, compiled, or from the cache if it has been before.
pub fn driver(data: &GameData, config: &Config, options: &Options) -> anyhow::Result<Driver> {
    let program = std::env::current_exe()?.metadata()?;
    let maker =
        format!("{} {} {:?}", env!("CARGO_PKG_VERSION"), program.len(), program.modified()?);
    let bar = terminal::progress("Translating", data.sources.len());
    let driver = Cache::open(include_str!("../Cargo.lock"))?.driver(
        data,
        config,
        options,
        &maker,
        &|progress| match progress {
            Progress::Translated => bar.inc(1),
            Progress::Waiting => bar.set_message("Waiting for another build"),
            Progress::Compiled(done, total) => {
                if done == 0 {
                    bar.suspend(|| {
                        notify!("Compiling with cargo; the result is kept for the next run.")
                    });
                }
                bar.set_message("Compiling");
                bar.set_length(total as u64);
                bar.set_position(done as u64);
            }
        },
    )?;
    Ok(driver)
}

/// Runs a job where its engines are. The exit code is 1 if a part of the input was left out.
pub fn run_job(
    loaded: &Loaded,
    config: &Config,
    job: Job,
    needs_compiled: bool,
) -> anyhow::Result<ExitCode> {
    terminal::report(&evrecomp::tools::check::warnings(loaded, config));
    let code = match needs_compiled {
        true => driver(&loaded.data, config, &Options::default())?.run_job(&loaded.data, job)?,
        false => {
            let statements = Statements::new(&loaded.data, &config.symbols).ok();
            let mut editor = crate::editor::editor();
            let local =
                Local { listing: statements.as_ref().map(|it| it as _), editor: Some(&mut editor) };
            job.run_with(&Engines { compiled: None, interpreted: loaded.data.interpret()? }, local)
        }
    };
    Ok(code.max(loaded.has_errors().into()).into())
}
