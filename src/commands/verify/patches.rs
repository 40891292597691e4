//! What `--patches` adds: the differences, and the file of those that are accepted.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::ensure;
use evrecomp::config::{Config, Symbols};
use evrecomp::text::printable;
use evrecomp::tools::verify::Accepted;
use evrecomp_headless::verify::{Deviation, Report};
use serde_json::{Value, json};

use crate::terminal::{count, quoted};

/// How many lines a part of a case gets.
const SHOWN_LINES: usize = 12;

#[derive(clap::Args)]
#[command(next_help_heading = "Patches")]
#[group(id = "comparison")]
pub struct Args {
    /// Compare each patched or hooked script with its original, and print the differences
    #[arg(long, conflicts_with_all = ["no_patches", "repro"])]
    pub patches: bool,
    /// Accept the differences that are found, so that only later ones fail
    #[arg(long, requires = "patches")]
    accept: bool,
    /// The file of accepted differences [default: accepted-differences.toml beside the configuration]
    #[arg(long, value_name = "FILE", requires = "patches")]
    accepted: Option<PathBuf>,
}

pub struct Comparison {
    path: PathBuf,
    accepts: bool,
    pub accepted: Accepted,
    /// The names of the scripts with a patch or a hook.
    patched: Vec<String>,
}

impl Args {
    /// `None` without `--patches`.
    pub fn open(&self, config: &Config) -> anyhow::Result<Option<Comparison>> {
        if !self.patches {
            return Ok(None);
        }
        ensure!(
            !config.patches.is_empty(),
            "there are no patches or hooks to compare\n  \
             help: `evrecomp eject` makes one, and --config names a configuration that lies elsewhere"
        );
        let path =
            self.accepted.clone().unwrap_or(config.file().with_file_name(Accepted::FILE_NAME));
        let patched = config.patches.iter().map(|it| config.symbols.script(&it.script).into());
        let (accepted, patched) = (Accepted::open(&path)?, patched.collect());
        Ok(Some(Comparison { path, accepts: self.accept, accepted, patched }))
    }
}

/// The result of a comparison.
pub struct Verdict<'a> {
    new: Vec<&'a Deviation>,
    upheld: usize,
    /// Accepted ones that have changed or gone.
    stale: usize,
    /// The file, if the new ones have just been accepted in it.
    written: Option<PathBuf>,
}

impl Comparison {
    pub fn is_patched(&self, script: &str) -> bool {
        self.patched.iter().any(|patched| patched == script)
    }

    /// Also writes the file, if that was asked for and all scripts were checked to their end.
    pub fn conclude(self, report: &Report, is_whole_game: bool) -> anyhow::Result<Verdict<'_>> {
        let Comparison { path, accepts, accepted, patched } = self;
        let is_stale = |entry: &Deviation| match report
            .findings
            .iter()
            .find(|finding| finding.name == entry.script)
        {
            Some(finding) => !finding.upheld.contains(entry),
            None => is_whole_game && !patched.contains(&entry.script),
        };
        let new = Vec::from_iter(report.findings.iter().flat_map(|finding| &finding.deviations));
        let stale = accepted.entries.iter().filter(|entry| is_stale(entry)).count();
        let upheld = report.findings.iter().map(|finding| finding.upheld.len()).sum();
        let writes = accepts && report.findings.iter().all(|finding| finding.mismatch.is_none());
        if writes {
            accepted.save(is_stale, new.iter().copied())?;
        }
        Ok(Verdict { new, upheld, stale, written: writes.then_some(path) })
    }
}

impl Verdict<'_> {
    pub fn fails(&self) -> bool {
        self.written.is_none() && !self.new.is_empty()
    }

    pub fn add_to(&self, object: &mut Value) {
        let case = |it: &&Deviation| {
            json!({
                "script": it.script, "from": it.from, "state": it.state, "answers": it.answers,
                "original": it.original, "patch": it.patch,
            })
        };
        object["differences"] = self.new.iter().map(case).collect();
        object["accepted"] = self.upheld.into();
        object["stale"] = self.stale.into();
    }

    pub fn print_cases(&self, out: &mut impl Write, symbols: &Symbols) -> io::Result<()> {
        for Deviation { script, from, state, answers, original, patch, cases } in &self.new {
            let symbol = symbols.script_symbol(script).map(|symbol| format!(" ({symbol})"));
            let name = printable(&format!("{script}{}", symbol.unwrap_or_default()));
            let from = from.map_or("its start".into(), |offset| offset.to_string());
            writeln!(out, "difference in {name}, from {from}")?;
            part(out, "state:", state, "a random one")?;
            part(out, "answers:", answers, "none")?;
            part(out, "original:", original, "nothing of the kind")?;
            part(out, "patch:", patch, "nothing of the kind")?;
            if cases.len() > 1 {
                let others = count(cases.len() - 1, "other case");
                writeln!(out, "  Likewise in {others}: from elsewhere, or with more left out.")?;
            }
            writeln!(out)?;
        }
        Ok(())
    }

    pub fn print_summary(&self, out: &mut impl Write) -> io::Result<()> {
        let new = count(self.new.len(), "new difference");
        write!(out, "{new}, {} accepted before", self.upheld)?;
        if self.stale > 0 {
            write!(out, "; {} changed or gone", count(self.stale, "accepted one"))?;
        }
        match &self.written {
            Some(path) => writeln!(out, ".\nAll are now accepted in {}; commit it.", quoted(path)),
            None if self.fails() => {
                writeln!(out, ".\nIf you meant them, run this again with --accept.")
            }
            None => writeln!(out, "."),
        }
    }
}

fn part(out: &mut impl Write, title: &str, lines: &[String], instead: &str) -> io::Result<()> {
    writeln!(out, "  {title:<10}{}", printable(lines.first().map_or(instead, String::as_str)))?;
    for line in lines.iter().take(SHOWN_LINES).skip(1) {
        writeln!(out, "{:12}{}", "", printable(line))?;
    }
    match lines.len().saturating_sub(SHOWN_LINES) {
        0 => Ok(()),
        more => writeln!(out, "{:12}and {more} more", ""),
    }
}
