//! Rust identifiers for what games and users have named. Ports rely on these, so the rules are fixed.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use crate::config::{Kind, NumberName, ScriptName, Symbols};
use crate::script::mm2_address;
use crate::text::printable;
use crate::{Diagnostic, Game, Place};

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

/// The path of a user's function, such that no name in generated code can shadow its crate.
pub fn absolute(path: &str) -> String {
    let is_rooted = path.starts_with("::") || path.starts_with("crate::");
    if is_rooted { path.into() } else { format!("::{path}") }
}

/// Capitals keep clear of keywords.
fn constant_name(symbol: &str) -> String {
    match words(symbol).to_uppercase() {
        empty if empty.is_empty() => "UNNAMED".into(),
        words if words.starts_with(|c: char| c.is_ascii_digit()) => format!("_{words}"),
        words => words,
    }
}

/// The first in the file keeps a name. Later ones get a number that no symbol spells by itself.
fn number_collisions(module: &str, constants: &mut [Constant]) -> Vec<Diagnostic> {
    let spelled: BTreeSet<_> = constants.iter().map(|constant| constant.name.clone()).collect();
    let (mut uses, mut warnings) = (BTreeMap::new(), Vec::new());
    for Constant { name, symbol, place, .. } in constants {
        let (base, number) = (name.clone(), uses.entry(name.clone()).or_insert(0));
        if *number == 0 {
            *number = 1;
            continue;
        }
        while spelled.contains(name) {
            *number += 1;
            *name = format!("{base}_{number}");
        }
        let cause = format!("{module}::{base} is taken, so `{symbol}` becomes {module}::{name}");
        warnings.push(Diagnostic::warning("symbol", cause).at(*place).help("rename one of them"));
    }
    warnings
}

struct Constant {
    name: String,
    /// As the user wrote it.
    symbol: String,
    place: Place,
    doc: String,
    kind: String,
    value: String,
}

/// The constants that symbols become, by module.
#[derive(Default)]
pub struct Names {
    modules: BTreeMap<&'static str, Vec<Constant>>,
    /// The module and index of the constant that generated code uses for a number.
    shown: BTreeMap<(Kind, u32), (&'static str, usize)>,
    pub warnings: Vec<Diagnostic>,
}

impl Names {
    pub fn new(game: Game, symbols: &Symbols) -> Names {
        let mut names = Names::default();
        for NumberName { symbol, kind, id, place } in symbols.declared().iter().cloned() {
            let Some((module, type_name, value)) = definition(game, kind, id) else {
                let cause =
                    format!("{game} has no {} {id}, so `{symbol}` is left out", kind.word());
                let warning = Diagnostic::warning("symbol", cause).at(place);
                names.warnings.push(warning.help("remove it from the configuration"));
                continue;
            };
            let (name, doc) = (constant_name(&symbol), format!("The {} {id}.", kind.word()));
            let constants = names.modules.entry(module).or_default();
            names.shown.entry((kind, id)).or_insert((module, constants.len()));
            constants.push(Constant { name, symbol, place, doc, kind: type_name, value });
        }
        for ScriptName { symbol, script, place } in symbols.scripts().iter().cloned() {
            let (kind, value) = match mm2_address(&script).filter(|_| game == Game::Mm2) {
                Some((record, number)) => {
                    let id = "evrecomp_runtime::mm2::RecordId";
                    (format!("({id}, u8)"), format!("({id}({}), {number})", record.0))
                }
                None => ("&str".into(), format!("{script:?}")),
            };
            let (name, doc) = (constant_name(&symbol), "A script, as the game knows it.".into());
            let constant = Constant { name, symbol, place, doc, kind, value };
            names.modules.entry("scripts").or_default().push(constant);
        }
        for (module, constants) in &mut names.modules {
            names.warnings.extend(number_collisions(module, constants));
        }
        names
    }

    /// The public modules of constants, for a module that has imported `evrecomp_runtime`.
    pub fn definitions(&self) -> String {
        let mut out = String::new();
        for (module, constants) in &self.modules {
            _ = writeln!(
                out,
                "\n/// The {module} that the configuration names.\npub mod {module} {{"
            );
            if constants.iter().any(|constant| constant.kind.contains("evrecomp_runtime")) {
                out.push_str("    use super::evrecomp_runtime;\n\n");
            }
            for Constant { name, symbol, doc, kind, value, .. } in constants {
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
        let path = format!("evrecomp_runtime::{}::{name}", game.id());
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
        let &(module, index) = self.names.shown.get(&(kind, id.into()))?;
        self.used.insert(module);
        Some(format!("{module}::{}", self.names.modules[module][index].name))
    }

    /// The `use` lines of a module that lies two levels below the constants.
    pub fn imports(&self, game: Game) -> String {
        let names: String =
            self.used.iter().map(|module| format!("use super::super::{module};\n")).collect();
        format!("use evrecomp_runtime::{}::compiled::*;\n{names}", game.id())
    }
}
