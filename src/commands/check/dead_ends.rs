//! `check --goal`.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use evrecomp::text::printable;
use evrecomp::tools::dead_ends::{Command, DeadEnd, Limit, Limits, Verdict, search};
use evrecomp::tools::inspect::Catalogue;
use evrecomp_headless::explore::listed;
use evrecomp_headless::jobs::{Start, Stdout, Trial};
use serde_json::{Value, json};

use crate::commands::xref::{ascii, named};
use crate::headless::{Opened, StartArgs};
use crate::output::{self, Force};
use crate::terminal::{count, quoted};

const UNDECIDED: u8 = 3;

/// More would bury the first, which are nearest to the goal.
const BLOCKERS_SHOWN: usize = 5;

#[derive(clap::Args)]
#[group(id = "dead-ends")]
pub struct Args {
    /// Look for states from which this expression can no longer come to hold
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true, help_heading = "Dead ends")]
    pub goal: Option<String>,
    /// A folder for the movies, or a name like lost.movie [default: standard output]
    #[arg(short, long, value_name = "PATH", requires = "goal", help_heading = "Dead ends")]
    output: Option<PathBuf>,
    /// Give up after this long
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds, requires = "goal", help_heading = "Dead ends")]
    time_limit: Duration,
    /// Give up when the states would take more than this
    #[arg(
        long,
        value_name = "MIB",
        default_value_t = 1024,
        requires = "goal",
        help_heading = "Dead ends"
    )]
    memory_limit: usize,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    start: StartArgs,
}

fn seconds(text: &str) -> anyhow::Result<Duration> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?)
}

impl Args {
    /// Whether an option was given that means nothing without a goal.
    pub fn has_start(self) -> bool {
        let Start { from, sets, scripts, opens_world, seed, .. } = self.start.into();
        from.is_some() || !sets.is_empty() || !scripts.is_empty() || opens_world || seed != 1
    }

    pub fn run(self, opened: &Opened, goal: &str, json: bool) -> anyhow::Result<u8> {
        anyhow::ensure!(
            !opened.is_patched(),
            "dead ends are found in the bytecode, and this game has patches; pass --no-patches"
        );
        let (Opened { loaded, config }, began, start) =
            (opened, Instant::now(), Start::from(self.start));
        let mut read = output::game_files(loaded, config);
        read.extend(start.from.as_deref());
        let (scripts, knowledge) = (loaded.data.interpret()?, opened.knowledge());
        let mut trial = Trial::new(&scripts, &knowledge, &start, goal)?;
        // A start that needs the gates has been refused. Past it, every trigger is in reach.
        let lacks_gates =
            scripts.kind().world.is_some() && knowledge.world.is_none() && start.from.is_none();
        if lacks_gates {
            trial = Trial::new(
                &scripts,
                &knowledge,
                &Start { opens_world: true, ..start.clone() },
                goal,
            )?;
        }
        let game = Catalogue::new(&loaded.data, &config.symbols);
        let memory = self.memory_limit.saturating_mul(1 << 20);
        let mut verdict = search(
            &game,
            &trial,
            &Limits { deadline: began.checked_add(self.time_limit), memory },
        )?;
        verdict
            .left_out
            .extend(lacks_gates.then_some("era gates: all are open, as none were read"));

        let output = self.output.filter(|path| path.as_os_str() != "-");
        let files: Vec<_> = (1..=verdict.dead_ends.len())
            .map(|number| Some(file(output.as_ref()?, number)))
            .collect();
        let mut out = BufWriter::new(Stdout);
        let written = write_movies(&verdict, &files, self.force, read);
        // The search may have taken long, so its movies are printed if they cannot be written.
        let files = if written.is_ok() { files } else { vec![None; files.len()] };
        let (code, word, sentence) = summary(&verdict);
        if json {
            let found = verdict.dead_ends.iter().zip(&files).map(|it| as_json(&game, it.0, it.1));
            let answer = json!({
                "result": word,
                "verdict": sentence,
                "findings": Vec::from_iter(found),
                "left_out": verdict.left_out,
                "scripts": Vec::from_iter(verdict.scripts.iter().map(|&it| game.name(it))),
                "states": verdict.states,
                "seconds": began.elapsed().as_secs_f64(),
            });
            writeln!(out, "{}", ascii(&format!("{answer:#}")))?;
        } else {
            for (dead_end, file) in verdict.dead_ends.iter().zip(&files) {
                print(&mut out, &game, dead_end, file)?;
            }
            writeln!(out, "{sentence}\nLeft out:")?;
            verdict.left_out.iter().try_for_each(|text| writeln!(out, "  - {text}"))?;
            writeln!(
                out,
                "The goal depends on {}. Saw {} in {:.3} s",
                count(verdict.scripts.len(), "script"),
                count(verdict.states, "state"),
                began.elapsed().as_secs_f64()
            )?;
        }
        out.flush()?;
        written.map(|()| code)
    }
}

fn file(output: &Path, number: usize) -> PathBuf {
    if output.extension().is_none_or(|extension| extension != "movie") {
        return output.join(format!("dead-end-{number}.movie"));
    }
    let mut stem = output.with_extension("").into_os_string();
    stem.push(if number == 1 { ".movie".into() } else { format!("-{number}.movie") });
    stem.into()
}

