//! Gets a game onto an engine: the interpreter in this process, or a compiled driver program.

use std::process::ExitCode;

use evrecomp::Error;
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
    /// Run the game's own scripts, although the configuration has patches or hooks
    #[arg(long)]
    pub no_patches: bool,
}

impl PatchArgs {
    /// Only a port can run patches, and a result without them says nothing about that port.
    pub fn check(&self, config: &Config) -> Result<(), Error> {
        let Some(patch) = config.patches.first().filter(|_| !self.no_patches) else {
            return Ok(());
        };
        let cause = "this command cannot run the configuration's patches and hooks".into();
        let help = "pass --no-patches for the game's own scripts; a port tests its patches with \
                    `evrecomp_headless::assert_movie`";
        Err(config.error("patch", patch.place, cause).help(help).into())
    }
}

/// The game's own scripts, compiled, or from the cache if they have been before.
pub fn driver(data: &GameData, config: &Config, options: &Options) -> anyhow::Result<Driver> {
    let config = Config { patches: Vec::new(), ..config.clone() };
    let program = std::env::current_exe()?.metadata()?;
    let maker =
        format!("{} {} {:?}", env!("CARGO_PKG_VERSION"), program.len(), program.modified()?);
    let bar = terminal::progress("Translating", data.sources.len());
    let driver = Cache::open(include_str!("../Cargo.lock"))?.driver(
        data,
        &config,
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
