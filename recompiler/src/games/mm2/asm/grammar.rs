//! The text of MM2 instructions and triggers. The bits are the bytes in order.

use std::sync::LazyLock;

use evrecomp_runtime::mm2::{Class, Field, Member, Race, Sex, Spell, Status};

use crate::games::mm2::decode::{FIRST_SPELL_BYTE, FieldNumber, Spec, TABLE};
use crate::games::mm2::names::{BYTE, SPELL, bit_ids, numberings, wide_fields, words};
use crate::symbols::Kind;
use crate::tools::asm::syntax::{Code, Grammar, Rule, Vocabulary};

pub static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| {
    let keywords = [
        "overlay",
        "padding",
        "layout",
        "script",
        "string",
        "byte",
        "tail",
        "anchor",
        "unterminated",
    ];
    let form = |spec, &(pattern, fixed)| (fixed, &*with_bits(spec, pattern).leak());
    let forms = TABLE.iter().flat_map(|spec| spec.forms.iter().map(move |f| form(spec, f)));
    let instruction = ("instruction", &*Vec::from_iter(forms).leak());
    let wide = |with_count: bool| {
        let form = |(name, base): (String, u32)| {
            let (number, field) =
                fields().find(|it| it.1.width > 1 && u32::from(it.1.base) == base)?;
            Some((
                number | if with_count { u128::from(field.width) << 8 } else { 0 },
                &*name.leak(),
            ))
        };
        &*Vec::from_iter(wide_fields().into_iter().filter_map(form)).leak()
    };
    let mut unreserved =
        vec!["has", "set", "clear", "roster", "hireling", "first_skill", "second_skill"];
    unreserved.extend(
        wide(false).iter().map(|form| form.1).filter(|name| !RESERVED_FIELDS.contains(name)),
    );
    let rules = [instruction, ("wide", wide(false)), ("wide_and_count", wide(true))];
    Grammar::with([&rules, RULES].concat().leak(), &keywords, vocabulary(unreserved))
});

/// The numbers of several bytes that version 1 had keywords for. One-byte access takes them too.
pub const RESERVED_FIELDS: [&str; 4] = ["experience", "gems", "hit_points", "gold"];

/// Each field of a member's record, with its number in scripts. Where a byte has two, the usual
/// one comes last.
fn fields() -> impl Iterator<Item = (u128, Field)> {
    (0..0x80).rev().filter_map(|number| Some((number.into(), Field::from_number(number)?)))
}

fn vocabulary(unreserved: Vec<&'static str>) -> Vocabulary {
    let bytes = || fields().map(|(number, field)| (field.byte.into(), number));
    // Bit 7 makes a sum keep to one byte of a wider number.
    let alone = || {
        fields().map(|(number, field)| {
            let is_alone = FieldNumber(number as u8).summed() == Some(Field::at(field.byte, 1));
            (field.byte.into(), number | if is_alone { 0 } else { 0x80 })
        })
    };
    let bits = |name, operands: fn(u128) -> u128| {
        let each = |(number, field): (u128, Field)| {
            bit_ids(field.into()).map(move |id| (id, number | operands(1 << (id % 8)) << 8))
        };
        Code::new(name, Some(Kind::Bit), fields().flat_map(each))
    };
    let spells = Spell::all().map(|spell| {
        let (bit, school) = (spell.bit(), if spell.0 < Spell::IN_SCHOOL { 0 } else { 0x80 });
        let byte = FIRST_SPELL_BYTE + (bit.byte - Member::SPELLS as u8);
        (spell.0.into(), u16::from_le_bytes([school | byte, bit.mask]).into())
    });
    let codes = vec![
        Code::new("byte_name", Some(BYTE), bytes()),
        Code::new("byte_offset", None, bytes()),
        Code::new("alone_name", Some(BYTE), alone()),
        Code::new("alone_offset", None, alone()),
        bits("tested_bit", |mask| mask),
        bits("set_bit", |mask| mask << 8 | mask ^ 0xFF),
        bits("cleared_bit", |mask| mask ^ 0xFF),
        Code::new("spell", Some(SPELL), spells),
    ];
    let fixed = [
        (Kind("class"), words(|Class(id)| Some(id.into()))),
        (Kind("race"), words(|Race(id)| Some(id.into()))),
        (Kind("sex"), words(|Sex(id)| Some(id.into()))),
        (Kind("status"), words(|Status(id)| Some(id.into()))),
    ];
    let kinds = numberings().iter().map(|numbering| numbering.kind).collect();
    let known = numberings().into_iter().map(|it| (it.kind, it.words)).chain(fixed).collect();
    Vocabulary { kinds, known, codes, unreserved }
}

