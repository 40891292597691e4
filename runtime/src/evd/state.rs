//! What all scripts share, and what the host keeps current for them.

use alloc::vec::Vec;

use crate::hash::StateHasher;

/// One of the 8,192 flags. Higher ids read as clear and ignore writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Flag(pub u16);

impl Flag {
    /// How many flags there are.
    pub const COUNT: u16 = 8192;
}

/// One of the global values, 1 to 255. Scripts never see value 0: they read a random number there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Value(pub u8);

/// The generator behind value 0, unless the host has its own. The game's is not known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Random(pub u32);

impl Random {
    /// The next number, from 0 to 32,767.
    pub fn draw(&mut self) -> i32 {
        self.0 = self.0.wrapping_mul(0x41C6_4E6D).wrapping_add(0x3039);
        (self.0 >> 16 & 0x7FFF) as i32
    }
}

pub(super) const SECOND: u32 = 60;
pub(super) const MINUTE: u32 = 60 * SECOND;
pub(super) const HOUR: u32 = 60 * MINUTE;
pub(super) const DAY: u32 = 24 * HOUR;

/// Where the values begin in [`State::words`].
pub(super) const VALUES: usize = 256;

/// Everything outside the slots. The host keeps the public fields current.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct State {
    /// The flags, 32 to a word, then the values. One array, so that a sleeper watches both alike.
    ///
    /// Flags are reached by the byte: a wide load just after a narrow store would stall.
    pub(super) words: [[u8; 4]; 512],
    /// The event file in which starts of mode 1 look. Scripts set it too.
    pub event_file: u16,
    /// The map in which starts of mode 3 look.
    pub map: u16,
    /// Game time in frames, 60 to a second.
    pub clock: u32,
    /// Whether the machine adds one to the clock at the end of each frame.
    pub clock_running: bool,
    /// The pad buttons that are down.
    pub held: u16,
    /// The pad buttons that went down in this frame.
    pub pressed: u16,
    /// Whether a fade is running, which hides pad bits 12-15 from scripts.
    pub fading: bool,
    /// The id of the character whom the player controls.
    pub hero: u16,
    /// The ids of the party; 0 is an empty place.
    pub party: [u16; 5],
    /// The default source of random numbers.
    pub random: Random,
    /// Character id and list, sorted by id, for the lists that are not 0.
    lists: Vec<(u16, u16)>,
}

impl Clone for State {
    fn clone(&self) -> Self {
        Self { lists: self.lists.clone(), ..*self }
    }

    /// Reuses the allocation, since a search does this for every move.
    fn clone_from(&mut self, source: &Self) {
        self.copy_all_but_lists(source);
        self.lists.clone_from(&source.lists);
    }
}

impl Default for State {
    #[inline]
    fn default() -> Self {
        Self {
            words: [[0; 4]; 512],
            event_file: 0,
            map: 0,
            clock: 0,
            clock_running: false,
            held: 0,
            pressed: 0,
            fading: false,
            hero: 0,
            party: [0; 5],
            random: Random(0),
            lists: Vec::new(),
        }
    }
}

impl State {
    /// Whether a flag is set.
    #[inline]
    pub fn flag(&self, flag: Flag) -> bool {
        let id = flag.0 as usize;
        flag.0 < Flag::COUNT && self.words[id >> 5][id >> 3 & 3] >> (id & 7) & 1 != 0
    }

    /// Sets or clears a flag.
    #[inline]
    pub fn set_flag(&mut self, flag: Flag, on: bool) {
        if flag.0 < Flag::COUNT {
            let id = flag.0 as usize;
            let byte = &mut self.words[id >> 5][id >> 3 & 3];
            *byte = *byte & !(1 << (id & 7)) | (on as u8) << (id & 7);
        }
    }

    /// Reads `count` flags as an integer with `first` in bit 0. At most 32 take part.
    #[inline]
    pub fn flags(&self, first: Flag, count: u32) -> i32 {
        if let Some(mask) = mask_in_byte(first, count) {
            let id = first.0 as usize;
            return ((self.words[id >> 5][id >> 3 & 3] & mask) >> (id & 7)) as i32;
        }
        let (index, shift, mask) = locate(first, count);
        let low = if index < VALUES { self.word(index) as u64 } else { 0 };
        let high =
            if mask >> 32 != 0 && index + 1 < VALUES { self.word(index + 1) as u64 } else { 0 };
        (((high << 32 | low) & mask) >> shift) as i32
    }

    /// Writes the low `count` bits of `bits` to the flags from `first`. At most 32 take part.
    #[inline]
    pub fn set_flags(&mut self, first: Flag, count: u32, bits: i32) {
        if let Some(mask) = mask_in_byte(first, count) {
            let id = first.0 as usize;
            let byte = &mut self.words[id >> 5][id >> 3 & 3];
            *byte = *byte & !mask | (bits as u8) << (id & 7) & mask;
            return;
        }
        let (index, shift, mask) = locate(first, count);
        let bits = (bits as u32 as u64) << shift & mask;
        if index < VALUES {
            self.words[index] = (self.word(index) & !mask as u32 | bits as u32).to_le_bytes();
        }
        if mask >> 32 != 0 && index + 1 < VALUES {
            let high = self.word(index + 1) & !(mask >> 32) as u32 | (bits >> 32) as u32;
            self.words[index + 1] = high.to_le_bytes();
        }
    }

