//! The text of a configuration, format version 1.

use std::collections::BTreeMap;
use std::ops::Range;

use evrecomp_runtime::Offset;
use evrecomp_runtime::mm2::Variable;
use serde::Deserialize;
use toml::Spanned;

use super::advice::advice;
use super::{Config, Kind, NumberName, Patch, ScriptName};
use crate::{Diagnostic, Place};

const VERSION: u32 = 1;

type Table<T> = BTreeMap<String, Spanned<T>>;

#[derive(Deserialize)]
struct Versioned {
    version: Option<Spanned<u32>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Version1 {
    version: u32,
    patch_file: Option<String>,
    scripts: Table<String>,
    flags: Table<u32>,
    values: Table<u32>,
    variables: Table<u32>,
    characters: Table<u32>,
    items: Table<u32>,
    patch: Vec<PatchEntry>,
    hook: Vec<PatchEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PatchEntry {
    script: Spanned<String>,
    hash: Option<Spanned<String>>,
    offset: Option<i32>,
    function: Spanned<String>,
}

struct Text<'a> {
    text: &'a str,
    line_starts: Vec<usize>,
}

impl Config {
    pub fn parse(text: &str) -> Result<Config, Diagnostic> {
        let line_starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1));
        let text = Text { text, line_starts: line_starts.collect() };
        if let Some(version) = text.read::<Versioned>()?.version.filter(|v| *v.get_ref() != VERSION)
        {
            let cause = format!("this evrecomp reads version {VERSION}, not {}", version.get_ref());
            let help = if *version.get_ref() > VERSION {
                "install a newer evrecomp"
            } else {
                "write `version = 1`"
            };
            return Err(text.error(version.span(), cause).help(help));
        }
        let file: Version1 = text.read()?;
        let mut config =
            Config { patch_file: file.patch_file.map(Into::into), ..Config::default() };

        let tables = [file.flags, file.values, file.variables, file.characters, file.items];
        for (kind, table) in Kind::ALL.into_iter().zip(tables) {
            for (symbol, id) in in_file_order(table) {
                if let Some(valid) = valid_ids_unless(kind, *id.get_ref()) {
                    let cause = format!("there is no {} {}", kind.word(), id.get_ref());
                    return Err(text.error(id.span(), cause).help(format!("use {valid}")));
                }
                let place = text.place(id.span().start);
                config.symbols.declare(NumberName { symbol, kind, id: id.into_inner(), place });
            }
        }
        for (symbol, script) in in_file_order(file.scripts) {
            let place = text.place(script.span().start);
            config.symbols.add_script(ScriptName { symbol, script: script.into_inner(), place });
        }
        for (entries, is_hook) in [(file.patch, false), (file.hook, true)] {
            for entry in entries {
                config.patches.push(text.patch(entry, is_hook)?);
            }
        }
        Ok(config)
    }
}

fn in_file_order<T>(table: Table<T>) -> Vec<(String, Spanned<T>)> {
    let mut entries: Vec<_> = table.into_iter().collect();
    entries.sort_by_key(|entry| entry.1.span().start);
    entries
}

/// The ids that this kind has, unless `id` is one.
fn valid_ids_unless(kind: Kind, id: u32) -> Option<&'static str> {
    let (valid, ids) = match kind {
        Kind::Flag => (id < 8192, "0 to 8191"),
        Kind::Value => {
            (matches!(id, 1..=255 | 1000..=1009), "1 to 255, or 1000 to 1009 for a local")
        }
        Kind::Variable => (
            u8::try_from(id).is_ok_and(|id| Variable(id).exists()),
            "0x00-0x17, 0x23, 0x27-0x2C, 0x32, 0x33, 0x3B-0x3E or 0x80-0x84",
        ),
        Kind::Character | Kind::Item => (id <= 0xFFFF, "0 to 65535"),
    };
    (!valid).then_some(ids)
}

/// Whether this path means the same in every generated module. syn recurses on more than words.
fn is_full_path(path: &str) -> bool {
    let is_plain = path.chars().all(|c| c.is_alphanumeric() || "_:#".contains(c));
    is_plain
        && syn::parse_str::<syn::Path>(path).is_ok_and(|path| {
            let first = &path.segments[0].ident;
            path.segments.len() > 1 && first != "self" && first != "super" && first != "Self"
        })
}

impl Text<'_> {
    fn read<T: for<'de> Deserialize<'de>>(&self) -> Result<T, Diagnostic> {
        toml::from_str(self.text).map_err(|cause| {
            let span = cause.span().unwrap_or_default();
            let error = self.error(span.clone(), cause.message().to_owned());
            match advice(cause.message(), self.text, span) {
                Some(help) => error.help(help),
                None => error,
            }
        })
    }

    fn patch(&self, entry: PatchEntry, is_hook: bool) -> Result<Patch, Diagnostic> {
        let PatchEntry { script, hash, offset, function } = entry;
        if offset.is_some() != is_hook {
            let cause =
                if is_hook { "this hook has no `offset`" } else { "a patch has no `offset`" };
            let help = "a [[patch]] replaces a script, and a [[hook]] runs before the command at an offset";
            return Err(self.error(script.span(), cause.into()).help(help));
        }
        if !is_full_path(function.get_ref()) {
            let cause =
                format!("{:?} is not a Rust path that begins at a crate", function.get_ref());
            return Err(self
                .error(function.span(), cause)
                .help("write one like `crate::patches::intro`"));
        }
        let parse_hash = |hash: Spanned<String>| {
            hash.get_ref().parse().map_err(|_| {
                self.error(hash.span(), "a hash has 16 hexadecimal digits".into())
                    .help("leave `hash` out, and the error will give the right one")
            })
        };
        Ok(Patch {
            hash: hash.map(parse_hash).transpose()?,
            offset: offset.map(Offset),
            function: function.into_inner(),
            place: self.place(script.span().start),
            script: script.into_inner(),
        })
    }

    fn error(&self, span: Range<usize>, cause: String) -> Diagnostic {
        Diagnostic::error("config", cause).at(self.place(span.start))
    }

    fn place(&self, at: usize) -> Place {
        let line = self.line_starts.partition_point(|&start| start <= at);
        let before = self.text.get(self.line_starts[line - 1]..at).unwrap_or_default();
        Place::Text { line: line as u32, column: before.chars().count() as u32 + 1 }
    }
}
