//! MM2 statements, tests and exits as Rust.

use std::fmt::{self, Write};

use evrecomp_runtime::Offset;
use evrecomp_runtime::mm2::compiled::Trait;
use evrecomp_runtime::mm2::{Field, Item, Request, TextStyle, Variable};

use crate::config::Kind;
use crate::emit::function::Syntax;
use crate::emit::names::{Scope, absolute};
use crate::emit::{Names, list};
use crate::games::mm2::dialect::*;
use crate::ir::{Arm, Statement};

const CLASSES: [&str; 8] =
    ["knight", "paladin", "archer", "cleric", "sorcerer", "robber", "ninja", "barbarian"];

pub struct Mm2Syntax<'a> {
    pub scope: Scope<'a>,
}

impl<'a> Mm2Syntax<'a> {
    pub fn new(names: &'a Names) -> Self {
        Mm2Syntax { scope: Scope::new(names) }
    }

    fn item(&mut self, Item(id): Item) -> String {
        self.scope.constant(Kind::Item, id).unwrap_or_else(|| format!("Item({id})"))
    }

    fn variable(&mut self, variable: Variable) -> String {
        let plain = || {
            if variable == Variable::ERA {
                "Variable::ERA".into()
            } else {
                format!("Variable({:#04x})", variable.0)
            }
        };
        self.scope.constant(Kind::Variable, variable.0).unwrap_or_else(plain)
    }

    fn expression(&mut self, expression: &Expression, at: Offset) -> String {
        match *expression {
            Expression::Zero => "0".into(),
            Expression::Variable(variable) => format!("s.variable({})", self.variable(variable)),
            Expression::Roll(high) => format!("s.roll({high}) as u8"),
            Expression::ReadByte { who, byte, mask } => {
                let read = match byte {
                    MemberByte::Record(byte) => format!("s.read_byte({at}, Who::{who:?}, {byte})?"),
                    MemberByte::Roster => format!("s.read_roster({at}, Who::{who:?})?"),
                    MemberByte::Hireling => format!("s.read_hireling({at}, Who::{who:?})?"),
                };
                if mask == 0xFF { read } else { format!("{read} & {mask:#04x}") }
            }
            Expression::WriteByte { who, byte, keep, bits } => {
                let bits = if let Given::Literal(bits) = bits {
                    format!("{bits:#04x}")
                } else {
                    "s.cond".into()
                };
                format!("s.write_byte({at}, Who::{who:?}, {byte}, {keep:#04x}, {bits})?")
            }
            Expression::Adjust { subtract, who, field: changed, count, amount, or_cond } => {
                let amount =
                    if or_cond { format!("s.cond_or({amount})") } else { amount.to_string() };
                format!(
                    "s.{}({at}, Who::{who:?}, {}, {count}, {amount})?",
                    if subtract { "subtract" } else { "add" },
                    field(changed)
                )
            }
            Expression::AdjustRoster(who) => format!("s.adjust_roster({at}, Who::{who:?})?"),
            Expression::CountItem(item) => format!("s.count_item({})", self.item(item)),
            Expression::GiveItem { item, charge, flag } => {
                let item = if let Given::Literal(item) = item {
                    self.item(item)
                } else {
                    "Item(s.cond)".into()
                };
                format!("s.give_item({item}, {charge}, {flag:#x})")
            }
            Expression::TakeItem(item) => format!("s.take_item({})", self.item(item)),
            Expression::PayGold(amount) => format!("s.pay_gold({amount})"),
            Expression::PayGems(amount) => format!("s.pay_gems({amount})"),
            Expression::EraBetween(first, last) => format!("s.era_between({first}, {last})"),
            Expression::DayBetween(first, last) => format!("s.day_between({at}, {first}, {last})?"),
            Expression::DayIsOdd(odd) => format!("{}s.day({at})? & 1", if odd { "" } else { "!" }),
            Expression::Party { every, which, ref values } => {
                format!(
                    "s.{}_member(Trait::{which:?}, &{values:?})",
                    if every { "every" } else { "any" }
                )
            }
            Expression::TypedIs(line) => format!("s.typed_is(b\"{}\")", line.escape_ascii()),
            Expression::CountSkill(skill) => format!("s.count_skill({skill})"),
        }
    }
}

