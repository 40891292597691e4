//! MM2 statements, tests and exits as Rust.

use evrecomp_runtime::Offset;
use evrecomp_runtime::mm2::compiled::{Trait, Who};
use evrecomp_runtime::mm2::{Field, Item, Request, Variable};

use crate::config::Kind;
use crate::emit::{Expr, Layout, Scope, Syntax, absolute};
use crate::games::mm2::dialect::*;
use crate::ir::Statement;
use crate::{call, code, s};

const CLASSES: [&str; 8] =
    ["knight", "paladin", "archer", "cleric", "sorcerer", "robber", "ninja", "barbarian"];

pub struct Mm2Syntax<'a, 'n> {
    pub scope: &'a mut Scope<'n>,
}

impl Mm2Syntax<'_, '_> {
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

    fn expression(&mut self, expression: &Expression, at: Offset) -> Expr {
        match *expression {
            Expression::Zero => 0.into(),
            Expression::Variable(variable) => s!("variable", self.variable(variable)),
            Expression::Roll(high) => code![s!("roll", high), " as u8"],
            Expression::ReadByte { who: member, byte, mask } => {
                let read = match byte {
                    MemberByte::Record(byte) => s!("read_byte", at, who(member), byte),
                    MemberByte::Roster => s!("read_roster", at, who(member)),
                    MemberByte::Hireling => s!("read_hireling", at, who(member)),
                };
                if mask == 0xFF { code![read, "?"] } else { code![read, "? & ", bits(mask)] }
            }
            Expression::WriteByte { who: member, byte, keep, bits: given } => {
                let given = if let Given::Literal(given) = given { bits(given) } else { cond() };
                code![s!("write_byte", at, who(member), byte, bits(keep), given), "?"]
            }
            Expression::Adjust {
                subtract,
                who: member,
                field: changed,
                count,
                amount,
                or_cond,
            } => {
                let amount = if or_cond { s!("cond_or", amount) } else { amount.into() };
                let method = if subtract { "subtract" } else { "add" };
                code![s!(method, at, who(member), field(changed), count, amount), "?"]
            }
            Expression::AdjustRoster(member) => code![s!("adjust_roster", at, who(member)), "?"],
            Expression::CountItem(item) => s!("count_item", self.item(item)),
            Expression::GiveItem { item, charge, flag } => {
                let item = match item {
                    Given::Literal(item) => self.item(item).into(),
                    Given::Cond => call!("Item", cond()),
                };
                s!("give_item", item, charge, Expr::hex(flag))
            }
            Expression::TakeItem(item) => s!("take_item", self.item(item)),
            Expression::PayGold(amount) => s!("pay_gold", amount),
            Expression::PayGems(amount) => s!("pay_gems", amount),
            Expression::EraBetween(first, last) => s!("era_between", first, last),
            Expression::DayBetween(first, last) => code![s!("day_between", at, first, last), "?"],
            Expression::DayIsOdd(odd) => code![if odd { "" } else { "!" }, s!("day", at), "? & 1"],
            Expression::Party { every, which, ref values } => {
                let method = if every { "every_member" } else { "any_member" };
                s!(method, format!("Trait::{which:?}"), format!("&{values:?}"))
            }
            Expression::TypedIs(line) => s!("typed_is", Expr::bytes(&line)),
            Expression::CountSkill(skill) => s!("count_skill", skill),
        }
    }
}

impl Syntax<Mm2> for Mm2Syntax<'_, '_> {
    const RESULT: &'static str = "Outcome";

