//! The text of a configuration, format version 1.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use evrecomp_runtime::Offset;
use serde::Deserialize;
use toml::de::{DeTable, DeValue, ValueDeserializer};
use toml::{Spanned, Value};

use super::advice::advice;
use super::{Config, Kind, List, NumberName, Patch, ScriptName};
use crate::symbols::{Numbering, identifier};
use crate::text::did_you_mean;
use crate::{Diagnostic, Game, Place, Style};

const VERSION: u32 = 1;

type Table<T> = BTreeMap<String, Spanned<T>>;

#[derive(Deserialize)]
struct Versioned {
    version: Option<Spanned<u32>>,
}

/// Without the tables of numbers, which depend on the game.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Version1 {
    version: u32,
    patch_file: Option<String>,
    lists: Table<String>,
    scripts: Table<String>,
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
    style: Option<Spanned<String>>,
}

struct Text<'a> {
    text: &'a str,
    line_starts: Vec<usize>,
    /// The game's own, and then those of the built-in games, whose names may share a file with them.
    kinds: Vec<Numbering>,
}

impl Config {
    pub fn parse(text: &str, game: Game) -> Result<Config, Diagnostic> {
        let line_starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1));
        let kinds = [game].iter().chain(Game::ALL).flat_map(|game| game.kinds()).collect();
        let text = Text { text, line_starts: line_starts.collect(), kinds };
        let root = DeTable::parse(text.text).map_err(|cause| text.refused(cause))?;
        let (span, mut root) = (root.span(), root.into_inner());
        let whole = |root| Spanned::new(span.clone(), DeValue::Table(root));
        if let Some(version) =
            text.read::<Versioned>(whole(root.clone()))?.version.filter(|v| *v.get_ref() != VERSION)
        {
            let cause = format!("this evrecomp reads version {VERSION}, not {}", version.get_ref());
            let help = if *version.get_ref() > VERSION {
                "install a newer evrecomp"
            } else {
                "write `version = 1`"
            };
            return Err(text.error(version.span(), cause).help(help));
        }
        let take = |it: &Numbering| Some((it.kind, root.remove(&it.kind.plural()[..])?));
        let tables = Vec::from_iter(text.kinds.iter().filter_map(take));
        let file: Version1 = text.read(whole(root))?;
        let mut config =
            Config { patch_file: file.patch_file.map(Into::into), ..Config::default() };

        for (kind, table) in tables {
            for (symbol, value) in in_file_order(text.read(table)?) {
                let (place, id) = (text.place(value.span().start), text.id(kind, value)?);
                config.symbols.declare(NumberName { symbol, kind, id, place });
            }
        }
        for (key, path) in in_file_order(file.lists) {
            config.lists.push(text.list(&key, path)?);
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
    fn read<T: for<'de> Deserialize<'de>>(
        &self,
        value: Spanned<DeValue<'_>>,
    ) -> Result<T, Diagnostic> {
        T::deserialize(ValueDeserializer::from(value)).map_err(|cause| self.refused(cause))
    }

    fn refused(&self, cause: toml::de::Error) -> Diagnostic {
        let span = cause.span().unwrap_or_default();
        let tables = Vec::from_iter(self.kinds.iter().map(|it| it.kind.plural()));
        let help = advice(cause.message(), self.text, span.clone(), &tables);
        // The reader's list of the keys that it expected lacks the tables of numbers.
        let unknown =
            cause.message().split_once(", expected").filter(|it| it.0.starts_with("unknown field"));
        Diagnostic { help, ..self.error(span, unknown.map_or(cause.message(), |it| it.0).into()) }
    }

    /// The number that the right side of a name stands for.
    fn id(&self, kind: Kind, value: Spanned<Value>) -> Result<u32, Diagnostic> {
        let (word, mut known) = (kind.word(), self.kinds.iter().filter(|it| it.kind == kind));
        let own = known.clone().next().expect("the table was found by it");
        let refuse = |cause: String, help: &str| self.error(value.span(), cause).help(help);
        let example = match kind {
            Kind::Bit => "write a byte and a mask of one bit, as in `name = \"123:0x01\"`",
            _ => "write a number, without quotes, as in `name = 12`",
        };
        let id = match value.get_ref() {
            &Value::Integer(id) if kind != Kind::Bit => u32::try_from(id).map_err(|_| {
                refuse(
                    format!("there is no {word} {id}"),
                    &format!("this number is out of range; use {}", own.ranges()),
                )
            })?,
            Value::String(text) => {
                let name = identifier(text);
                let named = own.words.iter().find(|it| it.0 == name).map(|it| it.1);
                named.or(kind.read(text).filter(|_| kind == Kind::Bit)).ok_or_else(|| {
                    let guess = did_you_mean(&name, own.words.iter().map(|it| &it.0[..]));
                    refuse(format!("{text:?} is no {word}"), guess.as_deref().unwrap_or(example))
                })?
            }
            other => {
                return Err(refuse(format!("this {} is no {word}", other.type_str()), example));
            }
        };
        match known.any(|it| it.has(id)) {
            true => Ok(id),
            false => Err(refuse(
                format!("there is no {word} {}", kind.digits(id)),
                &format!("use {}", own.ranges()),
            )),
        }
    }

    fn list(&self, key: &str, path: Spanned<String>) -> Result<List, Diagnostic> {
        // What modding tools call the list of maps.
        let table = if key == "locations" { "maps" } else { key };
        let Some(numbering) = self.kinds.iter().find(|it| it.kind.plural() == table).cloned()
        else {
            let tables = BTreeSet::from_iter(self.kinds.iter().map(|it| it.kind.plural()));
            let known = Vec::from_iter(tables.iter().map(String::as_str).chain(["locations"]));
            let help =
                did_you_mean(key, known.clone()).unwrap_or(format!("use {}", known.join(", ")));
            return Err(self.error(path.span(), format!("there is no list of {key:?}")).help(help));
        };
        Ok(List { numbering, place: self.place(path.span().start), path: path.into_inner().into() })
    }

    fn patch(&self, entry: PatchEntry, is_hook: bool) -> Result<Patch, Diagnostic> {
        let PatchEntry { script, hash, offset, function, style } = entry;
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
        let style = match style {
            None => Style::Machine,
            Some(style) if style.get_ref() == "source" && !is_hook => Style::Source,
            Some(style) => {
                let help =
                    "a patch that is a #[script] has style = \"source\"; other entries have none";
                return Err(self.error(style.span(), "this cannot be its style".into()).help(help));
            }
        };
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
            style,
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
