//! MM2 operands as Rust: by the user's name, else by the game's, else as a number.

use evrecomp_runtime::Offset;
use evrecomp_runtime::mm2::*;

use crate::emit::{Expr, Layout, Scope};
use crate::games::mm2::decode::{Makeup, Trait};
use crate::games::mm2::names::{self, BYTE, MAP, MONSTER, SERVICE, SKILL, SPELL};
use crate::symbols::Kind;
use crate::{call, code, s};

pub struct Operands<'a, 'n> {
    pub scope: &'a mut Scope<'n>,
}

/// The runtime's constant for a value of the type `path`, if there is one.
fn constant(path: &str, value: impl Named) -> Option<String> {
    value.name().map(|name| format!("{path}::{name}"))
}

/// The same for a type that wraps a number.
pub fn newtype(path: &str, value: impl Named, number: impl Into<Expr>) -> Expr {
    constant(path, value).map_or_else(|| call!(path, number.into()), Expr::from)
}

pub fn mask(bits: u8) -> Expr {
    format!("{bits:#04x}").into()
}

pub fn who(who: Who) -> Expr {
    format!("Who::{who:?}").into()
}

/// The target of a read or a write, for which nobody is a fault.
pub fn somebody(target: Who, at: Offset) -> Expr {
    if target == Who::Selected { code![s!("selected_member", at), "?"] } else { who(target) }
}

pub fn class(Class(id): Class) -> Expr {
    newtype("Class", Class(id), id)
}

pub fn qualities(makeup: &Makeup) -> Vec<Expr> {
    let quality = |&id: &u8| match makeup.which {
        Trait::Class => class(Class(id)),
        Trait::Race => newtype("Race", Race(id), id),
        Trait::Sex => newtype("Sex", Sex(id), id),
    };
    makeup.values().iter().map(quality).collect()
}

impl Operands<'_, '_> {
    fn or(&mut self, kind: Kind, id: u8, plain: impl Into<Expr>) -> Expr {
        self.scope.constant(kind, id).map_or(plain.into(), Expr::from)
    }

    pub fn item(&mut self, Item(id): Item) -> Expr {
        self.or(Kind::Item, id, call!("Item", id))
    }

    pub fn monster(&mut self, id: u8) -> Expr {
        self.or(MONSTER, id, call!("Monster", id))
    }

    /// Without the empty places at the end.
    pub fn monsters(&mut self, ids: &[u8]) -> Expr {
        match ids[..ids.iter().rposition(|&id| id != 0).map_or(0, |last| last + 1)] {
            ref ids @ [first, _, _, ..] if ids.iter().all(|&id| id == first) => {
                code!["[", self.monster(first), "; ", ids.len(), "]"]
            }
            ref ids => Expr::array(Layout::Fill, ids.iter().map(|&id| self.monster(id))),
        }
    }

    pub fn map(&mut self, map: u8) -> Expr {
        self.or(MAP, map, map)
    }

    pub fn variable(&mut self, variable: Variable) -> Expr {
        self.or(Kind::Variable, variable.0, newtype("Variable", variable, mask(variable.0)))
    }

    pub fn service(&mut self, selector: u8) -> Expr {
        self.or(SERVICE, selector, newtype("Service", Service(selector), mask(selector)))
    }

    pub fn skill(&mut self, id: u8) -> Expr {
        self.or(SKILL, id, newtype("Skill", Skill(id), id))
    }

    pub fn spell(&mut self, spell: Spell) -> Expr {
        let (school, level, number) = spell.place();
        self.or(SPELL, spell.0, call!(format!("Spell::{school}"), level, number))
    }

    pub fn field(&mut self, Field { base, width, .. }: Field) -> Expr {
        let plain = constant("Field", Field::at(base, width))
            .map_or(call!("Field::at", base, width), Expr::from);
        if width == 1 { self.or(BYTE, base, plain) } else { plain }
    }

    pub fn byte(&mut self, byte: u8) -> Expr {
        self.field(Field::at(byte, 1))
    }

    /// The whole byte, or its bits: those that have names, and then the others.
    pub fn bits(&mut self, bits: Bits) -> Expr {
        let (mut parts, mut unnamed) = (Vec::new(), 0);
        for id in names::bit_ids(bits).filter(|_| bits.mask != 0xFF) {
            match self.scope.constant(Kind::Bit, id).or_else(|| constant("Bits", names::bit(id))) {
                Some(name) => parts.push(name.into()),
                None => unnamed |= names::bit(id).mask,
            }
        }
        match bits {
            Bits { mask: 0xFF, .. } => return self.byte(bits.byte),
            Bits::FIRST_SKILL if parts.is_empty() => return "Bits::FIRST_SKILL".into(),
            Bits::SECOND_SKILL if parts.is_empty() => return "Bits::SECOND_SKILL".into(),
            _ if unnamed == 0 && !parts.is_empty() => {}
            _ => parts.push(code![self.byte(bits.byte), call!(".bits", mask(unnamed))]),
        }
        Expr::chain("|", parts)
    }
}
