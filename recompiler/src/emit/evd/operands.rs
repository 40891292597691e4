//! EVD operands and assignments as Rust, by their symbols where they have any.

use evrecomp_runtime::Offset;
use evrecomp_runtime::evd::{CharacterWord, Flag, Inherit, Launch, StartMode, Trigger, Value};
use proc_macro2::TokenStream;
use quote::quote;

use super::syntax::EvdSyntax;
use crate::config::Kind;
use crate::emit::tokens::{call, hex, ident, method, number, offset, parsed, variant};
use crate::frontend::evd::Operator;
use crate::frontend::evd::dialect::{Destination, Expression, Source, Store};

impl EvdSyntax<'_> {
    pub fn flag(&mut self, flag: Flag) -> TokenStream {
        let id = number(flag.0);
        self.scope.constant(Kind::Flag, flag.0).unwrap_or_else(|| quote!(Flag(#id)))
    }

    pub fn value(&mut self, value: Value) -> TokenStream {
        let id = number(value.0);
        self.scope.constant(Kind::Value, value.0).unwrap_or_else(|| quote!(Value(#id)))
    }

    fn local(&mut self, index: u8) -> TokenStream {
        self.scope.constant(Kind::Value, 1000 + u32::from(index)).unwrap_or_else(|| number(index))
    }

    pub fn character(&mut self, word: CharacterWord) -> TokenStream {
        let literal = if word.0 < CharacterWord::HERO.0 { number(word.0) } else { hex(word.0) };
        match word {
            CharacterWord::DEFAULT => quote!(CharacterWord::DEFAULT),
            CharacterWord::HERO => quote!(CharacterWord::HERO),
            _ => match self.scope.constant(Kind::Character, word.0) {
                Some(named) => quote!(#named.word()),
                None => quote!(CharacterWord(#literal)),
            },
        }
    }

    pub fn launch(&mut self, Launch(mode, script, character): Launch) -> TokenStream {
        let (mode, script) = (start_mode(mode), number(script));
        let character = optional(character.map(|word| self.character(word)));
        quote!(Launch(#mode, #script, #character))
    }

    pub fn source(&mut self, source: Source, at: Offset) -> TokenStream {
        match source {
            Source::Literal(literal) => number(literal),
            Source::Store(Store::Flags(first, count)) => {
                method("flags", [self.flag(first), number(count)])
            }
            Source::Store(Store::Global(value)) => method("value", [self.value(value)]),
            Source::Store(Store::Local(index)) => {
                let index = self.local(index);
                quote!(s.locals[#index])
            }
            Source::Store(Store::Property(domain, word)) => {
                let domain = variant(domain);
                method("read", [offset(at), quote!(Domain::#domain), hex(word)])
            }
            Source::Random => method("random", [offset(at)]),
            Source::Waiting => quote!(s.is_waiting()),
            Source::LastTest => quote!(s.last_test()),
            Source::Refused => quote!(s.duplicate_refused()),
            Source::Time(fields) => method("time", [parsed(&format!("{fields:#06b}"))]),
            Source::SecondOfDay => quote!(s.second_of_day()),
            Source::Engine { base, payload } => {
                method("number", [offset(at), hex(base), hex(payload[0]), hex(payload[1])])
            }
        }
    }

    pub fn assignment(
        &mut self,
        destination: Destination,
        expression: Expression,
        at: Offset,
    ) -> TokenStream {
        let (result, is_pure) = match expression {
            Expression::Read(source) => (self.source(source, at), source.is_pure()),
            Expression::Binary(left, operator, right) => (
                binary(self.source(left, at), operator, self.source(right, at)),
                left.is_pure() && right.is_pure(),
            ),
        };
        let store = match (destination, expression) {
            (Destination::Store(Store::Local(index)), _) => {
                let index = self.local(index);
                return match expression {
                    Expression::Binary(_, operator @ (Operator::And | Operator::Or), right) => {
                        let (operator, right) = (
                            if operator == Operator::And { quote!(&=) } else { quote!(|=) },
                            self.source(right, at),
                        );
                        quote!(s.locals[#index] #operator #right;)
                    }
                    _ => quote!(s.locals[#index] = #result;),
                };
            }
            (
                Destination::Store(Store::Flags(flag, 1)),
                Expression::Read(Source::Literal(bits)),
            ) => {
                let on = bits & 1 != 0;
                return call("set_flag", [self.flag(flag), quote!(#on)]);
            }
            _ => destination,
        };
        // A read that calls the host borrows the script, so it cannot be an argument of the write.
        let (first, result) = if is_pure {
            (quote!(), result)
        } else {
            (quote!(let result = #result;), quote!(result))
        };
        let write = match store {
            Destination::Store(Store::Flags(first, count)) => {
                call("set_flags", [self.flag(first), number(count), result])
            }
            Destination::Store(Store::Global(value)) => {
                call("set_value", [self.value(value), result])
            }
            Destination::Store(Store::Property(domain, word)) => {
                let domain = variant(domain);
                call("write", [offset(at), quote!(Domain::#domain), hex(word), result])
            }
            Destination::Component(vector, component) => {
                let vector = variant(vector);
                call("set_component", [quote!(Vector::#vector), number(component), result])
            }
            Destination::Store(Store::Local(_)) => unreachable!("a local is assigned above"),
        };
        quote!(#first #write)
    }
}

fn binary(left: TokenStream, operator: Operator, right: TokenStream) -> TokenStream {
    match operator {
        Operator::Copy => right,
        Operator::Add => quote!(#left.wrapping_add(#right)),
        Operator::Subtract => quote!(#left.wrapping_sub(#right)),
        Operator::Multiply => quote!(#left.wrapping_mul(#right)),
        Operator::Divide => quote!(divide(#left, #right)),
        Operator::Remainder => quote!(remainder(#left, #right)),
        Operator::And => quote!(#left & #right),
        Operator::Or => quote!(#left | #right),
    }
}

pub fn optional(tokens: Option<TokenStream>) -> TokenStream {
    tokens.map_or_else(|| quote!(None), |tokens| quote!(Some(#tokens)))
}

pub fn start_mode(mode: StartMode) -> TokenStream {
    let name = ident(match mode {
        StartMode::EVENT => "EVENT",
        StartMode::ACT => "ACT",
        StartMode::MAP => "MAP",
        StartMode::SECOND_ACT => "SECOND_ACT",
        StartMode::SELECTION => "SELECTION",
        StartMode::KICK => "KICK",
        StartMode::TALK => "TALK",
        _ => return parsed(&format!("StartMode({})", mode.0)),
    });
    quote!(StartMode::#name)
}

pub fn trigger_kind(kind: u8) -> TokenStream {
    match kind {
        Trigger::TIMER => quote!(Trigger::TIMER),
        Trigger::FADE => quote!(Trigger::FADE),
        Trigger::DIALOGUE => quote!(Trigger::DIALOGUE),
        Trigger::MOVIE => quote!(Trigger::MOVIE),
        _ => hex(kind),
    }
}

pub fn inheritance(inherit: Inherit) -> TokenStream {
    let named = ["CHARACTER", "OBJECT_NAME", "LOCALS", "VECTORS"].iter().enumerate();
    let named = named
        .filter(|(bit, _)| inherit.0 >> bit & 1 != 0)
        .map(|(_, name)| format!("Inherit::{name}"));
    let unknown = (inherit.0 > 0xF).then(|| format!("Inherit({:#x})", inherit.0 & !0xF));
    let joined = named.chain(unknown).reduce(|all, next| format!("{all}.and({next})"));
    parsed(joined.as_deref().unwrap_or("Inherit::NOTHING"))
}
