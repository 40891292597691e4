use std::io::Write;
use std::process::ExitCode;

use evrecomp_headless::jobs::Stdout;

/// Print the CMake function that turns a game's data into a library for C and C++
#[derive(clap::Args)]
#[command(after_help = "Example:\n  evrecomp cmake > evrecomp.cmake")]
pub struct Args {}

impl Args {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        Stdout.write_all(include_bytes!("../../cmake/evrecomp.cmake"))?;
        Ok(ExitCode::SUCCESS)
    }
}
