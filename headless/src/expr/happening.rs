//! What an assertion can say has happened since the last input.

use std::fmt;

use super::{Scanner, SyntaxError, escaped};

#[derive(Clone)]
pub enum Happening {
    /// A text had these words.
    Said(String),
    /// The script with this name started or went on.
    Ran(String),
}

/// Reads a script's name or symbol, and gives its name in the game.
pub type ScriptReader<'a> = &'a dyn Fn(&mut Scanner<'_>) -> Result<String, SyntaxError>;

impl Happening {
    /// Reads one, if one follows. With nothing after it, `said` or `ran` is the user's own name.
    pub fn read(
        scanner: &mut Scanner<'_>,
        script: Option<ScriptReader<'_>>,
    ) -> Result<Option<Happening>, SyntaxError> {
        let mut ahead = *scanner;
        let Some(is_text) = ahead.choose(&[("said", true), ("ran", false)]) else {
            return Ok(None);
        };
        let is_joined = ["and", "or"].into_iter().any(|word| { ahead }.eat_word(word));
        let signs = ["=", "!", "<", ">", "&", "|", "+", "-", ")"];
        if ahead.is_done() || is_joined || signs.into_iter().any(|sign| { ahead }.eat(sign)) {
            return Ok(None);
        }
        let script =
            script.ok_or_else(|| scanner.error("only `assert` can use `said` and `ran`"))?;
        *scanner = ahead;
        if !is_text {
            return script(scanner).map(|name| Some(Happening::Ran(name)));
        }
        let words = scanner.operand("words in double quotes")?;
        match words.trim().is_empty() {
            true => Err(ahead.error("give some words that the text must have")),
            false => Ok(Some(Happening::Said(words))),
        }
    }
}

impl fmt::Display for Happening {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (keyword, text) = match self {
            Happening::Said(words) => ("said", escaped(words)),
            Happening::Ran(script) => ("ran", escaped(script)),
        };
        let is_bare = matches!(self, Happening::Ran(_))
            && text.chars().all(|c| c.is_alphanumeric() || c == '_');
        let quote = if is_bare || text.starts_with('"') { "" } else { "\"" };
        write!(f, "{keyword} {quote}{text}{quote}")
    }
}