fn write_movies(
    verdict: &Verdict,
    files: &[Option<PathBuf>],
    force: Force,
    read: Vec<&Path>,
) -> anyhow::Result<()> {
    let mut outputs = Vec::from_iter(files.iter().flatten().map(|path| force.output(path)));
    if let Some(folder) = outputs.first().and_then(|first| first.path().parent()) {
        std::fs::create_dir_all(folder).map_err(evrecomp::Error::io(folder))?;
    }
    output::check(&outputs, read)?;
    for (output, dead_end) in outputs.iter_mut().zip(&verdict.dead_ends) {
        let written = output.write(dead_end.movie.as_bytes());
        written.map_err(evrecomp::Error::io(output.path()))?;
    }
    Ok(())
}

/// The exit code, its word in JSON, and the sentence.
fn summary(verdict: &Verdict) -> (u8, &'static str, String) {
    let option =
        verdict.limit.map(|it| if it == Limit::Time { "--time-limit" } else { "--memory-limit" });
    match (&verdict.dead_ends[..], option) {
        ([only], _) if only.route.is_empty() => {
            (1, "dead_end", "Dead end: the goal is lost from the start.".into())
        }
        ([_, ..], _) => {
            let found = count(verdict.dead_ends.len() + verdict.unlisted, "dead end");
            let listed = (verdict.unlisted > 0)
                .then(|| format!(" The first {} are listed.", verdict.dead_ends.len()));
            let more = option.map(|option| format!(" There may be more beyond {option}."));
            (
                1,
                "dead_end",
                format!("Found {found}.{}{}", listed.unwrap_or_default(), more.unwrap_or_default()),
            )
        }
        (_, Some(option)) => {
            let advice =
                "Raise it, ask about an earlier stage, or begin later with --from or --set";
            (
                UNDECIDED,
                "undecided",
                format!("Could not tell: the states go on beyond {option}. {advice}."),
            )
        }
        _ if !verdict.needs_engine.is_empty() => {
            let help = listed(verdict.needs_engine.iter().map(|&it| it.into()), "or");
            let sentence = format!(
                "Could not tell: from some states the scripts alone cannot reach the goal, but the \
                 engine might, by {help}. Give its part with --set."
            );
            (UNDECIDED, "undecided", sentence)
        }
        _ => (0, "none", "No dead end: the goal can be reached from every state.".into()),
    }
}

fn print(
    out: &mut impl Write,
    game: &Catalogue<'_>,
    dead_end: &DeadEnd,
    file: &Option<PathBuf>,
) -> io::Result<()> {
    let line = |Command { script, offset, statement }: &Command| {
        printable(&format!(
            "{} {offset}  {statement}",
            named(game.name(*script), game.symbol(*script))
        ))
    };
    match dead_end.route.last() {
        Some(last) => {
            writeln!(out, "The goal is lost by `{last}`, as move {}.", dead_end.route.len())?
        }
        None => writeln!(out, "The goal is lost before any move.")?,
    }
    dead_end.causes.iter().try_for_each(|cause| writeln!(out, "  by       {}", line(cause)))?;
    for blocker in dead_end.blockers.iter().take(BLOCKERS_SHOWN) {
        writeln!(out, "  never    {}", line(&blocker.guarded))?;
        for (index, part) in blocker.test.iter().enumerate() {
            writeln!(out, "    {:<10} {}", if index == 0 { "blocked by" } else { "" }, line(part))?;
        }
        if blocker.test.is_empty() {
            writeln!(out, "    since nothing starts its script")?;
        }
    }
    match dead_end.blockers.len() {
        0 => writeln!(
            out,
            "  No test blocks it: all that changes what it needs can run, and is not enough."
        )?,
        1..=BLOCKERS_SHOWN => {}
        all => writeln!(out, "  and {} more, which --json lists", all - BLOCKERS_SHOWN)?,
    }
    match file {
        Some(path) => writeln!(out, "  movie    {}\n", quoted(path)),
        None => writeln!(out, "\n{}", dead_end.movie),
    }
}

fn as_json(game: &Catalogue<'_>, dead_end: &DeadEnd, file: &Option<PathBuf>) -> Value {
    let command = |it: &Command| json!({ "script": game.name(it.script), "offset": it.offset.0, "statement": it.statement });
    let commands = |all: &[Command]| Value::from_iter(all.iter().map(command));
    let blockers = dead_end
        .blockers
        .iter()
        .map(|it| json!({ "test": commands(&it.test), "guards": command(&it.guarded) }));
    let first = dead_end.causes.first().or(dead_end.blockers.first().map(|it| &it.guarded));
    json!({
        "kind": "dead-end",
        "script": first.map(|it| game.name(it.script)),
        "route": dead_end.route,
        "causes": commands(&dead_end.causes),
        "blockers": Value::from_iter(blockers),
        "movie": dead_end.movie,
        "file": file.as_ref().map(|path| path.to_string_lossy()),
    })
}
