//! Remedies for what the TOML reader refuses.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::text::did_you_mean;

const KEYS: [&str; 10] = [
    "version",
    "patch_file",
    "lists",
    "scripts",
    "patch",
    "hook",
    "script",
    "hash",
    "function",
    "offset",
];

/// What to do about the TOML reader's `message`, which points at `span` of `text`. `tables`
/// are the keys that name numbers.
pub fn advice(message: &str, text: &str, span: Range<usize>, tables: &[String]) -> Option<String> {
    let (before, after) = text.split_at_checked(span.start)?;
    let start = before.rfind('\n').map_or(0, |end| end + 1);
    let line = &text[start..span.start + after.find('\n').unwrap_or(after.len())];
    let found = text.get(span).unwrap_or_default();
    let is_mistyped = message.starts_with("invalid type") || message.starts_with("invalid value");
    let code = line.split('#').next().unwrap_or_default();
    let is_unknown = message.starts_with("unknown field");
    let help = match found {
        "version" | "patch_file" if is_unknown => "move this line above the first [table]",
        "script" | "hash" | "function" | "offset" if is_unknown => {
            "this key belongs under [[patch]] or [[hook]]; scripts are named under [scripts]"
        }
        _ if is_unknown => {
            let tables = BTreeSet::from_iter(tables.iter().map(String::as_str));
            let known = format!(
                "names go under [scripts], [{}]",
                Vec::from_iter(tables.clone()).join("], [")
            );
            return did_you_mean(found, KEYS.into_iter().chain(tables)).or(Some(known));
        }
        _ if message.starts_with("duplicate key") => {
            "a table holds each name once; only [[patch]] and [[hook]] may be repeated"
        }
        _ if message.starts_with("missing field") => {
            "a patch has `script`, `hash` and `function`, and a hook also has `offset`"
        }
        _ if message.ends_with("expected a sequence") => {
            "write [[patch]] and [[hook]] with two brackets"
        }
        _ if is_mistyped && message.ends_with("expected a string") => "put this in \"quotes\"",
        _ if message.starts_with("invalid type: string") && message.ends_with("32") => {
            "write a number, without quotes, as in `name = 12`"
        }
        _ if message.starts_with("invalid value: integer") => "this number is out of range",
        _ if line.trim_end().contains('\r') => {
            "a line ends in a lone carriage return; save the file with LF or CRLF line ends"
        }
        _ if code.starts_with("```") => "this line is a Markdown fence; delete it",
        _ if code.contains(['“', '”', '‘', '’']) => "use straight quotes, not curly ones",
        _ if code.contains(|c: char| !c.is_ascii() && c.is_whitespace() || c == '\u{200b}') => {
            "this line has a no-break or other special space; type an ordinary one"
        }
        _ if code.contains("//") || code.trim_start().starts_with(';') => {
            "a comment begins with `#`"
        }
        _ if message.contains("leading zero") => {
            "write a number without leading zeros, and a script or hash in \"quotes\""
        }
        _ if message.contains("escape") => "write `/` in paths, or put the text in 'single quotes'",
        _ => {
            "write `name = 12` for a number and `name = \"1_01\"` for a script; \
             put a name in quotes if it has spaces or dots, or is not ASCII"
        }
    };
    Some(help.into())
}
