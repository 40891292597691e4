//! Interrupts a typed line at the frame in which a script asks for a dialogue choice.

use std::ops::RangeInclusive;

use crate::Run;
use crate::movie::Statement;
use crate::observe::Taps;
use crate::session::choices;

pub struct Question {
    pub choices: RangeInclusive<u8>,
    /// The rest of the line. The first statement asks, in its first frame.
    pub rest: Vec<Statement>,
}

/// Cuts `line` short before the first question that it would leave open.
pub fn split_off(run: &Run, line: &mut Vec<Statement>) -> Option<Question> {
    run.game.kind().has_frames.then_some(())?;
    let mut run = run.clone();
    let mut passes = |statement: &Statement| {
        let mut next = run.clone();
        let asks = statement.apply(&mut next, &mut Taps::default()).is_ok()
            && statement.runs_scripts()
            && next.has_question();
        if !asks {
            run = next;
        }
        !asks
    };
    let mut rest = line.split_off(line.iter().position(|statement| !passes(statement))?);
    let mut asking = rest[0].clone();
    if let Statement::Input(input) = asking {
        // The question lies within `span` frames of those that have been played.
        let (mut played, mut span) = (0, input.frames());
        while span > 1 {
            let half = span / 2;
            match passes(&Statement::Input(input.lasting(half))) {
                true => (played, span) = (played + half, span - half),
                false => span = half,
            }
        }
        line.extend((played > 0).then_some(Statement::Input(input.lasting(played))));
        rest[0] = Statement::Input(input.lasting(input.frames() - played));
        asking = Statement::Input(input.lasting(1));
    }
    let choices = choices(&*run.session, |probe| _ = asking.carry_out(probe, &mut Taps::default()));
    Some(Question { choices, rest })
}