/// A form of the table, with each operand's bits in place of its name.
fn with_bits(spec: &Spec, pattern: &str) -> String {
    let bits = |word: &str| match spec.operands.iter().find(|operand| operand.0 == word) {
        Some((_, runs)) => runs.iter().map(|(low, high)| format!(" {low}..{high}")).collect(),
        None => format!(" {word}"),
    };
    let part = |part: &str| {
        let Some((text, inside)) = part.split_once('{') else { return part.to_owned() };
        let mut words = inside.split(' ');
        let rule = words.next().unwrap_or_default();
        format!("{text}{{{rule}{}}}", String::from_iter(words.map(bits)))
    };
    pattern.split('}').map(part).collect()
}

#[rustfmt::skip]
const RULES: &[Rule] = &[
    ("trigger", &[
        (0, "at {cell 0..7}{facing 20..23}{unused 16..19} run {label}"),
        (0, "at {cell 0..7}{facing 20..23}{unused 16..19} run {u 8..15}"),
    ]),
    ("facing", &[
        (15, ""), (0, " facing nowhere"),
        (0, " facing[ north{1 3}][ east{1 2}][ south{1 1}][ west{1 0}]"),
        (0, " facing {way 0..3}[ {way 0..3}][ {way 0..3}][ {way 0..3}]"),
    ]),
    ("way", &[(8, "north"), (4, "east"), (2, "south"), (1, "west")]),
    ("cell", &[(0, "{u 0..3}, {u 4..7}")]),
    ("unused", &[(0, "[ unused {x 0..15}]")]),
    ("style", &[(1, "line"), (2, "panel"), (3, "tall_panel"), (4, "door"), (5, "view"), (6, "sign")]),
    ("service", &[(0, "{@service 0..7}"), (0x7F, "encounter")]),
    ("who", &[(0, "party"), (9, "selected"), (0, "member({u 0..6})")]),
    // For reading and writing one byte. A listing uses only the first three forms and the last.
    ("field", &[
        (0, "{byte_name 0..7}"), (0x00, "roster"), (0x01, "hireling"), (0, "byte({byte_offset 0..7})"),
        (0x31, "experience"), (0x38, "gems"), (0x3A, "hit_points"), (0x3E, "gold"),
        (0, "field({x 0..7})"),
    ]),
    ("alone", &[(0, "{alone_name 0..7}"), (0, "byte({alone_offset 0..7})")]),
    ("summed", &[(0, "{wide 0..7}"), (0, "{alone 0..7}"), (0, "field({x 0..7})")]),
    // A field, then the count of bytes that is stored unless the text gives one.
    ("whole", &[(0, "{wide_and_count 0..15}"), (0x0100, "{alone 0..7}")]),
    ("monster", &[(0, "{@monster 0..7}"), (0, "{u 0..7}")]),
    ("monsters", &[(0, "{monster 0..7}[, {monster 8..15}[, {monster 16..23}[, {monster 24..31}[, {monster 32..39}\
        [, {monster 40..47}[, {monster 48..55}[, {monster 56..63}[, {monster 64..71}[, {monster 72..79}]]]]]]]]]")]),
    ("map", &[(0, "{@map 0..7}"), (0, "{u 0..7}")]),
    ("skill", &[(0, "{@skill 0..7}"), (0, "{u 0..7}")]),
    ("class", &[(0, "{@class 0..7}"), (0, "{u 0..7}")]),
    ("race", &[(0, "{@race 0..7}"), (0, "{u 0..7}")]),
    ("sex", &[(0, "{@sex 0..7}"), (0, "{u 0..7}")]),
    ("amount", &[(0, "{u 0..23}"), (1 << 24, "cond[ or {u 0..23}]")]),
    ("item", &[(0, "{@item 0..7}"), (0, "{u 0..7}")]),
    ("charge", &[(0, "[ charge {u 0..7}][ flag {x 8..15}]")]),
    ("loot", &[(0, "{item 0..7}{charge 8..23}")]),
    ("variable", &[(0, "{@variable 0..7}"), (0, "variable({x 0..7})")]),
    ("quantifier", &[(0, "every"), (1, "any")]),
    ("school", &[(0, "sorcerers"), (1, "clerics")]),
];
