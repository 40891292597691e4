//! The module of one MM2 record: a function for each script, and the tables that lead to them.

mod actions;
mod operands;
mod syntax;

use evrecomp_runtime::mm2::{Facing, RecordId, Release};
use operands::Operands;
use syntax::Mm2Syntax;

use super::{Entrance, Mm2, Record};
use crate::emit::{Expr, Layout, Printer, Scope, Syntax};
use crate::game::Ready;
use crate::ir::Arm;
use crate::{call, code};

/// `record` is `None` if it ends before its pool begins.
pub fn module(
    record: Option<&Record<'_>>,
    release: Release,
    unit: &Ready<'_, Mm2>,
    scope: &mut Scope<'_>,
    out: &mut Printer,
) {
    let mut syntax = Mm2Syntax {
        operands: Operands { scope },
        resume_points: Vec::new(),
        arms: Default::default(),
    };
    let rows = record.map(trigger_rows).unwrap_or_default();
    let mut table =
        vec![code!["(empty, &[])"]; record.map_or(0, |record| record.scripts().count())];
    for script in &unit.scripts {
        out.gap();
        syntax.resume_points = script.function.resume_points.iter().map(|point| point.0).collect();
        let name = out.excerpt(script.number, |out| {
            script.symbol.iter().for_each(|symbol| out.comment(symbol));
            out.comment(&places(&rows, script.number));
            script.write(out, &format!("script_{:02}", script.number), &mut syntax)
        });
        let points = (0..).zip(&script.function.resume_points).skip(1);
        let points = points.map(|(arm, point)| syntax.arm(Arm(arm), point.0));
        table[usize::from(script.number)] = call!("", name, Expr::slice(Layout::Fill, points));
    }

    if !syntax.arms.is_empty() {
        out.gap();
    }
    for (name, number) in syntax.arms {
        out.item(code!["const ", name, ": u32 = ", format!("{number:#06x}"), ";"]);
    }

    let is_overlay = RecordId(unit.source as u8).is_overlay();
    let has_triggers = record.is_some() && !is_overlay;
    if has_triggers {
        let row =
            |row: &TriggerRow| call!("", row.x, row.y, Expr::string(&row.facings), row.script);
        let rows = Expr::slice(Layout::Fill, rows.iter().map(row));
        out.gap();
        out.comment("x, y, facings, script");
        out.item(code!["static TRIGGERS: Triggers = ", call!("Triggers::new", rows), ";"]);
    }
    let replaced =
        unit.scripts.iter().filter_map(|it| Some(call!("", it.number, it.replacement()?)));
    let ungated = record
        .iter()
        .flat_map(|record| record.scripts().filter(|script| !record.is_gated(script.1)));
    let entrance = |number| record.map_or(Entrance::PastEnd, |record| record.entrance(number));
    let finishing = (0..=u8::MAX).filter(|&number| entrance(number) == Entrance::Finish);
    let past_end = (0..=u8::MAX).take_while(|&number| entrance(number) != Entrance::PastEnd);
    let fields = [
        ("hash", call!("ContentHash", format!("0x{}", unit.hash))),
        ("release", format!("Release::{release:?}").into()),
        ("overlay", is_overlay.into()),
        ("patched", unit.is_patched.into()),
        ("any_era", Expr::slice(Layout::Fill, ungated.map(|script| script.0))),
        ("replaced", Expr::slice(Layout::Fit, replaced)),
        ("triggers", has_triggers.then_some("&TRIGGERS").into()),
        ("scripts", Expr::slice(Layout::Rows, table)),
        ("finishing", Expr::slice(Layout::Fill, finishing)),
        ("past_end", past_end.count().into()),
    ];
    out.gap();
    out.item(code![
        "pub static RECORD: Record = ",
        Expr::record("Record", Layout::Rows, fields),
        ";"
    ]);
}

/// A trigger with only the facings for which it is the first on its cell.
pub struct TriggerRow {
    pub x: u8,
    pub y: u8,
    pub facings: String,
    pub script: u8,
}

pub fn trigger_rows(record: &Record<'_>) -> Vec<TriggerRow> {
    let mut taken = [0; 256];
    let rows = record.triggers.iter().map(|trigger| {
        let fires = trigger.facings & !taken[usize::from(trigger.cell)];
        taken[usize::from(trigger.cell)] |= trigger.facings;
        let facings = Facing::ALL
            .iter()
            .filter(|facing| fires & facing.bit() != 0)
            .map(|facing| facing.letter());
        TriggerRow {
            x: trigger.cell & 15,
            y: trigger.cell >> 4,
            facings: facings.collect(),
            script: trigger.script,
        }
    });
    rows.collect()
}

/// A comment on where a script fires, if anywhere.
fn places(rows: &[TriggerRow], script: u16) -> String {
    const SHOWN: usize = 6;
    let firing: Vec<_> = rows
        .iter()
        .filter(|row| u16::from(row.script) == script && !row.facings.is_empty())
        .collect();
    let place = |row: &&TriggerRow| match &row.facings[..] {
        "NESW" => format!("{},{}", row.x, row.y),
        facings => format!("{},{} facing {facings}", row.x, row.y),
    };
    let shown = firing.iter().take(SHOWN).map(place).collect::<Vec<_>>().join("; ");
    match firing.len() {
        0 => String::new(),
        1..=SHOWN => format!("At {shown}."),
        count => format!("At {shown}; and {} more.", count - SHOWN),
    }
}
