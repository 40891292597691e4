//! Checks that a name means the same in the configuration as in assembly.

use std::collections::BTreeMap;

use super::Config;
use crate::input::Declarations;
use crate::{Diagnostic, Place};

/// Scripts have names of their own, apart from those of numbers. Assembly ignores letter case.
type Name = (bool, String);

/// For each name, what it stands for and where that is said.
type Meanings = BTreeMap<Name, BTreeMap<String, Place>>;

fn collect<'a>(
    numbers: impl Iterator<Item = (&'a String, String, Place)>,
    scripts: impl Iterator<Item = (&'a String, String, Place)>,
) -> Meanings {
    let mut meanings = Meanings::new();
    let all = numbers.map(|entry| (false, entry)).chain(scripts.map(|entry| (true, entry)));
    for (is_script, (name, meaning, place)) in all {
        meanings.entry((is_script, name.to_lowercase())).or_default().insert(meaning, place);
    }
    meanings
}

/// An error for each name that a file shares with the configuration, without sharing a meaning.
pub fn disagreements(config: &Config, files: &[Declarations]) -> Vec<Diagnostic> {
    let (numbers, scripts) = (config.symbols.declared().iter(), config.symbols.scripts().iter());
    let ours = collect(
        numbers.map(|n| (&n.symbol, format!("{} {}", n.kind.word(), n.kind.digits(n.id)), n.place)),
        scripts.map(|s| (&s.symbol, s.script.clone(), s.place)),
    );
    let mut errors = Vec::new();
    for file in files {
        let theirs = collect(
            file.names
                .iter()
                .map(|n| (&n.name, format!("{} {}", n.kind.word(), n.kind.digits(n.id)), n.place)),
            file.scripts.iter().map(|s| (&s.name, s.script.clone(), s.place)),
        );
        errors.extend(theirs.iter().filter_map(|(name, theirs)| {
            let ours =
                ours.get(name).filter(|ours| !theirs.keys().any(|m| ours.contains_key(m)))?;
            let ((here, place), (there, other)) = (ours.iter().next()?, theirs.iter().next()?);
            let (name, path) = (&name.1, file.path.display());
            let cause = format!("`{name}` is {here} here, but {there} in {path}, {other}");
            Some(config.error("two-meanings", *place, cause).help("make them agree, or rename one"))
        }));
    }
    errors
}
