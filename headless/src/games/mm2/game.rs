//! MM2 as the shared tools see it, and its part of the library's interface.

use std::any::Any;

use evrecomp_runtime::mm2::world::{Atlas, Roster, World};
use evrecomp_runtime::mm2::{Game, Machine, RecordId};
use evrecomp_runtime::{ContentHash, SaveError};

use super::session::{Session, script_name};
use super::walk::{self, Maps, Walk};
use super::{inputs, places, world};
use crate::explore::{Query, explore};
use crate::expr::{Expr, Target};
use crate::game::{Kind, Playable, WorldLine};
use crate::session::{Saved, Session as AnySession};
use crate::{Error, Findings, Replay, Run, Search, Word};

pub static KIND: Kind = Kind {
    id: "mm2",
    title: "Might and Magic II",
    has_frames: false,
    starts_scripts: false,
    places: places::PLACES,
    inputs: inputs::KEYWORDS,
    help: inputs::HELP,
    world: Some(WorldLine {
        keyword: "gates",
        length: world::MAPS,
        expected: "`open`, or for each of the 60 maps an era",
        unknown: "the era is not 9, and the era of each map's scripts is not known",
        remedies: [
            "put the game's attrib.dat beside its event file, or `gates open` in the header",
            "put the game's attrib.dat beside its event file, or pass `--gates open` to let every \
             script run in every era",
        ],
    }),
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
        Ok(match saved.stand_in {
            Some([walk::SAVE_TAG, ..]) => Box::new(Walk::restore(self, saved)?),
            _ => Box::new(Session::restore(self, saved)?),
        })
    }

    fn start_on(&self, maps: &[u8], seed: u32) -> Option<Box<dyn AnySession>> {
        Some(Box::new(Walk::from_maps(self, maps, seed)?))
    }

    fn search(
        &self,
        start: &dyn AnySession,
        goal: &Expr,
        query: &Query,
    ) -> Result<Findings, Error> {
        if (start as &dyn Any).is::<Walk>() {
            let cause = "this search knows no walls, and its start has them; `evrecomp search` plans a walk from there";
            return Err(Error::Option(cause.into()));
        }
        explore::<Session>(start, goal, query)
    }

    fn words(&self) -> &'static [(String, Target)] {
        &super::words::WORDS
    }

    fn script_name(&self, script: u32) -> String {
        script_name(RecordId((script >> 8) as u8), script as u8)
    }

    fn script_number(&self, name: &str) -> Option<u32> {
        let script = name.rsplit_once('_')?.1.parse().ok()?;
        let record = RecordId::all().find(|&record| script_name(record, script) == name)?;
        self.has_script(record, script).then(|| super::host::number(record, script))
    }

    fn script_hash(&self, name: &str) -> Option<ContentHash> {
        let (record, _) = name.rsplit_once('_')?;
        self.content_hash(RecordId::all().find(|id| id.to_string() == record)?)
    }
}

impl Run {
    /// The machine, if this is an MM2 run.
    pub fn mm2(&self) -> Option<&Machine> {
        let open =
            (&*self.session as &dyn Any).downcast_ref().map(|session: &Session| &session.machine);
        open.or(self.mm2_world().map(World::machine))
    }

    /// The world, if this is an MM2 run with walls.
    pub fn mm2_world(&self) -> Option<&World> {
        (&*self.session as &dyn Any).downcast_ref().map(|walk: &Walk| &walk.world)
    }

    /// A new game of MM2 on its own maps, played by real keys. Without a roster, the party is that of
    /// [`Run::new`].
    pub fn on_foot(game: Game, atlas: &Atlas, roster: Option<&Roster>, seed: u32) -> Run {
        Run::of(Box::new(Walk::new(&game, atlas, roster, seed)), game.into())
    }

    /// Gives each MM2 map the era in which its scripts run. Without this they run in every era.
    pub fn set_gates(&mut self, gates: [u8; 60]) {
        self.session.set_world(&gates);
    }
}

impl Replay<'_> {
    /// MM2's maps and characters, for a movie with a `maps` line.
    pub fn maps(mut self, atlas: &Atlas, roster: Option<&Roster>) -> Self {
        self.maps = Some(Ok(Maps::encode(atlas, roster)));
        self
    }

    /// The era gates of the MM2 maps, for a movie that states none.
    pub fn gates(mut self, gates: [u8; 60]) -> Self {
        self.world = Some(gates.into());
        self
    }
}

impl Search {
    /// MM2: the maps on which the party can walk, from anywhere. By default it walks only on
    /// the map that it is on, and only scripts take it to another.
    pub fn maps(mut self, maps: impl IntoIterator<Item = u8>) -> Search {
        self.query.maps = maps.into_iter().collect();
        self
    }

    /// MM2: the lines to type when asked for one. A wrong one is always tried too.
    pub fn words(mut self, words: impl IntoIterator<Item = Word>) -> Search {
        self.query.words = words.into_iter().map(|word| word.as_str().into()).collect();
        self
    }
}
