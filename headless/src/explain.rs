//! Says what each statement does as it runs.

use std::collections::BTreeMap;

use evrecomp_common::text::printable;
use evrecomp_runtime::Offset;
use evrecomp_runtime::explain::{Line, Note, Testing, way};

use crate::game::AnyGame;
use crate::observe::{Event, Sight, Site, Tracer};

/// The compiler's notes on a game's statements.
pub trait Listing: Sync {
    /// The script with exactly this name.
    fn script(&self, name: &str) -> Option<Listed<'_>>;
}

pub struct Listed<'a> {
    pub symbol: Option<&'a str>,
    pub start: Offset,
    /// Where the next script of its pool begins.
    pub end: Offset,
    /// Of the whole file or record.
    pub notes: &'a BTreeMap<Offset, Note>,
}

pub struct Explainer<'a> {
    game: AnyGame,
    listing: &'a dyn Listing,
    /// A test whose outcome is yet to come.
    open: Option<Event>,
}

impl<'a> Explainer<'a> {
    pub fn new(game: &AnyGame, listing: &'a dyn Listing) -> Self {
        Explainer { game: game.clone(), listing, open: None }
    }

    /// A statement's line, and whether it is a test. Without a state, it shows no values.
    pub fn line(&self, site: Site, state: Option<&dyn Testing>) -> (String, bool) {
        let name = self.game.script_name(site.script);
        let listed = self.listing.script(&name);
        let note = listed.as_ref().and_then(|listed| listed.notes.get(&site.offset));
        let line = Line {
            script: &name,
            symbol: listed.and_then(|listed| listed.symbol).unwrap_or_default(),
            offset: site.offset,
            text: note.map_or("(no line of the listing begins here)", |note| &note.text),
            reads: note.filter(|_| state.is_some()).map_or(&[][..], |note| &note.reads),
            state: state.unwrap_or(&()),
            holds: None,
        };
        (printable(&line.to_string()), note.is_some_and(|note| note.is_test))
    }
}

impl Tracer for Explainer<'_> {
    fn command(&mut self, frame: u64, site: Site, sight: Sight<'_>) -> Option<Event> {
        let (text, is_test) = self.line(site, Some(sight.tested));
        let (script, offset) = (Some(self.game.script_name(site.script)), Some(site.offset));
        self.open = Some(Event { script, offset, ..Event::new(frame, "run", text) });
        self.open.take_if(|_| !is_test)
    }

    fn decided(&mut self, holds: bool) -> Option<Event> {
        self.open.take().map(|event| Event { text: event.text + way(holds), ..event })
    }

    fn wants_reasons(&self) -> bool {
        true
    }
}
