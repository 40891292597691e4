//! The text of MM2 instructions and triggers. The bits are the bytes in order.

use std::sync::LazyLock;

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
    Grammar::new(RULES, &keywords)
});

/// Past the longest instruction: the assembler chooses the string's number.
pub const UNNUMBERED: u128 = 1 << 127;

const INSTRUCTION: &[(u128, &str)] = &[
    (0x00, "show {style 0..7} {u 8..15} {string}"),
    (0x00, "show {style 0..7} {u 8..15}"),
    (UNNUMBERED, "show {style 0..7} {string}"),
    (0x07, "wait key"),
    (0x08, "wait key animated"),
    (0x09, "cond = yes_no"),
    (0x0A, "cond = yes_no animated"),
    (0x0B, "picture {u 8..15}[ at {u 16..23}]"),
    (0x0C, "travel map {u 8..13} at {cell 16..23}"),
    (0x800C, "travel map {u 8..13} anywhere{unused 16..23}"),
    (0x400C, "travel anywhere{unused 16..23 8..13 15}"),
    (0x0D, "sound {u 8..15}"),
    (0x0E, "jump {label}"),
    (0x0E, "service {service 8..15}"),
    (0x0E, "select {x 8..15}"),
    (0x0F, "finish"),
    (0x00, "if {skip 0..7} goto {label}"),
    (0x00, "if {skip 0..7} skip {u 8..15}"),
    (0x12, "fight {list 8..87}[ plus {u 96..103} of {u 88..95}]"),
    (0x13, "encounter {list 8..87}"),
    (0x14, "clear_event"),
    (0x15, "cond = {who 8..14}.{field 16..23}[ & {x 24..31}]{unused 15}"),
    (0x16, "cond = count {item 16..23}{unused 8..15}"),
    (0x17, "cond = {variable 8..15}{unused 16..23}"),
    (0x18, "{who 8..14}.{field 16..23} = [old & {x 24..31} | ]{x 32..39}"),
    (0x8018, "{who 8..14}.{field 16..23} = [old & {x 24..31} | ]cond{unused 32..39}"),
    (0x19, "cond = give {item 16..23}{charge 24..39}{unused 8..14}"),
    (0x8019, "cond = give cond{charge 24..39}{unused 16..23 8..14}"),
    (0x1A, "{variable 8..15} = {u 16..23}"),
    (0x1B, "cond = 0 if cond < {u 8..15}"),
    (0x1C, "cond = roll {u 8..15}"),
    (0x1D, "delay {u 8..15}"),
    (0x1E, "pause {u 8..15}"),
    (0x00, "{who 8..14}.{whole 16..31} {sign 0..7} {amount 32..55 15}"),
    (0x00, "{who 8..14}.{field 16..23} {sign 0..7} {amount 32..55 15} bytes {u 24..31}"),
    (0x21, "set_cell {cell 8..15} walls {x 16..23} flags {x 24..31}"),
    (0x22, "cond = era in {u 8..15}..{u 16..23}"),
    (0xB523, "cond = day odd{unused 16..23}"),
    (0xB623, "cond = day even{unused 16..23}"),
    (0x23, "cond = day in {u 8..15}..{u 16..23}"),
    (0x24, "cond = pay {u 8..23} gold"),
    (0x25, "cond = pay {u 16..23 8..15} gems"),
    (0x26, "cond = pick_member"),
    (0x27, "cond = pick_member animated"),
    (0x28, "cond = take {item 16..23}{unused 8..15}"),
    (0x29, "abort"),
    (
        0x2A,
        "loot {u 8..31} gold, {u 32..47} gems[, {loot 48..71}[, {loot 72..95}[, {loot 96..119}]]]",
    ),
    (0x2C, "year += {u 8..15}"),
    // Only this test reads the second class, and it always does.
    (0x002D, "cond = every class is {u 8..11} or {u 16..19}{unused 20..23 12}"),
    (0x202D, "cond = any class is {u 8..11}{unused 16..23 12}"),
    (0x402D, "cond = {quantifier 13} sex is {u 8..11}{unused 16..23 12}"),
    (0x802D, "cond = {quantifier 13} race is {u 8..11}{unused 16..23 12 14}"),
    (0x2E, "teach {school 15} {x 8..14} bits {x 16..23}"),
    (0x2F, "read_line"),
    (0x30, "cond = typed {string}"),
    (0x30, "cond = typed bytes {list 8..87}"),
    (0x31, "hurt {who 8..14} by {u 16..31}"),
    (0x8031, "hurt {who 8..14} by cond{unused 16..31}"),
    (0x32, "cond = skill {u 8..15}"),
];

#[rustfmt::skip]
const RULES: &[Rule] = &[
    ("instruction", INSTRUCTION),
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
    ("skip", &[(0x10, "cond"), (0x11, "!cond"), (0x2B, "won")]),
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
    ("sign", &[(0x1F, "+="), (0x20, "-=")]),
    ("amount", &[(0, "{u 0..23}"), (1 << 24, "cond[ or {u 0..23}]")]),
    ("item", &[(0, "{@item 0..7}"), (0, "{u 0..7}")]),
    ("charge", &[(0, "[ charge {u 0..7}][ flag {x 8..15}]")]),
    ("loot", &[(0, "{item 0..7}{charge 8..23}")]),
    ("variable", &[(0, "{@variable 0..7}"), (0x84, "era"), (0, "variable({x 0..7})")]),
    ("quantifier", &[(0, "every"), (1, "any")]),
    ("school", &[(0, "sorcerers"), (1, "clerics")]),
];
