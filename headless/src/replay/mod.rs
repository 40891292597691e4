//! Replaying a movie.

mod blame;
mod failure;
mod player;
mod referee;
mod resume;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

pub(crate) use blame::Blame;
use player::Player;
pub(crate) use referee::{Breach, Referee};

use crate::expr::{Expr, Place, Scanner, Symbol};
use crate::movie::{Reader, Statement, may_listen};
use crate::observe::{Event, Taps, Tracer};
use crate::{AnyGame, Error, Failure, Run};

/// A failure later than this is reported without a traced second run, which cannot skip frames.
const MAX_TRACED_FRAMES: u64 = 2_000_000;

/// Replays the movie in a file, for a port's `#[test]`, and returns the final state.
///
/// # Panics
///
/// With the reason, if the movie cannot be read, is for another game, fails one of its checks, or
/// makes a script fault without expecting it.
#[track_caller]
pub fn assert_movie(game: impl Into<AnyGame>, path: impl AsRef<Path>) -> Run {
    match Replay::new(game).file(path) {
        Ok(outcome) => outcome.run,
        Err(error) => panic!("{error}"),
    }
}

impl Run {
    /// Carries out one line of a movie, such as `start 1_01` or `set flag[7] = 1`.
    pub fn execute(&mut self, line: &str) -> Result<(), Error> {
        let statement = Statement::read(&mut Scanner::new(line), &self.game, &self.game.names(&[]));
        let statement = statement.map_err(Error::in_text(line))?;
        let applied = statement.apply(self, &mut Taps::default());
        applied.map_err(|cause| Error::in_text(line)(Scanner::new(line).error(cause)))?;
        Failure::of_line(&statement, self).map_or(Ok(()), |it| Err(Error::Failed(it.into())))
    }
}

/// How a replay ended.
#[derive(Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// The final state.
    pub run: Run,
    /// Whether it came to the frame or condition at which it was to stop.
    pub stopped: bool,
    /// How many assertions and checkpoints held.
    pub checks: u64,
    /// The frames (EVD) or steps (MM2) that it ran, without those behind a snapshot or a resume.
    pub played: u64,
    /// What a movie of version 1 left to be guessed, and a later one would have to state.
    pub warnings: Vec<String>,
    /// Whether the movie was made with other scripts.
    pub(crate) is_foreign: bool,
    /// How many lines were read.
    pub(crate) lines: u64,
    /// The checkpoints that did not match, by line, if they were to be recorded again.
    pub(crate) updates: Vec<(u64, String)>,
}

/// Replays a movie, in memory that does not grow with its length.
#[must_use]
pub struct Replay<'a> {
    game: AnyGame,
    reference: Option<AnyGame>,
    /// For a movie that states none.
    pub(crate) world: Option<Vec<u8>>,
    pub(crate) maps: crate::game::Maps,
    pub(crate) stop_at: Option<u64>,
    pub(crate) until: Option<String>,
    resume: Option<Run>,
    pub(crate) events: Option<&'a mut dyn FnMut(Event)>,
    /// Whether `events` gets more than the changes of `watches`.
    pub(crate) transcript: bool,
    pub(crate) watches: &'a [String],
    pub(crate) symbols: &'a [Symbol],
    /// The same game on an engine that traces, to explain a failure.
    pub(crate) traceable: Option<AnyGame>,
    /// Whether a checkpoint that does not match is noted instead of failing.
    pub(crate) update: bool,
    /// Needs the interpreter.
    pub(crate) tracer: Option<&'a mut dyn Tracer>,
    /// Whether the final state is to go on listening for `said` and `ran`.
    pub(crate) listens: bool,
    /// Whether a movie is taken that was made with other scripts of the game.
    pub(crate) is_for_mod: bool,
}

