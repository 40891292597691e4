mod dead_ends;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use evrecomp::text::printable;
use evrecomp::tools::check::{of_game, symbols};
use evrecomp::tools::inspect::xref::Xref;
use evrecomp::tools::inspect::{Catalogue, Finding, findings};
use evrecomp_headless::jobs::Stdout;
use serde_json::{Value, json};

use super::xref::{ascii, named};
use crate::headless::{GameArgs, Opened};
use crate::terminal::{self, count};

/// The exit code when the question could not be asked, since 1 is an answer.
const FAILED: u8 = 2;

/// Find what is wrong with a game: unused scripts, unset flags, faults and dead ends
///
/// Exits with 0 if nothing sure is found, with 1 if something is, and with 2 after an error. With
/// --goal it looks only for dead ends, and exits with 3 if it could not tell.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  evrecomp check event.dat\n  \
                        evrecomp check event.dat --goal 'byte[1,123] & 0x10' -o lost")]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    dead_ends: dead_ends::Args,
}

impl Args {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let Args { game, json, mut dead_ends } = self;
        let answer = match dead_ends.goal.take() {
            Some(goal) => game.open().and_then(|game| dead_ends.run(&game, &goal, json)),
            None if dead_ends.has_start() => Err(anyhow::anyhow!("a start state needs --goal")),
            None => game.open().and_then(|game| list(&game, json)),
        };
        Ok(answer.inspect_err(|error| _ = terminal::fail(error)).unwrap_or(FAILED).into())
    }
}

fn list(Opened { loaded, config }: &Opened, json: bool) -> anyhow::Result<u8> {
    terminal::report(&symbols::warnings(&loaded.data, config));
    let game = Catalogue::new(&loaded.data, &config.symbols);
    let xref = Xref::new(&game)?;
    let bar = terminal::progress("Checking", game.scripts.len());
    let found = findings(&xref, &of_game(&loaded.data), &|| bar.inc(1))?;
    drop(bar);

    let sure = found.partition_point(|finding| finding.unless.is_none());
    let mut out = BufWriter::new(Stdout);
    if json {
        let findings: Vec<_> = found.iter().map(|finding| as_json(&xref, finding)).collect();
        let answer = json!({ "scripts": game.scripts.len(), "findings": findings });
        writeln!(out, "{}", ascii(&format!("{answer:#}")))?;
    } else {
        print(&mut out, &game, "Sure:", &found[..sure])?;
        print(&mut out, &game, "The engine might explain these:", &found[sure..])?;
        let summary = match found.len() {
            0 => "nothing found".into(),
            all => format!("{}, {sure} of them sure", count(all, "finding")),
        };
        writeln!(out, "{}: {}, {summary}.", loaded.data.game, count(game.scripts.len(), "script"))?;
    }
    out.flush()?;
    Ok(if loaded.has_errors() { FAILED } else { (sure > 0).into() })
}

fn print(
    out: &mut impl Write,
    game: &Catalogue<'_>,
    title: &str,
    found: &[Finding],
) -> io::Result<()> {
    if found.is_empty() {
        return Ok(());
    }
    writeln!(out, "{title}")?;
    let name = |it: &Finding| printable(&named(&it.script, game.symbols.script_symbol(&it.script)));
    let width = found.iter().map(|it| name(it).chars().count()).max().unwrap_or(0);
    for finding in found {
        let offset = finding.offset.map(|at| format!("{at:#06x}")).unwrap_or_default();
        let (kind, name, text) = (finding.kind, name(finding), printable(&finding.text));
        let unless = finding.unless.map(|cause| format!(" [unless {cause}]")).unwrap_or_default();
        writeln!(out, "  {kind:<14} {name:<width$}  {offset:<6}  {text}{unless}")?;
    }
    writeln!(out)
}

fn as_json(xref: &Xref<'_>, finding: &Finding) -> Value {
    json!({
        "kind": finding.kind,
        "script": finding.script,
        "offset": finding.offset,
        "subject": finding.subject.as_ref().map(|subject| xref.spell(subject).0),
        "text": finding.text,
        "sure": finding.unless.is_none(),
        "unless": finding.unless,
    })
}
