use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::ensure;
use evrecomp::config::Config;
use evrecomp::output::{
    Package, Runtime, Spool, check_crate_name, default_shards, workspace_around, write_spooled,
};
use evrecomp::pipeline::{Options, compile_each};
use evrecomp::tools::c_api;
use evrecomp_headless::jobs::Stdout;

use crate::engine::StyleChoice;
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
    /// How the scripts are written
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    style: StyleChoice,
    /// Also write a header for C and C++, and a crate that builds the library
    #[arg(long)]
    c_api: bool,
    /// Make the scripts report each command to the host
    #[arg(long)]
    trace: bool,
    /// Use the runtime at this path, absolute or from DIR, instead of a copy in DIR
    #[arg(long, value_name = "PATH")]
    runtime: Option<String>,
    /// Make the crate a workspace of its own, to build it below a workspace that does not use it
    #[arg(long)]
    standalone: bool,
    /// Write the crate even if files cannot be read, without their scripts
    #[arg(long, conflicts_with = "strict")]
    allow_missing: bool,
    #[command(flatten)]
    input: InputArgs,
}

fn crate_name(name: &str) -> anyhow::Result<String> {
    check_crate_name(name)?;
    Ok(name.into())
}

impl Args {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let loaded = self.input.load(&self.inputs)?;
        ensure!(
            self.allow_missing || !loaded.has_errors(),
            "no crate was written, since it would lack the scripts that could not be read\n  \
             help: mend or remove the files above, or pass --allow-missing to do without them"
        );
        let config = Config::for_game(self.config.as_deref(), &self.inputs, &loaded)?;
        let patches = config.patch_text()?;
        terminal::report(&evrecomp::tools::check::warnings(&loaded, &config));

        let bar = terminal::progress("Translating", loaded.data.sources.len());
        let options = Options {
            tracing: self.trace,
            explaining: true,
            style: self.style.into(),
            ..Options::default()
        };
        let (spool, lines) = (Spool::default(), AtomicUsize::new(0));
        let sources = Vec::from_iter(0..loaded.data.sources.len());
        let compilation = compile_each(&loaded.data, &config, &options, &sources, &|unit| {
            bar.inc(unit.sources.len() as u64);
            lines.fetch_add(unit.module.text.lines().count(), Relaxed);
            spool.take(unit)
        })?;
        bar.set_message("Writing");
        let total = |of: fn(&evrecomp::pipeline::Unit) -> usize| {
            compilation.units.iter().map(of).sum::<usize>()
        };
        let (game, scripts, distinct) =
            (compilation.game, compilation.scripts(), total(|unit| unit.module.scripts));
        let (commands, direct) =
            (total(|unit| unit.commands), total(|unit| unit.module.direct_scripts));
        let package = Package {
            name: self.name.clone().unwrap_or_else(|| format!("{}_scripts", game.id())),
            shards: self.shards.unwrap_or_else(|| default_shards(&compilation)),
            runtime: self.runtime.clone().map_or(Runtime::Copied, Runtime::At),
            patches,
        };
        let mut files = if self.standalone {
            package.standalone_files(compilation)
        } else {
            package.files(compilation)
        };
        if self.c_api {
            files.extend(c_api::files(&package.name, &loaded.data, &config.symbols)?);
        }
        write_spooled(&self.output, (&files, &spool), "Cargo.toml")?;
        drop(bar);

        let twins = if distinct < scripts {
            format!(" ({} identical to others)", scripts - distinct)
        } else {
            String::new()
        };
        let share = 100.0 * direct as f64 / distinct.max(1) as f64;
        let detour = match self.style {
            StyleChoice::Machine => "dispatch beyond their resume points",
            StyleChoice::Source => "`goto!`",
        };
        writeln!(
            Stdout,
            "{game}: {}{twins}, {}, {} of Rust in {}.\n\
             {share:.1}% of the scripts need no {detour}.\n\
             Wrote the crate {}. Next: {}",
            count(scripts, "script"),
            count(commands, "command"),
            count(lines.into_inner(), "line"),
            count(package.shards.get(), "shard"),
            package.name,
            self.next_step(&package.name),
        )?;
        Ok(ExitCode::SUCCESS)
    }

    /// What it takes to compile the crate where it now lies.
    fn next_step(&self, name: &str) -> String {
        if let Some(runtime) = self.runtime.as_ref().map(|path| self.output.join(path))
            && !runtime.join("Cargo.toml").is_file()
        {
            return format!(
                "put the runtime at {}, or correct --runtime, which counts from the crate's folder.",
                quoted(&runtime)
            );
        }
        if self.c_api {
            return format!(
                "cargo build --release --manifest-path {}\n\
                 Then include {} and link the library {}, or let `evrecomp cmake` do all of this.",
                quoted(&self.output.join(c_api::MANIFEST)),
                quoted(&self.output.join(c_api::header_path(name))),
                c_api::library_name(name),
            );
        }
        match workspace_around(&self.output).filter(|_| !self.standalone) {
            Some(workspace) => format!(
                "use it as a path dependency in the workspace of {}.\n\
                 To build it apart from that workspace, write it again with --standalone.",
                quoted(&workspace)
            ),
            None => {
                let manifest = self.output.join("Cargo.toml");
                format!("cargo build --release --manifest-path {}", quoted(&manifest))
            }
        }
    }
}
