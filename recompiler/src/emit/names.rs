//! Rust identifiers for what games and users have named. Ports rely on these, so the rules are fixed.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use crate::symbols::{Kind, ScriptName, Symbols};
use crate::text::printable;
use crate::{Diagnostic, Place};

/// ASCII letters and digits, with one `_` for each run of other ASCII, and `u00e9` for the rest.
fn words(name: &str) -> String {
    let spelled = name.chars().map(|c| match c {
        _ if c.is_ascii_alphanumeric() => c.to_string(),
        _ if c.is_ascii() => " ".into(),
        _ => format!(" u{:04x} ", u32::from(c)),
    });
    spelled.collect::<String>().split_whitespace().collect::<Vec<_>>().join("_")
}

/// A name for a module and its file.
pub fn module_name(prefix: &str, name: &str) -> String {
    let mut words = words(name).to_lowercase();
    words.truncate(80);
    format!("{prefix}{words}").trim_end_matches('_').into()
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
fn number_collisions(module: &str, constants: &mut [Named]) -> Vec<Diagnostic> {
    let spelled: BTreeSet<_> = constants.iter().map(|constant| constant.name.clone()).collect();
    let (mut uses, mut warnings) = (BTreeMap::new(), Vec::new());
    for Named { name, symbol, place, .. } in constants {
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
        warnings.extend(warning(cause, *place, "rename one of them"));
    }
    warnings
}

/// Only about a name in the configuration: the user cannot change the others.
fn warning(cause: String, place: Option<Place>, help: &str) -> Option<Diagnostic> {
    Some(Diagnostic::warning("symbol", cause).at(place?).help(help))
}

/// What a symbol stands for in Rust.
pub struct Constant {
    /// The public module that holds it, such as `flags`.
    pub module: &'static str,
    /// Its type.
    pub kind: String,
    /// Its value.
    pub value: String,
}

impl Constant {
    /// The number `id` in the tuple struct at the path `kind`.
    pub fn newtype(module: &'static str, kind: String, id: u32) -> Constant {
        Constant { module, value: format!("{kind}({id})"), kind }
    }
}

/// What a symbol stands for in the game.
pub enum Meaning {
    Number(Kind, u32),
    /// The script that the game calls so.
    Script(String),
}

struct Named {
    name: String,
    /// As the user wrote it.
    symbol: String,
    place: Option<Place>,
    doc: String,
    constant: Constant,
    meaning: Meaning,
}

/// The constants that symbols become, by module.
#[derive(Default)]
pub struct Names {
    modules: BTreeMap<&'static str, Vec<Named>>,
    /// The module and index of the constant that generated code uses for a number.
    shown: BTreeMap<(Kind, u32), (&'static str, usize)>,
    pub warnings: Vec<Diagnostic>,
}

impl Names {
    pub fn new(
        game: &str,
        symbols: &Symbols,
        number: fn(Kind, u32) -> Option<Constant>,
        script_constant: fn(&str) -> Constant,
    ) -> Names {
        let mut names = Names::default();
        let declared =
            symbols.declared().iter().map(|it| (it.kind, it.id, &it.symbol, Some(it.place)));
        let found = symbols.found().iter().map(|(kind, id, name)| (*kind, *id, name, None));
        for (kind, id, symbol, place) in declared.chain(found) {
            let what = format!("{} {}", kind.word(), kind.digits(id));
            let Some(constant) = number(kind, id) else {
                let cause = format!("{game} has no {what}, so `{symbol}` is left out");
                names.warnings.extend(warning(cause, place, "remove it from the configuration"));
                continue;
            };
            let (name, doc) = (constant_name(symbol), format!("The {what}."));
            let constants = names.modules.entry(constant.module).or_default();
            names.shown.entry((kind, id)).or_insert((constant.module, constants.len()));
            let (symbol, meaning) = (symbol.clone(), Meaning::Number(kind, id));
            constants.push(Named { name, symbol, place, doc, constant, meaning });
        }
        for ScriptName { symbol, script, place } in symbols.scripts().iter().cloned() {
            let (name, doc) = (constant_name(&symbol), "A script, as the game knows it.".into());
            let (constant, meaning) = (script_constant(&script), Meaning::Script(script));
            let named = Named { name, symbol, place: Some(place), doc, constant, meaning };
            names.modules.entry(named.constant.module).or_default().push(named);
        }
        // Where a game starts scripts by number, their constants stand for those numbers in its code.
        for (index, ScriptName { script, .. }) in symbols.scripts().iter().enumerate() {
            let Constant { module, kind, .. } = script_constant(script);
            if let Some(id) = script.parse().ok().filter(|_| kind != "&str") {
                names.shown.entry((Kind("script"), id)).or_insert((module, index));
            }
        }
        for (module, constants) in &mut names.modules {
            names.warnings.extend(number_collisions(module, constants));
        }
        names
    }

    /// Each module, with the names and meanings of its constants.
    pub fn meanings(&self) -> impl Iterator<Item = (&str, impl Iterator<Item = (&str, &Meaning)>)> {
        let modules = self.modules.iter();
        modules.map(|(&module, all)| (module, all.iter().map(|it| (&*it.name, &it.meaning))))
    }

    /// The public modules of constants, for a module that has imported `evrecomp_runtime`.
    pub fn definitions(&self) -> String {
        let mut out = String::new();
        for (module, constants) in &self.modules {
            _ = writeln!(out, "\n/// The {module} that have names.\npub mod {module} {{");
            if constants.iter().any(|named| named.constant.kind.contains("evrecomp_runtime")) {
                out.push_str("    use super::evrecomp_runtime;\n\n");
            }
            for Named { name, symbol, doc, constant: Constant { kind, value, .. }, .. } in constants
            {
                let respelled = !name.eq_ignore_ascii_case(symbol);
                let original =
                    if respelled { format!(" // {}", printable(symbol)) } else { String::new() };
                let head = format!("    pub const {name}: {kind} =");
                let fits = head.len() + value.len() + original.len() + 2 <= super::print::WIDTH;
                let gap = if fits { " " } else { "\n        " };
                _ = writeln!(out, "    /// {doc}\n{head}{gap}{value};{original}");
            }
            out.push_str("}\n");
        }
        out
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

    /// The path of the constant for a number, if it has a name.
    pub fn constant(&mut self, kind: Kind, id: impl Into<u32>) -> Option<String> {
        let &(module, index) = self.names.shown.get(&(kind, id.into()))?;
        self.used.insert(module);
        Some(format!("{module}::{}", self.names.modules[module][index].name))
    }

    /// The `use` lines of a module that lies two levels below the constants.
    pub fn imports(&self, runtime: &str) -> String {
        let names: String =
            self.used.iter().map(|module| format!("use super::super::{module};\n")).collect();
        format!("use {runtime}::compiled::*;\n{names}")
    }
}
