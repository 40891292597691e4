//! How much code is lifted at a time. Each limit is well above what the real games need; see
//! `docs/build.md`. They count what can be reached, since that is what costs time and memory.

use crate::Diagnostic;

/// Commands in one EVD script. The largest known real file has room for 4,600.
pub const SCRIPT_COMMANDS: usize = 1 << 18;
/// Their bytes, counting again those that commands share.
pub const SCRIPT_BYTES: usize = 16 << 20;
/// Instructions in the scripts of one MM2 record, counting again those that scripts share.
/// Without sharing, a record has room for 2,220.
pub const RECORD_COMMANDS: usize = 1 << 14;

/// Checks the count so far for one EVD script. The caller adds the file's name to the error.
pub fn check_script(commands: usize, bytes: usize) -> Result<(), Diagnostic> {
    let cause = if commands > SCRIPT_COMMANDS {
        format!("the script has over {SCRIPT_COMMANDS} commands, which is more than is compiled")
    } else if bytes > SCRIPT_BYTES {
        format!("the script's commands overlap, and written out have over {SCRIPT_BYTES} bytes")
    } else {
        return Ok(());
    };
    Err(Diagnostic::error("too-large", cause)
        .help("divide it into several scripts, each of which ends with a `chain` to the next"))
}

/// Checks the count so far for one MM2 record. The caller adds the file's name to the error.
pub fn check_record(name: &str, commands: usize) -> Result<(), Diagnostic> {
    if commands <= RECORD_COMMANDS {
        return Ok(());
    }
    let cause = format!(
        "the scripts of {name} run on into each other, and written out have over \
         {RECORD_COMMANDS} instructions"
    );
    Err(Diagnostic::error("too-large", cause)
        .help("each operand of 255 begins another script; use fewer of them in this record"))
}
