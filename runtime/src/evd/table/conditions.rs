//! The conditions that the engine answers, by base.
//!
//! Bits count through the payload, with the second word from bit 32. A gate looks at its top byte.

use super::*;

table! {
    /// What a [`Query`] asks. The runtime does the comparing and inverting.
    enum QueryView {
        /// The base is not one of the engine's.
        #[non_exhaustive]
        Other {},
    }
    const Query: u8 = core::convert::identity;

    0x04 TIME "time"
        /// A number: the frames in time source 1-3. `fields` picks seconds, minutes, hours and
        /// days.
        Time { fields: u8 = Bits(0, 3), source: u8 = Bits(6, 7) };
    0x05 PLAYER_NUMBER "player_number" /// A number: one of the two player numbers.
        PlayerNumber { second: bool = Bits(0, 0) };
    0x06 NEAR "near"
        /// Whether a character is within a radius of another, or of the stand position with that
        /// id.
        Near {
            character: CharacterWord = Bits(0, 23),
            other: CharacterWord = Bits(24, 47) => [Character if Is(0x40, 0)],
            radius: u16 = Bits(48, 61), other_is_stand: bool = Bits(62, 62),
            ignore_height: bool = Bits(63, 63),
        };
    0x07 PROPERTY "property" /// A number: a property of a character.
        Property { character: CharacterWord = Bits(0, 15), property: u8 = Bits(16, 23) };
    0x08 IS_KIND "is_kind"
        /// Whether a character is of a kind. The runtime asks only about kind 7, flagged.
        IsKind { character: CharacterWord = Bits(0, 23), kind: u8 = Bits(24, 31) };
    0x09 FACES "faces"
        /// Whether a character faces an angle, a character or a stand position, by `target`.
        /// `angle` counts 11.25 degrees and `tolerance` 2 degrees.
        Faces {
            character: CharacterWord = Bits(0, 23), angle: u8 = Bits(48, 52),
            tolerance: u8 = Bits(53, 59), target: u8 = Bits(60, 62),
            use_heading: bool = Bits(63, 63),
        };
    0x0A RUNNING "running" /// Whether a script that is looked up by address is running.
        Running {
            character: CharacterWord = Bits(0, 23) => [Character if Any(0x40)],
            selector: u8 = Bits(24, 31), number: u16 = Bits(32, 47) => [ReadsValue if Any(0x20)],
            number_is_value: bool = Bits(61, 61), match_character: bool = Bits(62, 62),
            match_selector: bool = Bits(63, 63),
        };
    0x0B GROUND "ground"
        /// A number: a byte of the ground under a character. With `anyone` it is a test instead.
        Ground {
            character: CharacterWord = Bits(0, 23), byte: u8 = Bits(24, 27),
            anyone: bool = Bits(28, 28),
        };
    0x0C ON_MAP "on_map"
        /// Whether a map is the character's (`place` 0), or is in background slot `place - 1`.
        OnMap {
            character: CharacterWord = Bits(0, 23), map: u16 = Bits(32, 47) => [AsksMap],
            place: u8 = Bits(61, 63),
        };
    0x0D ON_LIST "on_list" /// Whether this is the character's current or previous schedule list.
        OnList {
            character: CharacterWord = Bits(0, 23), list: u32 = Bits(32, 62),
            previous: bool = Bits(63, 63),
        };
    0x0E VISIBLE "visible" /// Whether a character is loaded and visible.
        Visible { character: CharacterWord = Bits(0, 23) };
    0x0F BATTLE_RESULT "battle_result" /// Whether the last battle ended this way.
        BattleResult { result: u16 = Bits(0, 15) };
    0x10 CARRIED "carried" /// A number: how many of an item a character holds. Item 0 is any.
        Carried {
            character: CharacterWord = Bits(0, 13), item: u16 = Bits(14, 27) => [CountsItem],
        };
    0x11 BLOCKED "blocked"
        /// Whether terrain blocks the line from a character to another, or to a point.
        Blocked {
            character: CharacterWord = Bits(0, 23),
            other: CharacterWord = Bits(32, 47) => [Character if Is(0x80, 0)],
            to_point: bool = Bits(63, 63),
        };
    0x12 BATTLE_A "battle_a" /// A test of unknown meaning, which only battle scripts make.
        BattleA { first: u32 = Bits(0, 31), second: u32 = Bits(32, 63) };
    0x13 BATTLE_B "battle_b" /// Another such test.
        BattleB { first: u32 = Bits(0, 31), second: u32 = Bits(32, 63) };
}
