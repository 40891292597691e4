//! What scripts ask of the engine: conditions, properties and triggers.

use super::table::{QueryView, Reader};
use crate::Offset;
use crate::hash::StateHasher;

/// A condition that only the engine can evaluate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Query {
    /// The kind of condition, without the invert bit.
    pub base: u8,
    /// The two payload words, as they are in the script.
    pub payload: [u32; 2],
}

impl Query {
    /// A query with these parts.
    pub const fn new(base: u8, payload: [u32; 2]) -> Self {
        Self { base, payload }
    }

    /// The name used in assembly; `None` if the base is not the engine's, or its meaning unknown.
    pub const fn name(&self) -> Option<&'static str> {
        if let Some(row) = QueryView::row(self.base) { Some(row.name) } else { None }
    }

    /// The question with named fields.
    ///
    /// ```
    /// use evrecomp_runtime::evd::{Query, QueryView};
    ///
    /// let query = Query::new(Query::CARRIED, [41 << 14 | 265, 0]);
    /// let QueryView::Carried { character, item, .. } = query.view() else { panic!() };
    /// assert_eq!((character.code(), item), (265, 41));
    /// ```
    #[inline]
    pub fn view(&self) -> QueryView {
        let [low, high] = self.payload.map(u64::from);
        let reader = Reader { arg: 0, held: high << 32 | low, words: &[] };
        QueryView::read(self.base, reader).unwrap_or(QueryView::Other {})
    }
}

/// The kinds of expression operand that belong to the engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Domain {
    /// A character word, with the property in bits 24-31.
    Character = 2,
    /// A system property.
    System = 3,
    /// An item property.
    Item = 4,
    /// A stand position's id in bits 0-15, with the component in bits 24-31. Only read.
    Position = 5,
}

/// An expression operand that the engine reads or writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Property {
    /// What kind of thing it is.
    pub domain: Domain,
    /// The operand word.
    pub word: u32,
}

impl Property {
    /// A property with these parts.
    pub const fn new(domain: Domain, word: u32) -> Self {
        Self { domain, word }
    }
}

/// Something that a script waits for or tests.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Trigger {
    /// The command that set it.
    pub offset: Offset,
    /// The type: one of the constants here, or another that has no known name.
    pub kind: u8,
    /// The command's argument byte.
    pub arg: u8,
    /// The type's options.
    pub options: u16,
    pub(super) count: u8,
    pub(super) words: [u32; 4],
}

impl Trigger {
    /// A count of frames. The runtime keeps timers; the host never sees one.
    pub const TIMER: u8 = 1;
    /// A fade has ended.
    pub const FADE: u8 = 3;
    /// The dialogue window has closed.
    pub const DIALOGUE: u8 = 4;
    /// A movie has ended.
    pub const MOVIE: u8 = 0x0B;

    #[inline]
    pub(super) fn new(offset: Offset, kind: u8, arg: u8, options: u16, further: &[u32]) -> Self {
        let words = core::array::from_fn(|i| further.get(i).copied().unwrap_or(0));
        Self { offset, kind, arg, options, count: further.len().min(4) as u8, words }
    }

    /// The operands after the first, such as a character word or a name. No type has over four.
    pub fn words(&self) -> &[u32] {
        &self.words[..self.count.into()]
    }

    pub(super) fn hash_into(&self, hasher: &mut StateHasher, frames: i32) {
        let kind = u32::from_le_bytes([self.kind, self.arg, self.count, 0]);
        let [a, b, c, d] = self.words;
        hasher.words(&[frames as u32, self.offset.0 as u32, kind, self.options.into(), a, b, c, d]);
    }
}
