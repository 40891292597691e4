//! The functions that `games/evd.toml` names.

use evrecomp_runtime::evd::{Exit, Opcode, Original, Script};
use evrecomp_runtime::{Hook, Resume};

use super::values;

fn say(script: &mut Script<'_>, message: u32) {
    script.command(Opcode::DIALOGUE, 1, &[1, message]);
}

/// Never calls the original, and keeps a number in a local across a timed wait.
pub fn replace(script: &mut Script<'_>, at: Resume, _: Original) -> Exit {
    if at == Resume::Start {
        script.locals[0] = 51;
        say(script, 50);
        script.wait_frames(3);
        return Exit::step(7);
    }
    assert_eq!(at, Resume::Step(7));
    say(script, script.locals[0] as u32);
    Exit::End
}

/// Takes a slice before the original, and one after it.
pub fn wrap(script: &mut Script<'_>, at: Resume, original: Original) -> Exit {
    match at {
        Resume::Start => {
            say(script, 60);
            Exit::step(0)
        }
        Resume::Step(1) => {
            say(script, 61);
            Exit::End
        }
        _ => match original.run(script, at) {
            Exit::End => Exit::step(1),
            exit => exit,
        },
    }
}

/// Counts the original's slices.
pub fn count_slices(script: &mut Script<'_>, at: Resume, original: Original) -> Exit {
    count(script);
    original.run(script, at)
}

/// Counts how often its command is reached.
pub fn count(script: &mut Script<'_>) -> Hook {
    let calls = script.value(values::CALLS);
    script.set_value(values::CALLS, calls + 1);
    Hook::Run
}

/// Notes where it was called.
pub fn observe(script: &mut Script<'_>) -> Hook {
    let offset = script.origin().offset;
    script.set_value(values::SEEN_AT, offset.0);
    Hook::Run
}

/// Drops its command.
pub fn skip(_: &mut Script<'_>) -> Hook {
    Hook::Skip
}

/// Changes what its command is about to test.
pub fn change(script: &mut Script<'_>) -> Hook {
    script.set_value(values::LUCK, 7);
    Hook::Run
}
