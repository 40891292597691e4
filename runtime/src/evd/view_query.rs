//! Engine conditions with named fields.

use super::view::{Reader, views};
use super::{CharacterWord, Query};

impl Query {
    /// The name used in assembly; `None` if the base is not the engine's, or its meaning unknown.
    pub const fn name(&self) -> Option<&'static str> {
        Some(match self.base {
            0x04 => "time",
            0x05 => "player_number",
            0x06 => "near",
            0x07 => "property",
            0x08 => "is_kind",
            0x09 => "faces",
            0x0A => "running",
            0x0B => "ground",
            0x0C => "on_map",
            0x0D => "on_list",
            0x0E => "visible",
            0x0F => "battle_result",
            0x10 => "carried",
            0x11 => "blocked",
            _ => return None,
        })
    }

    /// The question with named fields.
    ///
    /// ```
    /// use evrecomp_runtime::evd::{Query, QueryView};
    ///
    /// let query = Query::new(0x10, [41 << 14 | 265, 0]);
    /// let QueryView::Carried { character, item, .. } = query.view() else { panic!() };
    /// assert_eq!((character.code(), item), (265, 41));
    /// ```
    #[inline]
    pub fn view(&self) -> QueryView {
        let [low, high] = self.payload.map(u64::from);
        QueryView::read(self.base, Reader::new(0, high << 32 | low, &[]))
            .unwrap_or(QueryView::Other {})
    }
}

views! {
    /// What a [`Query`] asks. Each field names its bits in the payload, with the second word from
    /// bit 32. The runtime does the comparing and inverting.
    QueryView by u8;

    /// A number: the frames in time source 1-3. `fields` picks seconds, minutes, hours and days.
    0x04 => Time { fields: u8 = bits(0, 3), source: u8 = bits(6, 7) }
    /// A number: one of the two player numbers.
    0x05 => PlayerNumber { second: bool = bits(0, 0) }
    /// Whether a character is within a radius of another, or of the stand position with that id.
    0x06 => Near {
        character: CharacterWord = bits(0, 23), other: CharacterWord = bits(24, 47),
        radius: u16 = bits(48, 61), other_is_stand: bool = bits(62, 62),
        ignore_height: bool = bits(63, 63),
    }
    /// A number: a property of a character.
    0x07 => Property { character: CharacterWord = bits(0, 15), property: u8 = bits(16, 23) }
    /// Whether a character is of a kind. The runtime asks only about kind 7, flagged.
    0x08 => IsKind { character: CharacterWord = bits(0, 23), kind: u8 = bits(24, 31) }
    /// Whether a character faces an angle, a character or a stand position, by `target`. `angle`
    /// counts 11.25 degrees and `tolerance` 2 degrees.
    0x09 => Faces {
        character: CharacterWord = bits(0, 23), angle: u8 = bits(48, 52),
        tolerance: u8 = bits(53, 59), target: u8 = bits(60, 62), use_heading: bool = bits(63, 63),
    }
    /// Whether a script that is looked up by address is running.
    0x0A => Running {
        character: CharacterWord = bits(0, 23), selector: u8 = bits(24, 31),
        number: u16 = bits(32, 47), number_is_value: bool = bits(61, 61),
        match_character: bool = bits(62, 62), match_selector: bool = bits(63, 63),
    }
    /// A number: a byte of the ground under a character. With `anyone` it is a test instead.
    0x0B => Ground {
        character: CharacterWord = bits(0, 23), byte: u8 = bits(24, 27), anyone: bool = bits(28, 28),
    }
    /// Whether a map is the character's (`place` 0), or is in background slot `place - 1`.
    0x0C => OnMap {
        character: CharacterWord = bits(0, 23), map: u16 = bits(32, 47), place: u8 = bits(61, 63),
    }
    /// Whether this is the character's current or previous schedule list.
    0x0D => OnList {
        character: CharacterWord = bits(0, 23), list: u32 = bits(32, 62),
        previous: bool = bits(63, 63),
    }
    /// Whether a character is loaded and visible.
    0x0E => Visible { character: CharacterWord = bits(0, 23) }
    /// Whether the last battle ended this way.
    0x0F => BattleResult { result: u16 = bits(0, 15) }
    /// A number: how many of an item a character holds. Item 0 is any.
    0x10 => Carried { character: CharacterWord = bits(0, 13), item: u16 = bits(14, 27) }
    /// Whether terrain blocks the line from a character to another, or to a point.
    0x11 => Blocked {
        character: CharacterWord = bits(0, 23), other: CharacterWord = bits(32, 47),
        to_point: bool = bits(63, 63),
    }
}
