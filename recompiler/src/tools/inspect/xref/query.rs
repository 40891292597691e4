//! What a user asks `xref` about, however it is spelled.

use std::collections::HashSet;

use rayon::prelude::*;

use super::index::Xref;
use super::references::{Origin, Reference, Subject};
use crate::Diagnostic;
use crate::symbols::Kind;
use crate::text::did_you_mean;
use crate::tools::inspect::catalogue::{ScriptIndex, loosely};

/// A subject to look for.
pub struct Query {
    /// A text here is in lower case, and matches any that contains it.
    pub subject: Subject,
}

impl Query {
    /// The error suggests what may have been meant.
    pub fn parse(xref: &Xref<'_>, typed: &str) -> Result<Query, Diagnostic> {
        let straight = straightened(typed);
        let typed = typed.trim();
        let mut named = symbols(xref, typed, None);
        named.extend(xref.game.find(typed).ok().map(Subject::Script));
        if named.iter().any(|subject| is_users(xref, subject, typed)) {
            named.retain(|subject| is_users(xref, subject, typed));
        }
        let subject = match (&named[..], split(xref, straight.trim())) {
            ([only], _) => only.clone(),
            ([_, _, ..], _) => return Err(ambiguous(xref, typed, &named)),
            (_, Some(("script", rest))) => Subject::Script(xref.game.find(rest)?),
            (_, Some(("text", rest))) if !folded(rest).is_empty() => Subject::Text(folded(rest)),
            (_, Some((word, rest))) if word != "text" => number(xref, word, rest)?,
            _ => return Err(unknown(xref, typed)),
        };
        Ok(Query { subject })
    }

    /// Everything that answers it: the most certain first, then by role and place.
    pub fn search(
        &self,
        xref: &Xref<'_>,
        progress: &(dyn Fn() + Sync),
    ) -> Result<Vec<Reference>, Diagnostic> {
        let (game, wildcard) = (xref.game, xref.wildcard(&self.subject));
        let in_script = |script| {
            let (owner, mut listed) = (game.owner(script), HashSet::new());
            let lifted = game.lift(script, &owner)?;
            let mut found = Vec::from_iter(xref.made_by(script, &*lifted));
            found.retain(|it| self.matches(&it.1) || Some(&it.1) == wildcard.as_ref());
            // A command that names the subject is not listed again for its wildcard.
            found.retain(|&(offset, _, role, _)| listed.insert((offset, role)));
            progress();
            if found.is_empty() {
                return Ok(Vec::new());
            }
            let code = lifted.code(game, script, &owner)?;
            let reference = |(at, subject, role, certainty)| {
                let (origin, statement) = (Origin::Command(script, at), code.statement(at).into());
                Reference { origin, subject, role, certainty, statement }
            };
            Ok(found.into_iter().map(reference).collect())
        };
        let scripts = (0..game.scripts.len()).into_par_iter().map(ScriptIndex);
        let found: Vec<Vec<_>> = scripts.map(in_script).collect::<Result<_, Diagnostic>>()?;
        let mut found: Vec<_> = found.into_iter().flatten().collect();
        if let Subject::Script(script) = self.subject {
            found.extend(xref.firing(script));
        }
        found.sort_by_key(|found| (found.certainty, found.role));
        Ok(found)
    }

