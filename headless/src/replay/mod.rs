//! Replaying a movie.

mod failure;
mod player;

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

pub use failure::Failure;
use player::Player;

use crate::expr::{Expr, Names, Place, Symbol};
use crate::mm2::Gates;
use crate::movie::Reader;
use crate::observe::{Probe, Tracer};
use crate::{AnyGame, Error, Event, Run};

/// A failure later than this is reported without a traced second run, which cannot skip frames.
const MAX_TRACED_FRAMES: u64 = 2_000_000;

/// Replays the movie in a file, for a port's `#[test]`, and returns the final state.
///
/// # Panics
///
/// With the reason, if the movie cannot be read, is for another game, or fails one of its checks.
#[track_caller]
pub fn assert_movie(game: impl Into<AnyGame>, path: impl AsRef<Path>) -> Run {
    match Replay::new(game).file(path) {
        Ok(outcome) => outcome.run,
        Err(error) => panic!("{error}"),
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
}

/// Replays a movie, in memory that does not grow with its length.
#[must_use]
pub struct Replay<'a> {
    game: AnyGame,
    reference: Option<AnyGame>,
    pub(crate) gates: Option<Gates>,
    pub(crate) stop_at: Option<u64>,
    pub(crate) until: Option<String>,
    resume: Option<Run>,
    pub(crate) events: Option<&'a mut dyn FnMut(Event)>,
    /// Whether `events` gets more than the changes of `watches`.
    pub(crate) transcript: bool,
    pub(crate) watches: &'a [String],
    pub(crate) symbols: &'a [(String, Symbol)],
    /// The same game on an engine that traces, to explain a failure.
    pub(crate) traceable: Option<AnyGame>,
}

impl<'a> Replay<'a> {
    /// A replay of the whole movie, as fast as it goes.
    pub fn new(game: impl Into<AnyGame>) -> Self {
        Replay {
            game: game.into(),
            reference: None,
            gates: None,
            stop_at: None,
            until: None,
            resume: None,
            events: None,
            transcript: false,
            watches: &[],
            symbols: &[],
            traceable: None,
        }
    }

    /// Also runs the movie on another engine's build of the game, and fails when the two differ.
    pub fn against(self, reference: impl Into<AnyGame>) -> Self {
        Self { reference: Some(reference.into()), ..self }
    }

    /// The era gates of the MM2 maps, for a movie that states none.
    pub fn gates(self, gates: [u8; 60]) -> Self {
        Self { gates: Some(gates), ..self }
    }

    /// Runs no frame (EVD) or step (MM2) after this one.
    pub fn stop_at(self, frame: u64) -> Self {
        Self { stop_at: Some(frame), ..self }
    }

    /// Runs no further frame or step once this expression holds.
    pub fn until(self, expression: &str) -> Self {
        Self { until: Some(expression.into()), ..self }
    }

    /// Passes over the frames that `run` has behind it, and plays the rest of the movie on it.
    pub fn resume(self, run: Run) -> Self {
        Self { resume: Some(run), ..self }
    }

    /// Reports everything that happens. No frame is skipped then.
    pub fn on_event(self, events: &'a mut dyn FnMut(Event)) -> Self {
        Self { events: Some(events), transcript: true, ..self }
    }

    /// Replays the movie in a file.
    pub fn file(self, path: impl AsRef<Path>) -> Result<Outcome, Error> {
        let path = path.as_ref();
        // A pipe cannot be read a second time.
        let played = self.play(|| File::open(path).map(BufReader::new), path.is_file());
        played.map_err(Error::in_file(path))
    }

    /// Replays the movie that is this text.
    pub fn text(self, movie: &str) -> Result<Outcome, Error> {
        self.play(|| Ok(movie.as_bytes()), true)
    }

    fn play<R: BufRead>(
        mut self,
        open: impl Fn() -> io::Result<R>,
        repeatable: bool,
    ) -> Result<Outcome, Error> {
        let names = Names::new(&self.game, self.symbols);
        let mut reader = Reader::open(open()?, &self.game, names.clone())?;
        let parse = |text: &str| Expr::parse(text, &reader.names).map_err(Error::in_text(text));
        let mut player = self.player(&reader, &self.game)?;
        for text in self.watches {
            player.watch(text, parse(text)?);
        }
        player.until = self.until.as_deref().map(parse).transpose()?;
        player.reference = match &self.reference {
            Some(game) if game.hash() != self.game.hash() => {
                return Err(Error::Option("the reference is another game".into()));
            }
            Some(game) => Some(self.player(&reader, game)?.run),
            None => None,
        };
        (player.stop_at, player.transcript) = (self.stop_at, self.transcript);
        player.events = self.events.take();

        let first = player.run.frames;
        match player.play(&mut reader) {
            Err(Error::Failed(mut failure)) if repeatable && failure.frame <= MAX_TRACED_FRAMES => {
                if let Ok(reader) = Reader::open(open()?, &self.game, names) {
                    self.explain(&mut failure, &player.blamed, reader);
                }
                Err(Error::Failed(failure))
            }
            Err(error) => Err(error),
            Ok(stopped) => {
                let Player { run, checks, .. } = player;
                Ok(Outcome { played: run.frames - first, run, stopped, checks })
            }
        }
    }

    fn player<'e>(&self, reader: &Reader<'_>, game: &AnyGame) -> Result<Player<'e>, Error> {
        let start = reader.header.start(game, self.gates)?;
        let Some(saved) = &self.resume else { return Ok(Player::new(start, 0, 0)) };
        let behind = saved.frames.checked_sub(start.frames).ok_or_else(|| {
            Error::Option("the state was saved before the frame at which this movie begins".into())
        })?;
        let edits = saved.edits.saturating_sub(if behind == 0 { start.edits } else { 0 });
        Ok(Player::new(Run::restore(game, &saved.save())?, behind, edits))
    }

    /// Runs up to the failure again, to see which command last changed the places to blame.
    fn explain(&self, failure: &mut Failure, blamed: &[Place], mut reader: Reader<'_>) {
        let game = self.traceable.as_ref().or(self.reference.as_ref()).unwrap_or(&self.game);
        let Ok(mut player) = self.player(&reader, game) else { return };
        let probe = |&place: &Place| Probe { place, value: place.get(&player.run), changed: None };
        let mut tracer = Tracer::default();
        tracer.probes = blamed.iter().take(4).map(probe).collect();
        player.run.set_tracing();
        (player.tracer, player.stop_at) = (Some(tracer), Some(failure.frame));
        player.last_line = failure.line;
        // It ends at the same line, with the same failure or without a reference to differ from.
        _ = player.play(&mut reader);
        failure.explain(&player.tracer.unwrap_or_default(), game);
    }
}
