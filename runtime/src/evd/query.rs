//! What scripts ask of the engine: conditions, properties and triggers.

use core::cell::OnceCell;

use super::table::{QueryView, Reader, TriggerView, Writer};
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

    /// The name of the condition; `None` if the base is not the engine's.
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
        let lent = OnceCell::new();
        let reader = Reader::new(0, high << 32 | low, &[], &lent);
        QueryView::read(self.base, reader).unwrap_or(QueryView::Other {})
    }
}

impl QueryView {
    /// The query, with these further bits in its payload.
    #[doc(hidden)]
    pub fn with(self, [low, high]: [u32; 2]) -> Query {
        let mut writer = Writer::new(0, |_| {});
        self.walk(
            #[inline(always)]
            |place, datum| writer.field(place, datum),
        );
        let bits = writer.finish();
        Query::new(self.number(), [bits as u32 | low, (bits >> 32) as u32 | high])
    }
}

impl From<QueryView> for Query {
    #[inline]
    fn from(view: QueryView) -> Query {
        view.with([0; 2])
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

    /// The trigger with these parts, at offset 0. Four of the words are kept.
    #[inline]
    pub fn new(kind: u8, arg: u8, options: u16, further: &[u32]) -> Self {
        let words = core::array::from_fn(|i| further.get(i).copied().unwrap_or(0));
        Self { offset: Offset(0), kind, arg, options, count: further.len().min(4) as u8, words }
    }

    #[inline]
    pub(super) fn at(self, offset: i32) -> Self {
        Self { offset: Offset(offset), ..self }
    }

    /// What it waits for, with named operands.
    #[inline]
    pub fn view(&self) -> TriggerView {
        let lent = OnceCell::new();
        let reader = Reader::new(0, u64::from(self.options) << 16, self.words(), &lent);
        TriggerView::read(self.kind, reader).unwrap_or(TriggerView::Other {})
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

impl From<TriggerView> for Trigger {
    #[inline]
    fn from(view: TriggerView) -> Trigger {
        let (mut words, mut count) = ([0; 4], 0);
        let mut writer = Writer::new(0, |word| (words[count & 3], count) = (word, count + 1));
        view.walk(
            #[inline(always)]
            |place, datum| writer.field(place, datum),
        );
        let options = (writer.finish() >> 16) as u16;
        Trigger { kind: view.number(), options, count: count as u8, words, ..Trigger::default() }
    }
}
