//! Explains a failed assertion, a missed checkpoint or a disagreement between the engines.

use evrecomp_common::text::printable;

use super::blame::Blame;
use super::referee::Breach;
use crate::expr::{Expr, Happening, Names, Place, Reading};
use crate::movie::{Checkpoint, Statement};
use crate::observe::{Event, Site};
use crate::{AnyGame, Failure, Run};

/// Longer lists are cut.
const MAX_LISTED: usize = 12;

impl Failure {
    fn new(run: &Run, line: u64, summary: String, mut details: Vec<String>) -> Failure {
        let mut waiting = run.session.waiting();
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

    /// The failure, if a line that is no part of a movie is a check that does not hold.
    pub(crate) fn of_line(statement: &Statement, run: &Run) -> Option<Failure> {
        Failure::of_check(statement, run, run, &run.game.names(&[]), 1).map(|found| found.0)
    }

    /// The failure and the places to blame, if `statement` is a check that does not hold.
    /// `checked` is the state at the last checkpoint, or else at the start.
    pub(super) fn of_check(
        statement: &Statement,
        run: &Run,
        checked: &Run,
        names: &Names,
        line: u64,
    ) -> Option<(Self, Vec<Place>)> {
        let mut places = Vec::new();
        let (summary, details) = match statement {
            Statement::Assert(expr, _) if run.heard.is_none() && !expr.happenings().is_empty() => {
                ("only a whole movie can assert `said` and `ran`".into(), Vec::new())
            }
            Statement::Assert(expr, written) if !expr.holds(run) => {
                expr.blame(run, &mut places);
                let values = places.iter().map(|place| format!("{place} is {}", run.read(place)));
                let mut details = Vec::from_iter(values.chain(what_happened(expr, run)));
                shorten(&mut details);
                (format!("assertion `{}` failed", printable(written)), details)
            }
            Statement::Checkpoint(expected) if expected.hash != run.state_hash() => {
                let (found, suspects) =
                    (Checkpoint::of(run, checked), expected.suspects(run, checked));
                let describe = |(place, recorded): &(Place, Option<i64>)| {
                    let start = format!("{} is {}", names.label(place), run.read(place));
                    match recorded {
                        Some(recorded) => format!("{start}, but the movie has {recorded}"),
                        None => format!(
                            "{start}, and was {} at the last checkpoint or the start",
                            checked.read(place)
                        ),
                    }
                };
                let mut details = Vec::from_iter(suspects.iter().map(describe));
                shorten(&mut details);
                places.extend(suspects.iter().filter(|it| it.1.is_some()).map(|it| it.0));
                details.push(format!(
                    "the state hash is {:016x}, but the movie has {:016x}",
                    found.hash, expected.hash
                ));
                let parts = found.differing(expected).collect::<Vec<_>>().join(", ");
                details
                    .extend((!parts.is_empty()).then(|| format!("the state differs in: {parts}")));
                details.push(format!("if that is meant, the line becomes: {found}"));
                details.push("`--update` records all checkpoints again".into());
                ("desync: the checkpoint does not match".into(), details)
            }
            _ => return None,
        };
        Some((Failure::new(run, line, summary, details), places))
    }

    /// The failure and the differing places of two runs that should be equal.
    pub(crate) fn of_desync(run: &Run, reference: &Run, line: u64) -> (Failure, Vec<Place>) {
        // The engines know different things about where a script waits.
        let moved = Run::restore(&reference.game, &run.save());
        let run = moved.as_ref().unwrap_or(run);
        let places = run.differences(reference);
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
        shorten(&mut details);
        let (ours, theirs) = (run.state_hash(), reference.state_hash());
        details.push(format!("the state hashes are {ours:016x} and {theirs:016x}"));
        (Failure::new(run, line, "desync: the engines disagree".into(), details), places)
    }

    /// Adds what a traced second run of the movie has found.
    pub(super) fn explain(&mut self, blame: &Blame, game: &AnyGame) {
        let Some(last) = blame.last else { return };
        self.details.extend(blame.describe(game));
        self.locate(blame.culprit().unwrap_or(last), game);
    }
}

/// The texts or scripts since the last input, if the expression asks about those.
fn what_happened(expr: &Expr, run: &Run) -> Vec<String> {
    let (mut lines, asked) = (Vec::new(), expr.happenings());
    let Some(heard) = &run.heard else { return lines };
    if asked.iter().any(|it| matches!(it, Happening::Ran(_))) {
        let names = heard.scripts.iter().map(|&script| printable(&run.game.script_name(script)));
        let names = if heard.scripts.is_empty() {
            "no script".into()
        } else {
            Vec::from_iter(names).join(", ")
        };
        lines.push(format!("since the last input, {names} ran"));
    }
    if asked.iter().any(|it| matches!(it, Happening::Said(_))) {
        lines.extend(
            heard.texts.is_empty().then(|| "since the last input, nothing was said".into()),
        );
        let said = |text| format!("since the last input, it said \"{}\"", printable(text));
        lines.extend(heard.texts.iter().map(|text| said(text)));
    }
    lines
}

fn shorten(lines: &mut Vec<String>) {
    if lines.len() > MAX_LISTED {
        let more = lines.drain(MAX_LISTED..).count();
        lines.push(format!("and {more} more"));
    }
}
