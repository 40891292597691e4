//! What differs between two versions of a game, whatever has merely moved.

mod hunks;
mod pieces;

use std::collections::{BTreeMap, BTreeSet};

pub use hunks::{Hunk, Row, Side};
use rayon::prelude::*;
use serde::Serialize;

use super::xref::References;
use super::{Catalogue, ScriptIndex};
use crate::Diagnostic;
use crate::tools::asm::listing;

/// The keys are those of `diff --json`.
#[derive(Debug, Default, Serialize)]
pub struct Comparison {
    /// The scripts that only the new version has.
    pub added: Vec<String>,
    /// The scripts that only the old version has.
    pub removed: Vec<String>,
    pub changed: Vec<ChangedScript>,
    pub texts: Vec<ChangedText>,
    pub triggers: Vec<ChangedTrigger>,
    /// The sources whose bytes differ in none of these.
    pub other: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct ChangedScript {
    pub script: String,
    pub hunks: Vec<Hunk>,
}

/// Each side is as assembly spells it, without the quotes.
#[derive(Debug, Serialize)]
pub struct ChangedText {
    pub source: String,
    pub old: Option<String>,
    pub new: Option<String>,
}

/// Each side is the script that fires.
#[derive(Debug, Serialize)]
pub struct ChangedTrigger {
    pub source: String,
    pub x: u8,
    pub y: u8,
    pub facings: String,
    pub old: Option<String>,
    pub new: Option<String>,
}

impl Comparison {
    pub fn is_empty(&self) -> bool {
        let Comparison { added, removed, changed, texts, triggers, other } = self;
        added.len() + removed.len() + changed.len() + texts.len() + triggers.len() + other.len()
            == 0
    }

    fn append(&mut self, more: Comparison) {
        self.added.extend(more.added);
        self.removed.extend(more.removed);
        self.changed.extend(more.changed);
        self.texts.extend(more.texts);
        self.triggers.extend(more.triggers);
        self.other.extend(more.other);
    }
}

/// A source of one of the versions.
#[derive(Clone, Copy)]
struct Version<'a>(&'a Catalogue<'a>, usize);

/// Compares the sources of one name. Two single files are compared whatever they are called.
pub fn compare(old: &Catalogue<'_>, new: &Catalogue<'_>) -> Result<Comparison, Diagnostic> {
    let are_single = old.data.sources.len() == 1 && new.data.sources.len() == 1;
    let (mut pairs, mut places) = (Vec::new(), BTreeMap::new());
    for (side, game) in [old, new].into_iter().enumerate() {
        for (index, source) in game.data.sources.iter().enumerate() {
            let place = *places.entry((!are_single).then_some(&source.name)).or_insert(pairs.len());
            pairs.resize(pairs.len().max(place + 1), [None; 2]);
            pairs[place][side] = Some(Version(game, index));
        }
    }
    let parts: Vec<_> = pairs.into_par_iter().map(compare_sources).collect();
    let mut whole = Comparison::default();
    for part in parts {
        whole.append(part?);
    }
    Ok(whole)
}

fn compare_sources(pair: [Option<Version<'_>>; 2]) -> Result<Comparison, Diagnostic> {
    let mut found = Comparison::default();
    let [old, new] = pair.map(|side| side.map(|Version(game, index)| &game.data.sources[index]));
    let Some(source) = new.or(old).filter(|_| old.map(|it| &it.bytes) != new.map(|it| &it.bytes))
    else {
        return Ok(found);
    };

    for scripts in side_by_side(pair, Version::scripts).into_values() {
        match scripts {
            [Some((old, before)), Some((new, after))] => {
                let (before, script) = (old.code(before)?.lines, new.name(after).into());
                let hunks = hunks::between(new.data.game, &before, &new.code(after)?.lines);
                found
                    .changed
                    .extend((!hunks.is_empty()).then_some(ChangedScript { script, hunks }));
            }
            [Some((old, script)), None] => found.removed.push(old.name(script).into()),
            [_, new] => found.added.extend(new.map(|(new, script)| new.name(script).into())),
        }
    }

    if let [Some(old), Some(new)] = pair {
        let changes = changed_texts(&old.texts(), &new.texts()).into_iter();
        let text = |[old, new]: [_; 2]| ChangedText { source: source.name.clone(), old, new };
        found.texts.extend(changes.map(text));
    }

    let mut triggers = BTreeMap::<_, String>::new();
    for ((x, y, facing), scripts) in side_by_side(pair, Version::triggers) {
        if scripts[0] != scripts[1] {
            triggers.entry((x, y, scripts)).or_default().push(FACINGS[facing]);
        }
    }
    found.triggers.extend(triggers.into_iter().map(|((x, y, [old, new]), facings)| {
        ChangedTrigger { source: source.name.clone(), x, y, facings, old, new }
    }));

    if found.is_empty() {
        found.other.push(source.name.clone());
    }
    Ok(found)
}

/// What each version has under each key.
fn side_by_side<'a, K: Ord, V>(
    pair: [Option<Version<'a>>; 2],
    list: impl Fn(Version<'a>) -> Vec<(K, V)>,
) -> BTreeMap<K, [Option<V>; 2]> {
    let mut all = BTreeMap::<K, [Option<V>; 2]>::new();
    for (side, version) in pair.into_iter().enumerate() {
        for (key, value) in version.into_iter().flat_map(&list) {
            all.entry(key).or_default()[side] = Some(value);
        }
    }
    all
}

const FACINGS: [char; 4] = ['N', 'E', 'S', 'W'];

impl<'a> Version<'a> {
    fn scripts(self) -> Vec<(u16, (&'a Catalogue<'a>, ScriptIndex))> {
        let Version(game, source) = self;
        game.scripts_of(source).map(|it| (game.scripts[it.0].number(), (game, it))).collect()
    }

    /// Each text once, in the order of the listing.
    fn texts(self) -> Vec<String> {
        let Version(game, source) = self;
        let lines = listing(game.data.game, &game.data.sources[source], game.symbols);
        let mut seen = BTreeSet::new();
        let texts = lines.iter().flat_map(|line| pieces::strings(&line.text));
        texts.filter(|&text| !text.is_empty() && seen.insert(text)).map(Into::into).collect()
    }

    fn triggers(self) -> Vec<((u8, u8, usize), String)> {
        let Version(game, source) = self;
        let references = game.data.game.tool::<dyn References>();
        let mut triggers = Vec::new();
        for cell in references.into_iter().flat_map(|it| it.cells(game.data, source)) {
            let script = match game.pooled(source, cell.script) {
                Some(script) => game.name(script).into(),
                None => format!("empty script {}", cell.script),
            };
            let facings = (0..FACINGS.len()).filter(|&it| cell.facings.contains(FACINGS[it]));
            triggers.extend(facings.map(|facing| ((cell.x, cell.y, facing), script.clone())));
        }
        triggers
    }
}

/// The texts that only one version has. Those that stand in the same place are paired.
fn changed_texts(old: &[String], new: &[String]) -> Vec<[Option<String>; 2]> {
    let [in_old, in_new] = [old, new].map(BTreeSet::from_iter);
    let mut changes = Vec::new();
    for [before, after] in hunks::edits(old, new) {
        let mut gone = old[before].iter().filter(|text| !in_new.contains(text)).cloned();
        let mut come = new[after].iter().filter(|text| !in_old.contains(text)).cloned();
        let pairs = std::iter::repeat_with(|| [gone.next(), come.next()]);
        changes.extend(pairs.take_while(|pair| pair.iter().any(Option::is_some)));
    }
    changes
}
