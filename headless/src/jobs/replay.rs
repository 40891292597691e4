//! `evrecomp replay`.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::time::Instant;

use evrecomp_common::output::Output;
use evrecomp_common::read;
use evrecomp_runtime::save::MAGIC;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Engine, Engines, Knowledge, check_way, counted};
use crate::explain::{Explainer, Listing};
use crate::expr::{Expr, quote};
use crate::movie::{MAX_BYTES, Reader, update_file};
use crate::observe::Event;
use crate::{AnyGame, Error, Failure, Outcome, Replay, Run};

#[derive(Debug, Serialize, Deserialize)]
pub struct ReplayJob {
    pub knowledge: Knowledge,
    #[serde(with = "super::os_path")]
    pub movie: PathBuf,
    pub engine: Engine,
    pub transcript: bool,
    /// Needs the interpreter, and the listing.
    pub explain: bool,
    pub watches: Vec<String>,
    pub stop_at: Option<u64>,
    pub until: Option<String>,
    pub trace: Option<Output>,
    #[serde(with = "super::os_path::optional")]
    pub load: Option<PathBuf>,
    pub save: Option<Output>,
    /// Whether to record the checkpoints again, in the movie's file.
    pub update: bool,
    pub json: bool,
}

/// Keeps the first error, since a listener cannot return one.
struct Sink<W: Write> {
    out: BufWriter<W>,
    result: io::Result<()>,
}

impl<W: Write> Sink<W> {
    fn new(out: W) -> Self {
        Sink { out: BufWriter::new(out), result: Ok(()) }
    }

    fn line(&mut self, line: impl std::fmt::Display) {
        if self.result.is_ok() {
            self.result = writeln!(self.out, "{line}");
        }
    }

    fn finish(mut self) -> io::Result<W> {
        self.result.and(self.out.flush())?;
        Ok(self.out.into_inner()?)
    }
}

impl ReplayJob {
    /// How a trace begins.
    pub const TRACE_MARK: &str = r#"{"frame":"#;

    pub(super) fn check(&self, game: &AnyGame) -> Result<(), Error> {
        check_way(&self.trace, None)?;
        check_way(&self.save, Some(MAGIC))?;
        if self.update && self.movie.exists() && !self.movie.is_file() {
            let cause = "--update needs the movie to be a file";
            return Err(Error::in_file(&self.movie)(Error::Option(cause.into())));
        }
        // A pipe can be read only once.
        if self.movie.metadata().is_ok_and(|file| !file.is_file() && !file.is_dir()) {
            return Ok(());
        }
        let names = game.names(&self.knowledge.symbols);
        let open = || Reader::open(File::open(&self.movie)?, game, names);
        let names = open().map_err(Error::in_file(&self.movie))?.typed_names();
        for text in self.watches.iter().chain(&self.until) {
            Expr::parse(text, &names).map_err(Error::in_text(text))?;
        }
        Ok(())
    }

