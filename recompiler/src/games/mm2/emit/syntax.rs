//! MM2 statements, tests and exits as Rust.

use evrecomp_runtime::Offset;
use evrecomp_runtime::mm2::compiled::{Trait, Who};
use evrecomp_runtime::mm2::{Field, Item, LootItem, Request, Variable};

use crate::config::Kind;
use crate::emit::{Expr, Layout, Scope, Syntax, absolute};
use crate::games::mm2::decode::*;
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

    /// What an operand adds to the arguments of a call.
    fn arguments(&mut self, operand: Operand) -> Vec<Expr> {
        vec![match operand {
            Operand::Number(number) => number.into(),
            Operand::Amount(number) | Operand::Damage(Given::Literal(number)) => number.into(),
            Operand::Gold(number) | Operand::Sum(Sum { number, or_cond: false }) => number.into(),
            Operand::Sum(Sum { number, .. }) => s!("cond_or", number),
            Operand::Bits(byte) | Operand::BitsOrCond(Given::Literal(byte)) => bits(byte),
            Operand::Flag(flag) => Expr::hex(flag),
            Operand::Cell(cell) => return vec![(cell & 15).into(), (cell >> 4).into()],
            Operand::Item(item) | Operand::ItemOrCond(Given::Literal(item)) => {
                self.item(item).into()
            }
            Operand::Variable(variable) => self.variable(variable).into(),
            Operand::Who(member) => who(member),
            Operand::BitsOrCond(Given::Cond) => cond(),
            Operand::ItemOrCond(Given::Cond) => call!("Item", cond()),
            Operand::Damage(Given::Cond) => code![cond(), ".into()"],
            Operand::Days(Days::Between(first, last)) => return vec![first.into(), last.into()],
            Operand::Password(Some(line)) => Expr::bytes(&line),
            Operand::Spells(Spells { classes, index, bits: spells }) => {
                return vec![Expr::array(Layout::Fit, classes), index.into(), bits(spells)];
            }
            Operand::Loot(items) => {
                let slot = |LootItem { item, charge, flag }| {
                    call!("", self.item(item), charge, Expr::hex(flag))
                };
                Expr::array(Layout::Fit, items.map(slot))
            }
            _ => unreachable!("{operand:?} is resolved before the call is written"),
        }]
    }

    /// The call that the table gives an instruction, with `field` for its field if it has one.
    fn call(&mut self, action: &Action, at: Offset, field: Expr) -> Expr {
        let spec = action.spec();
        let operands = action.operands().into_iter().flat_map(|operand| match operand {
            Operand::Field(_) => vec![field.clone()],
            _ => self.arguments(operand),
        });
        let call = Expr::member(spec.name)
            .call(spec.can_fault.then(|| at.into()).into_iter().chain(operands));
        if spec.can_fault { code![call, "?"] } else { call }
    }

    fn expression(&mut self, action: &Action, at: Offset) -> Expr {
        match *action {
            Action::Roll { high } => code![s!("roll", high), " as u8"],
            Action::ReadField { who: member, field, mask } => {
                let read = match field.byte() {
                    Some(byte) => s!("read_byte", at, who(member), byte),
                    None if field.0 & 1 == 0 => s!("read_roster", at, who(member)),
                    None => s!("read_hireling", at, who(member)),
                };
                if matches!(mask, 0 | 0xFF) {
                    code![read, "?"]
                } else {
                    code![read, "? & ", bits(mask)]
                }
            }
            Action::WriteField { who: member, field, .. } => match field.byte() {
                Some(byte) => self.call(action, at, byte.into()),
                // The roster number cannot be written, but picking the target still has its effect.
                None => code![s!("write_byte", at, who(member), 0, bits(0xFF), bits(0)), "?"],
            },
            Action::Add { who: member, field: number, .. }
            | Action::Subtract { who: member, field: number, .. } => match number.summed() {
                Some(summed) => self.call(action, at, field(summed).into()),
                None => code![s!("adjust_roster", at, who(member)), "?"],
            },
            Action::DayIs { days: Days::Odd } => code![s!("day", at), "? & 1"],
            Action::DayIs { days: Days::Even } => code!["!", s!("day", at), "? & 1"],
            Action::PartyIs { test } => {
                let method = if test.every { "every_member" } else { "any_member" };
                s!(method, format!("Trait::{:?}", test.which), format!("&{:?}", test.values()))
            }
            Action::TypedIs { word: None } => 0.into(),
            _ => self.call(action, at, code![]),
        }
    }
}

impl Syntax<Mm2> for Mm2Syntax<'_, '_> {
    const RESULT: &'static str = "Outcome";

    fn statement(&mut self, &Statement { offset: at, ref op }: &Statement<Mm2>) -> Vec<Expr> {
        let code = match *op {
            Op::Trace => s!("trace", at),
            Op::Text(style, ref text) => s!("text", format!("TextStyle::{style:?}"), lines(text)),
            // These two set `cond` themselves.
            Op::Do(ref action @ (Action::WriteField { .. } | Action::Threshold { .. })) => {
                self.expression(action, at)
            }
            Op::Do(ref action) if action.spec().writes(Part::Cond) => {
                code![cond(), " = ", self.expression(action, at)]
            }
            Op::Do(ref action) => self.expression(action, at),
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
            Exit::Travel(Destination::Cell { map, cell }) => {
                s!("travel", map, cell & 15, cell >> 4)
            }
            Exit::Travel(Destination::AnywhereOn { map }) => s!("travel_to_random_cell", map),
            Exit::Travel(Destination::Anywhere) => s!("travel_to_random_map"),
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
        Op::Do(Action::Teach { spells }) => return classes(&spells.classes),
        Op::Do(Action::PartyIs { test }) if test.which == Trait::Class => {
            return classes(test.values());
        }
        Op::Do(Action::ReadField { field, .. } | Action::WriteField { field, .. }) => {
            field.byte()?
        }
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
