//! What an MM2 script refers to.

use evrecomp_runtime::mm2::{Bits, Field, Named, Spell, Variable};

use super::decode::{Action, BitUse, Destination, Given, Operand, Part, Use};
use super::dialect::{Exit, Mm2, Op};
use super::engine::QUEST_BYTES;
use super::names::{BYTE, MAP, MONSTER, SERVICE, SKILL, SPELL, bit_ids};
use crate::config::Kind;
use crate::ir::{Function, Terminator};
use crate::tools::inspect::xref::{Certainty, Collector, Role, Subject};

pub(crate) fn collect(out: &mut Collector<'_>, function: &Function<Mm2>) {
    for block in &function.blocks {
        out.offset = block.offset;
        block.statements.iter().for_each(|statement| operation(out, &statement.op));
        if let Terminator::Return(exit) = &block.terminator {
            ending(out, exit);
        }
    }
}

fn ending(out: &mut Collector<'_>, exit: &Exit) {
    match *exit {
        Exit::Overlay(record, number) => {
            if let Some(script) = out.game.pooled(record.0.into(), number) {
                out.add(Role::Chains, Subject::Script(script), Certainty::Certain);
            }
        }
        Exit::Travel(Destination::Anywhere) => {
            // A roll can exceed its bound, which gives map 42.
            for map in (6..=16).chain(33..=42) {
                out.add(
                    Role::Sends,
                    Subject::Number(MAP, map),
                    Certainty::Possible("the map is picked at random"),
                );
            }
        }
        Exit::Travel(to) => to.map().into_iter().for_each(|map| out.number(Role::Sends, MAP, map)),
        Exit::Service(selector) => out.number(Role::Calls, SERVICE, selector),
        Exit::Fight { monsters: [ids @ .., more, count], .. } => {
            let present = ids.into_iter().chain((count > 0).then_some(more)).filter(|&id| id != 0);
            present.for_each(|id| out.number(Role::Fights, MONSTER, id));
        }
        _ => {}
    }
}

fn operation(out: &mut Collector<'_>, op: &Op) {
    match op {
        Op::Text(_, text) => out.add(Role::Shows, Subject::Text(text.clone()), Certainty::Certain),
        Op::Do(action) => {
            instruction(out, action);
            members(out, *action);
        }
        Op::Trace | Op::Explain(_) => {}
    }
}

/// Each operand that names something, with what the table says is done to things of its kind.
fn instruction(out: &mut Collector<'_>, action: &Action) {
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

/// The bytes and bits of the members' records, and the skills and spells in them.
fn members(out: &mut Collector<'_>, action: Action) {
    let (reads, writes, both) =
        (&[Role::Reads][..], &[Role::Writes][..], &[Role::Reads, Role::Writes][..]);
    let one = |byte| Field::at(byte, 1);
    let (roles, fields) = match action {
        Action::ReadField { field, .. } => (reads, Vec::from_iter(field.byte().map(one))),
        Action::WriteField { field, .. } => (writes, Vec::from_iter(field.byte().map(one))),
        Action::Add { field, .. } => (writes, Vec::from_iter(field.summed())),
        Action::Subtract { field, .. } => (both, Vec::from_iter(field.summed())),
        Action::PayGold { .. } => (both, vec![Field::GOLD]),
        Action::PayGems { .. } => (both, vec![Field::GEMS]),
        Action::Hurt { .. } => (writes, vec![Field::HIT_POINTS, Field::STATUS]),
        Action::PartyIs { test } => (reads, vec![one(test.which as u8)]),
        Action::CountSkill { skill } => {
            out.number(Role::Tests, SKILL, skill);
            (reads, vec![Field::SKILLS])
        }
        Action::Teach { spells } => {
            spells.each().for_each(|spell| out.number(Role::Gives, SPELL, spell.0));
            (writes, Vec::from_iter(spells.each().map(|spell| one(spell.bit().byte))))
        }
        _ => return,
    };
    for Field { base, width, .. } in fields {
        // A quest byte can serve as a counter.
        if matches!(action, Action::Add { .. } | Action::Subtract { .. })
            && QUEST_BYTES.contains(&base)
        {
            for &role in roles {
                let role = if role == Role::Reads { Role::Tests } else { role };
                bit_ids(one(base).into()).for_each(|id| out.number(role, Kind::Bit, id));
            }
        }
        // A wide number goes by its first byte, so a use of any part counts for that too.
        let wide = Field::NAMES
            .iter()
            .map(|it| it.1)
            .filter(|it| (it.base..it.base + it.width).contains(&base));
        for byte in (base..base + width).chain(wide.map(|wide| wide.base)) {
            roles.iter().for_each(|&role| out.number(role, BYTE, byte));
        }
    }
    for (what, bits) in action.bits() {
        let (role, for_spells) = match what {
            BitUse::Tests => (Role::Tests, Role::Tests),
            BitUse::Sets => (Role::Sets, Role::Gives),
            BitUse::Clears => (Role::Clears, Role::Takes),
            BitUse::Writes => (Role::Writes, Role::Writes),
        };
        bit_ids(bits).for_each(|id| out.number(role, Kind::Bit, id));
        let has = |bit: Bits| bit.byte == bits.byte && bit.mask & bits.mask != 0;
        for spell in Spell::all().filter(|spell| has(spell.bit())) {
            let reason = "a member's class decides which spell the bit is";
            out.add(for_spells, Subject::Number(SPELL, spell.0.into()), Certainty::Likely(reason));
        }
        if (what, bits.byte) == (BitUse::Sets, Field::SKILLS.byte) {
            let skills = [bits.mask & 15, bits.mask >> 4].into_iter().filter(|&skill| skill != 0);
            skills.for_each(|skill| out.number(Role::Gives, SKILL, skill));
        }
    }
}
