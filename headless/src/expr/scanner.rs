//! Reads the words, numbers and signs of one line.

use std::ops::RangeInclusive;

use evrecomp_common::text::{did_you_mean, printable};

/// What people and word processors put for `"`. Taken as letters, they would change a word unseen.
const OTHER_QUOTES: [char; 6] = ['\'', '‘', '’', '“', '”', '„'];

/// What is wrong with a line or an expression.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("column {column}: {cause}")]
#[non_exhaustive]
pub struct SyntaxError {
    /// In characters, from 1.
    pub column: usize,
    /// The cause and the remedy.
    pub cause: String,
}

/// A place in a line. A `#` outside quotes ends the line.
#[derive(Clone, Copy)]
pub struct Scanner<'a> {
    line: &'a str,
    rest: &'a str,
}

impl<'a> Scanner<'a> {
    pub fn new(line: &'a str) -> Self {
        let mut scanner = Scanner { line, rest: line };
        scanner.advance(0);
        scanner
    }

    fn advance(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.rest = rest.trim_start();
        taken
    }

    fn take_while(&mut self, keep: impl Fn(char) -> bool) -> Option<&'a str> {
        let length = self.rest.find(|c| !keep(c)).unwrap_or(self.rest.len());
        (length > 0).then(|| self.advance(length))
    }

    pub fn is_done(&self) -> bool {
        self.rest.is_empty() || self.rest.starts_with('#')
    }

    /// What was read between `start` and here.
    pub fn since(&self, start: Scanner<'a>) -> &'a str {
        start.rest[..start.rest.len() - self.rest.len()].trim_end()
    }

    pub fn error(&self, cause: impl Into<String>) -> SyntaxError {
        let read = &self.line[..self.line.len() - self.rest.len()];
        SyntaxError { column: read.chars().count() + 1, cause: cause.into() }
    }

    pub fn expected(&self, what: &str) -> SyntaxError {
        let found = self.rest.split_whitespace().next().filter(|_| !self.is_done());
        self.error(match found {
            Some(found) => format!("expected {what}, found {}", quote(found)),
            None => format!("expected {what}, found the end of the line"),
        })
    }

    pub fn finish(&self) -> Result<(), SyntaxError> {
        if self.is_done() { Ok(()) } else { Err(self.expected("the end of the line")) }
    }

    pub fn eat(&mut self, sign: &str) -> bool {
        self.rest.starts_with(sign) && !self.advance(sign.len()).is_empty()
    }

    /// Takes the next word if it is this one, in any letter case.
    pub fn eat_word(&mut self, wanted: &str) -> bool {
        let mut ahead = *self;
        let found = ahead.word().is_some_and(|word| word.eq_ignore_ascii_case(wanted));
        if found {
            *self = ahead;
        }
        found
    }

    /// Takes the next word if it is one of `choices`.
    pub fn choose<T: Copy>(&mut self, choices: &[(&str, T)]) -> Option<T> {
        let mut ahead = *self;
        let word = ahead.word()?;
        let &(_, choice) = choices.iter().find(|(name, _)| word.eq_ignore_ascii_case(name))?;
        *self = ahead;
        Some(choice)
    }

    pub fn word(&mut self) -> Option<&'a str> {
        self.take_while(|c| c.is_alphanumeric() || c == '_')
    }

    /// Text in double quotes, or else up to the next space. `\"` and `\\` stand for `"` and `\`,
    /// and `\u{a}` for the character with that hexadecimal code.
    pub fn text(&mut self, what: &str) -> Result<String, SyntaxError> {
        if self.rest.starts_with(OTHER_QUOTES) {
            return Err(self.error("use straight double quotes, or none"));
        }
        let Some(quoted) = self.rest.strip_prefix('"') else {
            let text = self.take_while(|c| !c.is_whitespace() && c != '#');
            return text.map(String::from).ok_or_else(|| self.expected(what));
        };
        let (mut text, mut chars) = (String::new(), quoted.chars());
        loop {
            match chars.next().ok_or_else(|| self.error("the closing quote is missing"))? {
                '"' => break,
                '\\' => match coded_char(chars.as_str()) {
                    Some((c, rest)) => {
                        text.push(c);
                        chars = rest.chars();
                    }
                    None => text.extend(chars.next()),
                },
                c => text.push(c),
            }
        }
        self.advance(self.rest.len() - chars.as_str().len());
        Ok(text)
    }

    /// Like [`text`](Self::text), but without quotes it ends at a sign of an expression.
    pub fn operand(&mut self, what: &str) -> Result<String, SyntaxError> {
        if self.rest.starts_with('"') || self.rest.starts_with(OTHER_QUOTES) {
            return self.text(what);
        }
        let text = self.take_while(|c| !c.is_whitespace() && !"#)&|".contains(c));
        text.map(String::from).ok_or_else(|| self.expected(what))
    }

    pub fn at_number(&self) -> bool {
        self.rest.strip_prefix('-').unwrap_or(self.rest).starts_with(|c: char| c.is_ascii_digit())
    }

    /// A decimal or `0x` number in `range`.
    pub fn number(&mut self, what: &str, range: RangeInclusive<i64>) -> Result<i64, SyntaxError> {
        let start = *self;
        let sign = if self.eat("-") { -1 } else { 1 };
        let word = self.word().unwrap_or_default();
        let (digits, radix) = match word.as_bytes() {
            [b'0', b'x' | b'X', ..] => (&word[2..], 16),
            _ => (word, 10),
        };
        let mut digits = digits.chars().filter(|&c| c != '_').peekable();
        let number = digits.peek().copied().and_then(|_| {
            digits.try_fold(0i64, |number, digit| {
                number.checked_mul(radix.into())?.checked_add(digit.to_digit(radix)?.into())
            })
        });
        number.map(|number| sign * number).filter(|number| range.contains(number)).ok_or_else(
            || start.expected(&format!("{what} from {} to {}", range.start(), range.end())),
        )
    }

    /// Exactly `digits` hexadecimal digits.
    pub fn hash(&mut self, digits: usize) -> Result<u64, SyntaxError> {
        let start = *self;
        let word = self.word().filter(|word| word.len() == digits);
        word.and_then(|word| u64::from_str_radix(word, 16).ok())
            .ok_or_else(|| start.expected(&format!("a hash of {digits} hexadecimal digits")))
    }
}

