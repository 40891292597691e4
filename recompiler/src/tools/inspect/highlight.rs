//! Colour for a terminal. Rust, assembly, IR and DOT are alike enough to share one scanner.

const KEYWORDS: [&str; 24] = [
    "async", "await", "break", "chain", "const", "continue", "else", "end", "fn", "goto", "if",
    "let", "loop", "match", "mut", "pub", "return", "seek", "start", "static", "stop", "switch",
    "while", "yield",
];

const DIM: u8 = 2;
const GREEN: u8 = 32;
const MAGENTA: u8 = 35;
const CYAN: u8 = 36;

/// `text` with escape codes. `comment` begins a comment that runs to the end of the line.
pub fn coloured(text: &str, comment: &str) -> String {
    let (mut out, mut rest) = (String::with_capacity(2 * text.len()), text);
    while let Some(first) = rest.chars().next() {
        let until = |ends: &mut dyn FnMut(char) -> bool| rest.find(ends).unwrap_or(rest.len());
        let (length, colour) = if rest.starts_with(comment) {
            (until(&mut |c| c == '\n'), Some(DIM))
        } else if first == '"' {
            (string_length(rest), Some(GREEN))
        } else if first.is_alphanumeric() {
            let length = until(&mut |c| !c.is_alphanumeric() && c != '_');
            let keyword = KEYWORDS.contains(&&rest[..length]).then_some(MAGENTA);
            (length, keyword.or(first.is_ascii_digit().then_some(CYAN)))
        } else {
            (first.len_utf8(), None)
        };
        let (token, after) = rest.split_at(length);
        match colour {
            Some(colour) => out += &format!("\x1b[{colour}m{token}\x1b[0m"),
            None => out += token,
        }
        rest = after;
    }
    out
}

/// Up to the closing quote, or the end of a line that has no backslash there.
fn string_length(text: &str) -> usize {
    let mut escaped = true;
    for (at, c) in text.char_indices() {
        match c {
            '\n' if !escaped => return at,
            '"' if !escaped => return at + 1,
            _ => escaped = c == '\\' && !escaped,
        }
    }
    text.len()
}

#[test]
fn a_comment_mark_inside_a_string_is_text() {
    assert_eq!(
        coloured("if x1 \"a\\\"# b\" 7 # \"c\n", "#").replace('\x1b', "^"),
        "^[35mif^[0m x1 ^[32m\"a\\\"# b\"^[0m ^[36m7^[0m ^[2m# \"c^[0m\n"
    );
}
