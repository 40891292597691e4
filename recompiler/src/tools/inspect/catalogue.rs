//! A game's scripts, the ways to find one, and what is worked out once for all of them.

use std::any::Any;
use std::collections::{BTreeMap, HashMap};
use std::sync::OnceLock;

use evrecomp_runtime::Offset;

use crate::Diagnostic;
use crate::game::{GameData, ScriptRef};
use crate::input::Loader;
use crate::symbols::Symbols;
use crate::tools::asm::{Line, LineKind, listing};

/// A position in [`Catalogue::scripts`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
pub struct ScriptIndex(pub usize);

/// A game that is being read.
pub struct Catalogue<'a> {
    /// Its bytecode.
    pub data: &'a GameData,
    /// The user's names.
    pub symbols: &'a Symbols,
    /// In the order of their sources.
    pub scripts: Vec<ScriptRef>,
    by_name: HashMap<String, ScriptIndex>,
    pub(super) pools: Vec<Pool>,
    memo: OnceLock<Box<dyn Any + Send + Sync>>,
}

/// What the scripts of one source have in common.
#[derive(Default)]
pub(super) struct Pool {
    listing: OnceLock<Listing>,
    pub owners: OnceLock<Option<Owners>>,
}

/// For each command of a source, the last script that reaches it.
pub(super) type Owners = HashMap<Offset, ScriptIndex>;

/// The assembly of a source that holds several scripts.
#[derive(Default)]
pub struct Listing {
    /// Every line that has an offset.
    pub lines: BTreeMap<Offset, Line>,
    labels: HashMap<Offset, Line>,
}

impl Listing {
    /// The lines that were `chosen`, each after its label.
    pub fn labelled(&self, chosen: impl IntoIterator<Item = (Offset, Line)>) -> Vec<Line> {
        let with_label = |(offset, line)| [self.labels.get(&offset).cloned(), Some(line)];
        chosen.into_iter().flat_map(with_label).flatten().collect()
    }
}

impl<'a> Catalogue<'a> {
    /// Lists the scripts, and lifts none.
    pub fn new(data: &'a GameData, symbols: &'a Symbols) -> Self {
        let scripts = data.scripts();
        let names = scripts.iter().map(|script| script.name.clone());
        let by_name = names.zip((0..).map(ScriptIndex)).collect();
        let pools = data.sources.iter().map(|_| Pool::default()).collect();
        Catalogue { data, symbols, scripts, by_name, pools, memo: OnceLock::new() }
    }

    /// What the game calls the script.
    pub fn name(&self, script: ScriptIndex) -> &str {
        &self.scripts[script.0].name
    }

    /// What the user calls the script.
    pub fn symbol(&self, script: ScriptIndex) -> Option<&str> {
        self.symbols.script_symbol(self.name(script))
    }

    /// The script with exactly this name.
    pub fn named(&self, name: &str) -> Option<ScriptIndex> {
        self.by_name.get(name).copied()
    }

    /// The script with this name or symbol. Case, leading zeros and an extension do not matter,
    /// unless they tell two scripts apart.
    pub fn find(&self, typed: &str) -> Result<ScriptIndex, Diagnostic> {
        if let Some(script) = self.named(self.symbols.script(typed)) {
            return Ok(script);
        }
        let wanted = loosely(typed);
        let wanted = self.extensions().fold(&wanted[..], |name, end| name.trim_end_matches(&end));
        let symbols = self.symbols.scripts().iter().map(|entry| (&entry.symbol, &entry.script));
        let names = self.scripts.iter().map(|script| (&script.name, &script.name)).chain(symbols);
        let mut alike: Vec<_> =
            names.filter(|entry| loosely(entry.0) == wanted).map(|entry| &entry.1[..]).collect();
        alike.dedup();
        let name = if let [only] = alike[..] { only } else { typed };
        match self.named(name) {
            Some(script) => Ok(script),
            None => self.data.script(name, self.symbols).map(|found| self.by_name[&found.name]),
        }
    }

    /// The endings that a script's name has when it is copied from a file's.
    pub(super) fn extensions(&self) -> impl Iterator<Item = String> {
        let loader = self.data.game.tool::<dyn Loader>().ok();
        let own = loader.and_then(|loader| loader.script_extension());
        own.into_iter().chain(["evasm"]).map(|extension| format!(".{extension}"))
    }

    /// The script with this number in a source's pool, unless it is empty.
    pub fn pooled(&self, source: usize, number: impl Into<u16>) -> Option<ScriptIndex> {
        let wanted = (source, number.into());
        let found = self.scripts.binary_search_by_key(&wanted, |it| (it.source, it.number()));
        found.ok().map(ScriptIndex)
    }

    pub(super) fn scripts_of(&self, source: usize) -> impl Iterator<Item = ScriptIndex> + use<> {
        let before = |source| self.scripts.partition_point(|script| script.source < source);
        (before(source)..before(source + 1)).map(ScriptIndex)
    }

    /// The assembly of a source, made once for all its scripts.
    pub fn listing(&self, source: usize) -> &Listing {
        self.pools[source].listing.get_or_init(|| {
            let mut sorted = Listing::default();
            for line in listing(self.data.game, &self.data.sources[source], self.symbols) {
                match (line.kind, line.offset) {
                    (LineKind::Label(offset), _) => sorted.labels.insert(offset, line),
                    (_, Some(offset)) => sorted.lines.insert(offset, line),
                    _ => None,
                };
            }
            sorted
        })
    }

    /// Keeps what `make` gives the first time, such as a game's own index of its scripts.
    ///
    /// # Panics
    /// If it was called with another type before. A game has one memo.
    pub fn memo<T: Any + Send + Sync>(&self, make: impl FnOnce() -> T) -> &T {
        self.memo.get_or_init(|| Box::new(make())).downcast_ref().expect("a game has one memo")
    }
}

/// A name in lower case, with `_` between its words and no leading zeros.
pub(super) fn loosely(name: &str) -> String {
    let lower = name.trim().to_lowercase();
    let words: Vec<_> = lower.split(['_', '-', ' ']).map(|w| w.trim_start_matches('0')).collect();
    words.join("_")
}
