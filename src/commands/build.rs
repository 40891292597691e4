use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, ensure};
use evrecomp::Diagnostic;
use evrecomp::compile::{Options, compile};
use evrecomp::config::Config;
use evrecomp::output::{Package, Runtime, default_shards, write_folder};
use evrecomp_headless::jobs::Stdout;

use crate::input::InputArgs;
use crate::terminal::{self, count, quoted};

/// Recompile a game's scripts into a Rust crate
#[derive(clap::Args)]
#[command(after_help = "Example:\n  evrecomp build event.dat -o mm2-scripts")]
pub struct Args {
    /// A disc image, a game's folder, or single files
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// The crate's folder. Files that evrecomp did not write are never overwritten
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// The crate's name [default: evd_scripts or mm2_scripts]
    #[arg(long, value_parser = crate_name)]
    name: Option<String>,
    /// Symbols, patches and hooks [default: the evrecomp.toml in or beside an input]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Split the code among this many crates [default: by the game's size]
    #[arg(long, value_name = "N")]
    shards: Option<NonZeroUsize>,
    /// Make the scripts report each command to the host
    #[arg(long)]
    trace: bool,
    /// Use the runtime at this path, absolute or from DIR, instead of a copy in DIR
    #[arg(long, value_name = "PATH")]
    runtime: Option<String>,
    #[command(flatten)]
    input: InputArgs,
}

fn crate_name(name: &str) -> anyhow::Result<String> {
    let is_word = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-');
    ensure!(
        is_word && name.starts_with(|c: char| c.is_ascii_alphabetic()),
        "use letters, digits, `_` and `-`, with a letter first"
    );
    Ok(name.into())
}

impl Args {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let loaded = self.input.load(&self.inputs)?;
        let config = Config::for_game(self.config.as_deref(), &self.inputs, &loaded)?;
        ensure!(
            config.patches.is_empty() || config.patch_file.is_some(),
            "the configuration has patches or hooks, but no file with their functions\n  \
             help: add patch_file = \"patches.rs\" at its top; that file becomes `crate::patches`"
        );
        let read = |path: &PathBuf| {
            std::fs::read_to_string(path)
                .with_context(|| format!("cannot read the patch file {}", quoted(path)))
        };
        let patches = config.patch_file.as_ref().map(read).transpose()?;

        let bar = terminal::progress("Translating", loaded.data.sources.len());
        let compilation =
            compile(&loaded.data, &config, &Options { tracing: self.trace, shard: None }, &|| {
                bar.inc(1)
            })?;
        bar.suspend(|| terminal::report(&compilation.warnings));
        bar.set_message("Writing");
        let total = |of: fn(&evrecomp::compile::Unit) -> usize| {
            compilation.units.iter().map(of).sum::<usize>()
        };
        let (game, scripts, distinct) =
            (compilation.game, compilation.scripts(), total(|unit| unit.module.scripts));
        let (commands, direct) =
            (total(|unit| unit.commands), total(|unit| unit.module.direct_scripts));
        let lines = total(|unit| unit.module.text.lines().count());
        let package = Package {
            name: self.name.unwrap_or_else(|| format!("{}_scripts", game.id())),
            shards: self.shards.unwrap_or_else(|| default_shards(&compilation)),
            runtime: self.runtime.map_or(Runtime::Copied, Runtime::At),
            patches,
        };
        write_folder(&self.output, &package.files(compilation), "Cargo.toml")?;
        drop(bar);
        if let Runtime::At(path) = &package.runtime
            && !self.output.join(path).join("Cargo.toml").is_file()
        {
            let warning = Diagnostic::warning("no-runtime", "there is no runtime here yet");
            let help = "--runtime is absolute, or counts from the crate's folder";
            terminal::report(&[warning.in_file(self.output.join(path).display()).help(help)]);
        }

        let twins = if distinct < scripts {
            format!(" ({} identical to others)", scripts - distinct)
        } else {
            String::new()
        };
        let share = 100.0 * direct as f64 / distinct.max(1) as f64;
        writeln!(
            Stdout,
            "{game}: {}{twins}, {}, {} of Rust in {}.\n\
             {share:.1}% of the scripts need no dispatch beyond their resume points.\n\
             Wrote the crate {}. Next: cargo build --release --manifest-path {}",
            count(scripts, "script"),
            count(commands, "command"),
            count(lines, "line"),
            count(package.shards.get(), "shard"),
            package.name,
            quoted(&self.output.join("Cargo.toml")),
        )?;
        Ok(ExitCode::from(u8::from(loaded.has_errors())))
    }
}
