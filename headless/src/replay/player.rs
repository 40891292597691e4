//! The loop that applies a movie's lines to a run.

use super::referee::{Breach, Referee};
use crate::expr::{Expr, Place};
use crate::movie::{Checkpoint, Reader, Statement};
use crate::observe::{Event, Taps, Tracer};
use crate::{Error, Failure, Input, Run};

pub struct Player<'a> {
    pub run: Run,
    /// The same run on another engine.
    pub reference: Option<Run>,
    pub stop_at: Option<u64>,
    pub until: Option<Expr>,
    pub last_line: u64,
    pub events: Option<&'a mut dyn FnMut(Event)>,
    pub transcript: bool,
    pub tracer: Option<&'a mut dyn Tracer>,
    pub checks: u64,
    /// The places to blame for a failure.
    pub blamed: Vec<Place>,
    /// Text, expression and last value.
    watches: Vec<(String, Expr, i64)>,
    pub referee: Referee,
    /// The rest of the line in which a resumed run was saved.
    pub unplayed: Option<Input>,
    pub warnings: Vec<String>,
    /// If this is `Some`, a checkpoint that does not match is noted here, with its line.
    pub updates: Option<Vec<(u64, String)>>,
    /// The frame of the last checkpoint that held.
    checked_at: Option<u64>,
    /// The state at the last checkpoint, or else at the start.
    checked: Run,
    /// Both runs before the current line.
    before: Option<(Run, Run)>,
}

