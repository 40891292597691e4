//! What a user asks `xref` about, however it is spelled.

use super::Subject;
use super::vocabulary::{TOPICS, Topic};
use crate::config::Kind;
use crate::text::did_you_mean;
use crate::tools::inspect::{Catalogue, loosely};
use crate::{Diagnostic, Game};

pub struct Query {
    /// A text here is in the form that `folded` gives.
    pub subject: Subject,
}

impl Query {
    pub fn parse(game: &Catalogue<'_>, typed: &str) -> Result<Query, Diagnostic> {
        let straight = straightened(typed);
        let typed = typed.trim();
        let mut named = symbols(game, typed, None);
        named.extend(game.find(typed).ok().map(Subject::Script));
        let subject = match (&named[..], split(straight.trim())) {
            ([only], _) => only.clone(),
            ([_, _, ..], _) => return Err(ambiguous(game, typed, &named)),
            (_, Some((Topic::Number(kind), rest))) => number(game, kind, rest)?,
            (_, Some((Topic::Script, rest))) => Subject::Script(game.find(rest)?),
            (_, Some((Topic::Text, rest))) if !folded(rest).is_empty() => {
                Subject::Text(folded(rest))
            }
            _ => return Err(unknown(game, typed)),
        };
        Ok(Query { subject })
    }

    pub fn matches(&self, subject: &Subject) -> bool {
        match (&self.subject, subject) {
            (Subject::Text(wanted), Subject::Text(text)) => folded(text).contains(wanted),
            (wanted, subject) => wanted == subject,
        }
    }
}

impl Catalogue<'_> {
    /// The spelling that [`Query::parse`] takes, and the user's name for the subject.
    pub fn spell(&self, subject: &Subject) -> (String, Option<&str>) {
        match *subject {
            Subject::Number(kind @ Kind::Variable, id) => {
                (format!("variable:{id:#04x}"), self.symbols.name(kind, id))
            }
            Subject::Number(kind, id) => {
                (format!("{}:{id}", kind.word()), self.symbols.name(kind, id))
            }
            Subject::Script(script) => {
                (format!("script:{}", self.name(script)), self.symbol(script))
            }
            Subject::Text(ref text) => (format!("text:{text}"), None),
            Subject::Any(kind) => (format!("any {}", kind.word()), None),
            Subject::AnyScript(_, number) => (format!("any script {number}"), None),
        }
    }
}

