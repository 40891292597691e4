//! Puts new checkpoints into a movie, and leaves all else as it is.

/// `updates` are line numbers, rising, and their new lines.
pub fn with_checkpoints(text: &str, updates: &[(u64, String)]) -> String {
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
