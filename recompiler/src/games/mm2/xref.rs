//! What an MM2 script refers to.

use evrecomp_runtime::mm2::Variable;

use super::decode::{Action, Given, Operand, Part, Use};
use super::dialect::{Exit, Mm2, Op};
use super::engine::QUEST_BYTES;
use crate::config::Kind;
use crate::ir::{Function, Terminator};
use crate::tools::inspect::xref::{Certainty, Collector, Role, Subject};

pub(crate) fn collect(out: &mut Collector<'_>, function: &Function<Mm2>) {
    for block in &function.blocks {
        out.offset = block.offset;
        block.statements.iter().for_each(|statement| operation(out, &statement.op));
        if let Terminator::Return(Exit::Overlay(record, number)) = block.terminator
            && let Some(script) = out.game.pooled(record.0.into(), number)
        {
            out.add(Role::Chains, Subject::Script(script), Certainty::Certain);
        }
    }
}

fn operation(out: &mut Collector<'_>, op: &Op) {
    match op {
        Op::Text(_, text) => out.add(Role::Shows, Subject::Text(text.clone()), Certainty::Certain),
        Op::Do(action) => instruction(out, action),
        Op::Trace => {}
    }
}

/// The single bits of a member's record that an instruction tests or changes.
fn bits(out: &mut Collector<'_>, action: &Action) {
    let mut add = |role, byte: Option<u8>, mask: u8| {
        for (byte, bit) in
            (0..8).filter(|bit| mask >> bit & 1 != 0).filter_map(|it| byte.zip(Some(it)))
        {
            out.number(role, Kind::Bit, u32::from(byte) * 8 + bit);
        }
    };
    match *action {
        Action::ReadField { field, mask, .. } => {
            add(Role::Tests, field.byte(), if mask == 0 { 0xFF } else { mask })
        }
        Action::WriteField { field, keep, bits: Given::Literal(bits), .. } => {
            add(Role::Sets, field.byte(), bits);
            add(Role::Clears, field.byte(), !keep & !bits);
        }
        Action::WriteField { field, .. } => add(Role::Writes, field.byte(), 0xFF),
        // A quest byte can serve as a counter.
        Action::Add { field, .. } | Action::Subtract { field, .. } => {
            let byte = field.summed().map(|it| it.base).filter(|byte| QUEST_BYTES.contains(byte));
            add(Role::Writes, byte, 0xFF);
            add(Role::Tests, byte.filter(|_| matches!(action, Action::Subtract { .. })), 0xFF);
        }
        _ => {}
    }
}

/// Each operand that names something, with what the table says is done to things of its kind.
fn instruction(out: &mut Collector<'_>, action: &Action) {
    bits(out, action);
    for &(usage, part) in action.spec().effects {
        let role = match usage {
            Use::Reads => Role::Reads,
            Use::Writes if matches!(action, Action::WriteVariable { number: 0, .. }) => {
                Role::Resets
            }
            Use::Writes => Role::Writes,
            Use::Gives => Role::Gives,
            Use::Takes => Role::Takes,
        };
        for operand in action.operands() {
            match (part, operand) {
                (Part::Era, _) => out.number(role, Kind::Variable, Variable::ERA.0),
                (Part::Variable, Operand::Variable(id)) => out.number(role, Kind::Variable, id.0),
                (Part::Items, Operand::Item(item) | Operand::ItemOrCond(Given::Literal(item))) => {
                    out.number(role, Kind::Item, item.0)
                }
                (Part::Items, Operand::ItemOrCond(Given::Cond)) => {
                    out.any(role, Kind::Item, "the item is whatever cond holds")
                }
                (Part::Items, Operand::Loot(slots)) => {
                    let items = slots.iter().filter(|slot| slot.item.0 != 0);
                    items.for_each(|slot| out.number(role, Kind::Item, slot.item.0));
                }
                (Part::Typed, Operand::Password(Some(letters))) => {
                    let word = String::from_utf8_lossy(letters.trim_ascii_end()).into();
                    out.add(Role::Tests, Subject::Text(word), Certainty::Certain)
                }
                _ => {}
            }
        }
    }
}
