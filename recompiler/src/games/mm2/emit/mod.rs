//! The module of one MM2 record: a function for each script, and the tables that lead to them.

mod syntax;

use std::fmt::Write;

use evrecomp_runtime::ContentHash;
use evrecomp_runtime::mm2::Facing;
use syntax::Mm2Syntax;

use super::{Entrance, Mm2, Record, RecordKind};
use crate::Game;
use crate::emit::names::absolute;
use crate::emit::{Module, Names, function};
use crate::ir::Function;
use crate::structure::structure;
use crate::text::printable;

/// A script of the pool.
pub struct Script<'a> {
    /// `None` if it is empty, and so needs no code.
    pub function: Option<Function<Mm2>>,
    pub symbol: Option<&'a str>,
    /// The path of the function that replaces it.
    pub patch: Option<&'a str>,
}

/// `record` is `None` if it ends before its pool begins. `scripts` are by number.
pub fn module(
    record: Option<&Record<'_>>,
    kind: RecordKind,
    hash: ContentHash,
    scripts: &[Script<'_>],
    names: &Names,
    is_patched: bool,
) -> Module {
    let (mut module, mut syntax) = (Module::default(), Mm2Syntax::new(names));
    let rows = record.map(trigger_rows).unwrap_or_default();
    let (mut code, mut table) = (String::new(), String::new());
    for (number, script) in scripts.iter().enumerate() {
        let Some(function) = &script.function else {
            table.push_str("        (empty, &[0]),\n");
            continue;
        };
        let (mut name, structured) = (format!("script_{number:02}"), structure(function));
        module.scripts += 1;
        module.direct_scripts += usize::from(structured.is_direct());
        code.push('\n');
        if let Some(symbol) = script.symbol {
            _ = writeln!(code, "// {}", printable(symbol));
        }
        code.push_str(&places(&rows, number));
        function::write(&mut code, &name, function, &structured, &mut syntax);
        if let Some(path) = script.patch.map(absolute) {
            _ = write!(
                code,
                "\nfn {name}_patched(s: &mut Script<'_>, at: u32) -> Outcome {{\n    \
                 const PATCH: Patch = {path};\n    \
                 PATCH(s, Resume::from_cursor(at), Original({name}))\n}}\n"
            );
            name.push_str("_patched");
        }
        let points: Vec<_> =
            function.resume_points.iter().map(|point| point.0.to_string()).collect();
        _ = writeln!(table, "        ({name}, &[{}]),", points.join(", "));
    }

    let mut text = syntax.scope.imports(Game::Mm2) + &code;
    let has_triggers = record.is_some() && kind == RecordKind::Map;
    if has_triggers {
        text.push_str("\n// x, y, facings, script\nstatic TRIGGERS: Triggers = Triggers::new(&[\n");
        for line in rows.chunks(4) {
            let line: Vec<_> = line
                .iter()
                .map(|row| format!("({}, {}, {:?}, {}),", row.x, row.y, row.facings, row.script))
                .collect();
            _ = writeln!(text, "    {}", line.join(" "));
        }
        text.push_str("]);\n");
    }
    let replaced: Vec<_> =
        (0..scripts.len()).filter(|&number| scripts[number].patch.is_some()).collect();
    let entrances = || {
        (0..=u8::MAX).map(|number| {
            (number, record.map_or(Entrance::PastEnd, |record| record.entrance(number)))
        })
    };
    let finishing: Vec<_> =
        entrances().filter(|entry| entry.1 == Entrance::Finish).map(|entry| entry.0).collect();
    _ = write!(
        text,
        "\npub static RECORD: Record = Record {{\n    hash: ContentHash(0x{hash}),\n    overlay: {},\n    \
         patched: {is_patched},\n    replaced: &{replaced:?},\n    triggers: {},\n    \
         scripts: &[\n{table}    ],\n    \
         finishing: &{finishing:?},\n    past_end: {},\n}};\n",
        kind == RecordKind::Overlay,
        if has_triggers { "Some(&TRIGGERS)" } else { "None" },
        entrances().take_while(|entry| entry.1 != Entrance::PastEnd).count(),
    );
    Module { text, ..module }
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
fn places(rows: &[TriggerRow], script: usize) -> String {
    const SHOWN: usize = 6;
    let firing: Vec<_> = rows
        .iter()
        .filter(|row| usize::from(row.script) == script && !row.facings.is_empty())
        .collect();
    let place = |row: &&TriggerRow| match &row.facings[..] {
        "NESW" => format!("{},{}", row.x, row.y),
        facings => format!("{},{} facing {facings}", row.x, row.y),
    };
    let shown = firing.iter().take(SHOWN).map(place).collect::<Vec<_>>().join("; ");
    match firing.len() {
        0 => String::new(),
        1..=SHOWN => format!("// At {shown}.\n"),
        count => format!("// At {shown}; and {} more.\n", count - SHOWN),
    }
}
