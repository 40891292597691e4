//! One module for each subcommand.

mod asm;
mod completions;
mod disasm;
mod extract;
mod list;

use std::process::ExitCode;

#[derive(clap::Subcommand)]
pub enum Command {
    List(list::Args),
    Asm(asm::Args),
    Extract(extract::Args),
    Disasm(disasm::Args),
    Completions(completions::Args),
}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Command::List(args) => args.run(),
            Command::Asm(args) => args.run(),
            Command::Extract(args) => args.run(),
            Command::Disasm(args) => args.run(),
            Command::Completions(args) => args.run(),
        }
    }
}
