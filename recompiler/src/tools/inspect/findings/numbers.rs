//! Flags and the like that are only tested or only set, and items that are only asked for.

use std::collections::{BTreeMap, BTreeSet};

use super::{Facts, Finding};
use crate::symbols::Kind;
use crate::tools::inspect::ScriptIndex;
use crate::tools::inspect::xref::{Certainty, Engine, Role, Subject, Xref};

/// Commands in one of the `roles` are pointless without one in a role that `answers` them.
struct Rule {
    kind: &'static str,
    is_for: fn(&Xref<'_>, Kind) -> bool,
    roles: &'static [Role],
    /// The first is what the engine is asked about.
    answers: &'static [Role],
    /// What this command does to the subject, and what no script does.
    verbs: [&'static str; 2],
}

const RULES: [Rule; 3] = [
    Rule {
        kind: "never-set",
        is_for: is_stored,
        roles: &[Role::Reads, Role::Tests],
        answers: &[Role::Writes, Role::Sets, Role::Uses],
        verbs: ["tested", "sets"],
    },
    Rule {
        kind: "never-tested",
        is_for: is_stored,
        roles: &[Role::Writes, Role::Sets],
        answers: &[Role::Reads, Role::Tests, Role::Uses],
        verbs: ["set", "tests"],
    },
    Rule {
        kind: "never-given",
        is_for: |_, kind| kind == Kind::Item,
        roles: &[Role::Reads, Role::Tests, Role::Takes],
        answers: &[Role::Gives, Role::Writes, Role::Uses],
        verbs: ["needed", "gives"],
    },
];

fn is_stored(xref: &Xref<'_>, kind: Kind) -> bool {
    xref.numbers_of(kind).is_some_and(|numbers| numbers.stored)
}

/// One finding for each subject, at the first command. Scripts that never run do not count.
pub fn one_sided(xref: &Xref<'_>, facts: &[Facts], can_run: &[bool]) -> Vec<Finding> {
    RULES.iter().flat_map(|rule| rule.apply(xref, facts, can_run)).collect()
}

impl Rule {
    fn apply(&self, xref: &Xref<'_>, facts: &[Facts], can_run: &[bool]) -> Vec<Finding> {
        let scripts = || (0..).map(ScriptIndex).zip(facts);
        // A script that answers for each subject: one that can run, if there is any.
        let mut answered = BTreeMap::new();
        for (script, facts) in scripts() {
            for (_, subject, ..) in
                facts.references.iter().filter(|it| self.answers.contains(&it.2))
            {
                let by = answered.entry(subject).or_insert(script);
                *by = if can_run[by.0] { *by } else { script };
            }
        }
        let is_answered = |subject: &Subject| answered.get(subject).is_some_and(|by| can_run[by.0]);
        let engine = |subject: &Subject| xref.engine(self.answers[0], subject);

        let (mut found, mut reported) = (Vec::new(), BTreeSet::new());
        for (script, facts) in scripts().filter(|it| can_run[it.0.0]) {
            for command in facts.references.chunk_by(|a, b| a.0 == b.0) {
                let asked = command
                    .iter()
                    .filter(|it| self.roles.contains(&it.2) && it.3 == Certainty::Certain);
                let (lacking, sound): (Vec<_>, Vec<_>) = asked
                    .filter(
                        |it| matches!(it.1, Subject::Number(kind, _) if (self.is_for)(xref, kind)),
                    )
                    .partition(|it| !is_answered(&it.1) && engine(&it.1) != Engine::Does);
                // A run of flags or a mask is one number, of which not every bit need be in use.
                let is_bit =
                    |it: &Subject| matches!(it, Subject::Number(Kind::Flag | Kind::Bit, _));
                let is_in_use = sound.iter().any(|it| is_bit(&it.1));
                for (at, subject, ..) in lacking {
                    if is_in_use && is_bit(subject) || !reported.insert(subject) {
                        continue;
                    }
                    let unless = match xref.wildcard(subject).is_some_and(|any| is_answered(&any)) {
                        _ if engine(subject) == Engine::May => Some("the engine does"),
                        true => Some("a command that picks its number at run time does"),
                        false => None,
                    };
                    let text = self.text(xref, subject, answered.get(subject).copied());
                    let finding = Finding::new(self.kind, xref.game.name(script), text);
                    let (offset, subject) = (Some(at.0), Some(subject.clone()));
                    found.push(Finding { offset, subject, unless, ..finding });
                }
            }
        }
        found
    }

    /// `idle` is a script that would answer, if it could run.
    fn text(&self, xref: &Xref<'_>, subject: &Subject, idle: Option<ScriptIndex>) -> String {
        let ((spelled, symbol), [done, does]) = (xref.spell(subject), self.verbs);
        let symbol = symbol.map(|symbol| format!(" ({symbol})")).unwrap_or_default();
        let lack = match idle {
            Some(script) => format!("{}, which {does} it, never runs", xref.game.name(script)),
            None => format!("no script {does} it"),
        };
        format!("{spelled}{symbol} is {done}, but {lack}")
    }
}
