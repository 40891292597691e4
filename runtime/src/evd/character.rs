//! Characters, and the operand words that name them.

/// A character as a slot remembers it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Character {
    /// 0 is nobody.
    pub id: u16,
    /// Tells apart several copies of one character.
    pub variant: u8,
}

impl Character {
    /// The character with this id, in variant 0.
    pub const fn new(id: u16) -> Self {
        Self { id, variant: 0 }
    }

    /// The operand word that names this character.
    pub const fn word(self) -> CharacterWord {
        CharacterWord(self.id as u32 | (self.variant as u32) << 16)
    }
}

/// An operand that names a character: an id or a code in bits 0-15, a variant in bits 16-23.
///
/// [`Context::resolve`](super::Context::resolve) turns it into a [`Character`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct CharacterWord(pub u32);

impl CharacterWord {
    /// The running slot's default character.
    pub const DEFAULT: Self = Self(0);
    /// Whoever the player controls.
    pub const HERO: Self = Self(0x26AC);

    /// The id or code.
    pub const fn code(self) -> u16 {
        self.0 as u16
    }

    /// Whether it is a code such as the current speaker, which [`Host::character`](super::Host::character) resolves.
    pub const fn needs_engine(self) -> bool {
        matches!(self.code(), 0x26B2..=0x26B7 | 0x26DE..=0x26E0)
    }

    /// The same id or code with this variant.
    pub const fn in_variant(self, variant: u8) -> Self {
        Self(self.code() as u32 | (variant as u32) << 16)
    }

    /// The variant.
    pub const fn variant(self) -> u8 {
        (self.0 >> 16) as u8
    }
}
