//! The lines of a movie or of piped input, one at a time.

use std::io::{self, BufRead, Read};

use evrecomp_runtime::save::MAGIC;

use crate::expr::Scanner;

const MAX_LINE_BYTES: u64 = 64 << 10;

/// Why a line cannot be read.
pub enum Unreadable {
    Io(io::Error),
    Text(&'static str),
}

/// Replaces `line` with the next one of a UTF-8 stream. False at the end.
pub fn read_line(source: &mut impl BufRead, line: &mut String) -> Result<bool, Unreadable> {
    let mut bytes = std::mem::take(line).into_bytes();
    bytes.clear();
    source.take(MAX_LINE_BYTES + 1).read_until(b'\n', &mut bytes).map_err(Unreadable::Io)?;
    let not_text = "this line is not UTF-8 text; save the file as UTF-8";
    let cause = match &bytes[..] {
        bytes if bytes.starts_with(MAGIC) => "this is a save state, not a movie",
        bytes if bytes.contains(&0) => not_text,
        bytes if bytes.trim_ascii_end().contains(&b'\r') => {
            "lines end in CR alone; save the file with LF or CRLF line ends"
        }
        bytes if bytes.len() as u64 > MAX_LINE_BYTES => "a line may have 64 KiB",
        _ => {
            *line = String::from_utf8(bytes).map_err(|_| Unreadable::Text(not_text))?;
            return Ok(!line.is_empty());
        }
    };
    Err(Unreadable::Text(cause))
}

/// Whether a movie may use `said` or `ran`, for which a replay must give up its shortcuts.
pub fn may_listen(source: impl Read) -> bool {
    let (mut source, mut line) =
        (io::BufReader::new(evrecomp_common::read::utf8(source)), String::new());
    while let Ok(true) = read_line(&mut source, &mut line) {
        if Scanner::new(&line).eat_word("assert") {
            let mut words = line.split(|c: char| !c.is_alphabetic());
            if words.any(|word| ["said", "ran"].iter().any(|it| word.eq_ignore_ascii_case(it))) {
                return true;
            }
        }
    }
    false
}
