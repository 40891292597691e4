//! The subjects of a game, and the references that one script makes or gets.

use std::collections::HashSet;

use evrecomp_runtime::Offset;

use super::references::*;
use crate::Diagnostic;
use crate::symbols::Kind;
use crate::tools::inspect::catalogue::{Catalogue, ScriptIndex};
use crate::tools::inspect::code::Lifted;

type Collected = (Vec<(Offset, Subject, Role, Certainty)>, Vec<(Offset, String)>);

/// The cross-references of a game.
pub struct Xref<'a> {
    pub(crate) game: &'a Catalogue<'a>,
    tool: &'static dyn References,
    pub(crate) numbers: Vec<Numbers>,
    /// For each source.
    pub(crate) cells: Vec<Vec<Cell>>,
}

impl<'a> Xref<'a> {
    /// The error says that the game has none.
    pub fn new(game: &'a Catalogue<'a>) -> Result<Self, Diagnostic> {
        let (data, tool) = (game.data, game.data.game.tool::<dyn References>()?);
        let cells = (0..data.sources.len()).map(|source| tool.cells(data, source)).collect();
        Ok(Xref { game, tool, numbers: tool.numbers(data), cells })
    }

    /// What a script's own commands refer to, by offset.
    pub(crate) fn made_by(
        &self,
        script: ScriptIndex,
        function: &dyn Lifted,
    ) -> impl Iterator<Item = (Offset, Subject, Role, Certainty)> {
        self.collected(script, function).0.into_iter()
    }

    /// Those references, and what the commands name that does not exist.
    pub(crate) fn collected(&self, script: ScriptIndex, function: &dyn Lifted) -> Collected {
        let (game, offset, owner) = (self.game, Offset(0), self.game.owner(script));
        let (found, missing) = Default::default();
        let mut out = Collector { game, script, offset, function, found, missing };
        self.tool.collect(&mut out);
        out.missing.retain(|missing| owner(missing.0).is_none());
        (out.found.into_iter().filter(|found| owner(found.0).is_none()).collect(), out.missing)
    }

    pub(crate) fn engine(&self, role: Role, subject: &Subject) -> Engine {
        self.tool.engine(self.game, role, subject)
    }

    /// The cells that fire a script.
    pub(crate) fn firing(&self, script: ScriptIndex) -> impl Iterator<Item = Reference> {
        let (source, number) =
            (self.game.scripts[script.0].source, self.game.scripts[script.0].number());
        let cells = self.cells[source].iter();
        cells.filter(move |cell| cell.script == number && !cell.facings.is_empty()).map(
            move |cell| Reference {
                origin: Origin::Cell(source, cell.clone()),
                subject: Subject::Script(script),
                role: Role::Fires,
                certainty: Certainty::Certain,
                statement: format!("at {}, {} facing {}", cell.x, cell.y, cell.facings),
            },
        )
    }

    /// Each word that may stand before a subject, with the full word that it means.
    pub(crate) fn topics(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        let kinds = self.numbers.iter().flat_map(|numbers| {
            let word = numbers.kind.word();
            [word]
                .into_iter()
                .chain(numbers.abbreviations.iter().copied())
                .map(move |it| (it, word))
        });
        kinds.chain([("script", "script"), ("text", "text"), ("string", "text")])
    }

    pub(crate) fn numbers_of(&self, kind: Kind) -> Option<&Numbers> {
        self.numbers.iter().find(|numbers| numbers.kind == kind)
    }

    pub(crate) fn has_number(&self, kind: Kind, id: u32) -> bool {
        self.numbers_of(kind).is_some_and(|numbers| numbers.ids.iter().any(|ids| ids.contains(&id)))
    }

    /// The user's names for numbers, and then the game's words that the user has not taken for
    /// another of their kind.
    pub(crate) fn number_names(&self) -> impl Iterator<Item = (Kind, &str, u32)> {
        let taken: HashSet<_> =
            self.game.symbols.entries().map(|entry| (entry.0, entry.1)).collect();
        let words = self.numbers.iter().flat_map(|numbers| {
            numbers.words.iter().map(|(word, id)| (numbers.kind, &word[..], *id))
        });
        self.game
            .symbols
            .entries()
            .chain(words.filter(move |word| !taken.contains(&(word.0, word.1))))
    }

    /// The user's name for a number, or else the game's word.
    fn name(&self, kind: Kind, id: u32) -> Option<&str> {
        let word = || self.numbers_of(kind)?.words.iter().find(|word| word.1 == id);
        self.game.symbols.name(kind, id).or_else(|| word().map(|word| &word.0[..]))
    }

    /// The subject that stands for this one among others, where only the state can tell.
    pub(crate) fn wildcard(&self, subject: &Subject) -> Option<Subject> {
        match *subject {
            Subject::Number(kind, id) => {
                self.numbers_of(kind)?.wild.contains(&id).then_some(Subject::Any(kind))
            }
            Subject::Script(script) => self.tool.any_script(self.game.name(script)),
            _ => None,
        }
    }

    /// The spelling that a query takes, and the user's name for the subject.
    pub fn spell(&self, subject: &Subject) -> (String, Option<&str>) {
        let game = self.game;
        match *subject {
            Subject::Number(kind, id) => {
                (format!("{}:{}", kind.word(), self.digits(kind, id)), self.name(kind, id))
            }
            Subject::Script(script) => {
                (format!("script:{}", game.name(script)), game.symbol(script))
            }
            Subject::Text(ref text) => (format!("text:{text}"), None),
            Subject::Any(kind) => (format!("any:{}", kind.word()), None),
            Subject::AnyScript(group) => (format!("any:script:{group}"), None),
        }
    }

    pub(super) fn digits(&self, kind: Kind, id: u32) -> String {
        match self.numbers_of(kind) {
            Some(Numbers { hex: true, .. }) => format!("{id:#04x}"),
            _ => kind.digits(id),
        }
    }
}
