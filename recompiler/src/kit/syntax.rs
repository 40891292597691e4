//! How the kit's statements and expressions are spelled in Rust.

use std::collections::BTreeMap;

use evrecomp_runtime::Offset;
use evrecomp_runtime::kit::table::{Kind, Table};

use super::code::{Alike, Call, Cell, Exit, Op, Store, Test, Value};
use super::names::symbol_kind;
use super::term::{Operator, Operator::*, Term};
use crate::emit::{Expr, Layout, Scope, Syntax, absolute};
use crate::ir::{Arm, Statement};
use crate::{call, code, s};

pub(super) struct KitSyntax<'a, 'b> {
    pub table: &'static Table,
    pub scope: &'a mut Scope<'b>,
    /// For each offset, the numbers that it has in the scripts that share it.
    pub constants: BTreeMap<Offset, Vec<Arm>>,
}

/// The constant for the `index`th number of an offset.
pub(super) fn constant_name(offset: Offset, index: usize) -> String {
    let suffix = if index == 0 { String::new() } else { format!("_{}", index + 1) };
    format!("AT_{:04X}{suffix}", offset.0)
}

impl KitSyntax<'_, '_> {
    /// The user's or the data's name for a number, or else the table's.
    fn name(&mut self, kind: &'static Kind, number: u32) -> Option<String> {
        let own = || Some(format!("{}::{}", kind.type_name, kind.name(number)?.name));
        self.scope.constant(symbol_kind(kind), number).or_else(own)
    }

    fn typed(&mut self, kind: Option<&'static Kind>, value: &Value) -> Expr {
        let Some(kind) = kind else { return self.number(value) };
        match value.number().and_then(|number| self.name(kind, number)) {
            Some(name) => name.into(),
            None => call!(kind.type_name, self.number(value)),
        }
    }

    /// A number that is stored in `beside`, or compared with it.
    fn akin(&mut self, beside: &Value, value: &Value) -> Expr {
        let name = match (beside, value) {
            (&Term::Leaf(Store::Cell(Cell { bank, number, .. })), &Term::Number(held)) => {
                let kind = self.table.banks[bank].name(number).and_then(|name| name.holds);
                kind.filter(|kind| held != 0 || kind.names.len() > 1)
                    .and_then(|kind| self.name(kind, held))
            }
            _ => None,
        };
        name.map_or_else(|| self.number(value), |name| code![name, ".0"])
    }

    fn store(&mut self, store: Store) -> Expr {
        match store {
            Store::Cell(Cell { bank, number, .. }) => {
                let place = self.typed(Some(self.table.banks[bank]), &number.into());
                code![Expr::SCRIPT, "[", place, "]"]
            }
            Store::Local(name) => Expr::member(format!("locals.{name}")),
            Store::Slot(depth) => Expr::member(format!("stack[{depth}]")),
            Store::Temporary(number) => format!("value_{}", number + 1).into(),
        }
    }

    /// A `u32` that can stand beside a comparison.
    fn number(&mut self, value: &Value) -> Expr {
        let (operator, [left, right]) = match value {
            Term::Number(number) => return (*number).into(),
            Term::Leaf(store) => return self.store(*store),
            _ if value.is_boolean() => return call!("u32::from", self.truth(value)),
            Term::Binary(operator, sides) => (*operator, &**sides),
        };
        if let Some(sign) = infix(value) {
            return Expr::chain(sign, [self.operand(left), self.right_side(operator, right)]);
        }
        let method = match operator {
            Add => ".wrapping_add",
            Subtract => ".wrapping_sub",
            _ => ".wrapping_mul",
        };
        call!(code![self.receiver(left), method], self.number(right))
    }

    /// A `u32` that can stand beside any operator.
    fn operand(&mut self, value: &Value) -> Expr {
        let code = self.number(value);
        if infix(value).is_some() { code!["(", code, ")"] } else { code }
    }

    /// An operand whose type is known without its surroundings.
    fn receiver(&mut self, value: &Value) -> Expr {
        value.number().map_or_else(|| self.operand(value), |number| format!("{number}_u32").into())
    }

    fn right_side(&mut self, operator: Operator, value: &Value) -> Expr {
        match (operator, value) {
            (BitAnd | BitOr | BitXor, &Term::Number(mask @ 10..)) => Expr::hex(mask),
            _ => self.operand(value),
        }
    }

    /// A `bool`: whether the value is not 0.
    fn truth(&mut self, value: &Value) -> Expr {
        let value = value.clone().truth();
        let Term::Binary(operator, sides) = &value else {
            return (value != Term::Number(0)).into();
        };
        let sign = match operator {
            Equal => "==",
            NotEqual => "!=",
            Less => "<",
            LessOrEqual => "<=",
            Greater => ">",
            GreaterOrEqual => ">=",
            _ => {
                let part = |side: &Value| match (side, self.truth(side)) {
                    (Term::Binary(inner @ (And | Or), _), code) if inner != operator => {
                        code!["(", code, ")"]
                    }
                    (_, code) => code,
                };
                let sign = if *operator == And { "&&" } else { "||" };
                return Expr::chain(sign, sides.iter().map(part).collect::<Vec<_>>());
            }
        };
        code![self.number(&sides[0]), " ", sign, " ", self.akin(&sides[0], &sides[1])]
    }

