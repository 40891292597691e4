//! EVD operands and assignments as Rust, by their symbols where they have any.

use std::fmt::Display;

use evrecomp_runtime::Offset;
use evrecomp_runtime::evd::{CharacterWord, Flag, Inherit, Launch, StartMode, Trigger, Value};

use super::syntax::EvdSyntax;
use crate::config::Kind;
use crate::games::evd::Operator;
use crate::games::evd::dialect::{Destination, Expression, Source, Store};

impl EvdSyntax<'_> {
    pub fn flag(&mut self, Flag(id): Flag) -> String {
        self.scope.constant(Kind::Flag, id).unwrap_or_else(|| format!("Flag({id})"))
    }

    pub fn value(&mut self, Value(id): Value) -> String {
        self.scope.constant(Kind::Value, id).unwrap_or_else(|| format!("Value({id})"))
    }

    fn local(&mut self, index: u8) -> String {
        format!(
            "s.locals[{}]",
            self.scope
                .constant(Kind::Value, 1000 + u32::from(index))
                .unwrap_or_else(|| index.to_string())
        )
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

    pub fn launch(&mut self, Launch(mode, number, character): Launch) -> String {
        format!(
            "Launch({}, {number}, {})",
            start_mode(mode),
            optional(character.map(|word| self.character(word)))
        )
    }

    pub fn source(&mut self, source: Source, at: Offset) -> String {
        match source {
            Source::Literal(number) => number.to_string(),
            Source::Store(Store::Flags(first, count)) => {
                format!("s.flags({}, {count})", self.flag(first))
            }
            Source::Store(Store::Global(value)) => format!("s.value({})", self.value(value)),
            Source::Store(Store::Local(index)) => self.local(index),
            Source::Store(Store::Property(domain, word)) => {
                format!("s.read({at}, Domain::{domain:?}, {word:#x})")
            }
            Source::Random => format!("s.random({at})"),
            Source::Waiting => "s.is_waiting()".into(),
            Source::LastTest => "s.last_test()".into(),
            Source::Refused => "s.duplicate_refused()".into(),
            Source::Time(fields) => format!("s.time({fields:#06b})"),
            Source::SecondOfDay => "s.second_of_day()".into(),
            Source::Engine { base, payload: [w0, w1] } => {
                format!("s.number({at}, {base:#04x}, {w0:#x}, {w1:#x})")
            }
        }
    }

    pub fn assignment(
        &mut self,
        destination: Destination,
        expression: Expression,
        at: Offset,
    ) -> String {
        let (result, is_pure) = match expression {
            Expression::Read(source) => (self.source(source, at), source.is_pure()),
            Expression::Binary(left, operator, right) => (
                binary(self.source(left, at), operator, self.source(right, at)),
                left.is_pure() && right.is_pure(),
            ),
        };
        let call = match (destination, expression) {
            (
                Destination::Store(Store::Local(index)),
                Expression::Binary(_, operator @ (Operator::And | Operator::Or), right),
            ) => {
                let operator = if operator == Operator::And { "&=" } else { "|=" };
                return format!("{} {operator} {};", self.local(index), self.source(right, at));
            }
            (Destination::Store(Store::Local(index)), _) => {
                return format!("{} = {result};", self.local(index));
            }
            (
                Destination::Store(Store::Flags(flag, 1)),
                Expression::Read(Source::Literal(bits)),
            ) => {
                return format!("s.set_flag({}, {});", self.flag(flag), bits & 1 != 0);
            }
            (Destination::Store(Store::Flags(first, count)), _) => {
                format!("set_flags({}, {count}", self.flag(first))
            }
            (Destination::Store(Store::Global(value)), _) => {
                format!("set_value({}", self.value(value))
            }
            (Destination::Store(Store::Property(domain, word)), _) => {
                format!("write({at}, Domain::{domain:?}, {word:#x}")
            }
            (Destination::Component(vector, component), _) => {
                format!("set_component(Vector::{vector:?}, {component}")
            }
        };
        // A read that calls the host borrows the script, so it cannot be an argument of the write.
        if is_pure {
            format!("s.{call}, {result});")
        } else {
            format!("let result = {result};\ns.{call}, result);")
        }
    }
}

fn binary(left: String, operator: Operator, right: String) -> String {
    match operator {
        Operator::Copy => right,
        Operator::Add => format!("{left}.wrapping_add({right})"),
        Operator::Subtract => format!("{left}.wrapping_sub({right})"),
        Operator::Multiply => format!("{left}.wrapping_mul({right})"),
        Operator::Divide => format!("divide({left}, {right})"),
        Operator::Remainder => format!("remainder({left}, {right})"),
        Operator::And => format!("{left} & {right}"),
        Operator::Or => format!("{left} | {right}"),
    }
}

pub fn optional(code: Option<impl Display>) -> String {
    code.map_or_else(|| "None".into(), |code| format!("Some({code})"))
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