impl Player<'_> {
    pub fn new(run: Run, referee: Referee) -> Self {
        Player {
            checked: run.clone(),
            run,
            reference: None,
            stop_at: None,
            until: None,
            last_line: u64::MAX,
            events: None,
            transcript: false,
            tracer: None,
            checks: 0,
            blamed: Vec::new(),
            watches: Vec::new(),
            referee,
            unplayed: None,
            warnings: Vec::new(),
            updates: None,
            checked_at: None,
            before: None,
        }
    }

    pub fn watch(&mut self, text: &str, expr: Expr) {
        let value = expr.evaluate(&self.run);
        self.watches.push((text.into(), expr, value));
    }

    /// Plays to the end, and says whether it was told to stop. A stop comes just before a frame,
    /// so the lines after the last frame that ran have been carried out.
    pub fn play(&mut self, reader: &mut Reader<'_>) -> Result<bool, Error> {
        if let Some(input) = self.unplayed.take()
            && !self.input(input, reader)?
        {
            return Ok(true);
        }
        while let Some(statement) = reader.next_statement()? {
            if reader.line > self.last_line {
                return Ok(true);
            }
            match statement {
                Statement::Input(Input::Pad { frames: 0, .. }) => {}
                Statement::Input(input) if input.frames() > 0 => {
                    if !self.input(input, reader)? {
                        return Ok(true);
                    }
                }
                Statement::Assert(..) | Statement::Checkpoint(_) => {
                    self.check(&statement, reader)?
                }
                Statement::ExpectFaults(count) => self.referee.expect(count),
                _ => {
                    self.report("input", self.run.frames, |_| statement.to_string());
                    self.apply(&statement, reader)?;
                }
            }
        }
        if let Some(breach) = self.referee.finish(&self.run) {
            self.object(breach, reader)?;
        }
        Ok(self.must_stop())
    }

    /// Version 1 had no way to answer a question, and took an unknown world to be open.
    fn object(&mut self, breach: Breach, reader: &Reader<'_>) -> Result<(), Error> {
        if reader.header.version > 1 || matches!(breach, Breach::Fault | Breach::NoFault) {
            return Err(Error::Failed(Box::new(Failure::of_breach(
                breach,
                &self.run,
                reader.line,
            ))));
        }
        self.referee.overlook(breach);
        self.warnings.push(format!("line {}: {breach}", reader.line));
        Ok(())
    }

    fn must_stop(&self) -> bool {
        self.stop_at.is_some_and(|frame| self.run.frames >= frame)
            || self.until.as_ref().is_some_and(|until| until.holds(&self.run))
    }

    /// Says whether all of the input was played.
    fn input(&mut self, input: Input, reader: &Reader<'_>) -> Result<bool, Error> {
        let mut left = input.frames();
        let each_frame = self.transcript
            || self.tracer.as_ref().is_some_and(|tracer| tracer.counts_frames())
            || self.until.is_some()
            || !self.watches.is_empty();
        let whole = left;
        while left > 0 {
            if self.must_stop() {
                return Ok(false);
            }
            if left == whole {
                self.report("input", self.run.frames + 1, |_| input.to_string());
            }
            let allowed = self.stop_at.map_or(left, |frame| frame - self.run.frames);
            let frames = if each_frame { 1 } else { left.min(allowed) };
            self.apply(&Statement::Input(input.lasting(frames)), reader)?;
            left -= frames;
            if left == 0 {
                self.report("hash", self.run.frames, |run| format!("{:016x}", run.state_hash()));
            }
        }
        Ok(true)
    }

    fn report(&mut self, kind: &'static str, frame: u64, text: impl FnOnce(&Run) -> String) {
        if let Some(events) = self.events.as_mut().filter(|_| self.transcript) {
            events(Event::new(frame, kind, text(&self.run)));
        }
    }

    fn apply(&mut self, statement: &Statement, reader: &Reader<'_>) -> Result<(), Error> {
        if let (Some(reference), Statement::Input(input)) = (&self.reference, statement)
            && input.frames() > 1
        {
            let before = self.before.get_or_insert_with(|| (self.run.clone(), reference.clone()));
            before.0.clone_from(&self.run);
            before.1.clone_from(reference);
        }
        let mut taps = Taps::default();
        if let Some(tracer) = &mut self.tracer {
            taps.tracer = Some(&mut **tracer);
        }
        if let Some(events) = self.events.as_mut().filter(|_| self.transcript) {
            taps.events = Some(&mut **events);
        }
        statement.apply(&mut self.run, &mut taps).map_err(|cause| {
            let waiting = match self.run.game.kind().has_frames {
                true => String::new(),
                false => format!(" ({})", self.run.session.waiting().join("; ")),
            };
            reader.error(format!("after frame {}, {cause}{waiting}", self.run.frames))
        })?;
        if let Some(tracer) = &mut self.tracer {
            tracer.rest(self.run.frames, &self.run);
        }
        for (text, expr, last) in &mut self.watches {
            let value = expr.evaluate(&self.run);
            if let Some(events) = self.events.as_mut().filter(|_| value != *last) {
                events(Event::new(self.run.frames, "watch", format!("{text}: {last} -> {value}")));
            }
            *last = value;
        }
        self.compare(statement, reader.line)?;
        while let Some(breach) = self.referee.after(statement, &self.run) {
            self.object(breach, reader)?;
        }
        Ok(())
    }

    /// Applies the same line to the reference, if there is one.
    fn compare(&mut self, statement: &Statement, line: u64) -> Result<(), Error> {
        let Some(reference) = &mut self.reference else { return Ok(()) };
        // A refusal leaves the reference behind, which the hashes show.
        _ = statement.apply(reference, &mut Taps::default());
        if reference.state_hash() == self.run.state_hash() {
            return Ok(());
        }
        let earliest = self.before.take().and_then(|runs| first_difference(runs, statement));
        let (run, reference) = earliest.as_ref().map_or((&self.run, &*reference), |(a, b)| (a, b));
        let (failure, places) = Failure::of_desync(run, reference, line);
        self.blamed = places;
        Err(Error::Failed(Box::new(failure)))
    }

    fn check(&mut self, statement: &Statement, reader: &Reader<'_>) -> Result<(), Error> {
        _ = statement.apply(&mut self.run, &mut Taps::default());
        let Player { run, checked, .. } = self;
        let mut failed = None;
        match (statement, &mut self.updates) {
            (Statement::Checkpoint(old), Some(updates))
                if old.hash != run.state_hash() || old.is_unmoored(checked) =>
            {
                updates.push((reader.line, Checkpoint::of(run, checked).to_string()));
            }
            _ => {
                failed = Failure::of_check(statement, run, checked, &reader.names, reader.line);
                self.checks += 1;
            }
        }
        let is_checkpoint = matches!(statement, Statement::Checkpoint(_));
        let Some((mut failure, places)) = failed else {
            if is_checkpoint {
                checked.clone_from(run);
                self.checked_at = Some(run.frames);
            }
            return Ok(());
        };
        if let Some(frame) = self.checked_at.filter(|_| is_checkpoint) {
            failure.details.push(format!("the last checkpoint that held was at frame {frame}"));
        }
        self.blamed = places;
        Err(Error::Failed(Box::new(failure)))
    }
}

/// Runs a line's frames one by one, and gives both runs after the first in which they differ.
fn first_difference((mut a, mut b): (Run, Run), statement: &Statement) -> Option<(Run, Run)> {
    let &Statement::Input(input) = statement else { return None };
    let frame = Some(input.lasting(1)).filter(|_| input.frames() > 1)?;
    for _ in 0..input.frames() {
        a.step(frame).and(b.step(frame)).ok()?;
        if a.state_hash() != b.state_hash() {
            return Some((a, b));
        }
    }
    None
}
