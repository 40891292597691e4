//! One module for each subcommand.

mod completions;

use std::process::ExitCode;

#[derive(clap::Subcommand)]
pub enum Command {
    Completions(completions::Args),
}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Command::Completions(args) => args.run(),
        }
    }
}
