//! Finds where a typed line is to stop, and describes the place.

use std::collections::BTreeMap;

use evrecomp_common::text::printable;
use evrecomp_runtime::explain::way;

use super::moments::{Moment, peek, visit};
use super::points::Point;
use crate::Run;
use crate::explain::{Explainer, Listing};
use crate::expr::{Expr, Reading};
use crate::movie::Statement;
use crate::observe::Site;

/// How many statements `where` shows on either side.
const CONTEXT: usize = 2;

/// A stop that is wanted once.
#[derive(Clone, Copy, PartialEq)]
pub enum Stride {
    /// Before the next statement of any script.
    Step,
    /// Before the next one of this script, or at its end.
    Next(u32),
}

/// A line that has stopped. Its frame is not played until the line goes on past it.
pub struct Pause {
    /// The rest of the line. The stop is in the first frame of the first statement.
    pub rest: Vec<Statement>,
    /// The [`Moment`].
    pub index: usize,
}

pub struct Stop {
    /// The line up to the frame of the stop.
    pub played: Vec<Statement>,
    pub pause: Pause,
    pub reasons: Vec<String>,
    /// Whether all of the line has run by then.
    pub is_at_end: bool,
}

pub struct Debugger<'a> {
    pub listing: &'a dyn Listing,
    explainer: Explainer<'a>,
    /// By number, each with its text as typed.
    points: BTreeMap<u32, (String, Point)>,
    made: u32,
    pub stride: Option<Stride>,
}

impl<'a> Debugger<'a> {
    pub fn new(run: &Run, listing: &'a dyn Listing) -> Self {
        let explainer = Explainer::new(&run.game, listing);
        Debugger { listing, explainer, points: BTreeMap::new(), made: 0, stride: None }
    }

    pub fn add(&mut self, text: String, point: Point) -> String {
        self.made += 1;
        self.points.insert(self.made, (printable(&text), point));
        self.describe(self.made)
    }

    /// Takes one point away, or all.
    pub fn delete(&mut self, number: Option<u32>) -> Result<(), String> {
        match number {
            Some(number) if self.points.remove(&number).is_none() => {
                return Err(format!("nothing has the number {number}; `break` lists them"));
            }
            Some(_) => {}
            None => self.points.clear(),
        }
        Ok(())
    }

    pub fn list(&self) -> Vec<String> {
        let none = self.points.is_empty().then(|| "There is no breakpoint or watch.".into());
        self.points.keys().map(|&number| self.describe(number)).chain(none).collect()
    }

    fn describe(&self, number: u32) -> String {
        match &self.points[&number] {
            (text, Point::Watch(_)) => format!("Watch {number}: {text}"),
            (text, Point::When(_)) => format!("Breakpoint {number}: {text}"),
            (text, Point::At(site, _) | Point::Waiting(site)) => {
                format!("Breakpoint {number}: {text}, at {}", self.explainer.line(*site, None).0)
            }
        }
    }

    /// The first stop in a line, after the moment `from` of its first frame.
    pub fn find_stop(
        &mut self,
        run: &Run,
        line: &[Statement],
        mut from: Option<usize>,
    ) -> Option<Stop> {
        if self.points.is_empty() && self.stride.is_none() {
            return None;
        }
        let mut run = run.clone();
        for (number, statement) in line.iter().enumerate() {
            let frames = statement.frames().max(1);
            for frame in 0..frames {
                let Some((index, site, reasons)) =
                    self.stop_in(&mut run, statement, from.take())?
                else {
                    continue;
                };
                let (mut played, mut rest) = (line[..number].to_vec(), line[number..].to_vec());
                played.extend((frame > 0).then(|| statement.lasting(frame)));
                rest[0] = statement.lasting(frames - frame);
                let is_at_end = site.is_none() && frame + 1 == frames && rest.len() == 1;
                self.stride = None;
                for (_, point) in self.points.values_mut() {
                    if let Point::Waiting(start) = *point
                        && site.is_some_and(|site| site.script == start.script)
                    {
                        *point = Point::At(start, None);
                    }
                }
                return Some(Stop { played, pause: Pause { rest, index }, reasons, is_at_end });
            }
        }
        None
    }

