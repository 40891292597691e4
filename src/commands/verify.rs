mod mismatch;
mod patches;

use std::collections::HashMap;
use std::io::{BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::ensure;
use evrecomp::Error;
use evrecomp::config::Config;
use evrecomp::input::GameData;
use evrecomp::text::printable;
use evrecomp::tools::verify;
use evrecomp::tools::verify::{Repro, Summary};
use evrecomp_headless::jobs::Stdout;
use evrecomp_headless::notify;
use evrecomp_headless::verify::{Edge, Finding, Report};
use evrecomp_runtime::ContentHash;
use serde_json::{Value, json};

use crate::engine::{PatchArgs, StyleChoice};
use crate::input::InputArgs;
use crate::output::{self, Force};
use crate::terminal::{self, count, quoted};

/// How many mismatches are saved and shown in full.
const SHOWN_MISMATCHES: usize = 5;
/// How a file from `--coverage` begins.
const COVERAGE_MARK: &str = r#"{"evrecomp_coverage":"#;

/// Check the compiled code against the interpreter, and list the edges that no case took
#[derive(clap::Args)]
#[command(after_help = "Example:\n  evrecomp verify event.dat --min-coverage 100")]
pub struct Args {
    /// A disc image, a game's folder, or single files
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Decides every input that the edges leave open
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Multiplies the runs of each case, and the search for hard edges
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=1000))]
    effort: u32,
    /// Check only the scripts whose name or symbol contains this
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,
    /// Leave out the script of this name or symbol. Can be repeated
    #[arg(long, value_name = "NAME")]
    skip: Vec<String>,
    /// Fail if less than this percentage of the feasible edges was taken
    #[arg(long, value_name = "PERCENT", value_parser = percentage)]
    min_coverage: Option<f64>,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    /// Write what ran to this file, for `evrecomp report --coverage`
    #[arg(long, value_name = "FILE")]
    coverage: Option<PathBuf>,
    /// Where to save mismatches
    #[arg(long, value_name = "DIR", default_value = ".")]
    save: PathBuf,
    /// Run only the mismatch saved in this file
    #[arg(long, value_name = "FILE", conflicts_with_all = ["filter", "skip", "min_coverage", "coverage"])]
    repro: Option<PathBuf>,
    /// Check the code of `build --trace`
    #[arg(long)]
    trace: bool,
    /// Check the code of `build` in this style
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    style: StyleChoice,
    /// Symbols, patches and hooks [default: the evrecomp.toml in or beside an input]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    patches: PatchArgs,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    comparison: patches::Args,
}

fn percentage(text: &str) -> anyhow::Result<f64> {
    let number = text.trim_end_matches('%').parse()?;
    ensure!((0.0..=100.0).contains(&number), "give a percentage from 0 to 100");
    Ok(number)
}

impl Args {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let loaded = self.input.load(&self.inputs)?;
        let (data, mut config) =
            (&loaded.data, Config::for_game(self.config.as_deref(), &self.inputs, &loaded)?);
        self.patches.apply(&mut config);
        let comparison = self.comparison.open(&config)?;
        if let Some(patch) = config.patches.first().filter(|_| comparison.is_none()) {
            let cause = "this game has patches or hooks, which differ from the bytecode on purpose";
            let help = "pass --patches to compare them with their originals, or --no-patches to \
                        check the game's own scripts";
            return Err(
                Error::from(config.error("patch", patch.place, cause.into()).help(help)).into()
            );
        }
        let coverage_file =
            self.coverage.as_ref().map(|path| self.force.output(path).replacing(COVERAGE_MARK));
        if let Some(file) = &coverage_file {
            output::check([file], output::game_files(&loaded, &config))?;
            file.check_way(None).map_err(Error::io(file.path()))?;
        }
        let filter = self.filter.as_deref().unwrap_or_default().to_lowercase();
        let is_called = |name: &str, text: &str| {
            name == text || config.symbols.script_symbol(name) == Some(text)
        };
        let scripts = data.scripts();
        for skipped in &self.skip {
            ensure!(
                scripts.iter().any(|script| is_called(&script.name, skipped)),
                "no script is named {skipped:?}\n  help: `evrecomp list` shows the names"
            );
        }
        let wanted = |name: &str| {
            let mut names = [Some(name), config.symbols.script_symbol(name)].into_iter().flatten();
            !self.skip.iter().any(|skipped| is_called(name, skipped))
                && comparison.as_ref().is_none_or(|comparison| comparison.is_patched(name))
                && names.any(|name| name.to_lowercase().contains(&filter))
        };
        terminal::report(&evrecomp::tools::check::warnings(&loaded, &config));
        let (bar, began) = (terminal::progress("Planning", scripts.len()), Instant::now());
        let mut plan = match &self.repro {
            Some(path) => verify::plan_again(data, &Repro::read(path)?)?,
            None => verify::plan(
                data,
                &verify::Options { seed: self.seed, effort: self.effort },
                &wanted,
                &|| bar.inc(1),
            )?,
        };
        plan.accepted = comparison.as_ref().map(|it| it.accepted.entries.clone());
        let planning = began.elapsed();
        drop(bar);
        let planned = plan.scripts.len();
        // The patch's own mistake comes first: it may be why there is nothing to check.
        evrecomp::pipeline::check_patches(data, &config)?;
        ensure!(planned > 0 || self.skip.is_empty(), "--skip leaves no script to check");
        ensure!(
            planned > 0,
            "no {}script's name contains {:?}\n  help: `evrecomp list` shows the names",
            if comparison.is_some() { "patched " } else { "" },
            self.filter.unwrap_or_default()
        );