/// In lower case, with straight quotes, and one space for each run of spaces and line breaks.
fn folded(text: &str) -> String {
    straightened(text).to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Keyboards and editors curl quotes unasked.
fn straightened(text: &str) -> String {
    text.replace(['‘', '’', '‚', '‛', 'ʼ'], "'").replace(['“', '”', '„', '‟'], "\"")
}

/// Takes `flag:12`, `Flags 12`, `flag=12`, `flag(12)`, `flag12` and the like.
fn split(typed: &str) -> Option<(Topic, &str)> {
    let letters = typed.find(|c: char| !c.is_ascii_alphabetic())?;
    let word = typed[..letters].to_ascii_lowercase();
    let &(_, topic) = TOPICS.iter().find(|t| t.0 == word.strip_suffix('s').unwrap_or(&word))?;
    let rest = typed[letters..].trim_start();
    let rest = rest.strip_prefix([':', '=', '#', '_']).unwrap_or(rest).trim_start();
    let pairs = [('(', ')'), ('[', ']'), ('"', '"'), ('\'', '\'')];
    let inside =
        pairs.iter().find_map(|&(open, close)| rest.strip_prefix(open)?.strip_suffix(close));
    Some((topic, inside.unwrap_or(rest)))
}

/// The numbers with exactly this name, or else those with one like it.
fn symbols(game: &Catalogue<'_>, name: &str, only: Option<Kind>) -> Vec<Subject> {
    let with = |fits: &dyn Fn(&str) -> bool| {
        let entries = game.number_names().filter(|entry| only.is_none_or(|kind| kind == entry.0));
        let fitting = entries.filter(|entry| fits(entry.1));
        let mut found: Vec<_> = fitting.map(|(kind, _, id)| Subject::Number(kind, id)).collect();
        found.dedup();
        found
    };
    let (exact, wanted) = (with(&|symbol| symbol == name), loosely(name));
    if exact.is_empty() { with(&|symbol| loosely(symbol) == wanted) } else { exact }
}

fn number(game: &Catalogue<'_>, kind: Kind, typed: &str) -> Result<Subject, Diagnostic> {
    let (word, refuse) = (kind.word(), |cause| Diagnostic::error("no-subject", cause));
    let known = match (game.data.game, kind) {
        (Game::Evd, Kind::Variable) | (Game::Mm2, Kind::Flag | Kind::Value | Kind::Character) => {
            let cause = format!("{} has no {word}s", game.data.game);
            return Err(refuse(cause).help(examples(game)));
        }
        (_, Kind::Flag) => "flags run from 0 to 8191",
        (_, Kind::Value) => "values are 0 to 255, 1000 to 1009 and 1100 to 1102",
        (_, Kind::Variable) => {
            "variables are 0x00-0x17, 0x23, 0x27-0x2c, 0x32, 0x33, 0x3b-0x3e and 0x80-0x84"
        }
        (Game::Mm2, _) => "items run from 0 to 255",
        (Game::Evd, _) => "ids run from 0 to 65535",
    };
    let digits = typed.trim().to_ascii_lowercase().replace([',', '_'], "");
    let id = match digits.strip_prefix("0x").or(digits.strip_prefix('$')) {
        Some(hex) => u32::from_str_radix(hex, 16),
        None => digits.parse(),
    };
    match (id.ok().filter(|&id| game.has_number(kind, id)), &symbols(game, typed, Some(kind))[..]) {
        (Some(id), _) => Ok(Subject::Number(kind, id)),
        (None, [only]) => Ok(only.clone()),
        (None, named @ [_, ..]) => Err(ambiguous(game, typed, named)),
        (None, []) => {
            let names = game.symbols.entries().filter(|entry| entry.0 == kind).map(|entry| entry.1);
            let help = did_you_mean(typed, names).unwrap_or_else(|| known.into());
            Err(refuse(format!("there is no {word} `{typed}`")).help(help))
        }
    }
}

fn ambiguous(game: &Catalogue<'_>, typed: &str, named: &[Subject]) -> Diagnostic {
    let spellings: Vec<_> = named.iter().map(|subject| game.spell(subject).0).collect();
    Diagnostic::error("no-subject", format!("`{typed}` names several things"))
        .help(format!("ask for `{}`", spellings.join("` or `")))
}

fn unknown(game: &Catalogue<'_>, typed: &str) -> Diagnostic {
    let guess = match typed.split_once(':') {
        Some((topic, _)) if split(typed).is_none() => {
            did_you_mean(topic, TOPICS[..7].iter().map(|topic| topic.0))
        }
        Some(_) => None,
        None if typed.starts_with("0x") || typed.parse::<u64>().is_ok() => None,
        None => {
            let scripts = game.scripts.iter().map(|script| &script.name[..]);
            let symbols = game.symbols.scripts().iter().map(|entry| &entry.symbol[..]);
            did_you_mean(typed, game.symbols.entries().map(|e| e.1).chain(scripts).chain(symbols))
        }
    };
    Diagnostic::error("no-subject", format!("`{typed}` names nothing in this game"))
        .help(guess.unwrap_or_else(|| examples(game)))
}

fn examples(game: &Catalogue<'_>) -> String {
    let kinds = match game.data.game {
        Game::Evd => "flag:12, value:3, character:265, item:17, script:516_05",
        Game::Mm2 => "variable:0x32, item:17, script:map_07_12",
    };
    format!("ask like this: {kinds} or text:\"some words\"")
}
