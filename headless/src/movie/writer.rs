//! Writes movies that check themselves.

use evrecomp_runtime::ContentHash;

use super::header::game_line;
use super::{Checkpoint, FIRST_LINE, Statement};
use crate::observe::Taps;
use crate::{AnyGame, Run};

/// A checkpoint follows this many lines, so that a desync shows near its cause.
const LINES_TO_A_CHECKPOINT: usize = 16;

/// A state, and the text of a movie that leads to it.
#[derive(Clone)]
pub struct Origin {
    pub run: Run,
    pub text: String,
    /// The state at the last checkpoint, or else at the start.
    checked: Run,
}

impl Origin {
    pub fn new(run: Run, text: String) -> Origin {
        Origin { checked: run.clone(), run, text }
    }

    /// A new game on its own maps.
    pub fn on_maps(game: &AnyGame, seed: u32, maps: &[u8]) -> Option<Origin> {
        let text = format!(
            "{FIRST_LINE}\n{}\nmaps {}\nseed {seed}\n",
            game_line(game),
            ContentHash::of(maps)
        );
        Some(Origin::new(Run::on_maps(game, maps, seed)?, text))
    }

    /// A world that is unknown, and was not opened on purpose, stays unknown in the movie.
    pub fn fresh(game: &AnyGame, seed: u32, world: Option<&[u8]>, opens_world: bool) -> Origin {
        let mut run = Run::new(game, seed);
        let mut text = format!("{FIRST_LINE}\n{}\nseed {seed}\n", game_line(game));
        match (&game.kind().world, world) {
            (Some(line), _) if opens_world => text += &format!("{} open\n", line.keyword),
            (Some(line), Some(world)) => {
                run.session.set_world(world);
                let numbers: String = world.iter().map(|byte| format!(" {byte}")).collect();
                text += &format!("{}{numbers}\n", line.keyword);
            }
            _ => {}
        }
        Origin::new(run, text)
    }

    /// Holds the whole state, so that the movie needs no other file.
    pub fn snapshot(run: Run) -> Origin {
        let mut text = format!("{FIRST_LINE}\n{}\n", game_line(&run.game()));
        for bytes in run.save().chunks(44) {
            text += "snapshot ";
            text.extend(bytes.iter().map(|byte| format!("{byte:02x}")));
            text += "\n";
        }
        Origin::new(run, text)
    }

    /// Plays a line and writes it down, after the faults that it causes.
    pub fn apply(&mut self, statement: &Statement, taps: &mut Taps<'_>) -> Result<(), String> {
        let faults = self.run.faults();
        statement.apply(&mut self.run, taps)?;
        if let count @ 1.. = self.run.faults() - faults {
            self.text += &format!("{}\n", Statement::ExpectFaults(count));
        }
        self.text += &format!("{statement}\n");
        Ok(())
    }

    fn checkpoint(&mut self) {
        self.text += &format!("{}\n", Checkpoint::of(&self.run, &self.checked));
        self.checked.clone_from(&self.run);
    }
}

/// An origin, and the lines that have been played from it.
pub struct Recording {
    pub origin: Origin,
    pub statements: Vec<Statement>,
}

impl Recording {
    /// The movie, with repeated frames on one line, and with checkpoints.
    pub fn to_text(&self) -> String {
        let (mut movie, lines) = (self.origin.clone(), self.lines());
        movie.run.listen(false);
        movie.text += "\n";
        for (number, statement) in (1..).zip(&lines) {
            movie.apply(statement, &mut Taps::default()).expect("it was played before");
            if number % LINES_TO_A_CHECKPOINT == 0 && number < lines.len() {
                movie.checkpoint();
            }
        }
        movie.checkpoint();
        movie.text
    }

    fn lines(&self) -> Vec<Statement> {
        let mut lines = self.statements.clone();
        lines.retain(|line| !matches!(line, Statement::ExpectFaults(_)));
        lines.dedup_by(|later, earlier| {
            earlier.followed_by(later).map(|it| *earlier = it).is_some()
        });
        lines
    }
}
