//! `evrecomp test`: many movies at once, and how much of the game they cover.

use std::collections::{BTreeSet, HashSet};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

use evrecomp_common::read;
use evrecomp_common::text::printable;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Engine, Engines, Knowledge, Stdout, counted};
use crate::expr::Target;
use crate::movie::{MAX_BYTES, update_file};
use crate::observe::{Event, Sight, Site, Tracer};
use crate::{AnyGame, Error, Outcome, Replay};

/// How many of the scripts that no movie runs are named.
const MAX_NAMED: usize = 12;

#[derive(Serialize, Deserialize)]
pub struct TestJob {
    pub knowledge: Knowledge,
    pub movies: Vec<Movie>,
    pub engine: Engine,
    /// Whether to record the checkpoints again, in the movies' files.
    pub update: bool,
    pub json: bool,
    /// Each script's name, and its index in `statements`.
    pub scripts: Vec<(String, usize)>,
    /// The offsets of the statements of each file or record.
    pub statements: Vec<BTreeSet<i32>>,
}

#[derive(Serialize, Deserialize)]
pub struct Movie {
    /// From the folder down.
    pub name: String,
    #[serde(with = "super::os_path")]
    pub path: PathBuf,
}

/// The commands that have run.
#[derive(Default)]
struct Ran(HashSet<Site>);

impl Tracer for Ran {
    fn command(&mut self, _: u64, site: Site, _: Sight<'_>) -> Option<Event> {
        self.0.insert(site);
        None
    }

    fn counts_frames(&self) -> bool {
        false
    }
}

#[derive(Serialize)]
struct Coverage {
    scripts: usize,
    scripts_run: usize,
    statements: usize,
    statements_run: usize,
    never_run: Vec<String>,
}

type Verdict = Result<Outcome, Error>;

impl TestJob {
    pub(super) fn run(self, engines: &Engines) -> Result<u8, Error> {
        let (game, began) = (engines.game(self.engine)?, Instant::now());
        let tested = self.movies.par_iter().map(|movie| {
            let mut ran = Ran::default();
            (self.test(&movie.path, game, &engines.interpreted, &mut ran), ran)
        });
        let (verdicts, ran): (Vec<_>, Vec<_>) = tested.unzip();
        let coverage = self.coverage(ran, &engines.interpreted);
        let failed = verdicts.iter().filter(|verdict| verdict.is_err()).count();
        match self.json {
            true => self.print_json(&verdicts, failed, &coverage)?,
            false => self.print(&verdicts, failed, &coverage, began.elapsed().as_secs_f64())?,
        }
        Ok((failed > 0).into())
    }

    fn test(&self, path: &Path, game: &AnyGame, interpreted: &AnyGame, ran: &mut Ran) -> Verdict {
        let bytes = read::bytes(path, MAX_BYTES)?;
        let replay = |game: &AnyGame| {
            let mut replay = Replay::new(game);
            (replay.world, replay.symbols) =
                (self.knowledge.world.clone(), &self.knowledge.symbols);
            replay.maps = self.knowledge.maps.clone();
            (replay.is_for_mod, replay.update) = (true, self.update);
            replay
        };
        // Only the interpreter tells which statements run.
        let mut traced = replay(interpreted);
        traced.tracer = Some(ran);
        let mut verdict = traced.bytes(&bytes);
        if self.engine != Engine::Interpreter {
            let mut compiled = replay(game);
            compiled.traceable = Some(interpreted.clone());
            let is_compared = self.engine == Engine::Both;
            verdict =
                if is_compared { compiled.against(interpreted) } else { compiled }.bytes(&bytes);
        }
        let outcome = verdict?;
        update_file(path, &bytes, &outcome.updates)?;
        Ok(outcome)
    }

