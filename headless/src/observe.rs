//! Listening in on a run: events for transcripts, and tracing to find who changed what.

use std::fmt;

use evrecomp_common::text::printable;
use evrecomp_runtime::Offset;

use crate::expr::{Place, Reading};

/// Something that happened in a replay. It prints as a line of a transcript, safe for a terminal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Event {
    /// The frame (EVD) or step (MM2) in which it happened, from 1; 0 before the first.
    pub frame: u64,
    /// One of `input`, `command`, `text`, `start`, `stop`, `trigger`, `picture`, `sound`,
    /// `travel`, `request`, `fault`, `watch` and `hash`. Later releases may add more.
    pub kind: &'static str,
    /// The script that caused it, if that is known.
    pub script: Option<String>,
    /// The offset in that script, if that is known.
    pub offset: Option<Offset>,
    /// What happened. The game's own text is unescaped.
    pub text: String,
}

impl Event {
    pub fn new(frame: u64, kind: &'static str, text: String) -> Event {
        Event { frame, kind, script: None, offset: None, text }
    }
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:>6}  {:<8}", self.frame, self.kind)?;
        match (&self.script, self.offset) {
            (Some(script), Some(offset)) => write!(f, "{} {offset}  ", printable(script))?,
            (Some(script), None) => write!(f, "{}  ", printable(script))?,
            _ => {}
        }
        for (index, line) in self.text.split('\n').enumerate() {
            let indent = if index == 0 { "" } else { "\n                " };
            write!(f, "{indent}{}", printable(line))?;
        }
        Ok(())
    }
}

/// A command. The script's number means something only to its game.
#[derive(Clone, Copy, Debug)]
pub struct Site {
    pub script: u32,
    pub offset: Offset,
}

/// A place whose changes are followed from command to command.
pub struct Probe {
    pub place: Place,
    pub value: i64,
    /// The frame of the last change, and its command unless the movie made it.
    pub changed: Option<(u64, Option<Site>)>,
}

#[derive(Default)]
pub struct Tracer {
    pub probes: Vec<Probe>,
    pub last: Option<Site>,
    running: Option<Site>,
}

impl Tracer {
    /// Blames what has changed on the command that was running, and notes the next.
    pub fn pass(&mut self, frame: u64, next: Option<Site>, state: &impl Reading) {
        for probe in &mut self.probes {
            let value = state.read(&probe.place);
            if value != probe.value {
                (probe.value, probe.changed) = (value, Some((frame, self.running)));
            }
        }
        (self.running, self.last) = (next, next.or(self.last));
    }
}

/// Who listens to a step. With nobody, the hosts take every shortcut.
#[derive(Default)]
pub struct Taps<'a> {
    /// The frame that is being run.
    pub frame: u64,
    pub events: Option<&'a mut dyn FnMut(Event)>,
    /// Whether each event is to bear its own frame, rather than the first of its line.
    pub each_frame: bool,
    pub tracer: Option<&'a mut Tracer>,
}

impl Taps<'_> {
    #[inline]
    pub fn tell(&mut self, event: impl FnOnce(u64) -> Event) {
        if let Some(events) = &mut self.events {
            events(event(self.frame));
        }
    }

    #[inline]
    pub fn say(&mut self, kind: &'static str, text: impl FnOnce() -> String) {
        self.tell(|frame| Event::new(frame, kind, text()));
    }
}
