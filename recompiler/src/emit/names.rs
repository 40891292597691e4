//! Rust identifiers for what games and users have named. Ports rely on these, so the rules are fixed.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use crate::config::{Kind, Symbols};
use crate::text::printable;
use crate::{Diagnostic, Game};

/// ASCII letters and digits, with one `_` for each run of other ASCII, and `u00e9` for the rest.
fn words(name: &str) -> String {
    let spelled = name.chars().map(|c| match c {
        _ if c.is_ascii_alphanumeric() => c.to_string(),
        _ if c.is_ascii() => " ".into(),
        _ => format!(" u{:04x} ", u32::from(c)),
    });
    spelled.collect::<String>().split_whitespace().collect::<Vec<_>>().join("_")
}

/// A name for a module and its file. The prefix keeps clear of keywords and device names.
pub fn module_name(game: Game, name: &str) -> String {
    let mut words = words(name).to_lowercase();
    words.truncate(80);
    match game {
        Game::Evd => format!("script_{words}").trim_end_matches('_').into(),
        Game::Mm2 => words,
    }
}

struct Constant {
    name: String,
    /// As the user wrote it.
    symbol: String,
    doc: String,
    kind: String,
    value: String,
}

/// The constants that symbols become, by module.
#[derive(Default)]
pub struct Names {
    modules: BTreeMap<&'static str, Vec<Constant>>,
    taken: BTreeSet<(&'static str, String)>,
    shown: BTreeMap<(Kind, u32), (&'static str, String)>,
    pub warnings: Vec<Diagnostic>,
}

impl Names {
    pub fn new(game: Game, symbols: &Symbols) -> Names {
        let mut names = Names::default();
        for (kind, symbol, id) in symbols.entries() {
            let Some((module, type_name, value)) = definition(game, kind, id) else {
                let cause =
                    format!("{game} has no {} {id}, so `{symbol}` is left out", kind.word());
                names.warnings.push(
                    Diagnostic::warning("symbol", cause).help("remove it from the configuration"),
                );
                continue;
            };
            let name =
                names.add(module, symbol, format!("The {} {id}.", kind.word()), type_name, value);
            names.shown.entry((kind, id)).or_insert((module, name));
        }
        for entry in symbols.scripts() {
            let (kind, value) =
                match crate::script::mm2_address(&entry.script).filter(|_| game == Game::Mm2) {
                    Some((record, number)) => {
                        let id = "::evrecomp_runtime::mm2::RecordId";
                        (format!("({id}, u8)"), format!("({id}({}), {number})", record.0))
                    }
                    None => ("&str".into(), format!("{:?}", entry.script)),
                };
            names.add(
                "scripts",
                &entry.symbol,
                "A script, as the game knows it.".into(),
                kind,
                value,
            );
        }
        names
    }

    fn add(
        &mut self,
        module: &'static str,
        symbol: &str,
        doc: String,
        kind: String,
        value: String,
    ) -> String {
        let base = match words(symbol).to_uppercase() {
            empty if empty.is_empty() => "UNNAMED".into(),
            words if words.starts_with(|c: char| c.is_ascii_digit()) => format!("_{words}"),
            words => words,
        };
        let mut name = base.clone();
        for number in 2.. {
            if self.taken.insert((module, name.clone())) {
                break;
            }
            name = format!("{base}_{number}");
        }
        if name != base {
            let cause =
                format!("{module}::{base} is taken, so `{symbol}` becomes {module}::{name}");
            self.warnings.push(Diagnostic::warning("symbol", cause).help("rename one of them"));
        }
        let constant = Constant { name: name.clone(), symbol: symbol.into(), doc, kind, value };
        self.modules.entry(module).or_default().push(constant);
        name
    }

    /// The public modules of constants.
    pub fn definitions(&self) -> String {
        let mut out = String::new();
        for (module, constants) in &self.modules {
            _ = writeln!(
                out,
                "\n/// The {module} that the configuration names.\n#[allow(dead_code)]\npub mod {module} {{"
            );
            for Constant { name, symbol, doc, kind, value } in constants {
                let respelled = !name.eq_ignore_ascii_case(symbol);
                let original =
                    if respelled { format!(" // {}", printable(symbol)) } else { String::new() };
                _ = writeln!(
                    out,
                    "    /// {doc}\n    pub const {name}: {kind} = {value};{original}"
                );
            }
            out.push_str("}\n");
        }
        out
    }
}

/// The module, type and value of a constant, if the game has such a thing.
fn definition(game: Game, kind: Kind, id: u32) -> Option<(&'static str, String, String)> {
    let typed = |module, name: &str, constructor: &str| {
        let path = format!("::evrecomp_runtime::{}::{name}", game.id());
        Some((module, path.clone(), format!("{path}{constructor}({id})")))
    };
    match (game, kind) {
        (Game::Evd, Kind::Flag) => typed("flags", "Flag", ""),
        (Game::Evd, Kind::Value) if id >= 1000 => {
            Some(("locals", "usize".into(), (id - 1000).to_string()))
        }
        (Game::Evd, Kind::Value) => typed("values", "Value", ""),
        (Game::Evd, Kind::Character) => typed("characters", "Character", "::new"),
        (Game::Evd, Kind::Item) => Some(("items", "u16".into(), id.to_string())),
        (Game::Mm2, Kind::Variable) => typed("variables", "Variable", ""),
        (Game::Mm2, Kind::Item) if id <= 0xFF => typed("items", "Item", ""),
        _ => None,
    }
}

/// The names that one module uses.
pub struct Scope<'a> {
    names: &'a Names,
    used: BTreeSet<&'static str>,
}

impl<'a> Scope<'a> {
    pub fn new(names: &'a Names) -> Self {
        Scope { names, used: BTreeSet::new() }
    }

    pub fn constant(&mut self, kind: Kind, id: impl Into<u32>) -> Option<String> {
        let (module, name) = self.names.shown.get(&(kind, id.into()))?;
        self.used.insert(module);
        Some(format!("{module}::{name}"))
    }

    /// The `use` lines of a module that lies two levels below the constants.
    pub fn imports(&self, game: Game) -> String {
        let names: String =
            self.used.iter().map(|module| format!("use super::super::{module};\n")).collect();
        format!("use ::evrecomp_runtime::{}::compiled::*;\n{names}", game.id())
    }
}