    fn call(&mut self, call: &Call, resume: Option<Expr>) -> Expr {
        let Call { command, arguments } = call;
        if !call.is_regular() {
            let arguments = Expr::slice(Layout::Fit, arguments.iter().map(|it| self.number(it)));
            return s!("call", format!("Command::{}", command.name), arguments);
        }
        let arguments = command.parameters.iter().zip(arguments);
        let arguments = arguments.map(|(&(_, kind), it)| self.typed(kind, it));
        Expr::member(command.name).call(arguments.chain(resume))
    }

    fn assignment(&mut self, store: Store, value: &Value) -> Expr {
        let (target, own) = (self.store(store), Term::Leaf(store));
        match (store, value, infix(value)) {
            (Store::Temporary(_), Term::Number(_), _) => {
                code!["let ", target, " = ", self.receiver(value)]
            }
            (Store::Temporary(_), ..) => code!["let ", target, " = ", self.number(value)],
            (_, Term::Binary(operator, sides), Some(sign)) if sides.contains(&own) => {
                let other = &sides[usize::from(sides[0] == own)];
                let other = if infix(other).is_some() {
                    self.number(other)
                } else {
                    self.right_side(*operator, other)
                };
                code![target, " ", sign, "= ", other]
            }
            _ => code![target, " = ", self.akin(&own, value)],
        }
    }
}

/// The sign of an arithmetic operation that cannot overflow. Each is commutative.
fn infix(value: &Value) -> Option<&'static str> {
    match value {
        Term::Binary(BitAnd, _) => Some("&"),
        Term::Binary(BitOr, _) => Some("|"),
        Term::Binary(BitXor, _) => Some("^"),
        Term::Binary(Add, _) if value.max_value() < u32::MAX => Some("+"),
        Term::Binary(Multiply, _) if value.max_value() < u32::MAX => Some("*"),
        _ => None,
    }
}

impl<D: Alike> Syntax<D> for KitSyntax<'_, '_> {
    const RESULT: &'static str = "Exit";

    fn statement(&mut self, statement: &Statement<D>) -> Vec<Expr> {
        let line = match &statement.op {
            Op::Set(store, value) => self.assignment(*store, value),
            Op::Call(call, None) => self.call(call, None),
            Op::Call(call, Some(store)) => {
                code!["let ", self.store(*store), " = ", self.call(call, None)]
            }
            Op::Trace => s!("trace", statement.offset),
            Op::Restart => unreachable!("a pass has made it an exit"),
        };
        vec![line.statement()]
    }

    fn test(&mut self, test: &Test, expected: bool) -> Expr {
        match test {
            Test::Holds(value) if expected => self.truth(value),
            Test::Holds(value) => self.truth(&value.clone().negated()),
            Test::Suspends(call) if call.is_regular() => {
                code![if expected { "" } else { "!" }, self.call(call, None), ".suspends()"]
            }
            Test::Suspends(call) => {
                code![self.call(call, None), if expected { " != 0" } else { " == 0" }]
            }
            Test::Hook(path) => {
                let sign = if expected { " == " } else { " != " };
                code![call!(absolute(path), Expr::SCRIPT), sign, "Hook::Run"]
            }
        }
    }

    fn key(&mut self, key: &Value, _: Offset) -> Expr {
        self.number(key)
    }

    fn pause(&mut self, pause: &Option<Call>, _: Offset, resume: Expr) -> Expr {
        match pause {
            Some(call) => self.call(call, Some(resume)),
            None => s!("suspend", resume),
        }
    }

    fn exit(&mut self, exit: &Exit, _: Offset) -> Expr {
        match exit {
            Exit::End => "Exit::End".into(),
            Exit::Restart => "Exit::Restart".into(),
            Exit::Fault(cause, at) => call!("Exit::Fault", format!("Cause::{cause:?}"), *at),
        }
    }

    fn jump(&mut self, arm: Expr) -> Expr {
        call!("Exit::Jump", arm)
    }

    fn arm(&mut self, arm: Arm, offset: Offset) -> String {
        if arm != Arm(0) && self.constants.get(&offset).is_none_or(|arms| !arms.contains(&arm)) {
            self.constants.entry(offset).or_default().push(arm);
        }
        Syntax::<D>::mention(self, arm, offset)
    }

    fn mention(&mut self, arm: Arm, offset: Offset) -> String {
        let mut known = self.constants.get(&offset).into_iter().flatten();
        match arm {
            Arm(0) => "START".into(),
            _ => constant_name(offset, known.position(|&known| known == arm).unwrap_or(0)),
        }
    }
}
