//! The command table, against the list of opcodes in the specification and against the docs.

use std::fmt::Write;
use std::fs;

use evrecomp_runtime::evd::table::{Effect, Field, Form, Gate, Kind, Place, Row, Use};
use evrecomp_runtime::evd::{Opcode, QueryView, TriggerView};

use crate::support::{checkout, shared};

fn when(gate: Gate) -> String {
    match gate {
        Gate::Is(mask, value) => format!(" if `arg & {mask:#04x} == {value:#04x}`"),
        Gate::Any(mask) => format!(" if `arg & {mask:#04x} != 0`"),
        Gate::Always | Gate::Never => String::new(),
    }
}

fn operand(field: &Field) -> String {
    let kind = match field.kind {
        Kind::Float => " (float)".into(),
        Kind::Name => " (4 words)".into(),
        Kind::Words(count) => format!(" ({count} words)"),
        Kind::Floats(count) => format!(" ({count} floats)"),
        _ => String::new(),
    };
    let place = match field.place {
        Place::Arg(low, high) => format!(" arg[{low}..{high}]"),
        Place::Next(low, high) | Place::Bits(low, high) => format!(" [{low}..{high}]"),
        Place::When(gate) => when(gate),
        Place::EachIf(low) => format!(" (one for each of arg[{low}..{}])", low + 3),
        Place::Optional => "?".into(),
        Place::Rest(_) => "…".into(),
        _ => String::new(),
    };
    format!("{}{kind}{place}", field.name)
}

fn changes(row: &Row, form: &Form) -> String {
    let effects = row.effects.iter().filter_map(|&(effect, gate)| {
        let what = match effect {
            Effect::Value(id) | Effect::Reply(id) => &format!("value {id}"),
            Effect::SomeValues => "values",
            Effect::SomeFlags => "flags",
            Effect::SomeItems => "items",
            Effect::Clock => "the clock",
            Effect::Party => "the party",
            Effect::CurrentMap => "the map",
            Effect::StartsMap => "starts the map's script 0",
            Effect::Lists => "schedule lists",
            Effect::Vectors => "the slot's vectors",
            Effect::Unknown => "unknown",
            _ => return None,
        };
        Some(format!("{what}{}", when(gate)))
    });
    let written = form.fields.iter().flat_map(|field| {
        let writes = field.uses.iter().filter(|it| it.0 == Use::WritesValue);
        writes.map(|it| format!("value *{}*{}", field.name, when(it.1)))
    });
    effects.chain(written).collect::<Vec<_>>().join("; ")
}

fn markdown(title: &str, row: fn(u8) -> Option<&'static Row>) -> String {
    let mut out =
        format!("| {title} | Name | Variant | Operands | Changes |\n|---|---|---|---|---|\n");
    for (number, row) in (0..=u8::MAX).filter_map(|number| Some((number, row(number)?))) {
        for form in row.forms {
            let variant = format!("`{}`{}", form.variant, when(form.gate));
            let operands: Vec<_> = form.fields.iter().map(operand).collect();
            let (name, operands, changes) = (row.name, operands.join(", "), changes(row, form));
            _ = writeln!(out, "| {number:02X} | `{name}` | {variant} | {operands} | {changes} |");
        }
    }
    out
}

#[test]
fn the_tables_in_the_docs_are_current() {
    let path = checkout("docs/evd-commands.md");
    let committed = fs::read_to_string(&path).unwrap();
    let mut fresh = committed.clone();
    let tables = [
        ("Opcode", (|number| Opcode(number).row()) as fn(_) -> _),
        ("Base", QueryView::row),
        ("Type", TriggerView::row),
    ];
    for (title, row) in tables {
        let start = fresh.find(&format!("| {title} | Name")).unwrap();
        let end = fresh[start..].find("\n\n").map_or(fresh.len(), |length| start + length + 1);
        fresh.replace_range(start..end, &markdown(title, row));
    }
    if std::env::var_os("EVRECOMP_UPDATE").is_some() {
        return fs::write(path, fresh).unwrap();
    }
    assert!(fresh == committed, "docs/evd-commands.md is out of date: set EVRECOMP_UPDATE=1");
}

#[test]
fn the_table_agrees_with_the_specification() {
    let Some(path) = shared("spec/evd-opcodes.tsv") else { return };
    let list = fs::read_to_string(path).unwrap();
    for line in list.lines().skip(1) {
        let [number, name, _, class, .., writes] = line.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let opcode = Opcode(u8::from_str_radix(&number[2..], 16).unwrap());
        assert_eq!((opcode.name(), opcode.is_engine()), (Some(name), class == "engine"));
        assert!(writes == "-" || !opcode.is_presentation(), "{name} writes {writes}");
    }
    let installed = (0..=u8::MAX).filter_map(|number| Opcode(number).row());
    assert_eq!(installed.count(), list.lines().count() - 1);
}
