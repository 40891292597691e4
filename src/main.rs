//! The `evrecomp` command.

mod commands;
mod engine;
mod headless;
mod input;
mod output;
mod terminal;

use std::process::ExitCode;

use clap::Parser;

/// Recompiles Radiata Stories and Might and Magic II event scripts to Rust.
#[derive(Parser)]
#[command(name = "evrecomp", version)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    Cli::parse().command.run().unwrap_or_else(|error| terminal::fail(&error))
}
