//! The text of EVD commands, conditions and operands.

use std::sync::LazyLock;

use crate::games::evd::kinds;
use crate::tools::asm::syntax::{Grammar, Rule, Vocabulary};

pub static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| {
    let keywords = ["if", "goto", "table", "word", "byte", "continue", "over", "bits", "unlisted"];
    let kinds = vec![kinds::MAP, kinds::EVENT, kinds::MUSIC];
    Grammar::with(RULES, &keywords, Vocabulary { kinds, ..Vocabulary::default() })
});

/// A header with this opcode and count of operands.
const fn op(opcode: u128, operands: u128) -> u128 {
    opcode | operands << 8
}

const fn base(base: u128) -> u128 {
    base << 64
}

const fn compared(base: u128) -> u128 {
    base << 29
}

/// The file's first two words.
const HEADER: &[(u128, &str)] = &[
    (0x0144_5645, "header{header_bits 32..63}"),
    (0x0044_5645, "header{header_bits 32..63} version {u 24..31}"),
];

/// The header, then up to three operands. A condition and keep-going are written around it.
const COMMAND: &[(u128, &str)] = &[
    (op(0x00, 0), "end"),
    (op(0x0F, 0), "yield"),
    (0x01, "chain {launch 8..23 32..55 64..87}"),
    (0x04, "start {launch 8..23 32..55 64..87}"),
    (0x0B, "stop {launch 8..23 32..55 64..87}"),
    (op(0x03, 2) | 1 << 32, "{verb 22..23} {f 64..95} frames{trigger_bits 16..21 48..63}"),
    (op(0x03, 1) | 1 << 32 | 3 << 22, "cancel timer{trigger_bits 16..21 48..63}"),
    (op(0x03, 1), "{verb 22..23} {trigger 32..39}{trigger_bits 16..21 48..63}"),
    (op(0x03, 2), "{verb 22..23} {trigger 32..39}{trigger_bits 16..21 48..63} with {word 64..95}"),
    (op(0x06, 1), "use event file {event 32..46 16}"),
    (0x0D, "seek {seek 19} {key 8..18 32..63}[ mode {u 21..23}]"),
    (op(0x10, 1) | 1 << 48, "set {flag 32..47}"),
    (op(0x10, 1), "clear {flag 32..47}"),
    (op(0x10, 1), "set flags({flag_id 32..47}, {n 16..19}) to {u 48..63}"),
    (op(0x14, 3), "{operand 36..39 64..95} {operator 32..34} {operand 40..43 96..127}"),
    (op(0x15, 1) | 0x01 << 16, "default character {character 32..55}"),
    (op(0x15, 1) | 0x81 << 16, "default character from {value 32..47}[/{u 48..55}]"),
    (0x0000_00F0, "marker {u 8..27}"),
    (0x1000_00F0, "marker until {u 8..27}"),
    (0x2000_00F0, "marker progress {u 8..27}"),
    (0x3000_00F0, "marker frame {s 8..27}"),
    (0x7000_00F0, "marker on_stop[ {u 8..27}]"),
    (0x0000_00F0, "marker {u 8..27} mode {u 28..30}"),
];

/// The count of operands, arg, the low 24 bits of the first operand, and the character.
const LAUNCH: &[(u128, &str)] = &[(
    0,
    "{mode 8..11} {u 16..31}{launch_character 0..7 12 40..63}[ with{inherited 32..35}]\
     [ options {x 36..39 13..15}]",
)];

/// The two payload words, then the condition byte.
const CONDITION: &[(u128, &str)] = &[
    (base(0x80), "false"),
    (base(0x01) | 1 << 32, "{flag 0..15}"),
    (base(0x01), "!{flag 0..15}"),
    (0, "{actual 0..28 64..70} {comparison 29..30 71} {other 32..63 31}"),
    (0, "[!{1 71}]{test 0..70}"),
    (0, "condition({x 64..71}, {x 0..31}, {x 32..63})"),
];

/// The left side of a comparison: 29 bits of the first payload word, then the base.
const ACTUAL: &[(u128, &str)] = &[
    (compared(0x01), "{flags 0..19}"),
    (compared(0x02), "{value 0..11}"),
    (compared(0x04), "time({time 0..3}[, source {u 6..7}])"),
    (compared(0x05), "player_number({u 0})"),
    (compared(0x07), "property({character 0..15}, {u 16..23})"),
    (compared(0x0B), "ground({character 0..23}, {u 24..27})"),
    (compared(0x10), "carried({character 0..13}, {item 14..27})"),
];

const TEST: &[(u128, &str)] = &[
    (base(0x03), "{pad 16..17}({buttons 0..15 32..47})"),
    (
        base(0x06),
        "near({character 0..23}, {character 24..47}, {u 48..61}[, stand{1 62}][, flat{1 63}])",
    ),
    (base(0x08), "is_hero({character 0..23})"),
    (base(0x08) | 1 << 24, "in_party({character 0..23})"),
    (base(0x08), "is_kind({character 0..23}, {u 24..31})"),
    (
        base(0x09),
        "faces({character 0..23}, {u 48..52}, {u 53..59}[, target {u 60..62}][, heading{1 63}])",
    ),
    (base(0x0A), "running([{mode 24..31}{1 63} ]{number 32..47 61}[ for {character 0..23}{1 62}])"),
    (base(0x0C), "on_map({character 0..23}, {map 32..47}[, background {u 61..63}])"),
    (base(0x0D), "on_list({character 0..23}, {u 32..62}[, previous{1 63}])"),
    (base(0x0E), "visible({character 0..23})"),
    (base(0x0F), "battle_result({u 0..15})"),
    (base(0x11), "blocked({character 0..23}, {character 32..47})"),
];

