//! Looks into the middle of a frame, where no machine can stop, by running it again on a copy.

use std::cell::Cell;

use crate::Run;
use crate::movie::Statement;
use crate::observe::{Event, Sight, Site, Taps, Tracer};

/// The time just before a command, or after the last one.
pub struct Moment<'a> {
    /// How many commands of the frame have run.
    pub index: usize,
    pub site: Option<Site>,
    pub sight: Sight<'a>,
    /// How many events the frame has had.
    pub events: usize,
    /// The way that the last command went, if it was a test.
    pub held: Option<bool>,
}

struct Visitor<'a> {
    visit: &'a mut dyn FnMut(Moment<'_>),
    events: &'a Cell<usize>,
    index: usize,
    held: Option<bool>,
}

impl Visitor<'_> {
    fn pass(&mut self, site: Option<Site>, sight: Sight<'_>) {
        let (index, events, held) = (self.index, self.events.get(), self.held.take());
        (self.visit)(Moment { index, site, sight, events, held });
        self.index += 1;
    }
}

impl Tracer for Visitor<'_> {
    fn command(&mut self, _: u64, site: Site, sight: Sight<'_>) -> Option<Event> {
        self.pass(Some(site), sight);
        None
    }

    fn decided(&mut self, holds: bool) -> Option<Event> {
        self.held = Some(holds);
        None
    }
}

/// Plays the first frame of a statement, visits each moment of it, and gives its events. `None` if
/// it is refused.
pub fn visit(
    run: &mut Run,
    statement: &Statement,
    visit: &mut dyn FnMut(Moment<'_>),
) -> Option<Vec<Event>> {
    let (count, mut events) = (Cell::new(0), Vec::new());
    let mut listen = |event| {
        events.push(event);
        count.set(events.len());
    };
    let mut visitor = Visitor { visit, events: &count, index: 0, held: None };
    let mut taps =
        Taps { events: Some(&mut listen), tracer: Some(&mut visitor), ..Taps::default() };
    statement.lasting(1).apply(run, &mut taps).ok()?;
    visitor.pass(None, Sight { places: run, tested: &() });
    Some(events)
}

/// What `look` makes of one moment of a statement's first frame.
pub fn peek<T>(
    run: &Run,
    statement: &Statement,
    index: usize,
    look: impl Fn(Moment<'_>) -> T,
) -> Option<(T, Vec<Event>)> {
    let mut seen = None;
    let events = visit(&mut run.clone(), statement, &mut |moment| {
        if moment.index == index {
            seen = Some(look(moment));
        }
    });
    seen.zip(events)
}
