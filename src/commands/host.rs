use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use evrecomp::text::printable;
use evrecomp::tools::duties::{Used, skeleton, survey};
use evrecomp_common::notify;
use evrecomp_common::write::Stdout;
use serde_json::json;

use super::xref::ascii;
use crate::input::InputArgs;
use crate::output::{self, Force};
use crate::terminal::{self, count};

/// List the commands, conditions and services that a port must implement, and write a Host skeleton
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  evrecomp host radiata.iso\n  evrecomp host games/mm2 -o src/host.rs"
)]
pub struct Args {
    /// A disc image, a game's folder, or single files
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Also write a Rust module with a Host that has an arm for each; `-` prints it instead of the list
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Have it use the runtime inside this crate from `evrecomp build` [default: evrecomp_runtime]
    #[arg(long = "crate", value_name = "NAME", requires = "output", value_parser = crate_name)]
    scripts_crate: Option<String>,
    /// Print the list as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    input: InputArgs,
}

/// As Rust code spells it.
fn crate_name(name: &str) -> Result<String, &'static str> {
    let is_name = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
    is_name.then(|| name.replace('-', "_")).ok_or("give a crate's name, such as evd_scripts")
}

impl Args {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let loaded = self.input.load_without_census(&self.inputs)?;
        let data = &loaded.data;
        let bar = terminal::progress("Counting", data.sources.len());
        let used = survey(data, &|| bar.inc(1))?;
        drop(bar);
        let code = ExitCode::from(u8::from(loaded.has_errors()));

        if let Some(path) = &self.output {
            let runtime =
                self.scripts_crate.map_or("evrecomp_runtime".into(), |name| name + "::runtime");
            let read = loaded.read.iter().map(AsRef::as_ref).collect();
            output::write(
                self.force.output(path),
                skeleton(data, &used, &runtime)?.as_bytes(),
                read,
            )?;
            if path.as_os_str() == "-" {
                return Ok(code);
            }
        }
        let mut out = BufWriter::new(Stdout);
        if self.json {
            let duties = Vec::from_iter(used.iter().map(|Used { what, uses, scripts, first, .. }| {
                let first = json!({ "script": first.0, "offset": first.1.0 });
                json!({ "kind": what.kind, "name": what.name, "uses": uses, "scripts": scripts, "first": first })
            }));
            writeln!(
                out,
                "{}",
                ascii(&format!("{:#}", json!({ "game": data.game.id(), "used": duties })))
            )?;
        } else {
            write_table(&mut out, &used)?;
            writeln!(out, "\n{}: {} to implement.", data.game, count(used.len(), "thing"))?;
        }
        out.flush()?;
        match self.output {
            Some(path) => notify!("Wrote a host to {}.", printable(&path.to_string_lossy())),
            None if !self.json => {
                notify!("Pass `-o src/host.rs` to write a host with an arm for each.")
            }
            None => {}
        }
        Ok(code)
    }
}

fn write_table(out: &mut impl Write, used: &[Used]) -> io::Result<()> {
    let width = used.iter().map(|it| it.what.name.len()).fold("name".len(), usize::max);
    writeln!(out, "   uses  scripts  kind       {:width$}  first in", "name")?;
    used.iter().try_for_each(|Used { what, uses, scripts, first: (script, offset), .. }| {
        let (kind, name, script) = (what.kind, &what.name, printable(script));
        writeln!(out, "{uses:>7}  {scripts:>7}  {kind:<9}  {name:width$}  {script} at {offset}")
    })
}
