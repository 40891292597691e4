//! Splits a line into tokens, and reads numbers and strings.

use std::collections::BTreeSet;

use super::Result;
use crate::text::did_you_mean;
use crate::{Diagnostic, Place};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// A keyword or a name. In backticks it is never a keyword.
    Word,
    Number,
    String,
    Punctuation,
    /// Closes every line.
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: TokenKind,
    /// As written, with any quotes.
    pub text: &'a str,
    line: u32,
    column: u32,
}

/// Room for the longest line of a listing, which is a full marker table.
const MAX_TOKENS: usize = 1 << 20;

const PAIRS: [&str; 12] = ["==", "!=", ">=", "<=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", ".."];

/// The tokens of a line up to its comment, followed by [`TokenKind::End`].
pub fn tokenize(text: &str, line: u32) -> Result<Vec<Token<'_>>> {
    let mut tokens = Vec::new();
    let (mut rest, mut column) = (text, 1);
    loop {
        let trimmed = rest.trim_start();
        let end = Token { kind: TokenKind::End, text: "", line, column };
        column += rest[..rest.len() - trimmed.len()].chars().count() as u32;
        rest = trimmed;
        let unclosed = |quote| {
            let cause = format!("the closing {quote} is missing from this line");
            let help = format!("close it with a straight {quote} before the line ends");
            Token { column, ..end }.error(cause).help(help)
        };
        let (kind, length) = match rest.chars().next() {
            None | Some('#') => {
                tokens.push(end);
                return Ok(tokens);
            }
            Some('"') => (TokenKind::String, string_length(rest).ok_or_else(|| unclosed('"'))?),
            Some('`') => (TokenKind::Word, 2 + rest[1..].find('`').ok_or_else(|| unclosed('`'))?),
            Some(_) if begins_with_digit(rest.strip_prefix('-').unwrap_or(rest)) => {
                (TokenKind::Number, number_length(rest))
            }
            Some(c) if c.is_control() => {
                let cause = format!("the control character {:#04x} is no assembly", u32::from(c));
                return Err(Token { column, ..end }.error(cause).help("save plain UTF-8 text"));
            }
            Some(c) if is_word(c) => (TokenKind::Word, word_length(rest)),
            Some(_) if PAIRS.iter().any(|pair| rest.starts_with(pair)) => {
                (TokenKind::Punctuation, 2)
            }
            Some(c) if !c.is_ascii() => return Err(not_ascii(c, Token { column, ..end })),
            Some(_) => (TokenKind::Punctuation, 1),
        };
        if tokens.len() == MAX_TOKENS {
            let cause = format!("a line may have {MAX_TOKENS} words, numbers and signs");
            return Err(Token { column, ..end }.error(cause).help("divide it into several"));
        }
        let (text, after) = rest.split_at(length);
        tokens.push(Token { kind, text, line, column });
        column += text.chars().count() as u32;
        rest = after;
    }
}

/// Word processors and web pages put such characters in, and some cannot be seen.
fn not_ascii(c: char, at: Token<'_>) -> Diagnostic {
    let remedy = match c {
        '“' | '”' | '„' | '«' | '»' => r#"type a straight `"`, or `\"` inside a string"#,
        '‘' | '’' => "type a straight `'`",
        '‐'..='―' | '−' => "type a plain `-`",
        _ => r"use plain letters; in a string, write the game's own bytes as \x82\xa0",
    };
    at.error(format!("`{c}` (U+{:04X}) is not ASCII", u32::from(c))).help(remedy)
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn begins_with_digit(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
}

fn word_length(text: &str) -> usize {
    text.find(|c| !is_word(c)).unwrap_or(text.len())
}

fn number_length(text: &str) -> usize {
    let whole = 1 + word_length(&text[1..]);
    match text[whole..].strip_prefix('.') {
        Some(fraction) if begins_with_digit(fraction) => whole + 1 + word_length(fraction),
        _ => whole,
    }
}

fn string_length(text: &str) -> Option<usize> {
    let mut escaped = false;
    let closing = text.bytes().skip(1).position(|byte| {
        let closes = byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
        closes
    })?;
    Some(closing + 2)
}

impl Token<'_> {
    pub fn is(&self, keyword: &str) -> bool {
        self.text.eq_ignore_ascii_case(keyword)
    }

    /// Without any backticks.
    pub fn name(&self) -> &str {
        self.text.trim_matches('`')
    }

    /// What identifies a name: neither letter case nor backticks count.
    pub fn key(&self) -> String {
        self.name().to_lowercase()
    }

    pub fn line(&self) -> u32 {
        self.line
    }

    pub fn place(&self) -> Place {
        Place::Text { line: self.line, column: self.column }
    }

    pub fn integer(&self) -> Option<i128> {
        let text = (self.kind == TokenKind::Number).then_some(self.text)?;
        let digits = text.trim_start_matches('-').replace('_', "");
        let magnitude = match digits.split_at_checked(2) {
            Some(("0x" | "0X", hex)) => i128::from_str_radix(hex, 16),
            Some(("0b" | "0B", binary)) => i128::from_str_radix(binary, 2),
            _ => digits.parse(),
        };
        magnitude.ok().map(|number| if text.starts_with('-') { -number } else { number })
    }

    /// The bytes of a string, with `line_break` for each `\n`.
    pub fn bytes(&self, line_break: u8) -> Result<Vec<u8>> {
        self.encoded(line_break, |letter, at| Err(not_ascii(letter, at)))
    }

    /// As [`bytes`](Self::bytes), for a game whose `encode` has letters beyond ASCII.
    pub fn encoded(
        &self,
        line_break: u8,
        encode: impl Fn(char, Token<'_>) -> Result<Vec<u8>>,
    ) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut letters = self.text[1..self.text.len() - 1].chars().zip(self.column + 1..);
        while let Some((letter, column)) = letters.next() {
            let here = Token { column, ..*self };
            let mut next = || letters.next().map(|(letter, _)| letter);
            let byte = match letter {
                '\\' => match next() {
                    Some('n') => Some(line_break),
                    Some(quoted @ ('"' | '\\')) => Some(quoted as u8),
                    Some('x') => {
                        let mut digit = || next()?.to_digit(16);
                        digit().zip(digit()).map(|(high, low)| (high << 4 | low) as u8)
                    }
                    _ => None,
                },
                _ if letter.is_ascii() => Some(letter as u8),
                _ => {
                    bytes.extend(encode(letter, here)?);
                    continue;
                }
            };
            bytes.push(byte.ok_or_else(|| {
                here.error("unknown escape").help(r#"the escapes are \n, \", \\ and \x1f"#)
            })?);
        }
        Ok(bytes)
    }

    pub fn error(&self, cause: impl Into<String>) -> Diagnostic {
        Diagnostic::error("assembly", cause).at(self.place())
    }

    /// An error that suggests the candidates which this token could be a misspelling of.
    pub fn misspelt<'c>(
        &self,
        cause: impl Into<String>,
        candidates: impl IntoIterator<Item = &'c str>,
    ) -> Diagnostic {
        let wrong = self.excerpt();
        // Comparing costs the product of the lengths, and a much longer name is never close.
        let comparable = |name: &&str| name.len() <= 2 * wrong.len();
        let candidates: BTreeSet<_> = candidates.into_iter().filter(comparable).collect();
        Diagnostic { help: did_you_mean(&wrong, candidates), ..self.error(cause) }
    }

    /// The text, cut to a length that suits a message.
    pub fn excerpt(&self) -> String {
        self.name().chars().take(60).collect()
    }
}
