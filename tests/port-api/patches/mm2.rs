//! The functions that `games/mm2.toml` names.

use evrecomp_runtime::mm2::{Exit, Original, Outcome, Request, Script, TextStyle};
use evrecomp_runtime::{Hook, Resume};

use super::variables;

/// Never calls the original, and asks a question of its own.
pub fn replace(script: &mut Script<'_>, at: Resume, _: Original) -> Outcome {
    if at == Resume::Start {
        return script.ask(Request::YesNo { animate: false }, 7);
    }
    assert_eq!(at, Resume::Step(7));
    script.text(TextStyle::Line, if script.cond != 0 { "agreed" } else { "refused" });
    script.finish()
}

/// Shows a text before the original, and one after it.
pub fn wrap(script: &mut Script<'_>, at: Resume, original: Original) -> Outcome {
    if at == Resume::Start {
        script.text(TextStyle::Line, "before");
    }
    let exit = original.run(script, at)?;
    if exit == Exit::End {
        script.text(TextStyle::Line, "after");
    }
    Ok(exit)
}

/// Notes the party's cell.
pub fn observe(script: &mut Script<'_>) -> Hook {
    let cell = script.cell();
    script.set_variable(variables::SEEN_ON, cell);
    Hook::Run
}

/// Drops its instruction.
pub fn skip(_: &mut Script<'_>) -> Hook {
    Hook::Skip
}

/// Changes what its instruction is about to read.
pub fn change(script: &mut Script<'_>) -> Hook {
    script.set_variable(variables::LUCK, 1);
    Hook::Run
}
