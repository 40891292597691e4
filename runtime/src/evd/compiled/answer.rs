//! A number of the engine's, which a script compares: `s.ask(0x0058, CHOICE) == 1`.

use core::cell::RefCell;
use core::cmp::Ordering;

use crate::evd::{QueryView, Script};

/// The comparisons, as bits 29 and 30 of a query's payload have them. Inverting gives the others.
const EQUAL: u32 = 0;
const AT_LEAST: u32 = 2;
const GREATER: u32 = 3;

/// The engine is asked only when this is compared, since a query also holds its comparison.
pub struct Answer<'s, 'a> {
    script: RefCell<&'s mut Script<'a>>,
    at: i32,
    view: QueryView,
}

#[doc(hidden)]
impl<'a> Script<'a> {
    #[inline]
    pub fn ask(&mut self, at: i32, view: QueryView) -> Answer<'_, 'a> {
        Answer { script: RefCell::new(self), at, view }
    }
}

impl Answer<'_, '_> {
    #[inline(never)]
    fn compare(&self, comparison: u32, other: i32) -> Ordering {
        let query = self.view.with([comparison << 29, other as u32]);
        self.script.borrow_mut().number(self.at, query).cmp(&other)
    }
}

impl PartialEq<i32> for Answer<'_, '_> {
    #[inline]
    fn eq(&self, &other: &i32) -> bool {
        self.compare(EQUAL, other).is_eq()
    }
}

impl PartialOrd<i32> for Answer<'_, '_> {
    #[inline]
    fn partial_cmp(&self, &other: &i32) -> Option<Ordering> {
        Some(self.compare(AT_LEAST, other))
    }

    #[inline]
    fn gt(&self, &other: &i32) -> bool {
        self.compare(GREATER, other).is_gt()
    }

    #[inline]
    fn le(&self, &other: &i32) -> bool {
        self.compare(GREATER, other).is_le()
    }
}
