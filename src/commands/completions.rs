use std::io::Write;
use std::process::ExitCode;

use clap::CommandFactory;
use evrecomp_headless::jobs::Stdout;

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  evrecomp completions bash > ~/.local/share/bash-completion/completions/evrecomp"
)]
pub struct Args {
    /// The shell to complete in
    shell: clap_complete::Shell,
}

impl Args {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut crate::Cli::command(), "evrecomp", &mut script);
        Stdout.write_all(&script)?;
        Ok(ExitCode::SUCCESS)
    }
}
