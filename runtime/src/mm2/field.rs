//! Where the numbered fields lie in a party member's record.

/// A big-endian number in a member's record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Field {
    /// The offset of its first byte.
    pub base: u8,
    /// Its length: 1, 2 or 4.
    pub width: u8,
    /// The one byte that bit operations use: the lowest, except in a few one-byte fields.
    pub byte: u8,
}

/// Some bits of one byte in a member's record, such as a quest's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Bits {
    /// The byte's offset.
    pub byte: u8,
    /// The bits.
    pub mask: u8,
}

impl Bits {
    /// The number of a member's first skill.
    pub const FIRST_SKILL: Bits = Field::SKILLS.bits(0x0F);
    /// The number of the second, times 16.
    pub const SECOND_SKILL: Bits = Field::SKILLS.bits(0xF0);
}

/// All of the field's one byte.
impl From<Field> for Bits {
    #[inline]
    fn from(field: Field) -> Bits {
        field.bits(0xFF)
    }
}

/// Panics unless both are in one byte.
impl core::ops::BitOr for Bits {
    type Output = Bits;

    #[inline]
    #[track_caller]
    fn bitor(self, other: Bits) -> Bits {
        assert!(self.byte == other.byte, "only bits of one byte can be joined");
        Bits { mask: self.mask | other.mask, ..self }
    }
}

/// Runs of one-byte fields: first number, last number, first offset.
const RUNS: [(u8, u8, u8); 23] = [
    (0x02, 0x0B, 0),
    (0x0C, 0x1F, 12),
    (0x22, 0x22, 107),
    (0x23, 0x24, 110),
    (0x25, 0x25, 106),
    (0x26, 0x27, 113),
    (0x2A, 0x2A, 115),
    (0x2B, 0x2C, 108),
    (0x2D, 0x2D, 112),
    (0x2E, 0x2E, 21),
    (0x2F, 0x30, 33),
    (0x37, 0x37, 35),
    (0x41, 0x44, 36),
    (0x45, 0x4A, 40),
    (0x4B, 0x50, 58),
    (0x51, 0x56, 46),
    (0x57, 0x5C, 64),
    (0x5D, 0x62, 52),
    (0x63, 0x73, 70),
    (0x74, 0x76, 121),
    (0x78, 0x78, 118),
    (0x79, 0x79, 120),
    (0x7A, 0x7F, 124),
];

/// Wider numbers: field number, base, width.
const WIDE: [(u8, u8, u8); 8] = [
    (0x20, 116, 2),
    (0x28, 88, 2),
    (0x31, 98, 4),
    (0x35, 90, 2),
    (0x38, 92, 2),
    (0x3A, 94, 2),
    (0x3C, 96, 2),
    (0x3E, 102, 4),
];

/// Other bytes of wider numbers: field number, base, byte. Sums use the one byte at the base.
const PARTS: [(u8, u8, u8); 12] = [
    (0x21, 116, 116),
    (0x29, 88, 88),
    (0x32, 98, 100),
    (0x33, 98, 99),
    (0x34, 98, 98),
    (0x36, 90, 90),
    (0x39, 92, 92),
    (0x3B, 94, 94),
    (0x3D, 96, 96),
    (0x3F, 102, 104),
    (0x40, 102, 103),
    (0x77, 118, 119),
];

static FIELDS: [Option<Field>; 128] = {
    let mut fields = [None; 128];
    let mut i = 0;
    while i < RUNS.len() {
        let (first, last, offset) = RUNS[i];
        let mut number = first;
        while number <= last {
            fields[number as usize] = Some(Field::at(offset + (number - first), 1));
            number += 1;
        }
        i += 1;
    }
    i = 0;
    while i < WIDE.len() {
        let (number, base, width) = WIDE[i];
        fields[number as usize] = Some(Field::at(base, width));
        i += 1;
    }
    i = 0;
    while i < PARTS.len() {
        let (number, base, byte) = PARTS[i];
        fields[number as usize] = Some(Field { base, width: 1, byte });
        i += 1;
    }
    fields
};

impl Field {
    /// The number of `width` bytes at offset `base`.
    pub const fn at(base: u8, width: u8) -> Field {
        Field { base, width, byte: base.wrapping_add(width).wrapping_sub(1) }
    }

    /// Some bits of its one byte.
    pub const fn bits(self, mask: u8) -> Bits {
        Bits { byte: self.byte, mask }
    }

    /// The field that scripts know by `number & 0x7F`.
    ///
    /// `None` for 0 and 1, which read the roster number instead of the record.
    #[inline]
    pub fn from_number(number: u8) -> Option<Field> {
        FIELDS[usize::from(number & 0x7F)]
    }
}

#[cfg(test)]
mod tests {
    use super::Field;

    #[test]
    fn a_part_of_a_wider_number_has_that_numbers_base() {
        for (number, base, byte) in
            [(0x32, 98, 100), (0x33, 98, 99), (0x3F, 102, 104), (0x40, 102, 103), (0x77, 118, 119)]
        {
            assert_eq!(Field::from_number(number), Some(Field { base, width: 1, byte }));
        }
        assert!((2..0x80).all(|number| Field::from_number(number).is_some()));
    }
}
