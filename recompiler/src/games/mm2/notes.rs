//! Each MM2 statement as an explanation shows it: its assembly, and what it reads.

use evrecomp_runtime::explain::Tested;
use evrecomp_runtime::mm2::explain::*;
use evrecomp_runtime::mm2::{Field, Member, Named, Variable, Who};

use super::decode::{Given, Operand, Part, Sum, Use};
use super::names::BYTE;
use super::{Action, END_MARK, decode};
use crate::game::{GameData, Note, Notes};
use crate::symbols::{Kind, Symbols};
use crate::tools::asm::{LineKind, listing};

pub fn notes(data: &GameData, source: usize, symbols: &Symbols) -> Notes {
    let mut notes = Notes::new();
    let Some(record) = data.record(source) else { return notes };
    for line in listing(data.game, &data.sources[source], symbols) {
        let offset = line.offset.filter(|_| line.kind == LineKind::Command);
        let Some((offset, found)) = offset.and_then(|at| Some((at, decode(&record, at)?))) else {
            continue;
        };
        let mut note = Note::new(&line.text);
        add_reads(&mut note, &found.action, symbols);
        notes.insert(offset, note);
        if decode(&record, found.next).is_some_and(|next| next.opcode == END_MARK) {
            notes
                .insert(found.next, Note { is_written: false, ..Note::new("(end of the script)") });
        }
    }
    notes
}

fn add_reads(note: &mut Note, action: &Action, symbols: &Symbols) {
    use Action::*;
    note.is_test = matches!(action, SkipIf { .. } | SkipUnless { .. } | SkipIfWon { .. });
    let named = |kind, id: u8, plain| symbols.name(kind, id.into()).map_or(plain, String::from);
    let or_own = |own: Option<&str>, plain| own.map_or(plain, str::to_lowercase);
    let number =
        |kind, field: Field| Tested(kind, u32::from(field.width) << 8 | u32::from(field.base));
    let byte = |at: u8| {
        (
            named(BYTE, at, or_own(Field::at(at, 1).name(), format!("byte {at}"))),
            number(EACH, Field::at(at, 1)),
        )
    };
    let plain = |name: &str, kind| (name.to_owned(), Tested(kind, 0));
    let parts = action.spec().effects.iter().filter(|it| matches!(it.0, Use::Reads | Use::Takes));
    let of_parts = parts.filter_map(|&(_, part)| match (part, *action) {
        (Part::Cond, _) => Some(plain("cond", COND)),
        (Part::Won, _) => Some(plain("won", WON)),
        (Part::Day, _) => Some(plain("day", DAY)),
        (Part::Typed, _) => Some(plain("typed", TYPED)),
        (Part::Era, _) => Some(("era".into(), Tested(VARIABLE, Variable::ERA.0.into()))),
        (_, ReadVariable { variable: variable @ Variable(id) }) if variable.exists() => Some((
            named(Kind::Variable, id, or_own(variable.name(), format!("var[{id:#04x}]"))),
            Tested(VARIABLE, id.into()),
        )),
        (_, CountItem { item } | TakeItem { item }) => {
            let name = named(Kind::Item, item.0, format!("item[{}]", item.0));
            Some((name, Tested(ITEM, item.0.into())))
        }
        (_, PayGold { .. }) => Some(("gold".into(), number(TOTAL, Field::GOLD))),
        (_, PayGems { .. }) => Some(("gems".into(), number(TOTAL, Field::GEMS))),
        (_, ReadField { field, .. }) => field.byte().map(byte),
        (_, Subtract { field, .. }) => field.summed().map(|it| ("each".into(), number(EACH, it))),
        (_, PartyIs { test }) => Some(byte(test.which as u8)),
        (_, CountSkill { .. }) => Some(byte(Member::SKILLS as u8)),
        _ => None,
    });
    let of_operands = action.operands().into_iter().filter_map(|operand| match operand {
        Operand::BitsOrCond(Given::Cond)
        | Operand::ItemOrCond(Given::Cond)
        | Operand::Damage(Given::Cond)
        | Operand::Sum(Sum { or_cond: true, .. }) => Some(plain("cond", COND)),
        Operand::Who(Who::Selected) => Some(plain("selected", SELECTED)),
        _ => None,
    });
    of_parts.chain(of_operands).for_each(|(name, tested)| note.add(name, tested));
}