    fn statement(&mut self, &Statement { offset: at, ref op }: &Statement<Mm2>) -> Vec<Expr> {
        let code = match *op {
            Op::Trace => s!("trace", at),
            Op::Text(style, ref text) => s!("text", format!("TextStyle::{style:?}"), lines(text)),
            Op::Picture { id, place } => s!("picture", id, place),
            Op::Sound(sound) => s!("sound", sound),
            // It clears `cond` itself.
            Op::Cond(ref write @ Expression::WriteByte { .. }) => self.expression(write, at),
            Op::Cond(ref expression) => code![cond(), " = ", self.expression(expression, at)],
            Op::Threshold(least) => s!("clear_cond_below", least),
            Op::SetVariable(variable, value) => s!("set_variable", self.variable(variable), value),
            Op::SetCell { cell, wall, flags } => {
                s!("set_cell", cell & 15, cell >> 4, bits(wall), bits(flags))
            }
            Op::Loot { gold, gems, items } => {
                let item = |[item, charge, flag]: [u8; 3]| {
                    call!("", self.item(Item(item)), charge, Expr::hex(flag))
                };
                s!("leave_loot", gold, gems, Expr::array(Layout::Fit, items.map(item)))
            }
            Op::AddYears(years) => s!("add_years", years),
            Op::Teach { classes, index, bits: spells } => {
                code![s!("teach", at, Expr::array(Layout::Fit, classes), index, bits(spells)), "?"]
            }
            Op::Hurt(member, Given::Literal(damage)) => {
                code![s!("hurt", at, who(member), damage), "?"]
            }
            Op::Hurt(member, Given::Cond) => {
                code![s!("hurt", at, who(member), code![cond(), ".into()"]), "?"]
            }
        };
        vec![code.statement().remark(remark(op))]
    }

    fn test(&mut self, test: &Test, expected: bool) -> Expr {
        let (differs, not) =
            (if expected { " != " } else { " == " }, |negate| if negate { "!" } else { "" });
        match test {
            Test::Cond => code![cond(), differs, 0],
            Test::Won => code![Expr::member("won"), differs, 0],
            Test::WrongEra => code![Expr::member("era"), differs, Expr::member("gate")],
            Test::NobodyAble => code![not(expected), s!("anyone_able")],
            Test::Hook(path) => code![not(!expected), s!("hook", absolute(path))],
        }
    }

    fn key(&mut self, key: &std::convert::Infallible, _: Offset) -> Expr {
        match *key {}
    }

    fn pause(&mut self, request: &Request, _: Offset, resume: Expr) -> Expr {
        s!("wait", format!("Request::{request:?}"), resume)
    }

    fn exit(&mut self, exit: &Exit, at: Offset) -> Expr {
        match *exit {
            Exit::End => "Ok(Exit::End)".into(),
            Exit::Finish => s!("finish"),
            Exit::FinishForGood => s!("finish_for_good"),
            Exit::Travel { map, cell } => s!("travel", map, cell & 15, cell >> 4),
            Exit::TravelToRandomCell { map } => s!("travel_to_random_cell", map),
            Exit::TravelToRandomMap => s!("travel_to_random_map"),
            Exit::Fight { mode, monsters } => {
                s!("fight", Expr::hex(mode), Expr::array(Layout::Fill, monsters))
            }
            Exit::Service(selector) => {
                s!("service", bits(selector)).remark(Request::service_name(selector))
            }
            Exit::Overlay(record, script) => {
                let exit = call!("Exit::Overlay", format!("{record:?}"), script);
                call!("Ok", exit).remark(Some(format!("{record}_{script:02}")))
            }
            Exit::Fault(kind) => call!("Err", s!("fault", at, format!("FaultKind::{kind:?}"))),
        }
    }

    fn jump(&mut self, arm: Expr) -> Expr {
        call!("Ok", call!("Exit::Jump", arm))
    }
}

fn cond() -> Expr {
    Expr::member("cond")
}

fn who(who: Who) -> Expr {
    format!("Who::{who:?}").into()
}

fn bits(bits: u8) -> Expr {
    format!("{bits:#04x}").into()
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

/// A text, with a line of source for each line of a longer one.
fn lines(text: &str) -> Expr {
    if !text.trim_end().contains('\n') || text.len() < 40 {
        return Expr::string(text);
    }
    Expr::from("::core::concat!").call_in_rows(text.split_inclusive('\n').map(Expr::string))
}
