//! The text of MM2 instructions and triggers. The bits are the bytes in order.

use std::sync::LazyLock;

use crate::games::mm2::decode::{Spec, TABLE};
use crate::tools::asm::syntax::{Grammar, Rule};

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
    Grammar::new([&[instruction], RULES].concat().leak(), &keywords)
});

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
    ("service", &[
        (0x01, "inn"), (0x02, "training"), (0x03, "tavern"), (0x04, "temple"), (0x05, "mage_guild"),
        (0x06, "smith"), (0x07, "skill_removal"), (0x08, "arena"), (0x64, "circus"),
        (0x7E, "teleporter"), (0x7F, "encounter"), (0x80, "slide_trap"), (0xCF, "time_machine"),
        (0xE2, "joke"), (0xFD, "endgame"),
    ]),
    ("who", &[(0, "party"), (9, "selected"), (0, "member({u 0..6})")]),
    ("field", &[
        (0x0C, "sex"), (0x0E, "race"), (0x0F, "class"), (0x31, "experience"), (0x38, "gems"),
        (0x3A, "hit_points"), (0x3E, "gold"), (0x43, "status"), (0x6D, "skills"),
        (0, "field({x 0..7})"),
    ]),
    // A field, then the count of bytes that is stored unless the text gives one.
    ("whole", &[
        (0x0431, "experience"), (0x0238, "gems"), (0x023A, "hit_points"), (0x043E, "gold"),
        (0x0100, "field({x 0..7})"),
    ]),
    ("amount", &[(0, "{u 0..23}"), (1 << 24, "cond[ or {u 0..23}]")]),
    ("item", &[(0, "{@item 0..7}"), (0, "{u 0..7}")]),
    ("charge", &[(0, "[ charge {u 0..7}][ flag {x 8..15}]")]),
    ("loot", &[(0, "{item 0..7}{charge 8..23}")]),
    ("variable", &[(0, "{@variable 0..7}"), (0x84, "era"), (0, "variable({x 0..7})")]),
    ("quantifier", &[(0, "every"), (1, "any")]),
    ("school", &[(0, "sorcerers"), (1, "clerics")]),
];
