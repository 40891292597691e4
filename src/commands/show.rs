use std::io::{IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use evrecomp::Style;
use evrecomp::config::Config;
use evrecomp::tools::inspect;
use evrecomp::tools::inspect::Catalogue;
use evrecomp_headless::jobs::Stdout;

use crate::input::{InputArgs, take_last};

/// Print one script as Rust in either style, assembly, IR or a graph
#[derive(clap::Args)]
#[command(override_usage = "evrecomp show [OPTIONS] <INPUT>... <SCRIPT>")]
#[command(after_help = "Examples:\n  evrecomp show event.dat map_07_12\n  \
                        evrecomp show radiata.iso 516_05 --as svg > 516_05.svg")]
pub struct Args {
    /// A disc image, a game's folder, or single files; and last SCRIPT, a name or symbol
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// What to print
    #[arg(long = "as", visible_alias = "format", default_value = "rust", ignore_case = true)]
    form: Form,
    /// Symbols, patches and hooks [default: the evrecomp.toml in or beside an input]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    input: InputArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Form {
    /// The code that `build` writes
    Rust,
    /// The original script in source style, which reads in the order in which it runs
    Source,
    /// The disassembly, with offsets
    #[value(alias = "disasm")]
    Asm,
    /// The intermediate form, after every pass
    Ir,
    /// The control-flow graph, for Graphviz
    Dot,
    /// The control-flow graph, as a picture
    Svg,
}

impl Args {
    pub fn run(mut self) -> anyhow::Result<ExitCode> {
        let script = take_last(&mut self.inputs, "SCRIPT");
        let loaded = self.input.load_without_census(&self.inputs)?;
        let config = Config::for_game(self.config.as_deref(), &self.inputs, &loaded)?;
        let game = Catalogue::new(&loaded.data, &config.symbols);
        let script = game.find(&script.to_string_lossy())?;
        let (text, comment) = match self.form {
            Form::Rust => (inspect::rust(&game, &config, script, Style::Machine)?, Some("//")),
            Form::Source => {
                let config = Config { patches: Vec::new(), ..config.clone() };
                (inspect::rust(&game, &config, script, Style::Source)?, Some("//"))
            }
            Form::Asm => (game.code(script)?.assembly(), Some("#")),
            Form::Ir => (game.ir(script)?, Some("//")),
            Form::Dot => (inspect::dot(game.name(script), &game.code(script)?), Some("//")),
            Form::Svg => (inspect::svg(game.name(script), &game.code(script)?), None),
        };
        let text = match comment {
            Some(comment) if wants_colour() => inspect::coloured(&text, comment),
            _ => text,
        };
        Stdout.write_all(text.as_bytes())?;
        Ok(ExitCode::from(u8::from(loaded.has_errors())))
    }
}

fn wants_colour() -> bool {
    std::io::stdout().is_terminal()
        && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
}
