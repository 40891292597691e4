//! The two hashes that users store: of bytecode, and of a machine's state.
//!
//! Patches, movies and save states hold these values, so neither function may ever change.

use core::fmt;
use core::num::ParseIntError;
use core::str::FromStr;

/// Identifies bytecode by its content: 64-bit FNV-1a, written as 16 hexadecimal digits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "save", derive(serde::Serialize, serde::Deserialize))]
pub struct ContentHash(pub u64);

impl ContentHash {
    /// The hash of an EVD file or an MM2 record.
    pub const fn of(mut bytes: &[u8]) -> Self {
        let mut hash = 0xcbf2_9ce4_8422_2325_u64;
        while let [byte, rest @ ..] = bytes {
            (hash, bytes) = ((hash ^ *byte as u64).wrapping_mul(0x0100_0000_01b3), rest);
        }
        Self(hash)
    }
}

impl fmt::Display for ContentHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl fmt::Debug for ContentHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for ContentHash {
    type Err = ParseIntError;

    fn from_str(text: &str) -> Result<Self, ParseIntError> {
        u64::from_str_radix(text, 16).map(Self)
    }
}

/// Hashes a machine's state, 16 bytes to a multiplication, alike on every platform.
pub(crate) struct StateHasher(u64);

const KEYS: [u64; 3] = [0x243f_6a88_85a3_08d3, 0x1319_8a2e_0370_7344, 0x9e37_79b9_7f4a_7c15];

#[inline]
fn fold(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}

impl StateHasher {
    pub fn new() -> Self {
        Self(KEYS[0])
    }

    #[inline]
    pub fn pair(&mut self, a: u64, b: u64) {
        self.0 = fold(self.0 ^ KEYS[0], KEYS[2]) ^ fold(a ^ KEYS[0], b ^ KEYS[1]);
    }

    /// Mixes in `items`, 16 bytes of which make a `pair`. The products do not wait for each other.
    #[inline]
    fn block<T>(&mut self, items: &[T], pair: impl Fn(&[T]) -> (u64, u64)) {
        let (mut sum, mut key) = (0u64, KEYS[1]);
        for (a, b) in items.chunks_exact(16 / size_of::<T>()).map(pair) {
            key = key.wrapping_add(KEYS[2]);
            sum = sum.wrapping_add(fold(a ^ key, b ^ KEYS[0]));
        }
        self.pair(sum, items.len() as u64);
    }

    #[inline]
    pub fn words(&mut self, words: &[u32]) {
        let join = |w: &[u32]| u64::from(w[0]) | u64::from(w[1]) << 32;
        self.block(words, |w| (join(w), join(&w[2..])));
        for &word in words.chunks_exact(4).remainder() {
            self.pair(word.into(), 0);
        }
    }

    /// Gives the same as `words` on their values, without a copy.
    #[inline]
    pub fn stored_words(&mut self, words: &[[u8; 4]; 512]) {
        let word = |bytes| u64::from(u32::from_le_bytes(bytes));
        self.block(words, |w| (word(w[0]) | word(w[1]) << 32, word(w[2]) | word(w[3]) << 32));
    }

    #[inline]
    pub fn bytes(&mut self, bytes: &[u8]) {
        let join = |b: &[u8]| u64::from_le_bytes(core::array::from_fn(|i| b[i]));
        self.block(bytes, |b| (join(b), join(&b[8..])));
        for &byte in bytes.chunks_exact(16).remainder() {
            self.pair(byte.into(), 0);
        }
    }

    pub fn finish(self) -> u64 {
        fold(self.0 ^ KEYS[1], KEYS[2])
    }
}
