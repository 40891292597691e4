//! The module of one EVD script: its function, and the tables that the runtime enters it by.

mod engine;
mod operands;
mod syntax;

use std::fmt::Write;

use evrecomp_runtime::ContentHash;
use syntax::EvdSyntax;

use super::{Evd, File, MarkerEntry, SeekTable};
use crate::Game;
use crate::emit::names::absolute;
use crate::emit::{Module, Names, function};
use crate::ir::Function;
use crate::structure::structure;

/// `patch` is the path of the function that replaces the script; `is_patched` covers hooks too.
pub fn module(
    file: &File,
    hash: ContentHash,
    script: &Function<Evd>,
    names: &Names,
    patch: Option<&str>,
    is_patched: bool,
) -> Module {
    let (structured, mut syntax, mut code) =
        (structure(script), EvdSyntax::new(script, names), String::new());
    function::write(&mut code, "run", script, &structured, &mut syntax);

    let mut text = format!("{}\n{code}", syntax.scope.imports(Game::Evd));
    if let Some(path) = patch.map(absolute) {
        _ = write!(
            text,
            "\nfn patched(s: &mut Script<'_>, at: u32) -> Exit {{\n    \
             const PATCH: Patch = {path};\n    \
             PATCH(s, Resume::from_cursor(at), Original(run))\n}}\n"
        );
    }
    syntax.tables.values().for_each(|table| seek_table(&mut text, table, script));

    let function = if patch.is_some() { "patched" } else { "run" };
    let flags = file.flags() & 7;
    let points: Vec<_> = script.resume_points.iter().map(|point| point.0.to_string()).collect();
    let points: Vec<_> = points.chunks(10).map(|row| row.join(", ")).collect();
    _ = write!(
        text,
        "\npub static SCRIPT: Compiled = Compiled {{\n    function: {function},\n    \
         hash: ContentHash(0x{hash}),\n    flags: {flags:#05b},\n    patched: {is_patched},\n    \
         replaced: {},\n    resume_points: {},\n    entries: {},\n}};\n",
        patch.is_some(),
        slice(&points),
        slice(&entries(file, script)),
    );
    Module { text, scripts: 1, direct_scripts: structured.is_direct().into() }
}

/// A slice as the value of a field, a row to a line if there are several.
fn slice(rows: &[String]) -> String {
    match rows {
        [] | [_] => format!("&[{}]", rows.concat()),
        _ => format!("&[\n        {},\n    ]", rows.join(",\n        ")),
    }
}

fn entries(file: &File, script: &Function<Evd>) -> Vec<String> {
    let rows = file.marker_entries().map(|(offset, entry)| {
        let at = script.resume_point(offset).0;
        match entry {
            MarkerEntry::ScheduleStep { second, flagged } => {
                format!(
                    "Entry::ScheduleStep {{ second: {second}, person_flag: {flagged}, at: {at} }}"
                )
            }
            MarkerEntry::Percent { hundredths } => {
                format!("Entry::Percent {{ hundredths: {hundredths}, at: {at} }}")
            }
            MarkerEntry::Animation { frame } => {
                format!("Entry::Animation {{ frame: {frame}, at: {at} }}")
            }
            MarkerEntry::StopHandler => format!("Entry::StopHandler {{ at: {at} }}"),
        }
    });
    rows.collect()
}

fn table_name(table: &SeekTable) -> String {
    format!("{}_MODE_{}", if table.exact { "EXACT" } else { "BAND" }, table.mode)
}

fn seek_table(text: &mut String, table: &SeekTable, script: &Function<Evd>) {
    _ = writeln!(text, "\nstatic {}: &[SeekRow] = &[", table_name(table));
    for (index, (keys, target)) in table.rows.iter().enumerate() {
        _ = writeln!(
            text,
            "    SeekRow({}, Some(({target}, {}))),",
            keys.start(),
            script.resume_point(*target).0
        );
        let following = table.rows.get(index + 1).map(|row| *row.0.start());
        if let Some(gap) = keys.end().checked_add(1).filter(|&key| Some(key) != following) {
            _ = writeln!(text, "    SeekRow({gap}, None),");
        }
    }
    text.push_str("];\n");
}
