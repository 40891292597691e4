//! Might and Magic II: triggers, jumps to overlays and maps, texts and faults.

use std::collections::BTreeSet;
use std::path::Path;

use evrecomp_runtime::Offset;
use evrecomp_runtime::mm2::{RecordId, TextStyle};

use super::dialect::{Exit, Op};
use super::frontend::RECORD_COMMANDS;
use super::input::{EventCells, Installation, amiga};
use super::{Action, Entrance, Mm2, Record, Trigger};
use crate::input::{GameData, Source};
use crate::ir::Terminator;
use crate::pipeline::lifted;
use crate::tools::check::{Check, FAULT_HELP};
use crate::{Diagnostic, Game, Place, Severity};

const EVENT_BIT: u8 = 0x80;
const ALL_FACINGS: u8 = 0xF0;
/// The widest line that the game's own texts put in a panel.
const PANEL_COLUMNS: usize = 38;
/// The size of the engine's buffer for a text.
const TEXT_BYTES: usize = 235;

impl Check for Mm2 {
    fn warnings(&self, data: &GameData) -> Vec<Diagnostic> {
        warnings(data, Installation::of(data).event_cells.as_ref())
    }

    fn assembled(&self, bytes: &[u8], source: &Path, output: &Path) -> Vec<Diagnostic> {
        let Ok(records) = amiga::parse(bytes) else { return Vec::new() };
        let sources = RecordId::all().zip(records).map(|(id, record)| Source {
            name: id.to_string(),
            origin: source.display().to_string(),
            bytes: record.unwrap_or_default().into(),
        });
        let data = GameData::new(Game::Mm2, sources.collect());
        // The DOS pair's output is a folder.
        let output = if output.is_dir() { &output.join("event") } else { output };
        match [output, source].iter().find_map(|at| EventCells::beside(at).transpose()).transpose()
        {
            Ok(cells) => warnings(&data, cells.as_ref()),
            Err(unusable) => {
                let unusable = Diagnostic { severity: Severity::Warning, ..unusable };
                [vec![unusable], warnings(&data, None)].concat()
            }
        }
    }
}

fn warnings(data: &GameData, cells: Option<&EventCells>) -> Vec<Diagnostic> {
    let records = RecordId::all().map(|id| data.record(id.0.into())).collect();
    let mut checker = Checker { records, armed: BTreeSet::new() };
    let mut found: Vec<_> = RecordId::all().map(|id| checker.scripts(data, id)).collect();
    for (id, found) in RecordId::all().zip(&mut found) {
        found.extend(checker.triggers(id, cells));
    }
    let located = data.sources.iter().zip(found).flat_map(|(source, found)| {
        found.into_iter().map(|warning| warning.in_file(&source.origin))
    });
    located.collect()
}

struct Checker<'a> {
    records: Vec<Option<Record<'a>>>,
    /// The cells to which a script gives the event bit. An overlay's may do so on any map.
    armed: BTreeSet<(Option<RecordId>, u8)>,
}

