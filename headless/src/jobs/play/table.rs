//! The game as it stands: what has been played, and a line that has stopped half way.

use std::io::Write;

use evrecomp_common::text::printable;

use super::debugger::{Debugger, Pause, Stride};
use super::history::History;
use super::moments::{peek, visit};
use super::question::{self, Question};
use crate::jobs::Stdout;
use crate::movie::Statement;
use crate::observe::{Event, Taps};
use crate::{Input, Run};

/// How far `step`, `next` and `back` go through frames in which nothing stops them.
const MAX_IDLE_FRAMES: u32 = 3600;

/// Why a line was not carried out. At a terminal the game goes on; piped input ends there.
pub type Obeyed = Result<(), String>;

pub struct Table<'a> {
    pub history: History,
    /// Only the interpreter has one.
    pub debugger: Option<Debugger<'a>>,
    pub question: Option<Question>,
    pub pause: Option<Pause>,
    /// How many events of the coming frame were shown to lead up to the question or the pause.
    previewed: usize,
    verbose: bool,
}

/// An error in writing comes again with the next prompt.
pub fn say(lines: impl IntoIterator<Item = impl std::fmt::Display>) {
    _ = lines.into_iter().try_for_each(|line| writeln!(Stdout, "{line}"));
}

pub fn show(event: &Event, verbose: bool) {
    match event.kind {
        _ if verbose => say([event]),
        "text" => say(event.text.lines().map(printable)),
        "notice" | "request" | "travel" | "fault" => {
            say([format!("({}: {})", event.kind, printable(&event.text))])
        }
        _ => {}
    }
}

impl<'a> Table<'a> {
    pub fn new(history: History, debugger: Option<Debugger<'a>>, verbose: bool) -> Self {
        Table { history, debugger, question: None, pause: None, previewed: 0, verbose }
    }

    pub fn run(&self) -> &Run {
        self.history.run()
    }

