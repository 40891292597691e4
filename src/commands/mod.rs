//! One module for each subcommand.

mod asm;
mod build;
mod check;
mod cmake;
mod completions;
mod demo;
mod diff;
mod disasm;
mod eject;
mod extract;
mod host;
mod list;
mod play;
mod replay;
mod report;
mod search;
mod show;
mod test;
mod verify;
mod xref;

use std::process::ExitCode;

#[derive(clap::Subcommand)]
pub enum Command {
    Demo(demo::Args),
    Build(build::Args),
    Host(host::Args),
    Verify(verify::Args),
    Eject(eject::Args),
    List(list::Args),
    Asm(asm::Args),
    Extract(extract::Args),
    Disasm(disasm::Args),
    Show(show::Args),
    Xref(xref::Args),
    Diff(diff::Args),
    Check(check::Args),
    Report(report::Args),
    Replay(replay::Args),
    Test(test::Args),
    Play(play::Args),
    Search(search::Args),
    Cmake(cmake::Args),
    Completions(completions::Args),
}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Command::Demo(args) => args.run(),
            Command::Build(args) => args.run(),
            Command::Host(args) => args.run(),
            Command::Verify(args) => args.run(),
            Command::Eject(args) => args.run(),
            Command::List(args) => args.run(),
            Command::Asm(args) => args.run(),
            Command::Extract(args) => args.run(),
            Command::Disasm(args) => args.run(),
            Command::Show(args) => args.run(),
            Command::Xref(args) => args.run(),
            Command::Diff(args) => args.run(),
            Command::Check(args) => args.run(),
            Command::Report(args) => args.run(),
            Command::Replay(args) => args.run(),
            Command::Test(args) => args.run(),
            Command::Play(args) => args.run(),
            Command::Search(args) => args.run(),
            Command::Cmake(args) => args.run(),
            Command::Completions(args) => args.run(),
        }
    }
}
