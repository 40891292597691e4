//! Finds a save state's place in a movie, and makes sure that the movie leads there.

use super::Referee;
use crate::games::evd::Rules;
use crate::movie::{Reader, Statement};
use crate::observe::Taps;
use crate::run::Session;
use crate::{Error, Input, Run};

/// Plays the movie on `run` up to `saved`, and gives what is left of the last line.
pub fn catch_up(
    run: &mut Run,
    referee: &mut Referee,
    saved: &Run,
    reader: &mut Reader<'_>,
) -> Result<Option<Input>, Error> {
    if let (Session::Evd(session), true) = (&mut run.session, saved.is_from_version_1) {
        session.rules = Rules::Version1;
    }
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
    if !is_same(run, saved) {
        return Err(foreign("has another state at"));
    }
    Ok(unplayed)
}

fn is_same(run: &Run, saved: &Run) -> bool {
    let place = |run: &Run| (run.frames, run.edits, run.faults(), run.gates());
    place(run) == place(saved)
        && match (&run.session, &saved.session) {
            // Version 1 kept loot that the party had walked away from, which no part covers.
            (Session::Mm2(ours), Session::Mm2(theirs)) if saved.is_from_version_1 => {
                ours.parts() == theirs.parts()
            }
            _ => run.state_hash() == saved.state_hash(),
        }
}
