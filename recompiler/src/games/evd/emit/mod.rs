//! The module of one EVD script: its function, and the tables that the runtime enters it by.

mod engine;
mod operands;
mod syntax;

use syntax::EvdSyntax;

use super::{Evd, File, MarkerEntry, SeekTable};
use crate::emit::{Expr, Layout, Printer, Scope};
use crate::game::Ready;
use crate::ir::Function;
use crate::{call, code};

pub fn module(file: &File, unit: &Ready<'_, Evd>, scope: &mut Scope<'_>, out: &mut Printer) {
    let (script, function) = (&unit.scripts[0], &unit.scripts[0].function);
    let mut syntax = EvdSyntax { script: function, scope, tables: Default::default() };
    let name = script.write(out, "run", &mut syntax);
    for (name, table) in &syntax.tables {
        out.gap();
        out.item(code!["static ", name, ": &[SeekRow] = ", seek_rows(table, function), ";"]);
    }
    let fields = [
        ("function", name.into()),
        ("hash", call!("ContentHash", format!("0x{}", unit.hash))),
        ("flags", format!("{:#05b}", file.flags() & 7).into()),
        ("patched", unit.is_patched.into()),
        ("replaced", script.patch.is_some().into()),
        ("resume_points", Expr::slice(Layout::Fill, function.resume_points.iter().map(|it| it.0))),
        ("entries", Expr::slice(Layout::Fit, entries(file, function))),
    ];
    out.gap();
    out.item(code![
        "pub static SCRIPT: Compiled = ",
        Expr::record("Compiled", Layout::Rows, fields),
        ";"
    ]);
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

fn seek_rows(table: &SeekTable, script: &Function<Evd>) -> Expr {
    let mut rows = Vec::new();
    for (index, (keys, target)) in table.rows.iter().enumerate() {
        let at = script.resume_point(*target).0;
        rows.push(format!("SeekRow({}, Some(({target}, {at})))", keys.start()));
        let following = table.rows.get(index + 1).map(|row| *row.0.start());
        if let Some(gap) = keys.end().checked_add(1).filter(|&key| Some(key) != following) {
            rows.push(format!("SeekRow({gap}, None)"));
        }
    }
    Expr::slice(Layout::Rows, rows)
}
