//! MM2 statements, tests and exits as Rust.

use evrecomp_runtime::Offset;
use evrecomp_runtime::mm2::compiled::{Trait, Who};
use evrecomp_runtime::mm2::{Field, Item, Request, Variable};
use proc_macro2::{Literal, TokenStream};
use quote::quote;

use crate::config::Kind;
use crate::emit::Names;
use crate::emit::function::Syntax;
use crate::emit::names::Scope;
use crate::emit::notes::Notes;
use crate::emit::tokens::{call, hex, ident, method, number, offset, parsed, variant};
use crate::frontend::mm2::dialect::*;
use crate::ir::{Arm, Statement};
use crate::planted::{Fault, planted};

const CLASSES: [&str; 8] =
    ["knight", "paladin", "archer", "cleric", "sorcerer", "robber", "ninja", "barbarian"];

pub struct Mm2Syntax<'a> {
    pub scope: Scope<'a>,
}

impl<'a> Mm2Syntax<'a> {
    pub fn new(names: &'a Names) -> Self {
        Mm2Syntax { scope: Scope::new(names) }
    }

    fn item(&mut self, item: Item) -> TokenStream {
        let id = number(item.0);
        self.scope.constant(Kind::Item, item.0).unwrap_or_else(|| quote!(Item(#id)))
    }

    fn variable(&mut self, variable: Variable) -> TokenStream {
        let id = hex(variable.0);
        let plain =
            if variable == Variable::ERA { quote!(Variable::ERA) } else { quote!(Variable(#id)) };
        self.scope.constant(Kind::Variable, variable.0).unwrap_or(plain)
    }

    fn expression(&mut self, expression: &Expression, at: TokenStream) -> TokenStream {
        let fallible = |call: TokenStream| quote!(#call?);
        match *expression {
            Expression::Zero => quote!(0),
            Expression::Variable(variable) => method("variable", [self.variable(variable)]),
            Expression::Roll(high) => {
                let roll = method("roll", [number(high)]);
                quote!(#roll as u8)
            }
            Expression::ReadByte { who: target, byte, mask } => {
                let read = match byte {
                    MemberByte::Record(byte) => {
                        method("read_byte", [at, who(target), number(byte)])
                    }
                    MemberByte::Roster => method("read_roster", [at, who(target)]),
                    MemberByte::Hireling => method("read_hireling", [at, who(target)]),
                };
                let mask = (mask != 0xFF).then(|| hex(mask)).map(|mask| quote!(& #mask));
                quote!(#read? #mask)
            }
            Expression::WriteByte { who: target, byte, keep, bits } => {
                let bits = if let Given::Literal(bits) = bits { hex(bits) } else { quote!(s.cond) };
                fallible(method("write_byte", [at, who(target), number(byte), hex(keep), bits]))
            }
            Expression::Adjust {
                subtract,
                who: target,
                field: changed,
                count,
                amount,
                or_cond,
            } => {
                let amount =
                    if or_cond { method("cond_or", [number(amount)]) } else { number(amount) };
                let arguments = [at, who(target), field(changed), number(count), amount];
                fallible(method(if subtract { "subtract" } else { "add" }, arguments))
            }
            Expression::AdjustRoster(target) => {
                fallible(method("adjust_roster", [at, who(target)]))
            }
            Expression::CountItem(item) => method("count_item", [self.item(item)]),
            Expression::GiveItem { item, charge, flag } => {
                let item = if let Given::Literal(item) = item {
                    self.item(item)
                } else {
                    quote!(Item(s.cond))
                };
                method("give_item", [item, number(charge), hex(flag)])
            }
            Expression::TakeItem(item) => method("take_item", [self.item(item)]),
            Expression::PayGold(amount) => method("pay_gold", [number(amount)]),
            Expression::PayGems(amount) => method("pay_gems", [number(amount)]),
            Expression::EraBetween(first, last) => {
                method("era_between", [number(first), number(last)])
            }
            Expression::DayBetween(first, last) => {
                fallible(method("day_between", [at, number(first), number(last)]))
            }
            Expression::DayIsOdd(true) => quote!(s.day(#at)? & 1),
            Expression::DayIsOdd(false) => quote!(!s.day(#at)? & 1),
            Expression::Party { every, which, ref values } => {
                let (which, values) = (variant(which), values.iter().map(|&value| number(value)));
                method(
                    if every { "every_member" } else { "any_member" },
                    [quote!(Trait::#which), quote!(&[#(#values),*])],
                )
            }
            Expression::TypedIs(line) => {
                let line = Literal::byte_string(&line);
                quote!(s.typed_is(#line))
            }
            Expression::CountSkill(skill) => method("count_skill", [number(skill)]),
        }
    }
}

impl Syntax<Mm2> for Mm2Syntax<'_> {
    const RESULT: &'static str = "Outcome";

    fn statement(
        &mut self,
        &Statement { offset: place, ref op }: &Statement<Mm2>,
        notes: &mut Notes,
    ) -> TokenStream {
        let at = offset(place);
        let code = match *op {
            Op::Trace => return quote!(s.trace(#at);),
            Op::Text(style, ref text) => {
                return notes.lines(text_lines(&format!("{style:?}"), text, place));
            }
            Op::Picture { id, place } => call("picture", [number(id), number(place)]),
            Op::Sound(sound) => call("sound", [number(sound)]),
            Op::Cond(ref expression) => {
                let expression = self.expression(expression, at);
                quote!(s.cond = #expression;)
            }
            Op::Threshold(0) => return quote!(),
            Op::Threshold(least) => call("clear_cond_below", [number(least)]),
            Op::SetVariable(variable, value) => {
                call("set_variable", [self.variable(variable), number(value)])
            }
            Op::SetCell { cell, wall, flags } => {
                call("set_cell", [number(cell & 15), number(cell >> 4), hex(wall), hex(flags)])
            }
            Op::Loot { gold, gems, items } => {
                let items = items.map(|[item, charge, flag]| {
                    let (item, charge, flag) = (self.item(Item(item)), number(charge), hex(flag));
                    quote!((#item, #charge, #flag))
                });
                call("leave_loot", [number(gold), number(gems), quote!([#(#items),*])])
            }
            Op::AddYears(years) => call("add_years", [number(years)]),
            Op::Teach { classes, index, bits } => {
                let classes = classes.map(number);
                let call = method("teach", [at, quote!([#(#classes),*]), number(index), hex(bits)]);
                quote!(#call?;)
            }
            Op::Hurt(target, damage) => {
                let damage = if let Given::Literal(damage) = damage {
                    number(damage)
                } else {
                    quote!(s.cond.into())
                };
                let call = method("hurt", [at, who(target), damage]);
                quote!(#call?;)
            }
        };
        let note = notes.on_next(
            &remark(op).map_or_else(|| place.to_string(), |remark| format!("{place} {remark}")),
        );
        quote!(#note #code)
    }

    fn test(&mut self, test: &Test, expected: bool, _: Offset) -> TokenStream {
        let (differs, not) =
            if expected { (quote!(!=), quote!()) } else { (quote!(==), quote!(!)) };
        match test {
            Test::Cond => quote!(s.cond #differs 0),
            Test::Won => quote!(s.won #differs 0),
            Test::WrongEra => quote!(s.era #differs s.gate),
            Test::NobodyAble if expected => quote!(!s.anyone_able()),
            Test::NobodyAble => quote!(s.anyone_able()),
            Test::Hook(path) => {
                let call = method("hook", [parsed(path)]);
                quote!(#not #call)
            }
        }
    }

    fn key(&mut self, key: &std::convert::Infallible, _: Offset) -> TokenStream {
        match *key {}
    }

    fn pause(&mut self, request: &Request, resume: Arm) -> TokenStream {
        method("wait", [parsed(&format!("Request::{request:?}")), number(resume.0)])
    }

    fn exit(&mut self, exit: &Exit, at: Offset) -> (TokenStream, Option<String>) {
        let result = match *exit {
            Exit::End => quote!(Ok(Exit::End)),
            Exit::Finish => quote!(s.finish()),
            Exit::FinishForGood => quote!(s.finish_for_good()),
            Exit::Travel { map, cell } => {
                let cell =
                    if planted(Fault::CoordinatesSwapped) { cell.rotate_left(4) } else { cell };
                method("travel", [number(map), number(cell & 15), number(cell >> 4)])
            }
            Exit::TravelToRandomCell { map } => method("travel_to_random_cell", [number(map)]),
            Exit::TravelToRandomMap => quote!(s.travel_to_random_map()),
            Exit::Fight { mode, monsters } => {
                let monsters = monsters.map(number);
                method("fight", [hex(mode), quote!([#(#monsters),*])])
            }
            Exit::Service(selector) => {
                return (
                    method("service", [hex(selector)]),
                    Request::service_name(selector).map(Into::into),
                );
            }
            Exit::Overlay(record, script) => {
                let (id, which) = (number(record.0), number(script));
                return (
                    quote!(Ok(Exit::Overlay(RecordId(#id), #which))),
                    Some(format!("{record}_{script:02}")),
                );
            }
            Exit::Fault(kind) => {
                let (at, kind) = (offset(at), variant(kind));
                quote!(Err(s.fault(#at, FaultKind::#kind)))
            }
        };
        (result, None)
    }

    fn jump(&mut self, arm: Arm) -> TokenStream {
        let arm = number(arm.0);
        quote!(Ok(Exit::Jump(#arm)))
    }
}

fn who(who: Who) -> TokenStream {
    parsed(&format!("Who::{who:?}"))
}

fn field(field: Field) -> TokenStream {
    let name = ident(match field {
        Field::GEMS => "GEMS",
        Field::HIT_POINTS => "HIT_POINTS",
        Field::EXPERIENCE => "EXPERIENCE",
        Field::GOLD => "GOLD",
        _ => return parsed(&format!("Field::at({}, {})", field.base, field.width)),
    });
    quote!(Field::#name)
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
        118.. => "quest flags",
        _ => return None,
    };
    Some(meaning.into())
}

/// A call that shows a text, with a line of source for each line of the text.
fn text_lines(style: &str, text: &str, at: Offset) -> Vec<String> {
    let quoted = |line: &str| Literal::string(line).to_string();
    let lines: Vec<_> = text.split_inclusive('\n').map(quoted).collect();
    if lines.len() < 2 || text.len() < 40 {
        return vec![format!("s.text(TextStyle::{style}, {}); // {at}", quoted(text))];
    }
    let opening = format!("s.text(TextStyle::{style}, concat!( // {at}");
    [opening]
        .into_iter()
        .chain(lines.iter().map(|line| format!("    {line},")))
        .chain(["));".into()])
        .collect()
}