    pub(super) fn run(self, engines: &Engines, listing: Option<&dyn Listing>) -> Result<u8, Error> {
        let game = engines.game(self.engine)?;
        self.check(game)?;
        let listing = listing.filter(|_| self.explain);
        if self.explain && (listing.is_none() || self.engine != Engine::Interpreter) {
            return Err(Error::Option(
                "--explain needs the game's bytecode: pass --engine interpreter".into(),
            ));
        }
        let mut explainer = listing.map(|listing| Explainer::new(game, listing));
        let mut replay = Replay::new(game);
        replay.tracer = explainer.as_mut().map(|explainer| explainer as _);
        if self.engine == Engine::Both {
            replay = replay.against(&engines.interpreted);
        }
        if let Some(path) = &self.load {
            replay = replay.resume(Run::restore_file(game, path)?);
        }
        (replay.world, replay.symbols) = (self.knowledge.world.clone(), &self.knowledge.symbols);
        replay.maps = self.knowledge.maps.clone();
        (replay.stop_at, replay.until) = (self.stop_at, self.until.clone());
        (replay.watches, replay.transcript) =
            (&self.watches, self.transcript || self.explain || self.trace.is_some());
        replay.traceable = Some(engines.interpreted.clone());

        // With --json, standard output is one JSON value and nothing else.
        let screen: Box<dyn Write> =
            if self.json { Box::new(io::stderr()) } else { Box::new(io::stdout()) };
        let (mut screen, mut output) = (Sink::new(screen), self.trace.clone());
        let in_trace =
            |error| Error::in_file(self.trace.as_ref().map_or("".as_ref(), Output::path))(error);
        let mut trace =
            output.as_mut().map(Output::writer).transpose().map_err(in_trace)?.map(Sink::new);
        let mut hashes = HashMap::new();
        let mut listen = |event: Event| {
            let is_shown = match event.kind {
                "watch" => true,
                "hash" => false,
                // Their statements say the same.
                "command" | "picture" | "sound" | "start" | "stop" => self.transcript,
                _ => self.transcript || self.explain,
            };
            if is_shown {
                screen.line(&event);
            }
            if let Some(trace) = &mut trace {
                let Event { frame, kind, script, offset, text } = event;
                let hash = script.clone().and_then(|name| {
                    *hashes.entry(name).or_insert_with_key(|name| game.script_hash(name))
                });
                let offset = offset.map(|offset| offset.0);
                let mut line = json!({ "frame": frame, "kind": kind, "script": script, "offset": offset, "text": text });
                if let Some(hash) = hash {
                    line["hash"] = hash.to_string().into();
                }
                trace.line(line);
            }
        };
        replay.update = self.update;
        let original = self.update.then(|| read::bytes(&self.movie, MAX_BYTES)).transpose();
        let original = original.map_err(Error::in_file(&self.movie))?;
        replay.events = Some(&mut listen);
        let began = Instant::now();
        let result = replay.file(&self.movie);
        let seconds = began.elapsed().as_secs_f64();

        let shown = screen.finish();
        if let Some(trace) = trace {
            trace.finish().and_then(|writer| writer.finish()).map_err(in_trace)?;
        }
        let result = result.and_then(|outcome| self.check_stopped(outcome));
        let outcome = result.inspect_err(|error| self.report_failure(error.failure()))?;
        if let Some(original) = original {
            update_file(&self.movie, &original, &outcome.updates)
                .map_err(Error::in_file(&self.movie))?;
            let count = counted(outcome.updates.len() as u64, "checkpoint");
            crate::notify!("Recorded {count} again.");
        }
        if let Some(mut save) = self.save.clone() {
            save.write(&outcome.run.save()).map_err(Error::in_file(save.path()))?;
        }
        shown?;
        self.report(&outcome, seconds)?;
        Ok(0)
    }

    /// Or else the state at the end would pass for the one that was asked for.
    fn check_stopped(&self, outcome: Outcome) -> Result<Outcome, Error> {
        let frame = self.stop_at.map(|frame| format!("at frame {frame}"));
        let until = self.until.as_ref().map(|until| format!("when {} held", quote(until)));
        let wanted: Vec<_> = frame.into_iter().chain(until).collect();
        if outcome.stopped || wanted.is_empty() {
            return Ok(outcome);
        }
        let failure = Failure::of_end(&outcome.run, outcome.lines, &wanted.join(" or "));
        Err(Error::in_file(&self.movie)(Error::Failed(Box::new(failure))))
    }

    fn report_failure(&self, failure: Option<&Failure>) {
        let Some(failure) = failure.filter(|_| self.json) else { return };
        let report = json!({
            "ok": false,
            "engine": self.engine,
            "frames": failure.frame,
            "state_hash": format!("{:016x}", failure.state_hash),
            "failure": {
                "line": failure.line,
                "frame": failure.frame,
                "script": failure.script,
                "offset": failure.offset.map(|offset| offset.0),
                "summary": failure.summary,
                "details": failure.details,
            },
        });
        // The failure itself is about to go to standard error.
        _ = writeln!(io::stdout(), "{report:#}");
    }

    fn report(&self, outcome: &Outcome, seconds: f64) -> io::Result<()> {
        let Outcome { run, stopped, checks, played, warnings, .. } = outcome;
        let (hash, speed) =
            (format!("{:016x}", run.state_hash()), *played as f64 / seconds.max(1e-9));
        for warning in warnings {
            crate::notify!("warning: {warning}");
        }
        let mut out = io::stdout().lock();
        if self.json {
            let report = json!({
                "ok": true,
                "engine": self.engine,
                "frames": run.frames(),
                "state_hash": hash,
                "checks": checks,
                "faults": run.faults(),
                "stopped": stopped,
                "seconds": seconds,
                "frames_per_second": speed,
            });
            return writeln!(out, "{report:#}");
        }
        let unit = run.game.unit();
        let engine = match self.engine {
            Engine::Compiled => "compiled code",
            Engine::Interpreter => "the interpreter",
            Engine::Both => "both engines, which agree",
        };
        let ended = if *stopped { "Stopped after" } else { "Replayed" };
        let (frames, checks) = (counted(run.frames(), unit), counted(*checks, "check"));
        writeln!(out, "{ended} {frames} on {engine}; {checks} passed")?;
        writeln!(out, "State hash: {hash}\nSpeed: {speed:.0} {unit}s a second")
    }
}
