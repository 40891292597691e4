//! What the assembly of both games shares: tokens, names, and grammars that read and print.

mod grammar;
mod names;
mod parse;
mod token;

pub use grammar::{Grammar, Rule};
pub use names::{Kind, Names};
pub use parse::{Match, Parser};
pub use token::{Token, TokenKind, tokenize};

pub type Result<T> = std::result::Result<T, crate::Diagnostic>;
