//! The kinds of things that MM2 scripts number, and what each is called without a configuration.

use std::ops::RangeInclusive;

use evrecomp_runtime::mm2::*;

use crate::emit::Constant;
use crate::symbols::{Kind, Numbering};

pub const MONSTER: Kind = Kind("monster");
pub const MAP: Kind = Kind("map");
pub const SPELL: Kind = Kind("spell");
pub const SERVICE: Kind = Kind("service");
pub const SKILL: Kind = Kind("skill");
/// A byte of a member's record, by its offset.
pub const BYTE: Kind = Kind("byte");

const RECORD_BYTES: u32 = 130;

/// The runtime's constants of one type, in lower case and with their numbers.
pub fn words<T: Named>(id: impl Fn(T) -> Option<u32>) -> Vec<(String, u32)> {
    let word = |&(name, value): &(&str, T)| Some((name.to_lowercase(), id(value)?));
    T::NAMES.iter().filter_map(word).collect()
}

/// The id of each bit, lowest first.
pub fn bit_ids(Bits { byte, mask, .. }: Bits) -> impl Iterator<Item = u32> {
    (0..8).filter_map(move |bit| Kind::bit(byte.into(), u32::from(mask) & 1 << bit))
}

/// The reverse of [`bit_ids`].
pub fn bit(id: u32) -> Bits {
    Field::at((id / 8) as u8, 1).bits(1 << (id % 8))
}

/// The numbers of more than one byte in a member's record, each with its first byte.
pub fn wide_fields() -> Vec<(String, u32)> {
    words(|field: Field| (field.width > 1).then_some(field.base.into()))
}

pub fn numberings() -> Vec<Numbering> {
    let runs = |ids: Vec<u32>| -> Vec<RangeInclusive<u32>> {
        ids.chunk_by(|a, b| a + 1 == *b).map(|run| run[0]..=run[run.len() - 1]).collect()
    };
    let variables = runs(Variable::all().map(|variable| variable.0.into()).collect());
    let services = words(|Service(selector)| Some(selector.into()));
    let selectors = runs(services.iter().map(|service| service.1).collect());
    let spells = Vec::from_iter(Spell::all().map(|spell| (spell.to_string(), spell.0.into())));
    let bytes = words(|field: Field| (field.width == 1).then_some(field.byte.into()));
    let named = |kind, ids, words| Numbering { words, ..Numbering::new(kind, [ids]) };
    vec![
        Numbering {
            kind: Kind::Variable,
            ids: variables,
            hex: true,
            words: words(|Variable(id)| Some(id.into())),
        },
        Numbering::new(Kind::Item, [0..=0xFF]),
        Numbering::new(MONSTER, [1..=0xFF]),
        Numbering::new(MAP, [0..=u32::from(RecordId::MAPS - 1)]),
        Numbering { kind: SERVICE, ids: selectors, hex: true, words: services },
        named(SKILL, 1..=15, words(|Skill(id)| Some(id.into()))),
        named(SPELL, 0..=spells.len() as u32 - 1, spells),
        named(BYTE, 0..=RECORD_BYTES - 1, bytes),
        named(Kind::Bit, 0..=8 * RECORD_BYTES - 1, words(|bits| bit_ids(bits).next())),
    ]
}

/// The constant for a number that the configuration or the game's files name.
pub fn constant(runtime: &str, kind: Kind, id: u32) -> Option<Constant> {
    let path = |name| format!("{runtime}::{name}");
    let byte = |offset| format!("{}::at({offset}, 1)", path("Field"));
    let (module, name) = match kind {
        Kind::Variable => ("variables", "Variable"),
        Kind::Item if id <= 0xFF => ("items", "Item"),
        MONSTER => ("monsters", "Monster"),
        SERVICE => ("services", "Service"),
        SKILL => ("skills", "Skill"),
        SPELL => ("spells", "Spell"),
        MAP => return Some(Constant { module: "maps", kind: "u8".into(), value: id.to_string() }),
        BYTE => return Some(Constant { module: "bytes", kind: path("Field"), value: byte(id) }),
        Kind::Bit => {
            let value = format!("{}.bits({:#04x})", byte(id / 8), bit(id).mask);
            return Some(Constant { module: "bits", kind: path("Bits"), value });
        }
        _ => return None,
    };
    Some(Constant::newtype(module, path(name), id))
}
