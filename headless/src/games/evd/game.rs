//! EVD as the shared tools see it, and its part of the library's interface.

use std::any::Any;

use evrecomp_runtime::evd::{Address, Game, Machine, StartMode};
use evrecomp_runtime::{ContentHash, SaveError};

use super::session::Session;
use super::{inputs, places};
use crate::explore::{Query, explore};
use crate::expr::Expr;
use crate::game::{Kind, Playable};
use crate::session::{Saved, Session as AnySession};
use crate::{Error, Findings, Run, Search};

pub static KIND: Kind = Kind {
    id: "evd",
    title: "Radiata Stories",
    has_frames: true,
    starts_scripts: true,
    places: places::PLACES,
    inputs: inputs::KEYWORDS,
    help: inputs::HELP,
    world: None,
    peers: &crate::games::ALL,
};

impl Playable for Game {
    fn kind(&self) -> &'static Kind {
        &KIND
    }

    fn hash(&self) -> ContentHash {
        Game::hash(self)
    }

    fn start(&self, seed: u32) -> Box<dyn AnySession> {
        Box::new(Session::new(self, seed))
    }

    fn restore(&self, saved: Saved<'_>) -> Result<Box<dyn AnySession>, SaveError> {
        Ok(Box::new(Session::restore(self, saved)?))
    }

    fn search(
        &self,
        start: &dyn AnySession,
        goal: &Expr,
        query: &Query,
    ) -> Result<Findings, Error> {
        explore::<Session>(start, goal, query)
    }

    fn script_name(&self, script: u32) -> String {
        self.script_at(script as usize).map_or("", |id| self.name(id)).into()
    }

    fn script_number(&self, name: &str) -> Option<u32> {
        self.script(name).map(|script| script.index() as u32)
    }

    fn script_hash(&self, name: &str) -> Option<ContentHash> {
        self.script(name).map(|script| self.content_hash(script))
    }

    fn startable(&self) -> Vec<&str> {
        self.scripts().map(|script| self.name(script)).collect()
    }

    fn context(&self, script: &str) -> Option<(&'static str, i64)> {
        match script.parse().ok()? {
            Address { mode: StartMode::EVENT, container, .. } => {
                Some(("event_file", container.into()))
            }
            Address { mode: StartMode::MAP, container, .. } => Some(("map", container.into())),
            _ => None,
        }
    }
}

impl Run {
    /// The machine, if this is an EVD run.
    pub fn evd(&self) -> Option<&Machine> {
        (&*self.session as &dyn Any).downcast_ref().map(|session: &Session| &session.machine)
    }

    /// EVD: whether waiting scripts may sleep, which changes nothing but the speed.
    #[doc(hidden)]
    pub fn set_sleeping(&mut self, sleeping: bool) {
        if let Some(Session { machine, .. }) = (&mut *self.session as &mut dyn Any).downcast_mut() {
            machine.set_sleeping(sleeping);
        }
    }
}

impl Search {
    /// EVD: the pad words to try, with 0 for no button. The default is 0 and each single button.
    pub fn pads(mut self, pads: impl IntoIterator<Item = u16>) -> Search {
        self.query.pads = Some(pads.into_iter().collect());
        self
    }

    /// EVD: how many frames each move lasts. The default is 1.
    pub fn hold(mut self, frames: u32) -> Search {
        self.query.hold = Some(frames.max(1));
        self
    }
}