    pub fn debugger(&mut self) -> Result<&mut Debugger<'a>, String> {
        self.debugger.as_mut().ok_or_else(|| super::command::NO_DEBUGGER.into())
    }

    /// Plays a typed line, as far as the first question or stop that it meets.
    pub fn record(&mut self, mut line: Vec<Statement>) -> Obeyed {
        match &line[..] {
            [] => return Ok(()),
            [Statement::ExpectFaults(_)] => {
                return self.history.play(line, true, &mut Taps::default());
            }
            _ => self.finish_line()?,
        }
        match (&self.question, &line[..]) {
            (Some(question), [Statement::Input(Input::Choose(_))]) => {
                line.extend_from_slice(&question.rest)
            }
            (Some(_), _) => {
                return Err("a script waits for a choice; type `choose N`, or `undo`".into());
            }
            (None, _) => {}
        }
        self.advance(line, None, true)
    }

    /// Plays the rest of a line that has stopped, past all breakpoints.
    pub fn finish_line(&mut self) -> Obeyed {
        let Some(pause) = self.pause.take() else { return Ok(()) };
        say(["(The line that had stopped runs to its end.)"]);
        let debugger = self.debugger.take();
        let finished = self.advance(pause.rest, None, false);
        self.debugger = debugger;
        finished
    }

    /// Goes on from a stop. Without a `stride`, to the next breakpoint or the end of the line.
    pub fn resume(&mut self, stride: Option<Stride>) -> Obeyed {
        self.debugger()?.stride = stride;
        if let Some(Pause { rest, index }) = self.pause.take() {
            self.advance(rest, Some(index), false)?;
        }
        let is_on_its_way =
            |table: &Self| table.debugger.as_ref().is_some_and(|it| it.stride.is_some());
        let wait = Statement::Input(Input::Pad { buttons: 0, frames: 1 });
        for frame in 0..if self.run().game.kind().has_frames { MAX_IDLE_FRAMES } else { 0 } {
            if !is_on_its_way(self)
                || self.question.is_some()
                || self.run().session.position().is_none()
            {
                break;
            }
            self.advance(vec![wait.clone()], None, frame == 0)?;
        }
        say(is_on_its_way(self)
            .then_some("No statement runs without an input. The next one will stop."));
        Ok(())
    }

    /// The stride that keeps to the script of the stop, or to the one that waits.
    pub fn own_stride(&self) -> Stride {
        let stopped =
            self.pause.as_ref().and_then(|it| it.peek(self.run(), |moment| moment.site)?);
        stopped.or(self.run().session.position()).map_or(Stride::Step, |it| Stride::Next(it.script))
    }

    /// Goes back to before the last statement that ran. Says whether there was one.
    pub fn back(&mut self) -> Result<bool, String> {
        self.debugger()?.stride = None;
        let mut pause = self.pause.take().unwrap_or(Pause { rest: Vec::new(), index: 0 });
        pause.rest.extend(self.question.take().into_iter().flat_map(|question| question.rest));
        for _ in 0..MAX_IDLE_FRAMES {
            if pause.index > 0 {
                break;
            }
            let Some(frame) = self.history.take_back_frame() else { break };
            visit(&mut self.run().clone(), &frame, &mut |moment| pause.index = moment.index);
            match pause.rest.first_mut().and_then(|next| Some((frame.followed_by(next)?, next))) {
                Some((both, next)) => *next = both,
                None => pause.rest.insert(0, frame),
            }
        }
        let is_found = pause.index > 0;
        pause.index -= usize::from(is_found);
        self.pause = Some(pause).filter(|pause| !pause.rest.is_empty());
        let events = self.pause.as_ref().and_then(|it| it.peek(self.run(), |moment| moment.events));
        self.previewed = events.unwrap_or(0);
        Ok(is_found)
    }

    /// Takes back up to `count` lines, and says how many.
    pub fn undo(&mut self, count: usize) -> usize {
        (self.question, self.pause, self.previewed) = (None, None, 0);
        self.history.undo(count)
    }

    pub fn show_stop(&self) {
        say(self
            .debugger
            .iter()
            .zip(&self.pause)
            .map(|(it, at)| it.next_statement(self.run(), at)));
    }

    fn advance(&mut self, mut line: Vec<Statement>, from: Option<usize>, is_new: bool) -> Obeyed {
        let run = self.history.run();
        let mut question = question::split_off(run, &mut line);
        let (mut pause, mut reasons) = (None, Vec::new());
        if let Some(mut stop) = self.debugger.as_mut().and_then(|it| it.find_stop(run, &line, from))
        {
            reasons = stop.reasons;
            if !stop.is_at_end {
                stop.pause.rest.extend(question.take().into_iter().flat_map(|it| it.rest));
                (line, pause) = (stop.played, Some(stop.pause));
            }
        }
        let (verbose, mut shown) = (self.verbose, self.previewed);
        let mut listen = |event: Event| match shown.checked_sub(1) {
            Some(fewer) => shown = fewer,
            None => show(&event, verbose),
        };
        let mut taps = Taps { events: Some(&mut listen), each_frame: verbose, ..Taps::default() };
        let played = self.history.play(line, is_new, &mut taps);
        if played.is_err() && self.question.is_none() {
            self.previewed = 0;
        }
        played?;
        (self.question, self.pause) = (question, pause);
        let coming = self.lead_up();
        coming.iter().skip(shown).for_each(|event| show(event, verbose));
        self.previewed = coming.len().max(shown);
        say(reasons);
        self.show_stop();
        Ok(())
    }

    /// What the coming frame does before it asks, or before it stops.
    fn lead_up(&self) -> Vec<Event> {
        if let Some(pause) = &self.pause {
            let seen = peek(self.run(), &pause.rest[0], pause.index, |moment| moment.events);
            let (count, mut events) = seen.unwrap_or_default();
            events.truncate(count);
            return events;
        }
        let Some(question) = &self.question else { return Vec::new() };
        let events = visit(&mut self.run().clone(), &question.rest[0], &mut |_| {});
        events.into_iter().flatten().take_while(|event| event.kind != "request").collect()
    }
}
