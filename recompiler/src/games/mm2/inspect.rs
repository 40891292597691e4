//! MM2's part in `show`, `xref` and the report.
//!
//! An operand of 0xff begins a script inside another, so each of 256 scripts can run through all
//! that follow, by commands that the record's listing does not have.

use std::collections::{BTreeMap, BTreeSet};

use evrecomp_runtime::Offset;
use evrecomp_runtime::mm2::Facing;
use evrecomp_runtime::mm2::world::{Barrier, Side, Terrain};

use super::dialect::Exit;
use super::emit::{TriggerRow, trigger_rows};
use super::engine::{self, Services};
use super::input::Installation;
use super::names::{BYTE, numberings, wide_fields};
use super::{END_MARK, Mm2, Record, decode, lift_until, xref};
use crate::Diagnostic;
use crate::game::{GameData, ScriptRef};
use crate::ir::Function;
use crate::symbols::{Kind, Numbering};
use crate::tools::asm::Line;
use crate::tools::inspect::xref::{Cell, Collector, Engine, Numbers, References, Role, Subject};
use crate::tools::inspect::{Catalogue, Inspect, View, overlaps};

fn record<'a>(data: &'a GameData, script: &ScriptRef) -> Record<'a> {
    data.record(script.source).expect("the script was found in it")
}

impl Inspect for Mm2 {
    /// The script's stretch of the pool, and all else that it can reach.
    fn lines(view: &View<'_, Mm2>, reached: &BTreeSet<Offset>) -> Vec<Line> {
        let record = record(view.game.data, view.script);
        let listing = view.game.listing(view.script.source);
        let mut starts = record.scripts().skip(view.script.number().into()).map(|script| script.1);
        let stretch = starts.next().unwrap_or_default()
            ..starts.next().unwrap_or(Offset(record.anchor as i32));
        let mut shown: BTreeMap<_, _> =
            listing.lines.range(stretch).map(|(&offset, line)| (offset, line.clone())).collect();
        for &offset in reached {
            let Some(found) = decode(&record, offset) else { continue };
            let line = match listing.lines.get(&offset) {
                Some(line) if (offset.0 as usize) < record.anchor => line.clone(),
                _ if found.opcode == END_MARK => {
                    Line::data(offset.0 as usize, "# end of the script")
                }
                _ => Line::data(offset.0 as usize, format!("# overlaps: {:?}", found.action)),
            };
            shown.insert(offset, line);
        }
        listing.labelled(shown)
    }

    fn fault(exit: &Exit) -> Option<String> {
        let Exit::Fault(kind) = exit else { return None };
        Some(format!("the script {kind}"))
    }

    fn overlaps(view: &View<'_, Mm2>, reached: &BTreeSet<Offset>) -> Vec<(Offset, String)> {
        let record = record(view.game.data, view.script);
        let end = |offset| Some(decode(&record, offset)?.next);
        let begins_script = |&offset: &Offset| {
            let operands = record.bytes.get(offset.0 as usize + 1..end(offset)?.0 as usize)?;
            let text = "an operand is 0xff, so the next script begins inside this one";
            operands.contains(&END_MARK).then(|| (offset, text.into()))
        };
        reached.iter().filter_map(begins_script).chain(overlaps(reached, end)).collect()
    }

    fn lift_until(
        data: &GameData,
        script: &ScriptRef,
        stops: &dyn Fn(Offset) -> bool,
    ) -> Result<Function<Mm2>, Diagnostic> {
        let start = script.pooled.unwrap_or_default().1;
        Ok(lift_until(&record(data, script), start, &Default::default(), stops))
    }
}

impl References for Mm2 {
    fn numbers(&self, _: &GameData) -> Vec<Numbers> {
        let numbers = |Numbering { kind, ids, hex, words }| match kind {
            Kind::Variable => {
                Numbers { hex, words, abbreviations: &["var"], ..Numbers::new(kind, ids) }
            }
            BYTE => Numbers { words: [wide_fields(), words].concat(), ..Numbers::new(kind, ids) },
            _ => Numbers { hex, words, ..Numbers::new(kind, ids) },
        };
        numberings().into_iter().map(numbers).collect()
    }

    fn collect(&self, out: &mut Collector<'_>) {
        xref::collect(out, out.function());
    }

    fn engine(&self, game: &Catalogue<'_>, role: Role, subject: &Subject) -> Engine {
        engine::does(game.memo(|| Services::of(game.data)), role, subject)
    }

    fn sides(&self, data: &GameData, source: usize) -> Option<String> {
        let atlas = Installation::of(data).atlas.as_ref()?;
        let map = atlas.maps().get(source)?;
        let sign = |cell: u8, way| match (
            atlas.barrier(map.number, cell, way),
            Side::of(map.walls[usize::from(cell)], way),
        ) {
            (Some(Barrier::Terrain(Terrain::Mountain)), _) => '^',
            (Some(Barrier::Terrain(Terrain::Forest)), _) => '&',
            (Some(Barrier::Terrain(_)), _) => '~',
            (Some(_), Side::Open) => '!',
            (Some(_), Side::Door) => 'D',
            (Some(_), _) => '|',
            (None, side) if side == Side::Open || map.is_outdoors() => ' ',
            (None, Side::Door) => 'd',
            (None, _) => ':',
        };
        Some((0..=255).flat_map(|cell| Facing::ALL.map(|way| sign(cell, way))).collect())
    }

    fn cells(&self, data: &GameData, source: usize) -> Vec<Cell> {
        let cell =
            |TriggerRow { x, y, facings, script }| Cell { x, y, facings, script: script.into() };
        data.record(source).iter().flat_map(trigger_rows).map(cell).collect()
    }
}
