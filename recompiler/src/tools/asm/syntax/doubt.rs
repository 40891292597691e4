//! Statements that have bytes, but bytes that would not do what the text says.
//!
//! The assembler refuses them unless the line ends in [`MARK`]. The disassembler asks the same
//! questions of the same bytes and writes the mark, so every file keeps a listing.

use super::Token;
use crate::{Diagnostic, Severity};

/// Ends a line whose bytes are meant as they are.
pub const MARK: &str = "; unchecked";

pub struct Doubt {
    cause: String,
    remedy: String,
    in_version_1: InVersion1,
}

/// Version 1 had no mark, so its texts show in other ways what they mean.
#[derive(Clone, Copy, PartialEq, Eq)]
enum InVersion1 {
    Refused,
    AllowedInListings,
    Allowed,
}

/// How far a line vouches for itself.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Trust {
    #[default]
    Checked,
    /// Typed or changed by a person, in a text of version 1.
    Version1,
    /// Laid out just as the disassembler of version 1 left it.
    Version1Listing,
    Unchecked,
}

impl Doubt {
    /// A doubt about the bytes, however they are spelt.
    pub fn new(cause: impl Into<String>, remedy: impl Into<String>) -> Doubt {
        let (cause, remedy) = (cause.into(), remedy.into());
        Doubt { cause, remedy, in_version_1: InVersion1::AllowedInListings }
    }

    /// A doubt about a spelling that no disassembler writes.
    pub fn of_spelling(cause: impl Into<String>, remedy: impl Into<String>) -> Doubt {
        Doubt { in_version_1: InVersion1::Refused, ..Doubt::new(cause, remedy) }
    }

    /// For the forms that version 1 was frozen with.
    pub fn allowed_in_version_1(self, allowed: bool) -> Doubt {
        if allowed { Doubt { in_version_1: InVersion1::Allowed, ..self } } else { self }
    }

    /// An error, a warning where version 1 allows the statement, or nothing if it is marked.
    pub fn judge(self, at: Token<'_>, trust: Trust) -> Option<Diagnostic> {
        let severity = match (trust, self.in_version_1) {
            (Trust::Unchecked, _) => return None,
            (Trust::Version1 | Trust::Version1Listing, InVersion1::Allowed)
            | (Trust::Version1Listing, InVersion1::AllowedInListings) => Severity::Warning,
            _ => Severity::Error,
        };
        let help = format!("{}; if it is meant, end the line with `{MARK}`", self.remedy);
        Some(Diagnostic { severity, ..at.error(self.cause).help(help) })
    }
}

impl Trust {
    /// Takes the mark off a line's tokens, if it is there.
    pub fn of_line(text: &str, tokens: &mut Vec<Token<'_>>, version: u32) -> Trust {
        if let [_, .., semicolon, word, _] = tokens[..]
            && semicolon.is(";")
            && word.is("unchecked")
        {
            tokens.drain(tokens.len() - 3..tokens.len() - 1);
            return Trust::Unchecked;
        }
        match version {
            1 if has_version_1_offset(text) => Trust::Version1Listing,
            1 => Trust::Version1,
            _ => Trust::Checked,
        }
    }
}

/// Version 1 padded a statement to 63 characters and added its offset. Most edits move that.
fn has_version_1_offset(line: &str) -> bool {
    line.trim_end().rsplit_once(" # 0x").is_some_and(|(padded, digits)| {
        digits.len() >= 4
            && digits.bytes().all(|digit| digit.is_ascii_hexdigit())
            && padded.chars().count() == padded.trim_end().chars().count().max(63)
    })
}

/// A statement's text, with the mark if there is a doubt about it.
pub fn marked(text: String, is_doubted: bool) -> String {
    if is_doubted { text + MARK } else { text }
}