impl Checker<'_> {
    fn record(&self, id: RecordId) -> Option<&Record<'_>> {
        self.records[usize::from(id.0)].as_ref()
    }

    fn has_script(&self, id: RecordId, number: u8) -> bool {
        self.record(id).is_some_and(|record| {
            matches!(record.entrance(number), Entrance::Script(start) if !record.is_empty_script(start))
        })
    }

    fn scripts(&mut self, data: &GameData, id: RecordId) -> Vec<Diagnostic> {
        if self.record(id).is_none() {
            let cause = format!("{id} ends before its scripts begin");
            return vec![Diagnostic::warning("fault", cause).help(FAULT_HELP)];
        }
        let (mut found, mut commands) = (Vec::new(), 0);
        for script in data.scripts_of(id.0.into()) {
            let mut in_script: Vec<(Offset, Diagnostic)> = Vec::new();
            let Ok(function) = lifted::<Mm2>(data, &script) else { break };
            commands += function.commands().count();
            if commands > RECORD_COMMANDS {
                break;
            }
            for block in &function.blocks {
                for statement in &block.statements {
                    match statement.op {
                        Op::Text(style, ref text) => in_script
                            .extend(oversize(style, text).map(|found| (statement.offset, found))),
                        Op::Do(Action::SetCell { cell, flags, .. }) if flags & EVENT_BIT != 0 => {
                            self.armed.insert(((!id.is_overlay()).then_some(id), cell));
                        }
                        _ => {}
                    }
                }
                if let Terminator::Return(exit) = &block.terminator {
                    in_script.extend(self.exit(id, exit).map(|found| (block.offset, found)));
                }
            }
            in_script.sort_by_key(|found| found.0);
            in_script.dedup();
            found.extend(in_script.into_iter().map(|(offset, warning)| {
                warning.in_script(&script.name).at(Place::Offset(offset.0 as u64))
            }));
        }
        found
    }

    fn exit(&self, from: RecordId, exit: &Exit) -> Option<Diagnostic> {
        let (code, cause, help) = match *exit {
            Exit::Fault(kind) => ("fault", format!("the script {kind}"), FAULT_HELP),
            Exit::Overlay(overlay, number) if from.is_overlay() => (
                "no-target",
                format!("{overlay}_{number:02} will not run: the game drops an overlay's jump"),
                "put its commands here, or jump to it from a map's script",
            ),
            Exit::Overlay(overlay, number) if !self.has_script(overlay, number) => (
                "no-target",
                format!("this goes on with script {number} of {overlay}, which has no such script"),
                "add that script, or change the number",
            ),
            Exit::Travel(to) => {
                let map = to.map().filter(|&map| map >= RecordId::MAPS)?;
                ("no-target", format!("there is no map {map} to travel to"), "use 0 to 59")
            }
            _ => return None,
        };
        Some(Diagnostic::warning(code, cause).help(help))
    }

    fn triggers(&self, id: RecordId, cells: Option<&EventCells>) -> Vec<Diagnostic> {
        let triggers = self.record(id).map_or(&[][..], |record| &record.triggers);
        let (mut found, mut taken) = (Vec::new(), [0; 256]);
        for (index, &Trigger { cell, script, facings }) in triggers.iter().enumerate() {
            let exists = self.has_script(id, script);
            let mut warn = |code, cause: String, help: &str| {
                let cause = format!("the trigger at {}, {} of {id} {cause}", cell & 15, cell >> 4);
                let warning = Diagnostic::warning(code, cause).help(help);
                let warning = warning.at(Place::Offset(3 * index as u64));
                found.push(warning.in_script(format!("{id}_{script:02}")));
            };
            // Script 0 is empty in every record, and keeps random encounters off a cell.
            if !exists && script != 0 {
                let cause = format!("runs script {script}, and the map has no such script");
                warn("no-target", cause, "add that script, or change the number");
            }
            let (facings, taken) = (facings & ALL_FACINGS, &mut taken[usize::from(cell)]);
            if facings == 0 {
                warn("dead-trigger", "never fires: it has no facing".into(), "give it one");
            } else if facings & !*taken == 0 {
                let cause = "never fires: earlier triggers of that cell have all its facings";
                let help = "only the first that fits runs; put the narrower trigger first";
                warn("dead-trigger", cause.into(), help);
            }
            *taken |= facings;
            let is_armed = [None, Some(id)].iter().any(|&map| self.armed.contains(&(map, cell)));
            if let Some(cells) = cells.filter(|cells| !is_armed && !cells.has(id, cell)) {
                let file = cells.path.display();
                let cause = format!("never fires: the cell has no event bit in {file}");
                let byte = 512 * usize::from(id.0) + 256 + usize::from(cell);
                let help = format!("set bit 7 of byte {byte:#x} there, or move the trigger");
                warn("dead-trigger", cause, &help);
            }
        }
        found
    }
}

fn oversize(style: TextStyle, text: &str) -> Option<Diagnostic> {
    let rows = match style {
        TextStyle::Line => Some(1),
        TextStyle::Panel => Some(4),
        TextStyle::TallPanel => Some(6),
        _ => None,
    };
    let (lines, widest) = (text.lines().count(), text.lines().map(str::len).max().unwrap_or(0));
    let cause = match rows {
        _ if text.len() > TEXT_BYTES => {
            format!("this text has {} bytes, and the game's buffer holds {TEXT_BYTES}", text.len())
        }
        Some(rows) if lines > rows => {
            format!("this text has {lines} lines, and its panel has room for {rows}")
        }
        Some(_) if widest > PANEL_COLUMNS => format!(
            "a line of this text has {widest} characters, and the game's own have at most \
             {PANEL_COLUMNS}"
        ),
        _ => return None,
    };
    let help = "shorten it, or show it in parts: `line` has 1 line, `panel` 4 and `tall_panel` 6";
    Some(Diagnostic::warning("text-size", cause).help(help))
}
