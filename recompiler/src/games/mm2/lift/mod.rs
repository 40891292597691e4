//! Gives each instruction that a script can reach its meaning in the IR.

pub mod dialect;

use dialect::*;
use evrecomp_runtime::Offset;
use evrecomp_runtime::mm2::{FaultKind, Request};

use super::decode::{Action, END_MARK, Instruction, Record, Selector, decode, skip};
use crate::ir::{BlockId, Builder, Condition, Function, Terminator};
use crate::pipeline::Instrumentation;

type Code = (Vec<Op>, Terminator<Mm2>);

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
    if record.is_gated(start) {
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
                let mut lifter = Lifter { builder, record, offset, instruction: &instruction };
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
    offset: Offset,
    instruction: &'a Instruction,
}

impl Lifter<'_> {
    fn action(&mut self) -> Code {
        let fight = |mode, ids: [u8; 10], more: [u8; 2]| {
            let monsters = std::array::from_fn(|i| if i < 10 { ids[i] } else { more[i - 10] });
            exit(Exit::Fight { mode, monsters })
        };
        match self.instruction.action {
            Action::Abort => exit(Exit::End),
            Action::Finish => exit(Exit::Finish),
            Action::ClearEvent => exit(Exit::FinishForGood),
            Action::Fight { monsters, extra, count } => fight(0x80, monsters, [extra, count]),
            Action::Encounter { monsters } => fight(0, monsters, [0, 0]),
            Action::Travel { to } => exit(Exit::Travel(to)),
            Action::Select { selector } => exit(match selector {
                Selector::Service(selector) => Exit::Service(selector),
                Selector::Overlay { record, script } => Exit::Overlay(record, script),
                Selector::Undefined => Exit::Fault(FaultKind::Selector),
            }),
            Action::WaitKey { animate } => self.wait(Request::Key { animate }),
            Action::YesNo { animate } => self.wait(Request::YesNo { animate }),
            Action::PickMember { animate } => self.wait(Request::Member { animate }),
            Action::ReadLine => self.wait(Request::Line),
            Action::Delay { time } => self.wait(Request::Delay { ticks: 7 * u16::from(time) + 1 }),
            Action::Pause { periods } => self.wait(Request::Pause { periods }),
            Action::SkipIf { count } => self.skip(Test::Cond, true, count),
            Action::SkipUnless { count } => self.skip(Test::Cond, false, count),
            Action::SkipIfWon { count } => self.skip(Test::Won, true, count),
            hurt @ Action::Hurt { .. } => {
                let next = self.then_next(Vec::new());
                let check = self.branch(Condition::test(Test::NobodyAble), exit(Exit::End), next);
                (vec![Op::Do(hurt)], check)
            }
            Action::ReadVariable { variable } | Action::WriteVariable { variable, .. }
                if !variable.exists() =>
            {
                fault(FaultKind::Variable)
            }
            Action::Text { style, number } => match self.record.string(number) {
                Some(text) => self.then_next(vec![Op::Text(style, text)]),
                None => fault(FaultKind::PastEnd),
            },
            action => self.then_next(vec![Op::Do(action)]),
        }
    }

    fn then_next(&mut self, ops: Vec<Op>) -> Code {
        (ops, Terminator::Goto(self.builder.command(self.instruction.next)))
    }

    fn wait(&mut self, request: Request) -> Code {
        (Vec::new(), self.builder.pause(request, self.instruction.next))
    }

    fn block(&mut self, (ops, terminator): Code) -> BlockId {
        self.builder.block(self.offset, ops, terminator)
    }

    fn branch(
        &mut self,
        condition: Condition<Test>,
        then: Code,
        otherwise: Code,
    ) -> Terminator<Mm2> {
        Terminator::Branch { condition, then: self.block(then), otherwise: self.block(otherwise) }
    }

    fn skip(&mut self, test: Test, expected: bool, count: u8) -> Code {
        let taken = match skip(self.record, self.instruction.next, count) {
            Ok(target) => (Vec::new(), Terminator::Goto(self.builder.command(target))),
            Err(kind) => fault(kind),
        };
        let next = self.then_next(Vec::new());
        (Vec::new(), self.branch(Condition::Test { test, expected }, taken, next))
    }
}