/// Reads `u{HEX}`.
fn coded_char(text: &str) -> Option<(char, &str)> {
    let code = text.strip_prefix("u{")?;
    let digits = code.bytes().take(7).position(|byte| byte == b'}')?;
    Some((char::from_u32(u32::from_str_radix(&code[..digits], 16).ok()?)?, &code[digits + 1..]))
}

/// Text as [`Scanner::text`] reads it, in quotes if it needs them.
pub fn escaped(text: &str) -> String {
    let is_odd = |c: char| c.is_whitespace() || matches!(c, '#' | '"') || OTHER_QUOTES.contains(&c);
    if !text.is_empty() && !text.contains(is_odd) && printable(text) == text {
        return text.into();
    }
    let spell = |c: char| match c.to_string() {
        _ if matches!(c, '"' | '\\') => format!("\\{c}"),
        plain if printable(&plain) == plain => plain,
        _ => c.escape_unicode().to_string(),
    };
    format!("\"{}\"", text.chars().map(spell).collect::<String>())
}

/// A user's word for a message: short, and safe for a terminal.
pub fn quote(text: &str) -> String {
    let shown: String = text.chars().take(40).collect();
    let cut = if shown.len() < text.len() { "..." } else { "" };
    format!("`{}{cut}`", shown.escape_debug())
}

/// `; did you mean ...?` if one of `candidates` is close to `wrong`.
pub fn suggest<'a>(wrong: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let wrong: String = wrong.chars().take(40).collect();
    did_you_mean(&wrong, candidates)
        .map_or_else(String::new, |hint| format!("; {}", printable(&hint)))
}
