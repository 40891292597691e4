//! Puts new checkpoints into a movie's file, and leaves every other byte as it is.

/// `text` is what `original` decodes to. `updates` are line numbers, rising, and their new lines.
pub fn with_checkpoints(original: &[u8], text: &str, updates: &[(u64, String)]) -> Vec<u8> {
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
    let marked = || "\u{feff}".encode_utf16().chain(new.encode_utf16());
    match original {
        [0xFF, 0xFE, ..] => marked().flat_map(u16::to_le_bytes).collect(),
        [0xFE, 0xFF, ..] => marked().flat_map(u16::to_be_bytes).collect(),
        _ => [&original[..original.len() - text.len()], new.as_bytes()].concat(),
    }
}