    /// Plays one frame, unless it is refused, and gives its first stop with the reasons.
    fn stop_in(
        &self,
        run: &mut Run,
        statement: &Statement,
        from: Option<usize>,
    ) -> Option<Option<Found>> {
        let values = |state: &dyn Reading| {
            let value = |(_, point): &(_, Point)| point.expr().map_or(1, |it| it.evaluate(state));
            Vec::from_iter(self.points.values().map(value))
        };
        let (mut before, mut last, mut found, mut end) = (values(run), None, None, 0);
        let mut passed = Vec::new();
        visit(run, statement, &mut |moment| {
            let now = values(moment.sight.places);
            if found.is_none() && Some(moment.index) > from {
                let reasons = self.reasons(&moment, last, &before, &now);
                let is_wanted = moment.site.is_some_and(|site| {
                    [Some(Stride::Step), Some(Stride::Next(site.script))].contains(&self.stride)
                });
                found = (is_wanted || !reasons.is_empty()).then_some((
                    moment.index,
                    moment.site,
                    reasons,
                ));
            }
            // The statement that was shown last, now with the way that it went.
            if let (true, Some(site), Some(held)) =
                (moment.index.checked_sub(1) == from, last, moment.held)
            {
                let (line, is_test) = self.explainer.line(site, None);
                passed.extend(
                    (is_test && self.stride.is_some()).then(|| format!("   {line}{}", way(held))),
                );
            }
            (before, last, end) = (now, moment.site, moment.index);
        })?;
        if let (None, Some(Stride::Next(script))) = (&found, self.stride)
            && run.session.positions().iter().all(|(site, _)| site.script != script)
        {
            found = Some((end, None, vec!["The script has ended.".into()]));
        }
        Some(found.map(|(index, site, reasons)| (index, site, [passed, reasons].concat())))
    }

    /// `last` is the command that has turned the points' values from `before` into `now`.
    fn reasons(
        &self,
        moment: &Moment<'_>,
        last: Option<Site>,
        before: &[i64],
        now: &[i64],
    ) -> Vec<String> {
        let cause = || last.map_or("the input".into(), |site| self.explainer.line(site, None).0);
        let points = self.points.iter().zip(before.iter().zip(now));
        let reasons = points.filter_map(|((number, (text, point)), (&old, &new))| match point {
            Point::Watch(_) if old != new => {
                Some(format!("Watch {number}: {text}: {old} -> {new}, by {}", cause()))
            }
            Point::When(_) if old == 0 && new != 0 => {
                Some(format!("Breakpoint {number}: {text}, by {}", cause()))
            }
            Point::At(site, _) if moment.site == Some(*site) && new != 0 => {
                Some(format!("Breakpoint {number}: {text}"))
            }
            Point::Waiting(start) if moment.site?.script == start.script => {
                Some(format!("Breakpoint {number}: {text}"))
            }
            _ => None,
        });
        reasons.collect()
    }

    /// The statement that is about to run, with the values that it reads.
    pub fn next_statement(&self, run: &Run, pause: &Pause) -> String {
        let line = |moment: Moment<'_>| {
            Some(self.explainer.line(moment.site?, Some(moment.sight.tested)).0)
        };
        format!("=> {}", pause.peek(run, line).flatten().unwrap_or("(between two frames)".into()))
    }

    /// Where the scripts are: around the stop, or else in the statements that wait.
    pub fn whereabouts(&self, run: &Run, pause: Option<&Pause>) -> Vec<String> {
        let line = |site| self.explainer.line(site, None).0;
        let Some(pause) = pause else {
            let sites = run.session.positions();
            let none = sites.is_empty().then(|| "No script is running.".into());
            let word = |waits| if waits { "waits" } else { "begins" };
            let lines =
                sites.into_iter().map(|(site, waits)| format!("{}: {}", word(waits), line(site)));
            return lines.chain(none).collect();
        };
        let mut lines = vec![self.next_statement(run, pause)];
        if let Some(site) = pause.peek(run, |moment| moment.site).flatten()
            && let Some(listed) = self.listing.script(&run.game.script_name(site.script))
        {
            let near = |(&offset, _)| format!("   {}", line(Site { offset, ..site }));
            let earlier = listed.notes.range(..site.offset).rev().take(CONTEXT);
            earlier.filter(|it| *it.0 >= listed.start).for_each(|it| lines.insert(0, near(it)));
            let later = listed.notes.range(site.offset..).skip(1).take(CONTEXT);
            lines.extend(later.filter(|it| *it.0 < listed.end).map(near));
        }
        lines.push(format!("in `{}`, {} {}", pause.rest[0], run.game.unit(), pause.frame(run)));
        lines
    }
}

/// The index and command of a moment, and why it is a stop.
type Found = (usize, Option<Site>, Vec<String>);

impl Pause {
    pub fn peek<T>(&self, run: &Run, look: impl Fn(Moment<'_>) -> T) -> Option<T> {
        peek(run, &self.rest[0], self.index, look).map(|seen| seen.0)
    }

    pub fn evaluate(&self, run: &Run, expr: &Expr) -> i64 {
        self.peek(run, |moment| expr.evaluate(moment.sight.places)).unwrap_or(expr.evaluate(run))
    }

    pub fn frame(&self, run: &Run) -> u64 {
        run.frames + self.rest[0].frames().min(1)
    }
}
