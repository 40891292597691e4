//! Explains a failed assertion, a missed checkpoint or a disagreement between the engines.

use evrecomp_common::text::printable;

use super::referee::Breach;
use crate::expr::{Place, Reading};
use crate::movie::{Checkpoint, Statement};
use crate::observe::{Event, Site, Tracer};
use crate::{AnyGame, Failure, Run};

/// Longer lists are cut.
const MAX_LISTED: usize = 12;

impl Failure {
    fn new(run: &Run, line: u64, summary: String, mut details: Vec<String>) -> Failure {
        let mut waiting = run.session.waiting();
        shorten(&mut details);
        shorten(&mut waiting);
        details.extend(waiting);
        let (frame, state_hash) = (run.frames, run.state_hash());
        let (script, offset, is_fault, is_located) = (None, None, false, false);
        let mut failure = Failure {
            line,
            frame,
            state_hash,
            script,
            offset,
            summary,
            details,
            is_fault,
            is_located,
        };
        run.session.position().inspect(|&site| failure.locate(site, &run.game));
        failure
    }

    fn locate(&mut self, site: Site, game: &AnyGame) {
        (self.script, self.offset) = (Some(game.script_name(site.script)), Some(site.offset));
    }

    pub(super) fn of_breach(breach: Breach, run: &Run, line: u64) -> Failure {
        let mut failure =
            Failure::new(run, line, breach.summary().into(), vec![breach.remedy().into()]);
        failure.is_fault = breach == Breach::Fault;
        if let (Breach::Question, Some(site)) = (breach, run.session.question()) {
            failure.locate(site, &run.game);
            failure.is_located = true;
        }
        failure
    }

    /// The movie has ended before the frame or condition to stop at.
    pub(crate) fn of_end(run: &Run, line: u64, wanted: &str) -> Failure {
        let details = vec![format!("it was to stop {wanted}")];
        Failure::new(run, line, "the movie ended too early".into(), details)
    }

    /// Adds the fault that a second run of the movie has reported.
    pub(super) fn explain_fault(&mut self, fault: Event) {
        if fault.script.is_some() {
            (self.script, self.offset) = (fault.script, fault.offset);
        }
        self.details.insert(0, format!("the fault: {}", printable(&fault.text)));
    }

    /// The failure and the places to blame, if `statement` is a check that does not hold.
    pub(crate) fn of_check(
        statement: &Statement,
        run: &Run,
        line: u64,
    ) -> Option<(Self, Vec<Place>)> {
        let mut places = Vec::new();
        let (summary, details) = match statement {
            Statement::Assert(expr, written) if !expr.holds(run) => {
                expr.blame(run, &mut places);
                let values = places.iter().map(|place| format!("{place} is {}", run.read(place)));
                (format!("assertion `{}` failed", printable(written)), values.collect())
            }
            Statement::Checkpoint(expected) if expected.hash != run.state_hash() => {
                let found = Checkpoint::of(run);
                let mut details = vec![format!(
                    "the state hash is {:016x}, but the movie has {:016x}",
                    found.hash, expected.hash
                )];
                let parts = found.differing(expected).collect::<Vec<_>>().join(", ");
                details
                    .extend((!parts.is_empty()).then(|| format!("the state differs in: {parts}")));
                details.push(format!("if that is meant, the line becomes: {found}"));
                details.push(
                    "`evrecomp replay INPUT MOVIE --update` records all checkpoints again".into(),
                );
                ("desync: the checkpoint does not match".into(), details)
            }
            _ => return None,
        };
        Some((Failure::new(run, line, summary, details), places))
    }

    /// The failure and the differing places of two runs that should be equal.
    pub(crate) fn of_desync(run: &Run, reference: &Run, line: u64) -> (Failure, Vec<Place>) {
        let families = run.game.kind().places;
        let mut places: Vec<_> = families.iter().flat_map(|family| family.places()).collect();
        places.retain(|place| run.read(place) != reference.read(place));
        let differs = |place: &Place| {
            let (ours, theirs) = (run.read(place), reference.read(place));
            format!("{place} is {ours}, but {theirs} on the reference engine")
        };
        let mut details: Vec<_> = places.iter().map(differs).collect();
        let waiting = run.session.waiting();
        let only_there =
            reference.session.waiting().into_iter().filter(|line| !waiting.contains(line));
        details.extend(only_there.map(|line| format!("on the reference engine, {line}")));
        let hidden = reference.session.hidden_state();
        details.extend(run.session.hidden_state().iter().filter_map(|(what, ours)| {
            let (_, theirs) = hidden.iter().find(|other| other.0 == *what && other.1 != *ours)?;
            Some(format!("{what} {ours}, but {theirs} on the reference engine"))
        }));
        let (ours, theirs) = (run.state_hash(), reference.state_hash());
        details.push(format!("the state hashes are {ours:016x} and {theirs:016x}"));
        (Failure::new(run, line, "desync: the engines disagree".into(), details), places)
    }

    /// Adds what a traced second run of the movie has found.
    pub(super) fn explain(&mut self, tracer: &Tracer, game: &AnyGame) {
        let Some(last) = tracer.last else { return };
        let mut culprit = None;
        for probe in &tracer.probes {
            let cause = match probe.changed {
                Some((frame, Some(site))) => {
                    culprit = culprit.or(Some(site));
                    let script = printable(&game.script_name(site.script));
                    format!("was last changed in frame {frame} by {script} at {}", site.offset)
                }
                Some((frame, None)) => format!("was last changed by the movie, at frame {frame}"),
                None => "has not changed since the start".into(),
            };
            self.details.push(format!("{} {cause}", probe.place));
        }
        self.locate(culprit.unwrap_or(last), game);
    }
}

fn shorten(lines: &mut Vec<String>) {
    if lines.len() > MAX_LISTED {
        let more = lines.drain(MAX_LISTED..).count();
        lines.push(format!("and {more} more"));
    }
}
