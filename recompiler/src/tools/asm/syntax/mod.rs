//! What the assembly of every game shares: tokens, names, and grammars that read and print.

mod doubt;
mod grammar;
mod names;
mod parse;
mod print;
mod token;

pub use crate::symbols::Kind;
pub use doubt::{Doubt, MARK, Trust, marked};
pub use grammar::{Code, Grammar, Rule, Vocabulary};
pub use names::{Names, defined_kind};
pub use parse::{Match, Parser};
pub use print::{Printer, quote};
pub use token::{Token, TokenKind, tokenize};

pub type Result<T> = std::result::Result<T, crate::Diagnostic>;
