//! The `evrecomp` command line, for any list of games.

mod commands;
mod editor;
mod engine;
mod headless;
mod input;
mod output;
mod terminal;

use std::process::ExitCode;
use std::sync::OnceLock;

use clap::Parser;
use evrecomp::Game;

static GAMES: OnceLock<Vec<Game>> = OnceLock::new();

/// Recompiles game script bytecode to Rust.
#[derive(Parser)]
#[command(name = "evrecomp", version)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

/// Runs the command that the program's arguments give, on whichever of `games` the input holds.
pub fn main(games: &[Game]) -> ExitCode {
    GAMES.get_or_init(|| games.to_vec());
    Cli::parse().command.run().unwrap_or_else(|error| terminal::fail(&error))
}
