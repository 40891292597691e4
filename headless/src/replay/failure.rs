//! Explains a failed assertion, a missed checkpoint or a disagreement between the engines.

use std::fmt;

use evrecomp_runtime::{Offset, Position};

use super::Breach;
use crate::expr::{Names, Place};
use crate::movie::{Checkpoint, Statement};
use crate::observe::{Printable, Site, Tracer};
use crate::{AnyGame, Event, Run};

/// Longer lists are cut.
const MAX_LISTED: usize = 12;

/// The first check of a replay that did not hold.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Failure {
    /// The movie's line, from 1.
    pub line: u64,
    /// The frames (EVD) or steps (MM2) that had run.
    pub frame: u64,
    /// The state hash then.
    pub state_hash: u64,
    /// The script that last changed the differing state, or else the last one that ran or the
    /// first that waits. `None` if there is no such script.
    pub script: Option<String>,
    /// The offset in that script.
    pub offset: Option<Offset>,
    /// What did not hold.
    pub summary: String,
    /// The differing state and the scripts involved, one line each.
    pub details: Vec<String>,
    /// Whether a script went wrong.
    pub(super) is_fault: bool,
    /// Whether the script and offset are certain.
    pub(super) is_located: bool,
}

impl Failure {
    fn new(run: &Run, line: u64, summary: String, mut details: Vec<String>) -> Failure {
        let mut waiting = run.waiting();
        shorten(&mut details);
        shorten(&mut waiting);
        details.extend(waiting);
        let (script, offset) = first_waiting(run).unzip();
        let (frame, state_hash) = (run.frames, run.state_hash());
        Failure {
            line,
            frame,
            state_hash,
            script,
            offset,
            summary,
            details,
            is_fault: false,
            is_located: false,
        }
    }

    pub(super) fn of_breach(breach: Breach, run: &Run, line: u64) -> Failure {
        let mut failure =
            Failure::new(run, line, breach.summary().into(), vec![breach.remedy().into()]);
        failure.is_fault = breach == Breach::Fault;
        if let (Breach::Question, Some(origin)) = (breach, run.question()) {
            let (script, offset) = Site::Evd(origin).locate(&run.game());
            (failure.script, failure.offset, failure.is_located) =
                (Some(script), Some(offset), true);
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
        self.details.insert(0, format!("the fault: {}", Printable(&fault.text)));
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
                let values = places.iter().map(|place| format!("{place} is {}", place.get(run)));
                (format!("assertion `{}` failed", Printable(written)), values.collect())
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
        let families = Names::new(&run.game(), &[]).families;
        let mut places: Vec<_> = families.iter().flat_map(|family| family.places()).collect();
        places.retain(|place| place.get(run) != place.get(reference));
        let differs = |place: &Place| {
            let (ours, theirs) = (place.get(run), place.get(reference));
            format!("{place} is {ours}, but {theirs} on the reference engine")
        };
        let mut details: Vec<_> = places.iter().map(differs).collect();
        let waiting = run.waiting();
        let only_there = reference.waiting().into_iter().filter(|line| !waiting.contains(line));
        details.extend(only_there.map(|line| format!("on the reference engine, {line}")));
        if let (Some(ours), Some(theirs)) = (run.evd(), reference.evd()) {
            details.extend(ours.slots().filter_map(|(id, slot)| {
                let (ours, theirs) = (slot.locals, theirs.slot(id)?.locals);
                (ours != theirs).then(|| {
                    format!("slot {id} has locals {ours:?}, but {theirs:?} on the reference engine")
                })
            }));
        }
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
                    let (script, offset) = site.locate(game);
                    format!(
                        "was last changed in frame {frame} by {} at {offset}",
                        Printable(&script)
                    )
                }
                Some((frame, None)) => format!("was last changed by the movie, at frame {frame}"),
                None => "has not changed since the start".into(),
            };
            self.details.push(format!("{} {cause}", probe.place));
        }
        let (script, offset) = culprit.unwrap_or(last).locate(game);
        (self.script, self.offset) = (Some(script), Some(offset));
    }
}

fn shorten(lines: &mut Vec<String>) {
    if lines.len() > MAX_LISTED {
        let more = lines.drain(MAX_LISTED..).count();
        lines.push(format!("and {more} more"));
    }
}

fn first_waiting(run: &Run) -> Option<(String, Offset)> {
    let (script, position) = match (run.evd(), run.mm2()) {
        (Some(machine), _) => {
            let (id, slot) = machine.slots().next()?;
            (machine.game().name(slot.script()).into(), machine.position(id)?)
        }
        (_, machine) => {
            let (record, script, position) = machine?.position()?;
            (crate::games::mm2::script_name(record, script), position)
        }
    };
    let Position::Offset(offset) = position else { return None };
    Some((script, offset))
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {} at frame {}", self.line, self.summary, self.frame)?;
        if let (Some(script), Some(offset)) = (&self.script, self.offset) {
            write!(f, ", script {}, offset {offset}", Printable(script))?;
        }
        self.details.iter().try_for_each(|detail| write!(f, "\n  {detail}"))
    }
}