    fn matches(&self, subject: &Subject) -> bool {
        match (&self.subject, subject) {
            (Subject::Text(wanted), Subject::Text(text)) => folded(text).contains(wanted),
            (wanted, subject) => wanted == subject,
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
fn split<'a>(xref: &Xref<'_>, typed: &'a str) -> Option<(&'static str, &'a str)> {
    let letters = typed.find(|c: char| !c.is_ascii_alphabetic())?;
    let word = typed[..letters].to_ascii_lowercase();
    // A kind that only other games have gets an answer of its own.
    let mut topics = xref.topics().chain(Kind::ALL.map(|kind| (kind.word(), kind.word())));
    let (_, topic) = topics.find(|it| it.0 == word || Some(it.0) == word.strip_suffix('s'))?;
    let rest = typed[letters..].trim_start();
    let rest = rest.strip_prefix([':', '=', '#', '_']).unwrap_or(rest).trim_start();
    let pairs = [('(', ')'), ('[', ']'), ('"', '"'), ('\'', '\'')];
    let inside =
        pairs.iter().find_map(|&(open, close)| rest.strip_prefix(open)?.strip_suffix(close));
    Some((topic, inside.unwrap_or(rest)))
}

/// Whether `name` for this subject is more than a word of the game's, which gives way to others.
fn is_users(xref: &Xref<'_>, subject: &Subject, name: &str) -> bool {
    let (&Subject::Number(kind, id), symbols) = (subject, xref.game.symbols) else { return true };
    let fits = |entry: (Kind, &str, u32)| {
        (entry.0, entry.2) == (kind, id) && loosely(entry.1) == loosely(name)
    };
    symbols.entries().any(fits)
        && !symbols.found().iter().any(|(kind, id, name)| fits((*kind, name, *id)))
}

/// The numbers with exactly this name, or else those with one like it.
fn symbols(xref: &Xref<'_>, name: &str, only: Option<Kind>) -> Vec<Subject> {
    let with = |fits: &dyn Fn(&str) -> bool| {
        let entries = xref.number_names().filter(|entry| only.is_none_or(|kind| kind == entry.0));
        let fitting = entries.filter(|entry| fits(entry.1));
        let mut found: Vec<_> = fitting.map(|(kind, _, id)| Subject::Number(kind, id)).collect();
        found.dedup();
        found
    };
    let (exact, wanted) = (with(&|symbol| symbol == name), loosely(name));
    if exact.is_empty() { with(&|symbol| loosely(symbol) == wanted) } else { exact }
}

fn number(xref: &Xref<'_>, word: &str, typed: &str) -> Result<Subject, Diagnostic> {
    let (game, refuse) = (xref.game, |cause| Diagnostic::error("no-subject", cause));
    let Some(numbers) = xref.numbers.iter().find(|numbers| numbers.kind.word() == word) else {
        return Err(refuse(format!("{} has no {word}s", game.data.game)).help(examples(xref)));
    };
    let kind = numbers.kind;
    match (
        kind.read(typed).filter(|&id| xref.has_number(kind, id)),
        &symbols(xref, typed, Some(kind))[..],
    ) {
        (Some(id), _) => Ok(Subject::Number(kind, id)),
        (None, [only]) => Ok(only.clone()),
        (None, named @ [_, ..]) => Err(ambiguous(xref, typed, named)),
        (None, []) => {
            let names = xref.number_names().filter(|entry| entry.0 == kind).map(|entry| entry.1);
            let ranges = numbers.ids.iter().map(|ids| {
                let [first, last] = [ids.start(), ids.end()].map(|&id| xref.digits(kind, id));
                if first == last { first } else { format!("{first} to {last}") }
            });
            let known = format!("{word}s are {}", Vec::from_iter(ranges).join(", "));
            let help = did_you_mean(typed, names).unwrap_or(known);
            Err(refuse(format!("there is no {word} `{typed}`")).help(help))
        }
    }
}

fn ambiguous(xref: &Xref<'_>, typed: &str, named: &[Subject]) -> Diagnostic {
    let spellings: Vec<_> = named.iter().map(|subject| xref.spell(subject).0).collect();
    Diagnostic::error("no-subject", format!("`{typed}` names several things"))
        .help(format!("ask for `{}`", spellings.join("` or `")))
}

fn unknown(xref: &Xref<'_>, typed: &str) -> Diagnostic {
    let game = xref.game;
    let guess = match typed.split_once(':') {
        Some((topic, _)) if split(xref, typed).is_none() => {
            did_you_mean(topic, xref.topics().filter(|it| it.0 == it.1).map(|it| it.0))
        }
        Some(_) => None,
        None if typed.starts_with("0x") || typed.parse::<u64>().is_ok() => None,
        None => {
            let scripts = game.scripts.iter().map(|script| &script.name[..]);
            let symbols = game.symbols.scripts().iter().map(|entry| &entry.symbol[..]);
            did_you_mean(typed, xref.number_names().map(|e| e.1).chain(scripts).chain(symbols))
        }
    };
    Diagnostic::error("no-subject", format!("`{typed}` names nothing in this game"))
        .help(guess.unwrap_or_else(|| examples(xref)))
}

fn examples(xref: &Xref<'_>) -> String {
    let numbers = xref.numbers.iter().filter_map(|it| Some((it.kind, *it.ids.first()?.end())));
    let numbers = numbers.map(|(kind, id)| Subject::Number(kind, id));
    let script = xref.game.scripts.first().map(|_| Subject::Script(ScriptIndex(0)));
    let kinds: Vec<_> = numbers.chain(script).map(|subject| xref.spell(&subject).0).collect();
    format!("ask like this: {} or text:\"some words\"", kinds.join(", "))
}
