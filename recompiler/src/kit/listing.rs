//! A source as text: a line for each statement, with the instructions as `lift` named them.

use std::collections::{BTreeMap, BTreeSet};

use evrecomp_runtime::kit::table::Table;

use super::lift::Parsed;
use super::lifter::{Ending, Operand, Run};
use super::names::symbol_kind;
use super::{Kit, Language};
use crate::symbols::Symbols;
use crate::text::printable;
use crate::tools::asm::syntax::Printer;
use crate::tools::asm::{Assembly, Line, byte_lines, label};

impl<L: Language> Assembly for Kit<L> {
    fn disassemble(&self, bytes: &[u8], printer: &mut Printer<'_>) -> Option<Vec<Line>> {
        lines(&Self::parsed(bytes), printer.symbols)
    }
}

/// What no script reaches is listed as bytes.
fn lines(parsed: &Parsed<'_>, symbols: &Symbols) -> Option<Vec<Line>> {
    let (bytes, mut statements, mut targets) = (parsed.bytes, BTreeMap::new(), BTreeSet::new());
    for &(number, _) in &parsed.scripts {
        let mut see = |at, run: &Run| {
            let operands = run.instructions.iter().flat_map(|instruction| &instruction.1);
            targets.extend(operands.filter_map(|operand| match operand {
                Operand::Target(_, Ok(target)) => Some(*target),
                _ => None,
            }));
            statements
                .entry(at)
                .or_insert_with(|| (text(run, parsed.rules.table, symbols), run.next));
        };
        parsed.lift_with(number, &Default::default(), &mut see, &|_| false).ok()?;
    }
    let (mut lines, mut listed) = (Vec::new(), 0);
    for (at, (text, next)) in statements.into_iter().filter(|entry| entry.0 < bytes.len()) {
        lines.extend(byte_lines("byte", listed, bytes.get(listed..at).unwrap_or_default()));
        lines.extend(targets.contains(&at).then(|| Line::label(at)));
        lines.push(Line::at(at, printable(&text)));
        listed = listed.max(next);
    }
    lines.extend(byte_lines("byte", listed, bytes.get(listed..).unwrap_or_default()));
    Some(lines)
}

fn text(run: &Run, table: &Table, symbols: &Symbols) -> String {
    let operand = |operand: &Operand| match *operand {
        Operand::Number(number) => number.to_string(),
        Operand::Command(command) => command.name.into(),
        Operand::Cell(cell) => {
            let kind = table.banks[cell.bank];
            let own = || kind.name(cell.number).map(|name| name.name.to_lowercase());
            let name = symbols.name(symbol_kind(kind), cell.number).map(Into::into).or_else(own);
            name.unwrap_or_else(|| cell.number.to_string())
        }
        Operand::Target(key, target) => {
            let key = key.map(|key| format!("{key}:")).unwrap_or_default();
            key + &target.map_or_else(|_| "fault".into(), label)
        }
    };
    let instructions = run.instructions.iter().map(|(name, operands)| {
        operands.iter().map(operand).fold(name.to_string(), |text, operand| text + " " + &operand)
    });
    let text = instructions.collect::<Vec<_>>().join("; ");
    match run.ending {
        Ending::Fault(cause) => format!("{text}  # {cause}"),
        _ => text,
    }
}