        let driver = crate::engine::driver(
            data,
            &config,
            &evrecomp::pipeline::Options {
                tracing: self.trace,
                explaining: true,
                style: self.style.into(),
                ..Default::default()
            },
        )?;
        let (bar, began) = (terminal::progress("Checking", planned), Instant::now());
        let report = driver.verify(0, data, plan, &|done| bar.set_position(done))?;
        drop(bar);
        let checking = (planning + began.elapsed()).as_secs_f64();
        match driver.compile_time {
            Some(time) => {
                notify!("Compiled in {:.1} s, checked in {checking:.1} s.", time.as_secs_f64())
            }
            None => notify!("Checked in {checking:.1} s."),
        }

        let summary = Summary::of(&report);
        let unchecked = scripts.len().saturating_sub(summary.scripts);
        let mut out = BufWriter::new(Stdout);
        let verdict = comparison.map(|it| it.conclude(&report, !config.for_a_part)).transpose()?;
        if let Some(verdict) = verdict.as_ref().filter(|_| !self.json) {
            verdict.print_cases(&mut out, &config.symbols)?;
        }
        let mut failures = Vec::new();
        for (finding, mismatch) in
            report.findings.iter().filter_map(|finding| Some((finding, finding.mismatch.as_ref()?)))
        {
            let command = (failures.len() < SHOWN_MISMATCHES && verdict.is_none())
                .then(|| self.save(&Repro::new(&finding.name, mismatch)))
                .transpose()?;
            if !self.json {
                mismatch::print(
                    &mut out,
                    data,
                    &config.symbols,
                    &finding.name,
                    mismatch,
                    command.as_deref(),
                )?;
            }
            let difference = &mismatch.difference;
            failures.push(json!({
                "script": finding.name, "offset": difference.offset.0, "expected": difference.expected,
                "found": difference.found, "seed": mismatch.seed, "reproduce": command,
            }));
        }
        if let Some(file) = coverage_file {
            output::write(file, coverage(&report, data).to_string().as_bytes(), Vec::new())?;
        }
        if self.json {
            let mut object = serde_json::to_value(&summary)?;
            object["unchecked"] = unchecked.into();
            object["input_errors"] = loaded.has_errors().into();
            object["seed"] = self.seed.into();
            object["failures"] = failures.into();
            object["missed"] = listed(&report, |finding| &finding.missed);
            object["infeasible"] = listed(&report, |finding| &finding.infeasible);
            verdict.iter().for_each(|verdict| verdict.add_to(&mut object));
            writeln!(out, "{object}")?;
        } else if self.repro.is_some() {
            writeln!(out, "{}.", count(summary.mismatches, "mismatch"))?;
        } else {
            print_summary(&mut out, &report, &summary)?;
            if let Some(verdict) = &verdict {
                verdict.print_summary(&mut out)?;
            } else if unchecked > 0 {
                writeln!(out, "Not checked: {}.", count(unchecked, "other script"))?;
            }
            if loaded.has_errors() {
                writeln!(out, "Not checked: what could not be read.")?;
            }
        }
        out.flush()?;
        if let Some(floor) = self.min_coverage {
            ensure!(
                summary.coverage() >= floor,
                "the coverage is below {floor}%\n  help: a higher --effort searches longer"
            );
        }
        Ok(ExitCode::from(u8::from(
            summary.mismatches + summary.interpreted > 0
                || loaded.has_errors()
                || verdict.is_some_and(|it| it.fails()),
        )))
    }

    /// Saves a mismatch, unless it came from a file, and returns the command that runs it again.
    fn save(&self, repro: &Repro) -> anyhow::Result<String> {
        let text = serde_json::to_string_pretty(repro)? + "\n";
        let new = self.save.join(format!("mismatch-{}.json", ContentHash::of(text.as_bytes())));
        if self.repro.is_none() {
            evrecomp::output::write_if_changed(&new, text.as_bytes())?;
        }
        let options = [
            self.input.game.map(|game| format!("--game {}", game.id())),
            self.config.as_deref().map(|path| format!("--config {}", quoted(path))),
            self.trace.then(|| "--trace".into()),
            (self.style == StyleChoice::Source).then(|| "--style source".into()),
            self.patches.no_patches.then(|| "--no-patches".into()),
        ];
        let words: Vec<_> = self
            .inputs
            .iter()
            .map(|path| quoted(path))
            .chain(options.into_iter().flatten())
            .collect();
        Ok(format!(
            "evrecomp verify {} --repro {}",
            words.join(" "),
            quoted(self.repro.as_ref().unwrap_or(&new))
        ))
    }
}

