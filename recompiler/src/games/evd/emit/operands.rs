//! EVD operands and assignments as Rust, by their symbols where they have any.

use evrecomp_runtime::Offset;
use evrecomp_runtime::evd::{
    CharacterWord, Domain, Flag, Inherit, Launch, Query, StartMode, TriggerView, Value, buttons,
};

use super::syntax::EvdSyntax;
use super::views::with_spare;
use crate::emit::Expr;
use crate::games::evd::Operator;
use crate::games::evd::dialect::{Destination, Expression, Source, Store};
use crate::symbols::Kind;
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
        // A list may call character 0 nobody, but the word 0 is the script's own character.
        if word.code() != 0
            && word.0 >> 24 == 0
            && let Some(path) = self.scope.constant(Kind::Character, word.code())
        {
            return self.constants.character(&path, word.variant());
        }
        match word.0 {
            0 => "SELF".into(),
            0x26AC => "HERO".into(),
            code @ 0x26AD..=0x26B1 => format!("PARTY{}", code - 0x26AC),
            0x26B2 => "SPEAKER".into(),
            code @ 0x26E1..=0x26EA => format!("IN_LOCAL{}", code - 0x26E1),
            id @ ..0x26AC => format!("CharacterWord({id})"),
            code => format!("CharacterWord({code:#x})"),
        }
    }

    pub fn launch(&mut self, Launch(mode, number, character): Launch) -> Expr {
        let who = self.character(character.unwrap_or_default());
        // `SELF` stands for no word, which a schedule list's host can tell from the word 0.
        let is_usual = character != Some(CharacterWord::DEFAULT);
        match (mode, number, character) {
            (StartMode::EVENT, _, None) => call!("Launch::event", number),
            (StartMode::MAP, _, None) => call!("Launch::map", number),
            (StartMode::SELECTION, _, None) => call!("Launch::selection", number),
            (StartMode::ACT, ..) if is_usual => call!("Launch::act", who, number),
            (StartMode::SECOND_ACT, ..) if is_usual => call!("Launch::second_act", who, number),
            (StartMode::KICK, 0, _) if is_usual => call!("Launch::kick", who),
            (StartMode::TALK, 0, _) if is_usual => call!("Launch::talk", who),
            _ => call!("Launch", start_mode(mode), number, character.map(|_| who)),
        }
    }

    fn owner(&mut self, property: u32) -> String {
        self.character(CharacterWord(property & 0xFF_FFFF))
    }

    pub fn source(&mut self, source: Source, at: Offset) -> Expr {
        match source {
            Source::Literal(literal) => literal.into(),
            Source::Store(Store::Flags(first, count)) => s!("flags", self.flag(first), count),
            Source::Store(Store::Global(value)) => s!("value", self.value(value)),
            Source::Store(Store::Local(index)) => self.local(index),
            Source::Store(Store::Property(Domain::Character, word)) => {
                s!("property", at, self.owner(word), word >> 24)
            }
            Source::Store(Store::Property(Domain::Position, word)) => {
                s!("position", at, number(word & 0xFF_FFFF), word >> 24)
            }
            Source::Store(Store::Property(Domain::Item, word)) => {
                s!("item_property", at, number(word))
            }
            Source::Store(Store::Property(_, word)) => s!("system", at, number(word)),
            Source::Random => s!("random", at),
            Source::Waiting | Source::LastTest | Source::Refused => {
                call!("i32::from", status(source))
            }
            Source::Time(fields) => s!("time", clock_parts(fields)),
            Source::SecondOfDay => s!("second_of_day"),
            Source::Engine { base, payload } => {
                let (view, spare) = self.query_view(Query::new(base, payload));
                s!("number", at, with_spare(view, spare))
            }
        }
    }

    /// One statement, after one for each read that calls the host: such a read borrows the script,
    /// so it cannot be an argument of the write.
    pub fn assignment(&mut self, to: Destination, expression: Expression, at: Offset) -> Vec<Expr> {
        use {Destination::Store as To, Expression::*};
        let mut lines = Vec::new();
        let mut read = |syntax: &mut Self, source: Source, name: &str, is_free: bool| {
            let code = syntax.source(source, at);
            if is_free || source.is_pure() {
                return code;
            }
            lines.push(code!["let ", name, " = ", code]);
            name.into()
        };
        let write = match (to, expression) {
            (
                To(Store::Local(index)),
                Binary(_, operator @ (Operator::And | Operator::Or), right),
            ) => {
                let operator = if operator == Operator::And { " &= " } else { " |= " };
                code![self.local(index), operator, self.source(right, at)]
            }
            (To(Store::Flags(flag, 1)), Read(Source::Literal(bits))) => {
                s!("set_flag", self.flag(flag), bits & 1 != 0)
            }
            (
                To(Store::Global(value)),
                Binary(_, operator @ (Operator::Add | Operator::Subtract), by),
            ) if by.is_pure() => {
                let method = if operator == Operator::Add { "increase" } else { "decrease" };
                s!(method, self.value(value), self.source(by, at))
            }
            _ => {
                let is_free = matches!(to, To(Store::Local(_)));
                let result = match expression {
                    Read(source) => read(self, source, "number", is_free),
                    // The left side is read first, and only one of the two shows the offset.
                    Binary(left, operator, right) if left.is_pure() && !right.is_pure() => {
                        let code = binary(self.source(left, at), operator, self.source(right, at));
                        if is_free {
                            code
                        } else {
                            lines.push(code!["let number = ", code]);
                            "number".into()
                        }
                    }
                    Binary(left, operator, right) => {
                        let left = read(self, left, "old", false);
                        binary(left, operator, read(self, right, "number", false))
                    }
                };
                self.write(to, result, at)
            }
        };
        lines.into_iter().chain([write]).map(Expr::statement).collect()
    }

    fn write(&mut self, to: Destination, result: Expr, at: Offset) -> Expr {
        let store = match to {
            Destination::Store(store) => store,
            Destination::Component(vector, component) => {
                return s!("set_component", format!("Vector::{vector:?}"), component, result);
            }
        };
        match store {
            Store::Local(index) => code![self.local(index), " = ", result],
            Store::Flags(first, count) => s!("set_flags", self.flag(first), count, result),
            Store::Global(value) => s!("set_value", self.value(value), result),
            Store::Property(Domain::Character, word) => {
                s!("set_property", at, self.owner(word), word >> 24, result)
            }
            Store::Property(Domain::Item, word) => {
                s!("set_item_property", at, number(word), result)
            }
            // Lifting has made every write to a position that of a component.
            Store::Property(_, word) => s!("set_system", at, number(word), result),
        }
    }
}

