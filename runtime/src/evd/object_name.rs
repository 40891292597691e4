//! The names by which commands pick a part of a character or a map.

use core::fmt;

/// The name of an object or a part, as a command holds it in four words.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ObjectName([u8; 16]);

impl ObjectName {
    /// The name with the first 16 of these bytes, or those before a zero.
    pub const fn new(bytes: &[u8]) -> Self {
        let (mut name, mut length) = ([0; 16], 0);
        while length < name.len() && length < bytes.len() && bytes[length] != 0 {
            name[length] = bytes[length];
            length += 1;
        }
        ObjectName(name)
    }

    /// Its bytes, without the zeros that follow.
    pub fn as_bytes(&self) -> &[u8] {
        self.0.split(|&byte| byte == 0).next().unwrap_or_default()
    }

    pub(super) fn from_words(words: [u32; 4]) -> Self {
        Self::new(words.map(u32::to_le_bytes).as_flattened())
    }

    pub(super) fn words(&self) -> [u32; 4] {
        core::array::from_fn(|index| u32::from_le_bytes(self.0.as_chunks().0[index]))
    }
}

impl fmt::Display for ObjectName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&super::shift_jis::decode(self.as_bytes()))
    }
}

impl fmt::Debug for ObjectName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{}\"", self.as_bytes().escape_ascii())
    }
}
