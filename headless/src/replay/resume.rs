//! Finds a save state's place in a movie, and makes sure that the movie leads there.

use super::referee::Referee;
use crate::movie::{Reader, Statement};
use crate::observe::Taps;
use crate::{Error, Input, Run};

/// Plays the movie on `run` up to `saved`, and gives what is left of the last line.
pub fn catch_up(
    run: &mut Run,
    referee: &mut Referee,
    saved: &Run,
    reader: &mut Reader<'_>,
) -> Result<Option<Input>, Error> {
    let is_exact = !saved.is_from_version_1 || run.session.imitate_version_1();
    let foreign = |cause: &str| {
        Error::Option(format!(
            "the state was not saved from this movie, which {cause} the saved frame, {}; load it \
             with its own movie, or go on from it with `play --from`",
            saved.frames
        ))
    };
    if run.frames > saved.frames {
        return Err(foreign("begins after"));
    }
    let mut unplayed = None;
    while (run.frames, run.edits) < (saved.frames, saved.edits) {
        let mut statement = reader.next_statement()?.ok_or_else(|| foreign("ends before"))?;
        match statement {
            Statement::ExpectFaults(count) => referee.expect(count),
            Statement::Input(input) if input.frames() > saved.frames - run.frames => {
                let frames = saved.frames - run.frames;
                if frames == 0 {
                    break;
                }
                unplayed = Some(input.lasting(input.frames() - frames));
                statement = Statement::Input(input.lasting(frames));
            }
            _ => {}
        }
        if statement.apply(run, &mut Taps::default()).is_err() || unplayed.is_some() {
            break;
        }
    }
    let place = |run: &Run| (run.frames, run.edits, run.faults(), run.session.parts());
    if place(run) != place(saved)
        || run.session.world() != saved.session.world()
        || is_exact && run.state_hash() != saved.state_hash()
    {
        return Err(foreign("has another state at"));
    }
    Ok(unplayed)
}
