//! MM2 instructions as calls of the runtime's `Script`.

use evrecomp_runtime::Offset;
use evrecomp_runtime::mm2::*;

use super::operands::{Operands, class, mask, newtype, qualities, somebody, who};
use crate::emit::{Expr, Layout};
use crate::games::mm2::decode::{Action, Days, FieldNumber, Given, Sum};
use crate::games::mm2::dialect::Question;
use crate::{call, code, s};

fn cond() -> Expr {
    Expr::member("cond")
}

/// An amount, with its thousands set off from five digits on.
fn grouped(number: u32) -> Expr {
    match number {
        ..10_000 => number.into(),
        10_000..1_000_000 => format!("{}_{:03}", number / 1000, number % 1000).into(),
        _ => format!("{}_{:03}_{:03}", number / 1_000_000, number / 1000 % 1000, number % 1000)
            .into(),
    }
}

impl Operands<'_, '_> {
    /// A call that gives a `bool`, and leaves in `cond` what the instructions would.
    pub fn question(&mut self, question: Question, at: Offset) -> Expr {
        match question {
            Question::Has(target, bits, None) => s!("has", somebody(target, at), self.bits(bits)),
            Question::Has(target, bits, Some(least)) if least == bits.mask => {
                s!("has_all", somebody(target, at), self.bits(bits))
            }
            Question::Has(target, bits, Some(least)) => {
                s!("has_at_least", somebody(target, at), self.bits(bits), least)
            }
            Question::Between(target, Some(bits), first, last) => {
                s!("has_between", somebody(target, at), self.bits(bits), first, last)
            }
            Question::Between(target, None, first, last) => {
                s!("roster_between", somebody(target, at), first, last)
            }
            Question::IsHireling(target) => s!("is_hireling", somebody(target, at)),
            Question::Roster(target, least) => s!("roster_at_least", somebody(target, at), least),
            Question::Roll { high, least } => s!("rolls_at_least", high, least),
            Question::IsSet(variable) => s!("is_set", self.variable(variable)),
            Question::HasItem(item) => s!("has_item", self.item(item)),
            Question::HasSkill(skill) => s!("has_skill", self.skill(skill)),
            Question::Succeeds(action) => self.call(action, at),
        }
    }

    /// The statements of an instruction whose result is not tested at once.
    pub fn statements(&mut self, action: Action, at: Offset) -> Vec<Expr> {
        let number = match action {
            Action::Roll { high } => code![s!("roll", high), " as u8"],
            Action::ReadVariable { variable } => s!("variable", self.variable(variable)),
            Action::CountItem { item } => s!("count_item", self.item(item)),
            Action::CountSkill { skill } => s!("count_skill", self.skill(skill)),
            Action::TypedIs { word: None } => 0.into(),
            Action::ReadField { who: target, field, mask: bits } => {
                let read = match field.byte() {
                    Some(byte) => s!("read", somebody(target, at), self.byte(byte)),
                    None if field.0 & 1 == 0 => s!("read_roster", somebody(target, at)),
                    None => s!("read_hireling", somebody(target, at)),
                };
                if matches!(bits, 0 | 0xFF) { read } else { code![read, " & ", mask(bits)] }
            }
            Action::WriteField { who: target, field, keep, bits } => {
                return self.write(somebody(target, at), field, keep, bits);
            }
            Action::Teach { spells } if spells.each().next().is_some() => {
                return spells.each().map(|spell| s!("teach", self.spell(spell))).collect();
            }
            _ => return vec![self.call(action, at)],
        };
        vec![code![cond(), " = ", number]]
    }

    fn write(&mut self, target: Expr, field: FieldNumber, keep: u8, bits: Given<u8>) -> Vec<Expr> {
        // The roster number cannot be written, but picking the target still has its effect.
        let (byte, keep, bits) =
            field.byte().map_or((0, 0xFF, Given::Literal(0)), |byte| (byte, keep, bits));
        let field = Field::at(byte, 1);
        let Given::Literal(bits) = bits else {
            return vec![match keep {
                0 => s!("write", target, self.byte(byte), cond()),
                _ => s!("write_bits", target, self.byte(byte), mask(keep), cond()),
            }];
        };
        vec![match (field, keep) {
            (Field::STATUS, 0) => {
                s!("set_status", target, newtype("Status", Status(bits), mask(bits)))
            }
            (Field::SKILLS, 0xF0) if bits < 0x10 => s!("set_first_skill", target, self.skill(bits)),
            (Field::SKILLS, 0x0F) if bits & 15 == 0 => {
                s!("set_second_skill", target, self.skill(bits >> 4))
            }
            (_, 0) if byte < Field::STANDING.byte || bits == 0 => {
                s!("write", target, self.byte(byte), bits)
            }
            _ => {
                let changes = [("clear", !keep & !bits), ("set", bits)];
                let calls = changes
                    .into_iter()
                    .filter(|&(method, bits)| bits != 0 || method == "set" && keep == 0xFF);
                return calls
                    .map(|(method, bits)| s!(method, target.clone(), self.bits(field.bits(bits))))
                    .collect();
            }
        }]
    }