/// An expression's domain, then its operand word.
const OPERAND: &[(u128, &str)] = &[
    (0, "{flags 4..27}"),
    (1, "{value 4..19}"),
    (2, "property({character 4..27}, {u 28..35})"),
    (3, "system({x 4..35})"),
    (4, "item_property({x 4..35})"),
    (5, "position({u 4..19}, {u 28..35})"),
    (15, "{s 4..35}"),
    (0, "domain({u 0..3}, {x 4..35})"),
];

/// The count of operands, the key's source, then its operand word.
const KEY: &[(u128, &str)] = &[
    (0x001, "{s 11..42}"),
    (0x101, "{flags 11..42}"),
    (0x201, "{value 11..42}"),
    (0x300, "second_of_day"),
];

#[rustfmt::skip]
const RULES: &[Rule] = &[
    ("header", HEADER), ("command", COMMAND), ("launch", LAUNCH), ("condition", CONDITION),
    ("actual", ACTUAL), ("test", TEST), ("operand", OPERAND), ("key", KEY),
    ("header_bits", &[
        (0, "[ at_once{1 0}][ unique_number{1 1}][ unique_character{1 2}][ options {x 3..31}]"),
    ]),
    ("target", &[(0, "{label}[ + {u 0..30}]"), (0, "{s 0..31}")]),
    ("mode", &[
        (1, "event"), (2, "act"), (3, "map"), (4, "second_act"), (11, "selection"),
        (12, "kick_reaction"), (13, "talk_reaction"), (0, "mode {u 0..7}"),
    ]),
    ("launch_character", &[(0x001, ""), (0x102, " for {character 9..32}")]),
    ("inherited", &[(0, "[ character{1 0}][ object{1 1}][ locals{1 2}][ vectors{1 3}]")]),
    ("verb", &[(0, "wait"), (1, "await"), (2, "test"), (3, "cancel")]),
    ("trigger", &[(3, "fade"), (4, "dialogue"), (11, "movie"), (0, "trigger {u 0..7}")]),
    ("trigger_bits", &[(0, "[ options {x 6..21}][ arg {x 0..5}]")]),
    ("seek", &[(0, "band"), (1, "exact")]),
    ("operator", &[
        (0, "="), (1, "+="), (2, "-="), (3, "*="), (4, "/="), (5, "%="), (6, "&="), (7, "|="),
    ]),
    ("comparison", &[(0, "=="), (2, ">="), (3, ">"), (4, "!="), (6, "<"), (7, "<=")]),
    ("other", &[(0, "{s 0..31}"), (1 << 32, "{value 0..31}")]),
    ("number", &[(0, "{u 0..15}"), (1 << 16, "{value 0..15}")]),
    ("time", &[
        (1, "seconds"), (2, "minutes"), (4, "hours"), (8, "days"), (7, "of_day"), (15, "total"),
        (0, "{x 0..3}"),
    ]),
    ("pad", &[(0, "held"), (1, "all_held"), (2, "pressed"), (3, "all_pressed")]),
    ("buttons", &[(4 << 16, "talk"), (0, "{x 0..15}[, actions {x 16..31}]")]),
    ("flag", &[(0, "{@flag 0..15}"), (0, "flag({u 0..15})")]),
    ("flag_id", &[(0, "{@flag 0..15}"), (0, "{u 0..15}")]),
    ("flags", &[(0, "{flag 0..15}"), (0, "flags({flag_id 0..15}, {n 16..31})")]),
    ("item", &[(0, "{@item 0..15}"), (0, "{u 0..15}")]),
    ("map", &[(0, "{@map 0..15}"), (0, "{u 0..15}")]),
    ("event", &[(0, "{@event 0..15}"), (0, "{u 0..15}")]),
    ("music", &[(0, "{@music 0..15}"), (0, "{u 0..15}")]),
    ("arena", &[(0, "{map 0..15}:{music 16..31}")]),
    ("value", &[
        (0, "{@value 0..31}"), (0, "random"),
        (1000, "local0"), (1001, "local1"), (1002, "local2"), (1003, "local3"), (1004, "local4"),
        (1005, "local5"), (1006, "local6"), (1007, "local7"), (1008, "local8"), (1009, "local9"),
        (1100, "waiting"), (1101, "triggered"), (1102, "refused"), (0, "value({u 0..31})"),
    ]),
    ("character", &[(0, "{character_id 0..15}[/{u 16..23}]")]),
    ("character_id", &[
        (0, "{@character 0..15}"), (0, "self"), (0x26AC, "hero"), (0x26AD, "party1"),
        (0x26AE, "party2"), (0x26AF, "party3"), (0x26B0, "party4"), (0x26B1, "party5"),
        (0x26B2, "speaker"), (0, "{u 0..15}"),
    ]),
    ("halves", &[(0, "{item 0..15}:{u 16..31}")]),
    // An operand of an engine command. Only the first three forms are ever printed.
    ("word", &[
        (0, "{u 0..15}"), (0, "{point 0..31}"), (0, "{x 0..31}"), (0, "{s 0..31}"),
        (0, "{halves 0..31}"), (0, "{character 0..23}"), (0, "{@item 0..31}"),
        (0, "{@flag 0..31}"), (0, "{value 0..31}"), (0, "{arena 0..31}"), (0, "{@map 0..31}"),
        (0, "{@event 0..31}"), (0, "{@music 0..31}"),
    ]),
];
