//! Puts new checkpoints into a movie, and leaves all else as it is.

use std::io;
use std::path::Path;

use evrecomp_common::output::Output;
use evrecomp_common::read;

/// `original` is what was replayed. `updates` are line numbers, rising, and their new lines.
pub fn update_file(path: &Path, original: &[u8], updates: &[(u64, String)]) -> io::Result<()> {
    if updates.is_empty() {
        return Ok(());
    }
    if read::bytes(path, super::MAX_BYTES)? != original {
        return Err(io::Error::other("the file changed during the replay; try again"));
    }
    let updated = with_checkpoints(&read::decode(original)?, updates);
    Output::new(path, true).write(&read::encode_like(original, &updated))
}

fn with_checkpoints(text: &str, updates: &[(u64, String)]) -> String {
    let (mut updates, mut new) = (updates.iter().peekable(), String::new());
    for (number, line) in (1..).zip(text.split_inclusive('\n')) {
        match updates.next_if(|update| update.0 == number) {
            Some((_, checkpoint)) => {
                let old = line.split('#').next().unwrap_or(line).trim();
                new += &line.replacen(old, checkpoint, 1);
            }
            None => new += line,
        }
    }
    new
}
