//! The notes on a game's statements, made for each source when the headless tools first ask.

use std::collections::{BTreeSet, HashMap};
use std::sync::OnceLock;

use evrecomp_headless::explain::{Listed, Listing};
use evrecomp_runtime::Offset;
use rayon::prelude::*;

use crate::Diagnostic;
use crate::game::{Annotate, GameData, Notes, ScriptRef};
use crate::symbols::Symbols;

pub struct Statements<'a> {
    data: &'a GameData,
    symbols: &'a Symbols,
    annotate: &'static Annotate,
    scripts: HashMap<String, (ScriptRef, Offset)>,
    notes: Vec<OnceLock<Notes>>,
}

impl<'a> Statements<'a> {
    pub fn new(data: &'a GameData, symbols: &'a Symbols) -> Result<Self, Diagnostic> {
        let (mut listed, mut scripts) = (data.scripts().into_iter().peekable(), HashMap::new());
        while let Some(script) = listed.next() {
            let next =
                listed.peek().filter(|next| next.source == script.source).and_then(|it| it.pooled);
            let end =
                next.map(|next| next.1).filter(|&end| Some(end) > script.pooled.map(|it| it.1));
            scripts.insert(script.name.clone(), (script, end.unwrap_or(Offset(i32::MAX))));
        }
        let notes = data.sources.iter().map(|_| OnceLock::new()).collect();
        Ok(Statements { data, symbols, annotate: data.game.tool()?, scripts, notes })
    }

    /// For each source, the offsets of the statements that its assembly has.
    pub fn written(&self) -> Vec<BTreeSet<i32>> {
        let offsets = |source| {
            let notes = self.annotate.0(self.data, source, self.symbols);
            notes.into_iter().filter(|it| it.1.is_written).map(|it| it.0.0).collect()
        };
        (0..self.notes.len()).into_par_iter().map(offsets).collect()
    }

    fn of_source(&self, source: usize) -> &Notes {
        self.notes[source].get_or_init(|| self.annotate.0(self.data, source, self.symbols))
    }
}

impl Listing for Statements<'_> {
    fn script(&self, name: &str) -> Option<Listed<'_>> {
        let &(ref script, end) = self.scripts.get(name)?;
        let notes = self.of_source(script.source);
        let start = script.pooled.map(|pooled| pooled.1).or(notes.keys().next().copied())?;
        Some(Listed { symbol: self.symbols.script_symbol(name), start, end, notes })
    }
}
