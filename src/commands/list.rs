use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use evrecomp::input::{Contents, Fact, Facts, Loader, Source};
use evrecomp::text::printable;
use evrecomp_common::write::Stdout;
use serde_json::{Value, json};

use crate::input::InputArgs;

/// Show the scripts in a game's files
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  evrecomp list radiata.iso\n  evrecomp list games/mm2 --json")]
pub struct Args {
    /// A disc image, a game's folder, or single files
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Print JSON instead of a table
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: InputArgs,
}

impl Args {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let loaded = self.input.load_without_census(&self.inputs)?;
        let (data, mut out) = (&loaded.data, BufWriter::new(Stdout));
        let loader = data.game.tool::<dyn Loader>()?;
        let contents = loader.contents(data);
        if self.json {
            write!(out, "{{\n  \"game\": {}", json!(data.game.id()))?;
            write_json(&mut out, &contents)?;
            writeln!(out, "\n}}")?;
        } else {
            write_table(&mut out, &contents)?;
            loader.summary(data).map_or(Ok(()), |summary| write!(out, "\n{summary}"))?;
            writeln!(out, "\n{}: {}", data.game, totals(&contents))?;
        }
        out.flush()?;
        Ok(ExitCode::from(u8::from(loaded.has_errors())))
    }
}

fn columns<'a>(facts: &'a Facts<'_>) -> impl Iterator<Item = (&'static str, usize)> + 'a {
    facts.iter().filter_map(|(key, fact)| match fact {
        Fact::Count(count) => Some((*key, count.unwrap_or(0))),
        _ => None,
    })
}

fn write_table(out: &mut impl Write, Contents { noun, rows, .. }: &Contents<'_>) -> io::Result<()> {
    let widths = rows.iter().map(|(source, _)| printable(&source.name).chars().count());
    let width = widths.fold(noun.len(), usize::max);
    let keys = rows.iter().take(1).flat_map(|(_, facts)| columns(facts));
    let keys = String::from_iter(keys.map(|(key, _)| format!("  {key}")));
    writeln!(out, "{noun:width$}  {:>7}{keys}  origin", "bytes")?;
    for (Source { name, origin, bytes }, facts) in rows {
        write!(out, "{:width$}  {:>7}", printable(name), bytes.len())?;
        columns(facts).try_for_each(|(key, count)| write!(out, "  {count:>0$}", key.len()))?;
        write!(out, "  {}", printable(origin))?;
        for (_, fact) in facts {
            if let Fact::Aliases(names) = fact
                && !names.is_empty()
            {
                write!(out, "  (also {})", printable(&names.join(", ")))?;
            }
        }
        writeln!(out)?;
    }
    Ok(())
}

fn totals(Contents { noun, rows, .. }: &Contents<'_>) -> String {
    let all = rows.iter().flat_map(|(_, facts)| columns(facts));
    let scripts = all.filter(|&(key, _)| key == "scripts").map(|(_, n)| n).reduce(|a, b| a + b);
    let scripts = scripts.map(|total| format!(", {total} scripts")).unwrap_or_default();
    format!("{} {noun}{}{scripts}", rows.len(), if rows.len() == 1 { "" } else { "s" })
}

fn write_json(out: &mut impl Write, contents: &Contents<'_>) -> io::Result<()> {
    let object = |facts: &Facts<'_>| Value::from_iter(facts.iter().map(|(k, v)| (*k, json!(v))));
    let rows = contents.rows.iter().map(|(source, facts)| {
        let mut row = object(facts);
        row["name"] = json!(source.name);
        row["size"] = json!(source.bytes.len());
        row["origin"] = json!(source.origin);
        row
    });
    write_array(out, &format!("{}s", contents.noun), rows)?;
    contents.counts.iter().try_for_each(|all| write_array(out, "counts", all.iter().map(object)))
}

/// A further member of an object, an element a line. A whole disc as one `Value` would take 65 MB.
fn write_array(
    out: &mut impl Write,
    key: &str,
    elements: impl Iterator<Item = Value>,
) -> io::Result<()> {
    write!(out, ",\n  \"{key}\": [")?;
    for (i, element) in elements.enumerate() {
        write!(out, "{}\n    {element}", if i == 0 { "" } else { "," })?;
    }
    write!(out, "\n  ]")
}