fn listed(report: &Report, edges: fn(&Finding) -> &Vec<Edge>) -> Value {
    let of_script = |finding| {
        edges(finding).iter().map(move |edge| json!({ "script": finding.name, "offset": edge.from.0, "edge": edge.to_string() }))
    };
    report.findings.iter().flat_map(of_script).collect()
}

/// The offsets of the commands that ran, and of those with an edge that was missed.
///
/// With each goes the hash of its file or record, by which a report can tell that it has changed.
fn coverage(report: &Report, data: &GameData) -> Value {
    let hashes: Vec<_> = data.sources.iter().map(|source| ContentHash::of(&source.bytes)).collect();
    let records = data.sources.iter().map(|source| source.name.clone()).zip(0..);
    let scripts = data.scripts().into_iter().map(|script| (script.name, script.source));
    let sources: HashMap<_, _> = records.chain(scripts).collect();
    let entry = |finding: &Finding| {
        let missed: Vec<_> = finding.missed.iter().map(|edge| edge.from).collect();
        let hash = hashes[sources[&finding.name]].to_string();
        (
            finding.name.clone(),
            json!({ "hash": hash, "executed": finding.executed, "missed": missed }),
        )
    };
    json!({ "evrecomp_coverage": 2, "scripts": report.findings.iter().map(entry).collect::<Value>() })
}

fn print_summary(out: &mut impl Write, report: &Report, summary: &Summary) -> std::io::Result<()> {
    // After a mismatch a script is not checked further, so its missed edges say nothing.
    for finding in report.findings.iter().filter(|finding| finding.mismatch.is_none()) {
        finding
            .missed
            .iter()
            .try_for_each(|edge| writeln!(out, "missed: {}, {edge}", printable(&finding.name)))?;
    }
    let records = if summary.records > 0 {
        format!(" in {}", count(summary.records, "record"))
    } else {
        String::new()
    };
    writeln!(
        out,
        "{}{records}, {} interpreted, {}: {}.\n{}: {} taken, {} impossible, {} missed. Coverage {:.2}%.",
        count(summary.scripts, "script"),
        summary.interpreted,
        count(summary.runs as usize, "run"),
        count(summary.mismatches, "mismatch"),
        count(summary.edges, "edge"),
        indicatif::HumanCount(summary.edges_covered as u64),
        indicatif::HumanCount(summary.edges_infeasible as u64),
        indicatif::HumanCount(summary.edges_missed as u64),
        (summary.coverage() * 100.0).floor() / 100.0,
    )
}
