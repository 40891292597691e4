//! The state from which `play` and `search` begin.

use std::path::{Path, PathBuf};

use evrecomp_common::read;
use evrecomp_runtime::evd::{Address, StartMode};
use evrecomp_runtime::save::MAGIC;
use serde::{Deserialize, Serialize};

use super::Knowledge;
use crate::expr::{Names, Scanner, SyntaxError};
use crate::movie::{MAX_BYTES, Origin, Reader, Statement};
use crate::observe::Taps;
use crate::replay::{Breach, HOME_ERA};
use crate::{AnyGame, Error, Replay, Run};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Start {
    /// A movie or a save state.
    #[serde(with = "super::os_path::optional")]
    pub from: Option<PathBuf>,
    pub seed: u32,
    /// Each is `PLACE = NUMBER`.
    pub sets: Vec<String>,
    /// EVD scripts to start. With none and no `from`, the first by name.
    pub scripts: Vec<String>,
    /// MM2: whether the user has said that scripts run in every era.
    pub open_gates: bool,
}

impl Start {
    /// Whether MM2's era gates are taken to be open at this origin without anyone having said so.
    pub(super) fn guesses_gates(&self, origin: &Origin) -> bool {
        let is_stated = |_| {
            let game = origin.run.game();
            let reader = Reader::open(origin.text.as_bytes(), &game, Names::new(&game, &[]));
            reader.is_ok_and(|reader| reader.header.opens_gates())
        };
        origin.run.mm2().is_some()
            && origin.run.gates().is_none()
            && !self.open_gates
            && !self.from.as_ref().is_some_and(is_stated)
    }

    /// The start, and the names that hold there.
    pub(super) fn origin(
        &self,
        game: &AnyGame,
        knowledge: &Knowledge,
        taps: &mut Taps<'_>,
    ) -> Result<(Origin, Names), Error> {
        let names = Names::new(game, &knowledge.symbols);
        let (mut origin, names) = match &self.from {
            Some(path) => self.read(path, game, knowledge, names).map_err(Error::in_file(path))?,
            None => (Origin::fresh(game, self.seed, knowledge.gates(), self.open_gates), names),
        };
        if self.open_gates && (origin.run.gates().is_some() || origin.run.mm2().is_none()) {
            let cause = match game {
                AnyGame::Evd(_) => "only MM2 has era gates",
                AnyGame::Mm2(_) => "the state after --from has its own gates",
            };
            return Err(Error::Option(format!("{cause}; leave out --gates")));
        }
        let faults = origin.run.faults();
        let sets = self.sets.iter().map(|text| parse(text, |s| Statement::read_set(s, &names)));
        let starts =
            self.scripts.iter().map(|text| parse(text, |s| Statement::read_start(s, game, &names)));
        let mut starts = starts.collect::<Result<Vec<_>, _>>()?;
        let mut statements = Vec::new();
        if let (None, AnyGame::Evd(evd)) = (&self.from, game) {
            let first = evd.scripts().next().filter(|_| starts.is_empty());
            starts.extend(
                first.map(|id| Statement::Start { script: evd.name(id).into(), character: 0 }),
            );
            let context = starts.first().and_then(context_of);
            let places = Names::new(game, &[]);
            statements
                .extend(context.map(|text| parse(&text, |s| Statement::read_set(s, &places))));
        }
        for statement in statements.into_iter().chain(sets).chain(starts.into_iter().map(Ok)) {
            let statement = statement?;
            let refused = |cause| Error::Option(format!("`{statement}`: {cause}"));
            origin.apply(&statement, taps).map_err(refused)?;
            let asks = statement.runs_scripts() && origin.run.question().is_some();
            let breach = (origin.run.faults() > faults).then_some(Breach::Fault);
            let breach = breach.or(asks.then_some(Breach::Question));
            if let Some(breach) = breach {
                return Err(refused(format!("{breach}, in a movie to begin from with --from")));
            }
        }
        let era = origin.run.mm2().map_or(HOME_ERA, |machine| machine.state().era);
        if era != HOME_ERA && self.guesses_gates(&origin) {
            return Err(Error::Option(super::needs_gates()));
        }
        Ok((origin, names))
    }

    fn read(
        &self,
        path: &Path,
        game: &AnyGame,
        knowledge: &Knowledge,
        names: Names,
    ) -> Result<(Origin, Names), Error> {
        let bytes = read::bytes(path, MAX_BYTES)?;
        if bytes.starts_with(MAGIC) {
            return Ok((Origin::snapshot(Run::restore(game, &bytes)?), names));
        }
        let mut reader = Reader::open(&bytes[..], game, names)?;
        while reader.next_statement()?.is_some() {}
        let header = &reader.header;
        // The new movie begins with this one's text, and must replay without the option.
        if self.open_gates
            && matches!(game, AnyGame::Mm2(_))
            && !header.opens_gates()
            && !header.has_snapshot()
        {
            return Err(Error::Option(
                "--gates cannot change a movie; put `gates open` in its header".into(),
            ));
        }

        let text = read::decode(&bytes)?;
        let mut replay = Replay::new(game);
        (replay.gates, replay.symbols) = (knowledge.gates(), &knowledge.symbols);
        let run = replay.text(&text)?.run;
        let text = text.lines().flat_map(|line| [line, "\n"]).collect();
        Ok((Origin { run, text }, reader.typed_names()))
    }
}

/// What must be current for a script's own starts to find its neighbours.
fn context_of(start: &Statement) -> Option<String> {
    let Statement::Start { script, .. } = start else { return None };
    match script.parse().ok()? {
        Address { mode: StartMode::EVENT, container, .. } => {
            Some(format!("event_file = {container}"))
        }
        Address { mode: StartMode::MAP, container, .. } => Some(format!("map = {container}")),
        _ => None,
    }
}

/// Reads all of an option's text.
pub(super) fn parse<T>(
    text: &str,
    read: impl FnOnce(&mut Scanner<'_>) -> Result<T, SyntaxError>,
) -> Result<T, Error> {
    let mut scanner = Scanner::new(text);
    read(&mut scanner)
        .and_then(|found| scanner.finish().map(|()| found))
        .map_err(Error::in_text(text))
}
