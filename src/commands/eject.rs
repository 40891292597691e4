use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use evrecomp::config::{Config, FILE_NAME};
use evrecomp::tools::eject::{Ejected, eject};
use evrecomp::tools::inspect::Catalogue;
use evrecomp_common::write::Stdout;

use crate::input::{InputArgs, take_last};
use crate::terminal::quoted;

/// Take a script over: write it in source style into your patches, to edit as ordinary code
///
/// It is added to the configuration's `patch_file`, and its entry to the configuration. Both are
/// made if they are missing, and nothing in them is overwritten.
#[derive(clap::Args)]
#[command(override_usage = "evrecomp eject [OPTIONS] <INPUT>... <SCRIPT>")]
#[command(after_help = "Example:\n  evrecomp eject game/event.dat overlay_60_02")]
pub struct Args {
    /// A disc image, a game's folder, or single files; and last SCRIPT, a name or symbol
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// The configuration to add to [default: the evrecomp.toml in or beside an input]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    input: InputArgs,
}

impl Args {
    pub fn run(mut self) -> anyhow::Result<ExitCode> {
        let script = take_last(&mut self.inputs, "SCRIPT");
        let loaded = self.input.load_without_census(&self.inputs)?;
        let config = match &self.config {
            Some(path) if !path.exists() => Config::default(),
            path => Config::for_game(path.as_deref(), &self.inputs, &loaded)?,
        };
        let first = &self.inputs[0];
        let usual =
            if first.is_dir() { first.join(FILE_NAME) } else { first.with_file_name(FILE_NAME) };
        let config_path = self.config.as_ref().or(config.path.as_ref()).unwrap_or(&usual);
        let game = Catalogue::new(&loaded.data, &config.symbols);
        let script = &game.scripts[game.find(&script.to_string_lossy())?.0];
        let Ejected { patch_file, module } = eject(&loaded.data, &config, config_path, script)?;

        let words = self.inputs.iter().map(|input| quoted(input));
        let game = self.input.game.map(|game| format!("--game {}", game.id()));
        let config = self.config.iter().map(|path| format!("--config {}", quoted(path)));
        writeln!(
            Stdout,
            "Wrote the module `{module}` to {}, and its entry to {}.\n\
             Next: edit it, and see what you have changed with `evrecomp verify {} --patches`.",
            quoted(&patch_file),
            quoted(config_path),
            Vec::from_iter(words.chain(game).chain(config)).join(" "),
        )?;
        Ok(ExitCode::from(u8::from(loaded.has_errors())))
    }
}
