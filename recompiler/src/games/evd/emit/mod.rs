//! The module of one EVD script: its function, and the tables that the runtime enters it by.

mod constants;
mod operands;
mod syntax;
mod views;

use constants::Constants;
use syntax::EvdSyntax;

use super::{Evd, File, MarkerEntry};
use crate::emit::{Expr, Layout, Printer, Scope};
use crate::game::Ready;
use crate::ir::Arm;
use crate::{call, code};

pub fn module(file: &File, unit: &Ready<'_, Evd>, scope: &mut Scope<'_>, out: &mut Printer) {
    let (script, function) = (&unit.scripts[0], &unit.scripts[0].function);
    let (constants, tables) = (Constants::new(file, function), Default::default());
    let mut syntax =
        EvdSyntax { script: function, can_sleep: !script.is_ejected, scope, constants, tables };
    let name = script.write(out, "run", &mut syntax);
    let mut cursor = |offset| match script.patch_labels() {
        Some(_) if function.resume_point(offset) == Arm(0) => "0".into(),
        Some(labels) => format!("{labels}.entry({offset})"),
        None => syntax.resume_point(offset),
    };
    let entries = file.marker_entries().filter(|_| !script.is_ejected);
    let entries: Vec<_> = entries.map(|(offset, it)| entry(it, cursor(offset))).collect();
    let tables = syntax.seek_tables();
    script.labels().for_each(|(arm, _)| syntax.constants.forget(arm));
    syntax.constants.write(out);
    for table in tables {
        out.gap();
        out.item(table);
    }
    if script.is_ejected {
        return;
    }
    let fields = [
        ("function", name.into()),
        ("hash", call!("ContentHash", format!("0x{}", unit.hash))),
        ("flags", format!("{:#05b}", file.flags() & 7).into()),
        ("patched", unit.is_patched.into()),
        ("replaced", script.replacement().into()),
        ("resume_points", Expr::slice(Layout::Fill, function.resume_points.iter().map(|it| it.0))),
        ("entries", Expr::slice(Layout::Fit, entries)),
    ];
    out.gap();
    out.item(code![
        "pub static SCRIPT: Compiled = ",
        Expr::record("Compiled", Layout::Rows, fields),
        ";"
    ]);
}

fn entry(entry: MarkerEntry, at: String) -> String {
    match entry {
        MarkerEntry::ScheduleStep { second, flagged } => {
            format!("Entry::ScheduleStep {{ second: {second}, person_flag: {flagged}, at: {at} }}")
        }
        MarkerEntry::Percent { hundredths } => {
            format!("Entry::Percent {{ hundredths: {hundredths}, at: {at} }}")
        }
        MarkerEntry::Animation { frame } => {
            format!("Entry::Animation {{ frame: {frame}, at: {at} }}")
        }
        MarkerEntry::StopHandler => format!("Entry::StopHandler {{ at: {at} }}"),
    }
}
