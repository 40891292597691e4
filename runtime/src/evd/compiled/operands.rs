//! What compiled scripts read, write and compute with, by the names that assembly has for them.

use crate::evd::*;

pub const SELF: CharacterWord = CharacterWord::DEFAULT;
pub const HERO: CharacterWord = CharacterWord::HERO;
pub const PARTY1: CharacterWord = CharacterWord(0x26AD);
pub const PARTY2: CharacterWord = CharacterWord(0x26AE);
pub const PARTY3: CharacterWord = CharacterWord(0x26AF);
pub const PARTY4: CharacterWord = CharacterWord(0x26B0);
pub const PARTY5: CharacterWord = CharacterWord(0x26B1);
pub const SPEAKER: CharacterWord = CharacterWord(0x26B2);

/// The character whose id is in local 0, and so on.
pub const IN_LOCAL0: CharacterWord = CharacterWord(0x26E1);
pub const IN_LOCAL1: CharacterWord = CharacterWord(0x26E2);
pub const IN_LOCAL2: CharacterWord = CharacterWord(0x26E3);
pub const IN_LOCAL3: CharacterWord = CharacterWord(0x26E4);
pub const IN_LOCAL4: CharacterWord = CharacterWord(0x26E5);
pub const IN_LOCAL5: CharacterWord = CharacterWord(0x26E6);
pub const IN_LOCAL6: CharacterWord = CharacterWord(0x26E7);
pub const IN_LOCAL7: CharacterWord = CharacterWord(0x26E8);
pub const IN_LOCAL8: CharacterWord = CharacterWord(0x26E9);
pub const IN_LOCAL9: CharacterWord = CharacterWord(0x26EA);

pub const ANY_ITEM: u16 = 0;

/// The parts of the clock.
pub const SECONDS: u8 = 1;
pub const MINUTES: u8 = 2;
pub const HOURS: u8 = 4;
pub const DAYS: u8 = 8;

/// In frames.
pub const HOUR: i32 = crate::evd::state::HOUR as i32;

/// The choice made in the last message that offered some, from 1.
pub const CHOICE: QueryView = QueryView::PlayerNumber { second: false };

/// Operand words that are floats.
pub const fn floats<const N: usize>(floats: [f32; N]) -> [u32; N] {
    let (mut words, mut index) = ([0; N], 0);
    while index < N {
        words[index] = floats[index].to_bits();
        index += 1;
    }
    words
}

pub const fn float(float: f32) -> u32 {
    float.to_bits()
}

pub const fn name(bytes: &[u8]) -> ObjectName {
    ObjectName::new(bytes)
}

/// The character word with the low half of `id` as its id or code.
#[inline]
pub fn character_word(id: i32, variant: u8) -> CharacterWord {
    CharacterWord(id as u32 & 0xFFFF | u32::from(variant) << 16)
}

/// The game's division: a zero divisor gives 0.
#[inline]
pub fn divide(dividend: i32, divisor: i32) -> i32 {
    if divisor == 0 { 0 } else { dividend.wrapping_div(divisor) }
}

/// The game's remainder: a zero divisor gives 0.
#[inline]
pub fn remainder(dividend: i32, divisor: i32) -> i32 {
    if divisor == 0 { 0 } else { dividend.wrapping_rem(divisor) }
}

/// These repeat the state's methods, so that one can be an argument of another.
#[doc(hidden)]
impl Script<'_> {
    #[inline]
    pub fn flag(&self, flag: Flag) -> bool {
        self.cx.state.flag(flag)
    }

    #[inline]
    pub fn set_flag(&mut self, flag: Flag, on: bool) {
        self.cx.state.set_flag(flag, on);
    }

    #[inline]
    pub fn flags(&self, first: Flag, count: u32) -> i32 {
        self.cx.state.flags(first, count)
    }

    #[inline]
    pub fn set_flags(&mut self, first: Flag, count: u32, bits: i32) {
        self.cx.state.set_flags(first, count, bits);
    }

    #[inline]
    pub fn value(&self, value: Value) -> i32 {
        self.cx.state.value(value)
    }

    #[inline]
    pub fn set_value(&mut self, value: Value, number: i32) {
        self.cx.state.set_value(value, number);
    }
}

#[doc(hidden)]
impl Script<'_> {
    #[inline]
    pub fn increase(&mut self, value: Value, by: i32) {
        self.set_value(value, self.value(value).wrapping_add(by));
    }

    #[inline]
    pub fn decrease(&mut self, value: Value, by: i32) {
        self.set_value(value, self.value(value).wrapping_sub(by));
    }

    /// The pad bit for talking, unless flag 891 has switched that off.
    #[inline]
    pub fn talk_button(&self) -> u16 {
        self.unless(Flag(891), buttons::CIRCLE)
    }

    /// A second random number for the command that has just asked the host.
    pub fn next_random(&mut self) -> i32 {
        self.random(self.cx.offset.0)
    }

    /// `is_running`, for a script of a random number.
    pub fn is_any_running(
        &mut self,
        at: i32,
        mode: Option<StartMode>,
        who: Option<CharacterWord>,
    ) -> bool {
        let number = self.random(at);
        self.is_running(at, number, mode, who)
    }

    pub fn system(&mut self, at: i32, property: u32) -> i32 {
        self.read(at, Domain::System, property)
    }

    pub fn set_system(&mut self, at: i32, property: u32, number: i32) {
        self.write(at, Domain::System, property, number);
    }

    pub fn item_property(&mut self, at: i32, property: u32) -> i32 {
        self.read(at, Domain::Item, property)
    }

    pub fn set_item_property(&mut self, at: i32, property: u32, number: i32) {
        self.write(at, Domain::Item, property, number);
    }

    pub fn property(&mut self, at: i32, who: CharacterWord, property: u8) -> i32 {
        self.read(at, Domain::Character, u32::from(property) << 24 | who.0)
    }

    pub fn set_property(&mut self, at: i32, who: CharacterWord, property: u8, number: i32) {
        self.write(at, Domain::Character, u32::from(property) << 24 | who.0, number);
    }

    pub fn position(&mut self, at: i32, stand: u32, component: u8) -> i32 {
        self.read(at, Domain::Position, u32::from(component) << 24 | stand)
    }
}