impl Syntax<Mm2> for Mm2Syntax<'_> {
    const RESULT: &'static str = "Outcome";

    fn statement(
        &mut self,
        &Statement { offset: at, ref op }: &Statement<Mm2>,
        out: &mut String,
    ) -> fmt::Result {
        let code = match *op {
            Op::Trace => return writeln!(out, "s.trace({at});"),
            Op::Text(style, ref text) => return write_text(style, text, at, out),
            Op::Picture { id, place } => format!("s.picture({id}, {place})"),
            Op::Sound(sound) => format!("s.sound({sound})"),
            // It clears `cond` itself.
            Op::Cond(ref write @ Expression::WriteByte { .. }) => self.expression(write, at),
            Op::Cond(ref expression) => format!("s.cond = {}", self.expression(expression, at)),
            Op::Threshold(least) => format!("s.clear_cond_below({least})"),
            Op::SetVariable(variable, value) => {
                format!("s.set_variable({}, {value})", self.variable(variable))
            }
            Op::SetCell { cell, wall, flags } => {
                format!("s.set_cell({}, {}, {wall:#04x}, {flags:#04x})", cell & 15, cell >> 4)
            }
            Op::Loot { gold, gems, items } => {
                let items = items.map(|[item, charge, flag]| {
                    format!("({}, {charge}, {flag:#x})", self.item(Item(item)))
                });
                format!("s.leave_loot({gold}, {gems}, [{}])", list(items))
            }
            Op::AddYears(years) => format!("s.add_years({years})"),
            Op::Teach { classes, index, bits } => {
                format!("s.teach({at}, {classes:?}, {index}, {bits:#04x})?")
            }
            Op::Hurt(who, Given::Literal(damage)) => {
                format!("s.hurt({at}, Who::{who:?}, {damage})?")
            }
            Op::Hurt(who, Given::Cond) => format!("s.hurt({at}, Who::{who:?}, s.cond.into())?"),
        };
        writeln!(
            out,
            "{code}; // {at}{}",
            remark(op).map(|remark| format!(" {remark}")).unwrap_or_default()
        )
    }

    fn test(&mut self, test: &Test, expected: bool) -> String {
        let (differs, not) =
            (if expected { "!=" } else { "==" }, |negate| if negate { "!" } else { "" });
        match test {
            Test::Cond => format!("s.cond {differs} 0"),
            Test::Won => format!("s.won {differs} 0"),
            Test::WrongEra => format!("s.era {differs} s.gate"),
            Test::NobodyAble => format!("{}s.anyone_able()", not(expected)),
            Test::Hook(path) => format!("{}s.hook({})", not(!expected), absolute(path)),
        }
    }

    fn key(&mut self, key: &std::convert::Infallible, _: Offset) -> String {
        match *key {}
    }

    fn pause(&mut self, request: &Request, resume: Arm) -> String {
        format!("s.wait(Request::{request:?}, {})", resume.0)
    }

    fn exit(&mut self, exit: &Exit, at: Offset) -> (String, Option<String>) {
        let result = match *exit {
            Exit::End => "Ok(Exit::End)".into(),
            Exit::Finish => "s.finish()".into(),
            Exit::FinishForGood => "s.finish_for_good()".into(),
            Exit::Travel { map, cell } => {
                format!("s.travel({map}, {}, {})", cell & 15, cell >> 4)
            }
            Exit::TravelToRandomCell { map } => format!("s.travel_to_random_cell({map})"),
            Exit::TravelToRandomMap => "s.travel_to_random_map()".into(),
            Exit::Fight { mode, monsters } => format!("s.fight({mode:#x}, {monsters:?})"),
            Exit::Service(selector) => {
                return (
                    format!("s.service({selector:#04x})"),
                    Request::service_name(selector).map(Into::into),
                );
            }
            Exit::Overlay(record, script) => {
                return (
                    format!("Ok(Exit::Overlay({record:?}, {script}))"),
                    Some(format!("{record}_{script:02}")),
                );
            }
            Exit::Fault(kind) => format!("Err(s.fault({at}, FaultKind::{kind:?}))"),
        };
        (result, None)
    }

    fn jump(&mut self, arm: Arm) -> String {
        format!("Ok(Exit::Jump({}))", arm.0)
    }
}

fn field(field: Field) -> String {
    match field {
        Field::GEMS => "Field::GEMS".into(),
        Field::HIT_POINTS => "Field::HIT_POINTS".into(),
        Field::EXPERIENCE => "Field::EXPERIENCE".into(),
        Field::GOLD => "Field::GOLD".into(),
        _ => format!("Field::at({}, {})", field.base, field.width),
    }
}

/// What the numbers in an operation stand for, where that is known.
fn remark(op: &Op) -> Option<String> {
    let classes = |classes: &[u8]| {
        let names: Option<Vec<_>> =
            classes.iter().map(|&class| CLASSES.get(usize::from(class)).copied()).collect();
        names.map(|names| names.join(" or "))
    };
    let byte = match *op {
        Op::Teach { classes: ref taught, .. } => return classes(taught),
        Op::Cond(Expression::Party { which: Trait::Class, ref values, .. }) => {
            return classes(values);
        }
        Op::Cond(
            Expression::ReadByte { byte: MemberByte::Record(byte), .. }
            | Expression::WriteByte { byte, .. },
        ) => byte,
        _ => return None,
    };
    let meaning = match byte {
        12 => "sex",
        14 => "race",
        15 => "class",
        38 => "status",
        40..=57 => "worn items",
        58..=75 => "pack",
        80 => "skills",
        81..=86 => "spells",
        92 | 93 => "gems",
        94 | 95 => "hit points",
        98..=101 => "experience",
        102..=105 => "gold",
        118.. => "quest flags",
        _ => return None,
    };
    Some(meaning.into())
}

/// Appends a call that shows a text, with a line of source for each line of a longer one.
fn write_text(style: TextStyle, text: &str, at: Offset, out: &mut String) -> fmt::Result {
    let quoted = proc_macro2::Literal::string;
    if !text.trim_end().contains('\n') || text.len() < 40 {
        return writeln!(out, "s.text(TextStyle::{style:?}, {}); // {at}", quoted(text));
    }
    writeln!(out, "s.text(TextStyle::{style:?}, ::core::concat!( // {at}")?;
    text.split_inclusive('\n').try_for_each(|line| writeln!(out, "    {},", quoted(line)))?;
    writeln!(out, "));")
}
