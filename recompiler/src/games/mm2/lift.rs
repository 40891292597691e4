//! Gives each instruction that a script can reach its meaning in the IR.

use evrecomp_runtime::Offset;
use evrecomp_runtime::mm2::compiled::{Trait, Who};
use evrecomp_runtime::mm2::{FaultKind, Field, Request, TextStyle};

use super::dialect::*;
use super::{Action, Instruction, Record, Selector, SkipIf, Undecodable, decode, skip};
use crate::ir::{BlockId, Builder, Condition, Function, Terminator};
use crate::pipeline::Instrumentation;

type Code = (Vec<Op>, Terminator<Mm2>);

const END_MARK: u8 = 0xFF;
/// A script that begins with this opcode tests the era itself, and passes the gate.
const ERA_TEST: u8 = 0x22;

/// The script whose first byte is at `start`, behind its era gate.
pub fn lift(
    record: &Record<'_>,
    start: Offset,
    instrumentation: &Instrumentation,
) -> Function<Mm2> {
    lift_until(record, start, instrumentation, &|_| false)
}

/// As [`lift`], but the script ends where it comes to an offset for which `stops` holds.
pub fn lift_until(
    record: &Record<'_>,
    start: Offset,
    instrumentation: &Instrumentation,
    stops: &dyn Fn(Offset) -> bool,
) -> Function<Mm2> {
    let mut builder = Builder::default();
    let mut entry = builder.command(start);
    if record.bytes[start.0 as usize] != ERA_TEST {
        let closed = builder.block(start, Vec::new(), Terminator::Return(Exit::End));
        let condition = Condition::test(Test::WrongEra);
        entry = builder.block(
            start,
            Vec::new(),
            Terminator::Branch { condition, then: closed, otherwise: entry },
        );
    }
    builder.enter_at(start, entry);
    builder.finish(|builder, offset| {
        let (mut ops, terminator) = match decode(record, offset) {
            _ if stops(offset) => exit(Exit::End),
            None => fault(FaultKind::PastEnd),
            // The first byte is not tested for the end mark, so there it is an invalid opcode.
            Some(instruction) if instruction.opcode == END_MARK && offset != start => {
                exit(Exit::Finish)
            }
            Some(instruction) => {
                let mut lifter = Lifter { builder, record, instruction: &instruction };
                let code = lifter.action();
                match instrumentation.hooks.get(&offset) {
                    Some(path) => {
                        let next = lifter.then_next(Vec::new());
                        (
                            Vec::new(),
                            lifter.branch(Condition::test(Test::Hook(path.clone())), next, code),
                        )
                    }
                    None => code,
                }
            }
        };
        if instrumentation.tracing {
            ops.insert(0, Op::Trace);
        }
        (ops, terminator)
    })
}

fn exit(exit: Exit) -> Code {
    (Vec::new(), Terminator::Return(exit))
}

fn fault(kind: FaultKind) -> Code {
    exit(Exit::Fault(kind))
}

struct Lifter<'a> {
    builder: &'a mut Builder<Mm2>,
    record: &'a Record<'a>,
    instruction: &'a Instruction,
}