    fn coverage(&self, ran: Vec<Ran>, game: &AnyGame) -> Coverage {
        let sites = BTreeSet::from_iter(ran.into_iter().flat_map(|ran| ran.0));
        let (mut run, mut never_run) = (HashSet::new(), Vec::new());
        for (name, source) in &self.scripts {
            let own = game.script_number(name).into_iter().flat_map(|script| {
                let first = Site { script, offset: evrecomp_runtime::Offset(i32::MIN) };
                sites.range(first..).take_while(move |site| site.script == script)
            });
            let offsets = Vec::from_iter(own.map(|site| site.offset.0));
            never_run.extend(offsets.is_empty().then(|| name.clone()));
            let written = offsets.into_iter().filter(|at| self.statements[*source].contains(at));
            run.extend(written.map(|offset| (source, offset)));
        }
        Coverage {
            scripts: self.scripts.len(),
            scripts_run: self.scripts.len() - never_run.len(),
            statements: self.statements.iter().map(BTreeSet::len).sum(),
            statements_run: run.len(),
            never_run,
        }
    }

    fn print(
        &self,
        verdicts: &[Verdict],
        failed: usize,
        coverage: &Coverage,
        seconds: f64,
    ) -> io::Result<()> {
        let (mut out, mut failures) = (Stdout, String::new());
        writeln!(out, "running {}", counted(verdicts.len() as u64, "movie"))?;
        for (movie, verdict) in self.movies.iter().zip(verdicts) {
            let name = printable(&movie.name);
            match verdict {
                Ok(outcome) => {
                    writeln!(out, "test {name} ... ok ({})", remarks(outcome).join("; "))?
                }
                Err(error) => {
                    writeln!(out, "test {name} ... FAILED")?;
                    failures += &format!("\n---- {name} ----\n{error}\n");
                }
            }
        }
        let (result, passed) = (if failed == 0 { "ok" } else { "FAILED" }, verdicts.len() - failed);
        writeln!(
            out,
            "{failures}\ntest result: {result}. {passed} passed; {failed} failed; finished in {seconds:.2}s"
        )?;
        let share = |part: usize, all: usize, noun| {
            format!("{part} of {} ({}%)", counted(all as u64, noun), 100 * part / all.max(1))
        };
        writeln!(
            out,
            "coverage: {}, and {}",
            share(coverage.statements_run, coverage.statements, "statement"),
            share(coverage.scripts_run, coverage.scripts, "script")
        )?;
        let symbol = |script: &String| {
            let mut symbols = self.knowledge.symbols.iter();
            let found =
                symbols.find(|it| matches!(&it.target, Target::Script(name) if name == script));
            printable(found.map_or(script, |symbol| &symbol.name))
        };
        let mut names = Vec::from_iter(coverage.never_run.iter().take(MAX_NAMED).map(symbol));
        let more = coverage.never_run.len() - names.len();
        names.extend((more > 0).then(|| format!("and {more} more")));
        if names.is_empty() { Ok(()) } else { writeln!(out, "never run: {}", names.join(", ")) }
    }

    fn print_json(
        &self,
        verdicts: &[Verdict],
        failed: usize,
        coverage: &Coverage,
    ) -> io::Result<()> {
        let movies =
            self.movies.iter().zip(verdicts).map(|(Movie { name, .. }, verdict)| match verdict {
                Ok(outcome) => json!({
                    "movie": name,
                    "ok": true,
                    "checks": outcome.checks,
                    "updated": outcome.updates.len(),
                    "other_scripts": outcome.is_foreign,
                }),
                Err(error) => json!({ "movie": name, "ok": false, "error": error.to_string() }),
            });
        let report = json!({
            "ok": failed == 0,
            "passed": verdicts.len() - failed,
            "failed": failed,
            "movies": Vec::from_iter(movies),
            "coverage": coverage,
        });
        writeln!(Stdout, "{report:#}")
    }
}

fn remarks(outcome: &Outcome) -> Vec<String> {
    let mut remarks = vec![counted(outcome.checks, "check")];
    if !outcome.updates.is_empty() {
        remarks.push(format!(
            "{} recorded again",
            counted(outcome.updates.len() as u64, "checkpoint")
        ));
    }
    remarks.extend(outcome.is_foreign.then(|| "made with other scripts".into()));
    remarks.extend(outcome.warnings.iter().map(|warning| format!("warning: {warning}")));
    remarks
}
