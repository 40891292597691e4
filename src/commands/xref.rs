use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use evrecomp::config::Config;
use evrecomp::text::printable;
use evrecomp::tools::inspect::Catalogue;
use evrecomp::tools::inspect::xref::{Cell, Certainty, Origin, Query, Reference, Subject, Xref};
use evrecomp_headless::jobs::Stdout;
use serde_json::{Value, json};

use crate::input::{InputArgs, take_last};
use crate::terminal::{self, count};

/// More merely possible references than this would bury the answer.
const MOST_POSSIBLE: usize = 10;

/// List what reads, writes, starts or shows a flag, value, variable, item, script or text
#[derive(clap::Args)]
#[command(override_usage = "evrecomp xref [OPTIONS] <INPUT>... <WHAT>")]
#[command(after_help = "Examples:\n  evrecomp xref radiata.iso flag:12\n  \
                        evrecomp xref event.dat text:\"the inn\" --json")]
pub struct Args {
    /// A disc image, a game's folder, or single files; and last WHAT: flag:12, value:3,
    /// variable:0x32, bit:123:0x10, map:17, monster:5, service:inn,
    /// character:265, item:17, script:1_01, text:"some words", or a symbol or script
    /// name alone
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Also list every command that might mean it at run time, however many there are
    #[arg(long)]
    all: bool,
    /// Print everything as JSON
    #[arg(long)]
    json: bool,
    /// Take names from this file [default: the evrecomp.toml in or beside an input]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    input: InputArgs,
}

impl Args {
    pub fn run(mut self) -> anyhow::Result<ExitCode> {
        let what = take_last(&mut self.inputs, "WHAT");
        let loaded = self.input.load_without_census(&self.inputs)?;
        let config = Config::for_game(self.config.as_deref(), &self.inputs, &loaded)?;
        let game = Catalogue::new(&loaded.data, &config.symbols);
        let xref = Xref::new(&game)?;
        let query = Query::parse(&xref, &what.to_string_lossy())?;
        let bar = terminal::progress("Searching", game.scripts.len());
        let found = query.search(&xref, &|| bar.inc(1))?;
        drop(bar);

        let mut out = BufWriter::new(Stdout);
        let (subject, symbol) = xref.spell(&query.subject);
        if self.json {
            let references: Vec<_> = found.iter().map(|finding| as_json(&game, finding)).collect();
            let answer = json!({ "subject": subject, "symbol": symbol, "references": references });
            writeln!(out, "{}", ascii(&format!("{answer:#}")))?;
        } else {
            let title = printable(&named(&subject, symbol));
            self.print(&mut out, &game, &title, &found)?;
        }
        out.flush()?;
        Ok(ExitCode::from(u8::from(loaded.has_errors())))
    }

    fn print(
        &self,
        out: &mut impl Write,
        game: &Catalogue<'_>,
        title: &str,
        found: &[Reference],
    ) -> io::Result<()> {
        let sure = found.partition_point(|f| !matches!(f.certainty, Certainty::Possible(_)));
        let possible = found.len() - sure;
        let shown = if self.all || possible <= MOST_POSSIBLE { found } else { &found[..sure] };
        let more = if possible > 0 { format!(", and {possible} more possible") } else { "".into() };
        writeln!(out, "{title}: {}{more}", count(sure, "reference"))?;

        let place = |finding: &Reference| match finding.origin {
            Origin::Command(script, offset) => {
                (printable(&named(game.name(script), game.symbol(script))), offset.to_string())
            }
            Origin::Cell(source, _) => (game.data.sources[source].name.clone(), String::new()),
        };
        let places: Vec<_> = shown.iter().map(place).collect();
        let width = places.iter().map(|place| place.0.chars().count()).max().unwrap_or(0);
        for (reference, (name, offset)) in shown.iter().zip(places) {
            let (role, statement) = (reference.role.word(), &reference.statement);
            write!(out, "  {role:<6}  {name:<width$}  {offset:<6}  {statement}")?;
            if let Some(reason) = reference.certainty.reason() {
                write!(out, "  [run time, {}: {reason}]", reference.certainty.word())?;
            }
            writeln!(out)?;
        }
        if shown.len() < found.len() {
            writeln!(out, "The possible ones are known only at run time; --all lists them.")?;
        }
        Ok(())
    }
}

pub(super) fn named(name: &str, symbol: Option<&str>) -> String {
    symbol.map_or_else(|| name.into(), |symbol| format!("{name} ({symbol})"))
}

fn as_json(game: &Catalogue<'_>, reference: &Reference) -> Value {
    let mut entry = match &reference.origin {
        Origin::Command(script, offset) => {
            json!({ "script": game.name(*script), "offset": offset.0 })
        }
        Origin::Cell(source, Cell { x, y, facings, .. }) => {
            json!({ "map": source, "x": x, "y": y, "facings": facings })
        }
    };
    entry["role"] = reference.role.word().into();
    entry["statement"] = reference.statement[..].into();
    entry["certainty"] = reference.certainty.word().into();
    entry["run_time"] = reference.certainty.reason().into();
    if let Subject::Text(text) = &reference.subject {
        entry["text"] = text[..].into();
    }
    entry
}

/// JSON lets some control and direction characters stand unescaped, and a terminal obeys them.
pub(super) fn ascii(json: &str) -> String {
    let escaped = |unit: u16| match u8::try_from(unit) {
        Ok(byte @ ..0x7F) => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    json.encode_utf16().map(escaped).collect()
}