impl Lifter<'_> {
    fn action(&mut self) -> Code {
        use TextStyle::*;
        let op = match self.instruction.action {
            Action::Invalid | Action::Abort => return exit(Exit::End),
            Action::Finish => return exit(Exit::Finish),
            Action::ClearEvent => return exit(Exit::FinishForGood),
            Action::Fight { mode, monsters } => return exit(Exit::Fight { mode, monsters }),
            Action::Travel { map, .. } if map & 0x40 != 0 => return exit(Exit::TravelToRandomMap),
            Action::Travel { map: map @ 0x80.., .. } => {
                return exit(Exit::TravelToRandomCell { map: map & 0x3F });
            }
            Action::Travel { map, cell } => return exit(Exit::Travel { map, cell }),
            Action::Select(selector) => {
                return exit(match Selector::decode(selector) {
                    Selector::Service(selector) => Exit::Service(selector),
                    Selector::Overlay { record, script } => Exit::Overlay(record, script),
                    Selector::Undefined => Exit::Fault(FaultKind::Selector),
                });
            }
            Action::WaitKey { animate } => return self.wait(Request::Key { animate }),
            Action::YesNo { animate } => return self.wait(Request::YesNo { animate }),
            Action::PickMember { animate } => return self.wait(Request::Member { animate }),
            Action::ReadLine => return self.wait(Request::Line),
            Action::Delay(n) => {
                let ticks = 7 * u16::from(n) + 1;
                return self.wait(Request::Delay { ticks });
            }
            Action::Pause(periods) => return self.wait(Request::Pause { periods }),
            Action::Skip { condition, count } => return self.skip(condition, count),
            Action::Hurt { who: target, damage } => {
                let next = self.then_next(Vec::new());
                let check = self.branch(Condition::test(Test::NobodyAble), exit(Exit::End), next);
                return (vec![Op::Hurt(who(target), given(target, damage))], check);
            }
            Action::ReadVariable(variable) | Action::WriteVariable(variable, _)
                if !variable.exists() =>
            {
                return fault(FaultKind::Variable);
            }
            Action::Text { style, string } => match self.record.string(string) {
                Some(text) => Op::Text(
                    [Line, Panel, TallPanel, Door, View, Sign][usize::from(style - 1)],
                    text,
                ),
                None => return fault(FaultKind::PastEnd),
            },
            Action::Picture { id, place } => Op::Picture { id, place },
            Action::Sound(sound) => Op::Sound(sound),
            Action::WriteVariable(variable, number) => Op::SetVariable(variable, number),
            Action::Threshold(least) => Op::Threshold(least),
            Action::SetCell { cell, wall, flags } => Op::SetCell { cell, wall, flags },
            Action::Loot { gold, gems, items } => Op::Loot { gold, gems, items },
            Action::AddYears(years) => Op::AddYears(years),
            Action::Teach { spells, bits } => {
                let classes = if spells & 0x80 != 0 { [3, 1] } else { [4, 2] };
                Op::Teach { classes, index: (spells & 0x7F).wrapping_sub(0x6E), bits }
            }
            Action::ReadVariable(variable) => Op::Cond(Expression::Variable(variable)),
            Action::Roll(high) => Op::Cond(Expression::Roll(high)),
            Action::ReadField { who, field, mask } => Op::Cond(read_field(who, field, mask)),
            Action::WriteField { who, field, keep, bits } => {
                Op::Cond(write_field(who, field, keep, bits))
            }
            Action::AdjustField { subtract, who, field, count, value } => {
                Op::Cond(adjust_field(subtract, who, field, count, value))
            }
            Action::CountItem(item) => Op::Cond(Expression::CountItem(item)),
            Action::GiveItem { mode, item, charge, flag } => {
                Op::Cond(Expression::GiveItem { item: given(mode, item), charge, flag })
            }
            Action::TakeItem(item) => Op::Cond(Expression::TakeItem(item)),
            Action::PayGold(amount) => Op::Cond(Expression::PayGold(amount)),
            Action::PayGems(amount) => Op::Cond(Expression::PayGems(amount)),
            Action::EraBetween(first, last) => Op::Cond(Expression::EraBetween(first, last)),
            Action::DayBetween(parity @ (0xB5 | 0xB6), _) => {
                Op::Cond(Expression::DayIsOdd(parity == 0xB5))
            }
            Action::DayBetween(first, last) => Op::Cond(Expression::DayBetween(first, last)),
            Action::PartyIs(a, b) => Op::Cond(party_is(a, b)),
            Action::TypedIs(key) => Op::Cond(typed_is(key)),
            Action::CountSkill(skill) => Op::Cond(Expression::CountSkill(skill)),
        };
        self.then_next(vec![op])
    }

    fn then_next(&mut self, ops: Vec<Op>) -> Code {
        (ops, Terminator::Goto(self.builder.command(self.instruction.next)))
    }

    fn wait(&mut self, request: Request) -> Code {
        (Vec::new(), self.builder.pause(request, self.instruction.next))
    }

    fn block(&mut self, (ops, terminator): Code) -> BlockId {
        self.builder.block(self.instruction.offset, ops, terminator)
    }

    fn branch(
        &mut self,
        condition: Condition<Test>,
        then: Code,
        otherwise: Code,
    ) -> Terminator<Mm2> {
        Terminator::Branch { condition, then: self.block(then), otherwise: self.block(otherwise) }
    }

    fn skip(&mut self, condition: SkipIf, count: u8) -> Code {
        let test = if condition == SkipIf::Won { Test::Won } else { Test::Cond };
        let taken = match skip(self.record, self.instruction.next, count) {
            Ok(target) => (Vec::new(), Terminator::Goto(self.builder.command(target))),
            Err(Undecodable::PastEnd) => fault(FaultKind::PastEnd),
            Err(Undecodable::NoLength) => fault(FaultKind::Skip),
        };
        let next = self.then_next(Vec::new());
        let condition = Condition::Test { test, expected: condition != SkipIf::CondFalse };
        (Vec::new(), self.branch(condition, taken, next))
    }
}