    fn sum(
        &mut self,
        method: &str,
        at: Offset,
        target: Who,
        field: FieldNumber,
        count: u8,
        amount: Sum,
    ) -> Expr {
        let Some(field) = field.summed() else {
            return code![s!("adjust_roster", at, who(target)), "?"];
        };
        let amount = if amount.or_cond {
            s!("cond_or", grouped(amount.number))
        } else {
            grouped(amount.number)
        };
        match field.width == if count == 3 { 4 } else { count } {
            true => s!(method, who(target), self.field(field), amount),
            false => code![
                s!(format!("{method}_bytes"), at, who(target), self.field(field), count, amount),
                "?"
            ],
        }
    }

    /// An instruction that is one call. If it has a result, the call stores that and gives a `bool`.
    fn call(&mut self, action: Action, at: Offset) -> Expr {
        let name = action.spec().name;
        match action {
            Action::Picture { id, place } => s!(name, id, place),
            Action::Sound { sound: number }
            | Action::AddYears { years: number }
            | Action::Threshold { least: number } => {
                s!(name, number)
            }
            Action::PayGold { amount } | Action::PayGems { amount } => {
                s!(name, grouped(amount.into()))
            }
            Action::TakeItem { item } => s!(name, self.item(item)),
            Action::GiveItem { item, charge, flag } => {
                let item = match item {
                    Given::Literal(item) => self.item(item),
                    Given::Cond => call!("Item", cond()),
                };
                s!(name, item, charge, flag)
            }
            Action::WriteVariable { variable, number } => s!(name, self.variable(variable), number),
            Action::Add { who, field, count, amount }
            | Action::Subtract { who, field, count, amount } => {
                self.sum(name, at, who, field, count, amount)
            }
            Action::SetCell { cell, walls, flags } => {
                s!(name, cell & 15, cell >> 4, mask(walls), mask(flags))
            }
            Action::EraBetween { first, last } if first == last => s!("era_is", first),
            Action::EraBetween { first, last } => s!(name, first, last),
            Action::DayIs { days: Days::Odd } => code![s!("day_is_odd", at), "?"],
            Action::DayIs { days: Days::Even } => code![s!("day_is_even", at), "?"],
            Action::DayIs { days: Days::Between(first, last) } => {
                code![s!(name, at, first, last), "?"]
            }
            Action::Loot { gold, gems, items } => {
                let count = items
                    .iter()
                    .rposition(|&slot| slot != LootItem::default())
                    .map_or(0, |last| last + 1);
                let slot = |it: &LootItem| call!("", self.item(it.item), it.charge, it.flag);
                s!(
                    name,
                    grouped(gold),
                    gems,
                    Expr::slice(Layout::Fit, items[..count].iter().map(slot))
                )
            }
            Action::PartyIs { test } if test.every => {
                s!("every_member", Expr::slice(Layout::Fit, qualities(&test)))
            }
            Action::PartyIs { test } => Expr::member("any_member").call(qualities(&test)),
            Action::Teach { spells } => {
                let classes = Expr::array(Layout::Fit, spells.classes.map(|id| class(Class(id))));
                code![s!("teach_bits", at, classes, spells.index, mask(spells.bits)), "?"]
            }
            Action::TypedIs { word: Some(line) } => {
                let length =
                    line.iter().rposition(|&letter| letter != b' ').map_or(0, |last| last + 1);
                s!(name, Expr::bytes(&line[..length]))
            }
            Action::Hurt { who: target, damage } => {
                let damage = match damage {
                    Given::Literal(damage) => damage.into(),
                    Given::Cond => code![cond(), ".into()"],
                };
                match target {
                    Who::Selected => code![s!("hurt_selected", at, damage), "?"],
                    _ => s!(name, who(target), damage),
                }
            }
            _ => unreachable!("{action:?} is no single call"),
        }
    }
}