    /// A global value.
    #[inline]
    pub fn value(&self, value: Value) -> i32 {
        i32::from_le_bytes(self.words[VALUES + value.0 as usize])
    }

    /// Sets a global value.
    #[inline]
    pub fn set_value(&mut self, value: Value, number: i32) {
        self.words[VALUES + value.0 as usize] = number.to_le_bytes();
    }

    /// Becomes `source`, whose lists it takes along.
    #[inline]
    pub(super) fn carry_from(&mut self, source: &mut State) {
        self.copy_all_but_lists(source);
        core::mem::swap(&mut self.lists, &mut source.lists);
    }

    /// Field by field, or LLVM copies the words twice.
    #[inline]
    fn copy_all_but_lists(&mut self, source: &State) {
        macro_rules! copy {
            ($($field:ident)+) => {
                let State { $($field,)+ lists: _ } = source;
                $(self.$field = *$field;)+
            };
        }
        copy!(words event_file map clock clock_running held pressed fading hero party random);
    }

    #[inline]
    pub(super) fn word(&self, index: usize) -> u32 {
        u32::from_le_bytes(self.words[index])
    }

    /// A character's current schedule list, which decides where starts find its scripts.
    pub fn list(&self, character: u16) -> u16 {
        self.lists.binary_search_by_key(&character, |entry| entry.0).map_or(0, |i| self.lists[i].1)
    }

    /// Changes a character's current schedule list.
    pub fn set_list(&mut self, character: u16, list: u16) {
        match self.lists.binary_search_by_key(&character, |entry| entry.0) {
            Ok(index) if list == 0 => _ = self.lists.remove(index),
            Ok(index) => self.lists[index].1 = list,
            Err(_) if list == 0 => {}
            Err(index) => self.lists.insert(index, (character, list)),
        }
    }

    /// Each character whose list is not 0, with that list.
    pub fn lists(&self) -> impl Iterator<Item = (u16, u16)> + '_ {
        self.lists.iter().copied()
    }

    /// The sum, in frames, of the clock's seconds, minutes, hours and days, picked by bits 0-3.
    #[inline]
    pub fn time(&self, fields: u8) -> i32 {
        let clock = self.clock;
        if fields & 0xF == 0xF {
            // The usual case, which LLVM does not see to need one division.
            return (clock - clock % SECOND) as i32;
        }
        let field = |bit: u8, unit: u32, within: u32| {
            if fields & bit != 0 { within / unit * unit } else { 0 }
        };
        (field(1, SECOND, clock % MINUTE)
            + field(2, MINUTE, clock % HOUR)
            + field(4, HOUR, clock % DAY)
            + field(8, DAY, clock)) as i32
    }

    /// The clock as a second of the day.
    #[inline]
    pub fn second_of_day(&self) -> i32 {
        (self.clock % DAY / SECOND) as i32
    }

    /// A quick hash of all of this, the same on every platform.
    pub fn digest(&self) -> u64 {
        let mut hasher = StateHasher::new();
        self.hash_into(&mut hasher);
        hasher.finish()
    }

    /// A hash of the flags and values.
    #[doc(hidden)]
    pub fn words_digest(&self) -> u64 {
        let mut hasher = StateHasher::new();
        hasher.stored_words(&self.words);
        hasher.finish()
    }

    /// Whether the flags and values are equal, which is quicker to tell.
    #[doc(hidden)]
    pub fn has_words_of(&self, other: &State) -> bool {
        self.words.as_flattened() == other.words.as_flattened()
    }

    pub(super) fn hash_into(&self, hasher: &mut StateHasher) {
        hasher.stored_words(&self.words);
        self.hash_fields_into(hasher);
    }

    pub(super) fn hash_fields_into(&self, hasher: &mut StateHasher) {
        let pack =
            |halves: [u16; 4]| halves.iter().fold(0, |all, &half| all << 16 | u64::from(half));
        let [first, second, third, fourth, fifth] = self.party;
        hasher.pair(
            pack([self.event_file, self.map, self.held, self.pressed]),
            u64::from(self.clock) << 32 | u64::from(self.random.0),
        );
        hasher.pair(
            pack([first, second, third, fourth]),
            pack([fifth, self.hero, self.fading.into(), self.clock_running.into()]),
        );
        for &(character, list) in &self.lists {
            hasher.pair(character.into(), list.into());
        }
    }
}

/// A run's first word, its shift in that word, and its mask over that word and the next.
#[inline]
pub(super) fn locate(first: Flag, count: u32) -> (usize, u32, u64) {
    let shift = first.0 as u32 & 31;
    let count = if count < 32 { count } else { 32 };
    (first.0 as usize >> 5, shift, ((1 << count) - 1) << shift)
}

/// The mask of a run of flags that lie in one byte.
#[inline]
fn mask_in_byte(first: Flag, count: u32) -> Option<u8> {
    let shift = first.0 as u32 & 7;
    if first.0 < Flag::COUNT && count <= 8 - shift {
        Some((((1u32 << count) - 1) << shift) as u8)
    } else {
        None
    }
}
