use std::collections::HashMap;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use evrecomp::Game;
use evrecomp::games::mm2::Record;
use evrecomp::input::{Loaded, Source};
use evrecomp::text::printable;
use evrecomp_headless::jobs::Stdout;
use evrecomp_runtime::mm2::RecordId;
use serde_json::{Value, json};

use crate::input::{InputArgs, census_table};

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
        let mut out = BufWriter::new(Stdout);
        match (loaded.data.game, self.json) {
            (Game::Mm2, true) => write_records_json(&mut out, &loaded)?,
            (Game::Mm2, false) => write_records(&mut out, &loaded)?,
            (_, true) => write_scripts_json(&mut out, &loaded)?,
            (_, false) => write_scripts(&mut out, &loaded)?,
        }
        out.flush()?;
        Ok(ExitCode::from(u8::from(loaded.has_errors())))
    }
}

/// Each script once, with its aliases.
fn scripts(loaded: &Loaded) -> Vec<(&Source, Vec<&str>)> {
    let mut aliases: HashMap<_, Vec<_>> = HashMap::new();
    for (alias, name) in &loaded.aliases {
        aliases.entry(name).or_default().push(alias.as_str());
    }
    let scripts = loaded.data.sources.iter().filter(|s| !loaded.aliases.contains_key(&s.name));
    scripts.map(|source| (source, aliases.remove(&source.name).unwrap_or_default())).collect()
}

fn write_scripts(out: &mut impl Write, loaded: &Loaded) -> io::Result<()> {
    let scripts = scripts(loaded);
    let widths = scripts.iter().map(|(source, _)| printable(&source.name).chars().count());
    let width = widths.fold("script".len(), usize::max);
    writeln!(out, "{:width$}  {:>7}  origin", "script", "bytes")?;
    for (Source { name, origin, bytes }, aliases) in &scripts {
        write!(out, "{:width$}  {:>7}  {}", printable(name), bytes.len(), printable(origin))?;
        if !aliases.is_empty() {
            write!(out, "  (also {})", aliases.join(", "))?;
        }
        writeln!(out)?;
    }
    if let Some(census) = &loaded.census {
        write!(out, "\n{}", census_table(census))?;
    }
    let plural = if scripts.len() == 1 { "" } else { "s" };
    writeln!(out, "\n{}: {} script{plural}", loaded.data.game, scripts.len())
}

fn write_scripts_json(out: &mut impl Write, loaded: &Loaded) -> io::Result<()> {
    let places: HashMap<_, _> =
        loaded.contained.iter().map(|place| (place.name(), place)).collect();
    let scripts = scripts(loaded).into_iter().map(|(source, aliases)| {
        let place = places.get(source.name.as_str());
        json!({
            "name": source.name,
            "size": source.bytes.len(),
            "origin": source.origin,
            "path": place.map(|place| &place.path),
            "path_name": place.map(|place| &place.path_name),
            "start_name": place.and_then(|place| place.start_name.as_ref()),
            "aliases": aliases,
        })
    });
    let counts = loaded.census.iter().flatten().map(|(kind, found)| {
        json!({ "container": kind.id(), "found": found, "published": kind.published() })
    });
    write!(out, "{{\n  \"game\": {}", json!(loaded.data.game.id()))?;
    write_array(out, "scripts", scripts)?;
    write_array(out, "counts", counts)?;
    writeln!(out, "\n}}")
}

/// Each record, with how many triggers and non-empty scripts it has.
fn records(loaded: &Loaded) -> impl Iterator<Item = (&Source, usize, usize)> {
    RecordId::all().zip(&loaded.data.sources).map(|(id, source)| {
        let Some(record) = Record::parse(&source.bytes, id.into()) else { return (source, 0, 0) };
        let scripts = record.scripts().filter(|(_, start)| record.bytes[start.0 as usize] != 0xFF);
        (source, record.triggers.len(), scripts.count())
    })
}

fn write_records(out: &mut impl Write, loaded: &Loaded) -> io::Result<()> {
    writeln!(out, "record      bytes  triggers  scripts  origin")?;
    let mut total = 0;
    for (Source { name, origin, bytes }, triggers, scripts) in records(loaded) {
        let (size, origin) = (bytes.len(), printable(origin));
        writeln!(out, "{name:10}  {size:>5}  {triggers:>8}  {scripts:>7}  {origin}")?;
        total += scripts;
    }
    writeln!(out, "\n{}: {} records, {total} scripts", loaded.data.game, loaded.data.sources.len())
}

fn write_records_json(out: &mut impl Write, loaded: &Loaded) -> io::Result<()> {
    let records = records(loaded).map(|(source, triggers, scripts)| {
        json!({
            "name": source.name,
            "size": source.bytes.len(),
            "origin": source.origin,
            "triggers": triggers,
            "scripts": scripts,
        })
    });
    write!(out, "{{\n  \"game\": {}", json!(loaded.data.game.id()))?;
    write_array(out, "records", records)?;
    writeln!(out, "\n}}")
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
