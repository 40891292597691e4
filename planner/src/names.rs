//! What a route calls things: by the configuration or the game's files, else by the engine, else by number.

use std::fmt::Display;

use evrecomp::games::mm2::names::{BYTE, SKILL, bit, bit_ids};
use evrecomp::symbols::{Kind, Symbols};
use evrecomp_common::text::printable;
use evrecomp_runtime::mm2::{Bits, Field, Named, Skill, Variable};

#[derive(Clone, Copy)]
pub struct Names<'a>(pub &'a Symbols);

impl Names<'_> {
    fn first(self, kind: Kind, id: Option<u32>, own: Option<&str>, number: impl Display) -> String {
        let given = id.and_then(|id| self.0.name(kind, id)).map(printable);
        given.or(own.map(str::to_lowercase)).unwrap_or_else(|| number.to_string())
    }

    pub fn item(self, id: u8) -> String {
        self.first(Kind::Item, Some(id.into()), None, format_args!("item {id}"))
    }

    pub fn skill(self, skill: Skill) -> String {
        self.first(SKILL, Some(skill.0.into()), skill.name(), skill.0)
    }

    pub fn variable(self, variable: Variable) -> String {
        let id = variable.0;
        self.first(Kind::Variable, Some(id.into()), variable.name(), format_args!("var[{id:#04x}]"))
    }

    pub fn field(self, field: Field) -> String {
        let id = (field.width == 1).then_some(field.base.into());
        self.first(BYTE, id, field.name(), format_args!("byte {}", field.base))
    }

    pub fn bits(self, bits: Bits) -> String {
        let id = bit_ids(bits).next().filter(|_| bits.mask.is_power_of_two());
        let number = format!("byte {} & {:#04x}", bits.byte, bits.mask);
        self.first(Kind::Bit, id, bits.name(), number)
    }

    /// The bits of a member's record that have a name, each once.
    pub fn named_bits(self) -> Vec<Bits> {
        let given = self.0.entries().filter(|entry| entry.0 == Kind::Bit).map(|entry| bit(entry.2));
        let mut all = Vec::from_iter(Bits::NAMES.iter().map(|own| own.1).chain(given));
        all.sort_by_key(|bits| (bits.byte, bits.mask));
        all.dedup_by_key(|bits| (bits.byte, bits.mask));
        all
    }
}
