//! The labels of a patch's waits, by which a save finds them again after the patch was edited.
//!
//! A label is a cursor that says by itself which [`Position`] it stands for. Its top three bits
//! give the kind. Saves hold the hashes of names, so that function is fixed.

use crate::{ContentHash, Offset, Position};

const STEP: u32 = 0b100 << 29;
const OFFSET: u32 = 0b101 << 29;
const NAME: u32 = 0b11 << 30;

/// How many `#[script]` functions one patch can consist of.
const MOST_FUNCTIONS: usize = 32;

/// The label of a wait that the original has too, and after which it goes on at this offset.
pub const fn at_offset(offset: i32) -> u32 {
    assert!(offset << 3 >> 3 == offset, "no script has such an offset");
    OFFSET | offset as u32 & !(0b111 << 29)
}

/// The label of a wait that was step `step` before its patch was written in source style.
pub const fn at_step(step: u16) -> u32 {
    STEP | step as u32
}

/// The label that `#[script]` makes of a name.
#[doc(hidden)]
pub const fn named(name: &str) -> u32 {
    let hash = ContentHash::of(name.as_bytes()).0;
    NAME | (hash ^ hash >> 32) as u32
}

/// What a cursor stands for, if it is a label.
#[doc(hidden)]
pub const fn position(cursor: u32) -> Option<Position> {
    match cursor {
        ..STEP => None,
        STEP..OFFSET => Some(Position::Step(cursor as u16)),
        OFFSET..NAME => Some(Position::Offset(Offset((cursor << 3) as i32 >> 3))),
        NAME.. => Some(Position::Name(cursor & !NAME)),
    }
}

/// Whether a cursor is at a wait that the original does not have.
pub(crate) const fn is_added(cursor: u32) -> bool {
    matches!(cursor, STEP..OFFSET | NAME..)
}

/// What kind of patch replaces a script.
#[doc(hidden)]
#[derive(Clone, Copy)]
pub enum Replacement {
    /// One that numbers its steps, and may call the original.
    Steps,
    /// One in source style, which says whether it has a label.
    Source(fn(u32) -> bool),
}

/// The cursor for a position, if a script can be resumed there. `original` knows its bytecode's.
#[doc(hidden)]
pub fn cursor(
    replacement: Option<Replacement>,
    position: Position,
    original: impl FnOnce(Offset) -> Option<u32>,
) -> Option<u32> {
    match (replacement, position) {
        (Some(Replacement::Source(has)), Position::Offset(offset)) => {
            let own = original(offset)?;
            Some(at_offset(offset.0)).filter(|&label| has(label)).or((own == 0).then_some(0))
        }
        (Some(Replacement::Source(has)), Position::Step(step)) => {
            Some(at_step(step)).filter(|&label| has(label))
        }
        (Some(Replacement::Source(has)), Position::Name(hash)) => {
            Some(NAME | hash).filter(|&label| hash & NAME == 0 && has(label))
        }
        (_, Position::Offset(offset)) => original(offset),
        (Some(Replacement::Steps), Position::Step(step)) => Some(at_step(step)),
        _ => None,
    }
}

/// The labels of a `#[script]` function and of all that it hands over to, made at compile time.
#[doc(hidden)]
pub struct Labels<F> {
    /// Each function's path, itself, and its labels. The first is where the script starts.
    functions: [Option<(&'static str, F, &'static [u32])>; MOST_FUNCTIONS],
    count: usize,
}

impl<F: Copy> Labels<F> {
    pub const NONE: Self = Labels { functions: [None; MOST_FUNCTIONS], count: 0 };

    pub const fn has_function(&self, path: &str) -> bool {
        let mut index = 0;
        while index < self.count {
            if let Some((known, ..)) = self.functions[index]
                && ContentHash::of(known.as_bytes()).0 == ContentHash::of(path.as_bytes()).0
            {
                return true;
            }
            index += 1;
        }
        false
    }

    pub const fn with(mut self, path: &'static str, function: F, labels: &'static [u32]) -> Self {
        let mut rest = labels;
        while let [label, later @ ..] = rest {
            assert!(
                position(*label).is_some(),
                "a label here is a bare number, by which no save could find its wait again\n\
                 help: give the wait a name, or take the script from `evrecomp eject`"
            );
            assert!(
                !(self.has(*label) || is_added(*label) && contains(later, *label)),
                "two waits of this script, with those that it hands over to, have one label\n\
                 help: give the newer one another name"
            );
            rest = later;
        }
        assert!(
            self.count < MOST_FUNCTIONS,
            "a script can hand over to 31 other functions at most"
        );
        self.functions[self.count] = Some((path, function, labels));
        self.count += 1;
        self
    }

    const fn owner(&self, label: u32) -> Option<F> {
        let mut index = 0;
        while index < self.count {
            match self.functions[index] {
                Some((_, function, labels)) if contains(labels, label) => return Some(function),
                _ => index += 1,
            }
        }
        None
    }

    pub const fn has(&self, label: u32) -> bool {
        self.owner(label).is_some()
    }

    /// The label of a place where the engine enters, which must not have been edited away.
    pub const fn entry(&self, offset: i32) -> u32 {
        assert!(
            self.has(at_offset(offset)),
            "the patch has lost the label of a marker, at which the engine enters it\n\
             help: keep that label; `entry!(LABEL); return END;` at the end makes it do nothing"
        );
        at_offset(offset)
    }

    /// The function to call with this cursor.
    pub fn function(&self, cursor: u32) -> F {
        let function =
            if cursor == 0 { self.functions[0].map(|it| it.1) } else { self.owner(cursor) };
        function.expect("a seek of this patch leads to an `entry!` that it no longer has")
    }
}

const fn contains(mut labels: &[u32], wanted: u32) -> bool {
    while let [label, later @ ..] = labels {
        if *label == wanted {
            return true;
        }
        labels = later;
    }
    false
}

#[test]
fn a_label_says_its_position() {
    for offset in [0, 0x158, -4, (1 << 28) - 1] {
        assert_eq!(position(at_offset(offset)), Some(Position::Offset(Offset(offset))));
    }
    assert_eq!(position(at_step(u16::MAX)), Some(Position::Step(u16::MAX)));
    // FNV-1a of "a" is af63dc4c8601ec8c.
    assert_eq!(position(named("a")), Some(Position::Name(0x2962_30c0)));
    assert_eq!(position(7), None);
}

#[test]
#[should_panic = "have one label"]
fn functions_that_hand_over_cannot_share_a_label() {
    const LABELS: &[u32] = &[at_offset(4)];
    _ = Labels::NONE.with("a", (), LABELS).with("b", (), LABELS);
}
