//! What is particular to the sample quest: its goal, and a patch.

use evrecomp_runtime::Resume;
use evrecomp_runtime::mm2::{Original, Outcome, Request, Script, State, TextStyle};

use crate::generated::{items, variables};

const ANSWERED: u16 = 0;

pub fn is_won(state: &State) -> bool {
    state.variable(variables::QUEST_DONE) != 0
}

/// The innkeeper offers a hint before the inn opens.
pub fn inn(script: &mut Script<'_>, at: Resume, original: Original) -> Outcome {
    match at {
        Resume::Start => {
            script.text(TextStyle::Line, "The innkeeper leans closer. Hear the gossip (y/n)?");
            script.ask(Request::YesNo { animate: false }, ANSWERED)
        }
        Resume::Step(ANSWERED) if script.cond != 0 => {
            let hint = match script.count_item(items::TINDERBOX) {
                0 => "The elder, north of the square, is looking for help.",
                _ => "The barrow opens to the name of what you seek.",
            };
            script.text(TextStyle::Line, hint);
            original.run(script, at)
        }
        _ => original.run(script, at),
    }
}