fn who(operand: u8) -> Who {
    match operand & 0x7F {
        0 => Who::Everyone,
        9 => Who::Selected,
        number => Who::Member(number),
    }
}

/// Bit 7 of `options` replaces the operand with the result register.
fn given<T>(options: u8, operand: T) -> Given<T> {
    if options & 0x80 != 0 { Given::Cond } else { Given::Literal(operand) }
}

fn read_field(target: u8, field: u8, mask: u8) -> Expression {
    let byte = match Field::from_number(field) {
        Some(field) => MemberByte::Record(field.byte),
        None if field & 0x7F == 0 => MemberByte::Roster,
        None => MemberByte::Hireling,
    };
    let mask = if mask == 0 { 0xFF } else { mask };
    Expression::ReadByte { who: who(target), byte, mask }
}

fn write_field(target: u8, field: u8, keep: u8, bits: u8) -> Expression {
    let who = who(target);
    match Field::from_number(field) {
        Some(field) => {
            Expression::WriteByte { who, byte: field.byte, keep, bits: given(target, bits) }
        }
        // The roster number cannot be written, but picking the target still has its effect.
        None => Expression::WriteByte { who, byte: 0, keep: 0xFF, bits: Given::Literal(0) },
    }
}

fn adjust_field(subtract: bool, target: u8, number: u8, count: u8, amount: u32) -> Expression {
    let Some(field) = Field::from_number(number) else {
        return Expression::AdjustRoster(who(target));
    };
    let field = if number & 0x80 != 0 { Field::at(field.byte, 1) } else { field };
    Expression::Adjust {
        subtract,
        who: who(target),
        field,
        count,
        amount,
        or_cond: target & 0x80 != 0,
    }
}

fn party_is(a: u8, b: u8) -> Expression {
    let which = match a {
        0x80.. => Trait::Race,
        0x40.. => Trait::Sex,
        _ => Trait::Class,
    };
    let mut values = vec![a & 0x0F];
    values.extend((a & 0xE0 == 0 && a & 0x0F != b & 0x0F).then_some(b & 0x0F));
    Expression::Party { every: a & 0x20 == 0, which, values }
}

fn typed_is(key: [u8; 10]) -> Expression {
    let letters: Result<Vec<u8>, _> =
        key.iter().map(|&k| (0x11A - u16::from(k)).try_into()).collect();
    letters
        .ok()
        .and_then(|letters| letters.try_into().ok())
        .map_or(Expression::Zero, Expression::TypedIs)
}
