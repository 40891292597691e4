//! MM2's C interface. The other files here are its glue: see [`crate::tools::c_api`].
#![allow(dead_code, reason = "the glue runs only in a written crate")]

mod host;
mod machine;
mod requests;
mod state;

use evrecomp_runtime::mm2::{self, Bits, Class, Field, Named, Race, Service, Sex, Skill, Spell};

use super::frontend::address;
use super::names;
use crate::game::GameData;
use crate::symbols::Kind;
use crate::tools::c_api::{Api, CApi, Constant, Value, interface};

/// Stands in for what a written crate has here.
mod built {
    pub use evrecomp_runtime as runtime;

    pub fn game() -> runtime::mm2::Game {
        Default::default()
    }
}

pub struct Interface;

impl CApi for Interface {
    fn api(&self) -> Api {
        let number = |number: u8| Value::Decimal(number.into());
        let spell = |spell: Spell| Constant::new("spell", &spell.to_string(), bits(spell.bit()));
        Api {
            items: [host::describe(), machine::describe(), requests::describe(), state::describe()]
                .concat(),
            constants: vec![
                named("service", "The services of a request.", |Service(id)| number(id)),
                named("variable", "For `get_variable`.", |mm2::Variable(id)| number(id)),
                named(
                    "field",
                    "For `get_field`: the width times 256, plus the offset.",
                    |field: Field| pair(field.width, field.base),
                ),
                named("bit", "For `get_bits`: the offset times 256, plus the mask.", bits),
                (
                    "For `get_bits`: the spells, each of which only two classes can learn.".into(),
                    Spell::all().map(spell).collect(),
                ),
                named("class", "What `FIELD_CLASS` holds.", |Class(id)| number(id)),
                named("race", "What `FIELD_RACE` holds.", |Race(id)| number(id)),
                named("sex", "What `FIELD_SEX` holds.", |Sex(id)| number(id)),
                named("status", "What `FIELD_STATUS` can hold.", |mm2::Status(id)| number(id)),
                named("skill", "What each half of `FIELD_SKILLS` holds.", |Skill(id)| number(id)),
            ],
            glue: &[
                ("host", include_str!("host.rs")),
                ("machine", include_str!("machine.rs")),
                ("requests", include_str!("requests.rs")),
                ("state", include_str!("state.rs")),
            ],
            built: String::new(),
        }
    }

    fn number(&self, kind: Kind, id: u32) -> Value {
        match kind {
            Kind::Bit => bits(names::bit(id)),
            names::BYTE => pair(1, id as u8),
            names::SPELL => bits(Spell(id as u8).bit()),
            _ => Value::Decimal(id),
        }
    }

    fn script(&self, _: &GameData, name: &str) -> Value {
        address(name)
            .map_or_else(|| Value::Text(name.into()), |(record, script)| pair(record.0, script))
    }
}

fn pair(high: u8, low: u8) -> Value {
    Value::Hex(u16::from_be_bytes([high, low]).into())
}

fn bits(bits: Bits) -> Value {
    pair(bits.byte, bits.mask)
}

fn named<T: Named>(
    group: &str,
    heading: &str,
    value: impl Fn(T) -> Value,
) -> (String, Vec<Constant>) {
    let constant = |&(name, named): &(&str, T)| Constant::new(group, name, value(named));
    (heading.into(), T::NAMES.iter().map(constant).collect())
}