impl Replay<'_> {
    /// A replay of the whole movie, as fast as it goes.
    pub fn new(game: impl Into<AnyGame>) -> Self {
        Replay {
            game: game.into(),
            reference: None,
            world: None,
            maps: None,
            stop_at: None,
            until: None,
            resume: None,
            events: None,
            transcript: false,
            watches: &[],
            symbols: &[],
            traceable: None,
            update: false,
            tracer: None,
            listens: false,
            is_for_mod: false,
        }
    }

    /// Also runs the movie on another engine's build of the game, and fails when the two differ.
    pub fn against(self, reference: impl Into<AnyGame>) -> Self {
        Self { reference: Some(reference.into()), ..self }
    }

    /// Runs no frame (EVD) or step (MM2) after this one.
    pub fn stop_at(self, frame: u64) -> Self {
        Self { stop_at: Some(frame), ..self }
    }

    /// Runs no further frame or step once this expression holds.
    pub fn until(self, expression: &str) -> Self {
        Self { until: Some(expression.into()), ..self }
    }

    /// Plays the rest of the movie on `run`. The movie's earlier lines are run unobserved and
    /// unchecked, and must lead to that state.
    pub fn resume(self, run: Run) -> Self {
        Self { resume: Some(run), ..self }
    }

    /// Replays the movie in a file.
    pub fn file(self, path: impl AsRef<Path>) -> Result<Outcome, Error> {
        let path = path.as_ref();
        // A pipe cannot be read a second time.
        let played = self.play(|| File::open(path), path.is_file());
        played.map_err(Error::in_file(path))
    }

    /// Replays the movie that is this text.
    pub fn text(self, movie: &str) -> Result<Outcome, Error> {
        self.bytes(movie.as_bytes())
    }

    pub(crate) fn bytes(self, movie: &[u8]) -> Result<Outcome, Error> {
        self.play(|| Ok(movie), true)
    }

    fn play<R: Read>(
        mut self,
        open: impl Fn() -> io::Result<R>,
        repeatable: bool,
    ) -> Result<Outcome, Error> {
        let names = self.game.names(self.symbols);
        let read = if self.is_for_mod { Reader::open_for_mod } else { Reader::open };
        let mut reader = read(open()?, &self.game, names.clone())?;
        let listens = self.listens || !repeatable || may_listen(open()?);
        let typed = reader.typed_names();
        let parse = |text: &str| Expr::parse(text, &typed).map_err(Error::in_text(text));
        let watches = self.watches.iter().map(|text| parse(text)).collect::<Result<Vec<_>, _>>()?;
        let until = self.until.as_deref().map(parse).transpose()?;
        let mut player = self.player(&mut reader, &self.game, listens)?;
        player.run.session.trace(listens || self.tracer.is_some());
        player.tracer = self.tracer.take();
        self.watches.iter().zip(watches).for_each(|(text, expr)| player.watch(text, expr));
        player.reference = match &self.reference {
            Some(game) if game.hash() != self.game.hash() => {
                return Err(Error::Option("the reference is another game".into()));
            }
            Some(game) => Some(Run::restore(game, &player.run.save())?),
            None => None,
        };
        (player.stop_at, player.until) = (self.stop_at, until);
        (player.events, player.transcript) = (self.events.take(), self.transcript);

        let first = player.run.frames;
        if let Some(frame) = self.stop_at.filter(|&frame| frame < first) {
            return Err(Error::Option(format!(
                "the replay cannot stop at frame {frame}, since it begins at {first}"
            )));
        }
        match player.play(&mut reader) {
            Err(Error::Failed(mut failure)) if repeatable && failure.frame <= MAX_TRACED_FRAMES => {
                if let Ok(reader) = read(open()?, &self.game, names) {
                    self.explain(&mut failure, &player.blamed, reader, listens);
                }
                Err(Error::Failed(failure))
            }
            Err(error) => Err(error),
            Ok(stopped) => {
                let Player { mut run, checks, warnings, updates, .. } = player;
                run.listen(self.listens);
                let (lines, is_foreign) = (reader.line, reader.header.foreign.is_some());
                let (played, updates) = (run.frames - first, updates.unwrap_or_default());
                Ok(Outcome { run, stopped, checks, played, warnings, is_foreign, lines, updates })
            }
        }
    }

    /// A player at the movie's start, or at the state to resume.
    fn player<'e>(
        &self,
        reader: &mut Reader<'_>,
        game: &AnyGame,
        listens: bool,
    ) -> Result<Player<'e>, Error> {
        let header = &reader.header;
        let world = self.resume.as_ref().map_or(self.world.as_deref(), |run| run.session.world());
        let mut start = header.start(game, world, &self.maps)?;
        start.listen(listens);
        let referee = Referee::new(&start, header.opens_world() || header.has_snapshot());
        let mut player = Player::new(start, referee);
        player.updates = self.update.then(Vec::new);
        if let Some(saved) = &self.resume {
            player.unplayed =
                resume::catch_up(&mut player.run, &mut player.referee, saved, reader)?;
            player.run = Run { heard: player.run.heard, ..Run::restore(game, &saved.save())? };
        }
        Ok(player)
    }

    /// Runs up to the failure again, to see which command last changed the places to blame.
    fn explain(
        &self,
        failure: &mut Failure,
        blamed: &[Place],
        mut reader: Reader<'_>,
        listens: bool,
    ) {
        let game = self.traceable.as_ref().or(self.reference.as_ref()).unwrap_or(&self.game);
        let Ok(mut player) = self.player(&mut reader, game, listens) else { return };
        let mut blame = Blame::new(blamed, &player.run);
        player.run.session.trace(true);
        (player.tracer, player.stop_at) = (Some(&mut blame as _), Some(failure.frame));
        player.last_line = failure.line;
        let mut fault = None;
        let mut listen = |event: Event| {
            if event.kind == "fault" {
                fault = Some(event);
            }
        };
        player.events = Some(&mut listen);
        player.transcript = failure.is_fault;
        // It ends at the same line, with the same failure or without a reference to differ from.
        let again = player.play(&mut reader);
        match again {
            // Frame by frame, it has stopped at the very frame, and knows the commands that wait.
            Err(Error::Failed(exact))
                if (exact.line, &exact.summary) == (failure.line, &failure.summary)
                    && (exact.state_hash == failure.state_hash || exact.frame < failure.frame) =>
            {
                *failure = *exact
            }
            // The interpreter lacks the game's patches, and its story is another one.
            _ if self.reference.is_none() => return,
            _ => {}
        }
        if !failure.is_located {
            failure.explain(&blame, game);
        }
        if let Some(fault) = fault {
            failure.explain_fault(fault);
        }
    }
}
