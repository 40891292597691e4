//! Tells the strings of a line of assembly from its labels, whose spelling all games share.

use crate::tools::asm::label;

/// The line cut at its quotes, so that every second piece is what a string holds.
fn pieces(line: &str) -> impl Iterator<Item = &str> {
    let (mut is_string, mut is_name, mut is_escaped) = (false, false, false);
    line.split(move |letter| {
        let is_quote = letter == '"' && !is_escaped && !is_name;
        is_name ^= letter == '`' && !is_string;
        is_escaped = is_string && !is_escaped && letter == '\\';
        is_string ^= is_quote;
        is_quote
    })
}

pub fn strings(line: &str) -> impl Iterator<Item = &str> {
    pieces(line).skip(1).step_by(2)
}

/// The line without the labels for which `place` gives one, and those places in order.
pub fn unlinked(line: &str, place: impl Fn(usize) -> Option<usize>) -> (String, Vec<usize>) {
    let (mut text, mut places) = (String::new(), Vec::new());
    for (index, piece) in pieces(line).enumerate() {
        let is_break = |letter: char| !letter.is_alphanumeric() && letter != '_';
        for part in piece.split_inclusive(is_break) {
            let word = part.trim_end_matches(is_break);
            let offset = word.rsplit_once('_').and_then(|it| usize::from_str_radix(it.1, 16).ok());
            let found = offset.filter(|&it| index % 2 == 0 && label(it) == word).and_then(&place);
            text += if found.is_some() { &part[word.len()..] } else { part };
            places.extend(found);
        }
        text.push('"');
    }
    (text, places)
}

#[test]
fn a_label_in_a_string_is_text() {
    let line = r#"say `a"b` "go \"at_0010\" \\", at_0010 + 4, at_0020"#;
    assert_eq!(Vec::from_iter(strings(line)), [r#"go \"at_0010\" \\"#]);
    let (text, places) = unlinked(line, |offset| (offset == 0x10).then_some(7));
    assert_eq!(text, r#"say `a"b` "go \"at_0010\" \\",  + 4, at_0020""#);
    assert_eq!(places, [7]);
}
