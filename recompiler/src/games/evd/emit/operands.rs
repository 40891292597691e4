//! EVD operands and assignments as Rust, by their symbols where they have any.

use evrecomp_runtime::Offset;
use evrecomp_runtime::evd::{CharacterWord, Flag, Inherit, Launch, StartMode, Trigger, Value};

use super::syntax::EvdSyntax;
use crate::config::Kind;
use crate::emit::Expr;
use crate::games::evd::Operator;
use crate::games::evd::dialect::{Destination, Expression, Source, Store};
use crate::{call, code, s};

impl EvdSyntax<'_, '_> {
    pub fn flag(&mut self, Flag(id): Flag) -> String {
        self.scope.constant(Kind::Flag, id).unwrap_or_else(|| format!("Flag({id})"))
    }

    pub fn value(&mut self, Value(id): Value) -> String {
        self.scope.constant(Kind::Value, id).unwrap_or_else(|| format!("Value({id})"))
    }

    fn local(&mut self, index: u8) -> Expr {
        let name = self.scope.constant(Kind::Value, 1000 + u32::from(index));
        Expr::member(format!("locals[{}]", name.unwrap_or_else(|| index.to_string())))
    }

    pub fn character(&mut self, word: CharacterWord) -> String {
        match (word, self.scope.constant(Kind::Character, word.0)) {
            (_, Some(named)) => format!("{named}.word()"),
            (CharacterWord::DEFAULT, _) => "CharacterWord::DEFAULT".into(),
            (CharacterWord::HERO, _) => "CharacterWord::HERO".into(),
            (CharacterWord(id), _) if id < CharacterWord::HERO.0 => format!("CharacterWord({id})"),
            (CharacterWord(code), _) => format!("CharacterWord({code:#x})"),
        }
    }

    pub fn launch(&mut self, Launch(mode, number, character): Launch) -> Expr {
        call!("Launch", start_mode(mode), number, character.map(|word| self.character(word)))
    }

    pub fn source(&mut self, source: Source, at: Offset) -> Expr {
        match source {
            Source::Literal(number) => number.into(),
            Source::Store(Store::Flags(first, count)) => s!("flags", self.flag(first), count),
            Source::Store(Store::Global(value)) => s!("value", self.value(value)),
            Source::Store(Store::Local(index)) => self.local(index),
            Source::Store(Store::Property(domain, word)) => {
                s!("read", at, format!("Domain::{domain:?}"), Expr::hex(word))
            }
            Source::Random => s!("random", at),
            Source::Waiting => s!("is_waiting"),
            Source::LastTest => s!("last_test"),
            Source::Refused => s!("duplicate_refused"),
            Source::Time(fields) => s!("time", format!("{fields:#06b}")),
            Source::SecondOfDay => s!("second_of_day"),
            Source::Engine { base, payload: [w0, w1] } => {
                s!("number", at, format!("{base:#04x}"), Expr::hex(w0), Expr::hex(w1))
            }
        }
    }

    /// One statement, or two.
    pub fn assignment(
        &mut self,
        destination: Destination,
        expression: Expression,
        at: Offset,
    ) -> Vec<Expr> {
        let (result, is_pure) = match expression {
            Expression::Read(source) => (self.source(source, at), source.is_pure()),
            Expression::Binary(left, operator, right) => (
                binary(self.source(left, at), operator, self.source(right, at)),
                left.is_pure() && right.is_pure(),
            ),
        };
        // A read that calls the host borrows the script, so it cannot be an argument of the write.
        let argument = if is_pure { result.clone() } else { "result".into() };
        let write = match (destination, expression) {
            (
                Destination::Store(Store::Local(index)),
                Expression::Binary(_, operator @ (Operator::And | Operator::Or), right),
            ) => {
                let operator = if operator == Operator::And { " &= " } else { " |= " };
                return vec![code![self.local(index), operator, self.source(right, at), ";"]];
            }
            (Destination::Store(Store::Local(index)), _) => {
                return vec![code![self.local(index), " = ", result, ";"]];
            }
            (
                Destination::Store(Store::Flags(flag, 1)),
                Expression::Read(Source::Literal(bits)),
            ) => {
                s!("set_flag", self.flag(flag), bits & 1 != 0)
            }
            (Destination::Store(Store::Flags(first, count)), _) => {
                s!("set_flags", self.flag(first), count, argument)
            }
            (Destination::Store(Store::Global(value)), _) => {
                s!("set_value", self.value(value), argument)
            }
            (Destination::Store(Store::Property(domain, word)), _) => {
                s!("write", at, format!("Domain::{domain:?}"), Expr::hex(word), argument)
            }
            (Destination::Component(vector, component), _) => {
                s!("set_component", format!("Vector::{vector:?}"), component, argument)
            }
        };
        let first = (!is_pure).then(|| code!["let result = ", result]);
        first.into_iter().chain([write]).map(Expr::statement).collect()
    }
}

fn binary(left: Expr, operator: Operator, right: Expr) -> Expr {
    match operator {
        Operator::Copy => right,
        Operator::Add => call!(code![left, ".wrapping_add"], right),
        Operator::Subtract => call!(code![left, ".wrapping_sub"], right),
        Operator::Multiply => call!(code![left, ".wrapping_mul"], right),
        Operator::Divide => call!("divide", left, right),
        Operator::Remainder => call!("remainder", left, right),
        Operator::And => Expr::chain("&", [left, right]),
        Operator::Or => Expr::chain("|", [left, right]),
    }
}

pub fn start_mode(mode: StartMode) -> String {
    let name = match mode {
        StartMode::EVENT => "EVENT",
        StartMode::ACT => "ACT",
        StartMode::MAP => "MAP",
        StartMode::SECOND_ACT => "SECOND_ACT",
        StartMode::SELECTION => "SELECTION",
        StartMode::KICK => "KICK",
        StartMode::TALK => "TALK",
        StartMode(other) => return format!("StartMode({other})"),
    };
    format!("StartMode::{name}")
}

pub fn trigger_kind(kind: u8) -> String {
    match kind {
        Trigger::TIMER => "Trigger::TIMER".into(),
        Trigger::FADE => "Trigger::FADE".into(),
        Trigger::DIALOGUE => "Trigger::DIALOGUE".into(),
        Trigger::MOVIE => "Trigger::MOVIE".into(),
        _ => format!("{kind:#04x}"),
    }
}

pub fn inheritance(inherit: Inherit) -> String {
    let named = ["CHARACTER", "OBJECT_NAME", "LOCALS", "VECTORS"].iter().enumerate();
    let named = named
        .filter(|(bit, _)| inherit.0 >> bit & 1 != 0)
        .map(|(_, name)| format!("Inherit::{name}"));
    let unknown = (inherit.0 > 0xF).then(|| format!("Inherit({:#x})", inherit.0 & !0xF));
    named
        .chain(unknown)
        .reduce(|all, next| format!("{all}.and({next})"))
        .unwrap_or_else(|| "Inherit::NOTHING".into())
}
