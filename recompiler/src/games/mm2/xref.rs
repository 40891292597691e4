//! What an MM2 script refers to.

use evrecomp_runtime::mm2::Variable;

use super::dialect::{Exit, Expression, Given, Mm2, Op};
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
        Op::SetVariable(variable, _) => out.number(Role::Writes, Kind::Variable, variable.0),
        Op::Loot { items, .. } => {
            let items = items.iter().filter(|slot| slot[0] != 0);
            items.for_each(|slot| out.number(Role::Gives, Kind::Item, slot[0]));
        }
        Op::Cond(expression) => match *expression {
            Expression::Variable(variable) => out.number(Role::Reads, Kind::Variable, variable.0),
            Expression::EraBetween(..) => out.number(Role::Reads, Kind::Variable, Variable::ERA.0),
            Expression::CountItem(item) => out.number(Role::Reads, Kind::Item, item.0),
            Expression::TakeItem(item) => out.number(Role::Takes, Kind::Item, item.0),
            Expression::GiveItem { item: Given::Literal(item), .. } => {
                out.number(Role::Gives, Kind::Item, item.0)
            }
            Expression::GiveItem { item: Given::Cond, .. } => {
                out.any(Role::Gives, Kind::Item, "the item is whatever cond holds")
            }
            Expression::TypedIs(letters) => {
                let word = String::from_utf8_lossy(letters.trim_ascii_end()).into();
                out.add(Role::Tests, Subject::Text(word), Certainty::Certain)
            }
            _ => {}
        },
        _ => {}
    }
}
