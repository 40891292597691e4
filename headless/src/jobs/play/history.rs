//! What has been played, with a way back.

use crate::movie::{Origin, Recording, Statement};
use crate::observe::Taps;
use crate::replay::Referee;
use crate::{Failure, Run};

/// A state is kept after this many statements. `undo` plays on from the last one.
const STATEMENTS_TO_A_MARK: usize = 256;

#[derive(Clone)]
struct Progress {
    run: Run,
    referee: Referee,
}

impl Progress {
    fn apply(&mut self, statement: &Statement, taps: &mut Taps<'_>) -> Result<(), String> {
        let Progress { run, referee } = self;
        if let Statement::ExpectFaults(count) = *statement {
            referee.expect(count);
        }
        match *statement {
            // One at a time, so that events bear their frame.
            Statement::Input(input) if taps.each_frame && input.frames() > 1 => {
                let frame = Statement::Input(input.lasting(1));
                (0..input.frames()).try_for_each(|_| frame.apply(run, taps))?;
            }
            _ => statement.apply(run, taps)?,
        }
        match referee.after(statement, run) {
            Some(breach) => Err(crate::jobs::refusal(breach)),
            None => Failure::of_line(statement, run).map_or(Ok(()), |failure| Err(failure.summary)),
        }
    }
}

pub struct History {
    pub recording: Recording,
    now: Progress,
    /// How many statements there were before each line.
    lines: Vec<usize>,
    /// States, by the number of statements before them. The first is the start.
    marks: Vec<(usize, Progress)>,
}

impl History {
    pub fn new(origin: Origin, referee: Referee) -> History {
        let now = Progress { run: origin.run.clone(), referee };
        let recording = Recording { origin, statements: Vec::new() };
        History { recording, lines: Vec::new(), marks: vec![(0, now.clone())], now }
    }

    pub fn run(&self) -> &Run {
        &self.now.run
    }

    pub fn lines(&self) -> usize {
        self.lines.len()
    }

    /// Whether a fault is expected that has not come.
    pub fn awaits_a_fault(&self) -> bool {
        self.now.referee.finish(&self.now.run).is_some()
    }

    /// Plays the statements of one line: all of them, or none. Unless it `is_new`, the last goes on.
    pub fn play(
        &mut self,
        line: Vec<Statement>,
        is_new: bool,
        taps: &mut Taps<'_>,
    ) -> Result<(), String> {
        let mut next = self.now.clone();
        line.iter().try_for_each(|statement| next.apply(statement, taps))?;
        let statements = &mut self.recording.statements;
        self.lines.extend((is_new || self.lines.is_empty()).then_some(statements.len()));
        statements.extend(line);
        if self.marks.last().is_none_or(|mark| statements.len() >= mark.0 + STATEMENTS_TO_A_MARK) {
            self.marks.push((statements.len(), next.clone()));
        }
        self.now = next;
        Ok(())
    }

    /// Takes back up to `count` lines, and says how many.
    pub fn undo(&mut self, count: usize) -> usize {
        let undone = self.lines.split_off(self.lines.len().saturating_sub(count));
        let Some(&kept) = undone.first() else { return 0 };
        self.keep(kept);
        undone.len()
    }

    /// Takes back the last frame or other statement, and gives it. Its line stays open.
    pub fn take_back_frame(&mut self) -> Option<Statement> {
        let last = self.recording.statements.last()?.clone();
        let kept = self.recording.statements.len() - 1;
        self.lines.truncate(self.lines.partition_point(|&first| first <= kept));
        self.keep(kept);
        if last.frames() > 1 {
            let most = vec![last.lasting(last.frames() - 1)];
            self.play(most, false, &mut Taps::default()).expect("it was played before");
        }
        Some(last.lasting(1))
    }

    fn keep(&mut self, kept: usize) {
        self.recording.statements.truncate(kept);
        self.marks.truncate(self.marks.partition_point(|mark| mark.0 <= kept));
        let (first, marked) = self.marks.last().expect("the start is never taken back");
        self.now = marked.clone();
        for statement in &self.recording.statements[*first..] {
            self.now.apply(statement, &mut Taps::default()).expect("it was played before");
        }
    }
}