/// A word of unknown meaning. Above a half it is likely packed, which shows in hexadecimal.
pub fn number(word: u32) -> Expr {
    if word < 0xFFFF { word.into() } else { Expr::hex(word) }
}

/// One of the slot's three read-only bits, as a `bool`.
pub fn status(source: Source) -> Expr {
    match source {
        Source::Waiting => s!("waiting"),
        Source::LastTest => s!("triggered"),
        _ => s!("refused"),
    }
}

/// The buttons of a mask by name, if they are few.
pub fn pad(mask: u16) -> Vec<String> {
    if mask.count_ones() > 4 {
        return vec![format!("{mask:#x}")];
    }
    let names = (0..).zip(buttons::NAMES).filter(|(bit, _)| mask >> bit & 1 != 0);
    names.map(|(_, name)| format!("buttons::{}", name.to_uppercase())).collect()
}

pub fn clock_parts(fields: u8) -> String {
    let parts = [(8, "DAYS"), (4, "HOURS"), (2, "MINUTES"), (1, "SECONDS")].into_iter();
    parts.filter(|part| fields & part.0 != 0).map(|part| part.1).collect::<Vec<_>>().join(" | ")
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
    match TriggerView::row(kind) {
        Some(row) => format!("Trigger::{}", row.name.to_uppercase()),
        None if kind == evrecomp_runtime::evd::Trigger::TIMER => "Trigger::TIMER".into(),
        None => kind.to_string(),
    }
}

pub fn inheritance(inherit: Inherit) -> Expr {
    let named = ["CHARACTER", "OBJECT_NAME", "LOCALS", "VECTORS"].iter().enumerate();
    let named = named
        .filter(|(bit, _)| inherit.0 >> bit & 1 != 0)
        .map(|(_, name)| format!("Inherit::{name}"));
    let unknown = (inherit.0 > 0xF).then(|| format!("Inherit({:#x})", inherit.0 & !0xF));
    Expr::chain("|", named.chain(unknown).map(Expr::from))
}
