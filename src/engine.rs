//! Gets a game onto an engine: the interpreter in this process, or a compiled driver program.

use std::process::ExitCode;

use evrecomp::compile::Options;
use evrecomp::config::Config;
use evrecomp::driver::{Cache, Driver, Progress};
use evrecomp::input::{GameData, Loaded};
use evrecomp_headless::jobs::{Engines, Job};
use evrecomp_headless::notify;

use crate::terminal;

/// The compiled game, from the cache if it has been built before. Patches are left out: they are
/// a port's, and would make the engines differ.
pub fn driver(data: &GameData, config: &Config, options: &Options) -> anyhow::Result<Driver> {
    if !config.patches.is_empty() {
        notify!(
            "note: the configuration's patches and hooks are left out; this runs the game's own scripts"
        );
    }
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
    drop(bar);
    terminal::report(&driver.warnings);
    Ok(driver)
}

/// Runs a job where its engines are. The exit code is 1 if a part of the input was left out.
pub fn run_job(
    loaded: &Loaded,
    config: &Config,
    job: Job,
    needs_compiled: bool,
) -> anyhow::Result<ExitCode> {
    let code = match needs_compiled {
        true => driver(&loaded.data, config, &Options::default())?.run_job(&loaded.data, job)?,
        false => {
            job.run(&Engines { compiled: None, interpreted: loaded.data.bytecode().interpret()? })
        }
    };
    Ok(code.max(loaded.has_errors().into()).into())
}
