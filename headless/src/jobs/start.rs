//! The state from which `play` and `search` begin.

use std::path::{Path, PathBuf};

use evrecomp_common::read;
use evrecomp_runtime::save::MAGIC;
use serde::{Deserialize, Serialize};

use super::{Knowledge, refusal};
use crate::error::parse;
use crate::expr::{Indexes, Names, Place};
use crate::movie::{MAX_BYTES, Origin, Reader, Statement};
use crate::observe::Taps;
use crate::replay::{Breach, Referee};
use crate::{AnyGame, Error, Replay, Run};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Start {
    /// A movie or a save state.
    #[serde(with = "super::os_path::optional")]
    pub from: Option<PathBuf>,
    pub seed: u32,
    /// Each is `PLACE = NUMBER`.
    pub sets: Vec<String>,
    /// Scripts to start. With none and no `from`, the first by name.
    pub scripts: Vec<String>,
    /// Whether the user has said, by `--gates open`, that the stand-in is to do without the world.
    pub opens_world: bool,
    /// Whether a new game is to do without the game's own maps, though they are at hand.
    pub without_maps: bool,
}

impl Start {
    /// The start, the names that hold there, and the referee of what follows.
    pub(super) fn origin(
        &self,
        game: &AnyGame,
        knowledge: &Knowledge,
        taps: &mut Taps<'_>,
    ) -> Result<(Origin, Names, Referee), Error> {
        // Whoever wants the events may also assert them.
        let listens = taps.listens();
        if self.opens_world && game.kind().world.is_none() {
            return Err(Error::Option(format!(
                "{} has no gates; leave out --gates",
                game.kind().title
            )));
        }
        let (names, world) = (game.names(&knowledge.symbols), knowledge.world.as_deref());
        let (mut origin, names, opens_world) = match &self.from {
            Some(path) => {
                self.read(path, game, knowledge, names, listens).map_err(Error::in_file(path))?
            }
            None => {
                let maps =
                    knowledge.maps.clone().filter(|_| !self.without_maps && !self.opens_world);
                let walking = maps
                    .transpose()
                    .map_err(Error::Option)?
                    .and_then(|maps| Origin::on_maps(game, self.seed, &maps));
                (
                    walking
                        .unwrap_or_else(|| Origin::fresh(game, self.seed, world, self.opens_world)),
                    names,
                    false,
                )
            }
        };
        if self.opens_world && origin.run.session.world().is_some() {
            return Err(Error::Option(
                "the state after --from has its own gates; leave out --gates".into(),
            ));
        }
        origin.run.listen(listens);
        let referee = Referee::new(&origin.run, self.opens_world || opens_world);
        for statement in self.statements(game, &names)? {
            let refused = |cause| Error::Option(format!("`{statement}`: {cause}"));
            origin.apply(&statement, taps).map_err(refused)?;
            if let Some(breach @ (Breach::Fault | Breach::Question)) =
                referee.after(&statement, &origin.run)
            {
                return Err(refused(format!("{breach}, in a movie to begin from with --from")));
            }
        }
        match referee.ahead(&origin.run) {
            Some(breach) => Err(Error::Option(refusal(breach))),
            None => Ok((origin, names, referee)),
        }
    }

    /// The lines that the options stand for.
    fn statements(&self, game: &AnyGame, names: &Names) -> Result<Vec<Statement>, Error> {
        let starts =
            self.scripts.iter().map(|text| parse(text, |s| Statement::read_start(s, game, names)));
        let (mut starts, mut lines) = (starts.collect::<Result<Vec<_>, _>>()?, Vec::new());
        if self.from.is_none() {
            let first = game.startable().into_iter().next().filter(|_| starts.is_empty());
            starts.extend(first.map(|name| Statement::Start { script: name.into(), character: 0 }));
            if let Some(Statement::Start { script, .. }) = starts.first()
                && let Some((name, number)) = game.context(script)
                && let Some(family) = names.family(name)
            {
                lines.push(Statement::Set(Place { family, indexes: Indexes::default() }, number));
            }
        }
        for text in &self.sets {
            lines.push(parse(text, |s| Statement::read_set(s, names))?);
        }
        Ok([lines, starts].concat())
    }

    /// Also says whether the file is a movie that opens the world.
    fn read(
        &self,
        path: &Path,
        game: &AnyGame,
        knowledge: &Knowledge,
        names: Names,
        listens: bool,
    ) -> Result<(Origin, Names, bool), Error> {
        let bytes = read::bytes(path, MAX_BYTES)?;
        if bytes.starts_with(MAGIC) {
            let mut run = Run::restore(game, &bytes)?;
            let is_wanted = crate::save::is_from_a_port(&bytes) && !self.opens_world;
            knowledge.world.iter().filter(|_| is_wanted).for_each(|it| run.session.set_world(it));
            return Ok((Origin::snapshot(run), names, false));
        }
        let mut reader = Reader::open(&bytes[..], game, names)?;
        while reader.next_statement()?.is_some() {}
        let header = &reader.header;
        // The new movie begins with this one's text, and must replay without the option.
        if self.opens_world && !header.opens_world() && !header.has_snapshot() {
            return Err(Error::Option(
                "--gates cannot change a movie; put `gates open` in its header".into(),
            ));
        }

        let text = read::decode(&bytes)?;
        let mut replay = Replay::new(game);
        (replay.world, replay.symbols) = (knowledge.world.clone(), &knowledge.symbols);
        replay.listens = listens;
        replay.maps = knowledge.maps.clone();
        let run = replay.text(&text)?.run;
        let text = text.lines().flat_map(|line| [line, "\n"]).collect();
        Ok((Origin::new(run, text), reader.typed_names(), header.opens_world()))
    }
}
