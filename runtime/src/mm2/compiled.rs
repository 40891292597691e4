//! What generated code is made of. It changes with the recompiler, and only with it.

// A port may have turned the prelude off.
pub use core::prelude::v1::{Err, Into, None, Ok, Some};

pub use super::{
    Bits, Class, Exit, FaultKind, Field, Item, Monster, Original, Outcome, Race, Release, Script,
    Service, Sex, Skill, Spell, Status, Variable, Who,
};
pub use crate::explain::Tested;
pub use crate::{ContentHash, Resume};

/// The resume point at which a script begins.
pub const START: u32 = 0;

/// Runs a script from a resume point until it waits or ends.
pub type Function = fn(&mut Script<'_>, u32) -> Outcome;

/// A script's function, and its resume points but the start, in order. Each is its own offset.
pub type Row = (Function, &'static [u32]);

/// A function that replaces a script.
pub type Patch = fn(&mut Script<'_>, Resume, Original) -> Outcome;

/// A script without instructions.
pub fn empty(_: &mut Script<'_>, _: u32) -> Outcome {
    Ok(Exit::End)
}

/// The records of a recompiled game, or of one shard of it, by number.
pub struct Scripts(#[doc(hidden)] pub &'static [(u8, &'static Record)]);

pub struct Record {
    pub hash: ContentHash,
    pub release: Release,
    pub overlay: bool,
    /// Whether patches or hooks make this differ from its bytecode.
    pub patched: bool,
    /// The scripts that begin by testing the era. The others run only in that of the party's map.
    pub any_era: &'static [u8],
    /// The scripts whose function is a patch.
    pub replaced: &'static [(u8, crate::label::Replacement)],
    /// `None` in an overlay, and in a map record that ends before its scripts begin.
    pub triggers: Option<&'static Triggers>,
    /// By script number.
    pub scripts: &'static [Row],
    /// Higher script numbers lead into the strings. These run finish; the others do nothing.
    pub finishing: &'static [u8],
    /// The first script number that leads out of the record.
    pub past_end: u16,
}

/// What a scan finds on a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Found {
    /// The cell has no trigger, so there is a random encounter.
    Unlisted,
    /// The cell has triggers, but none for this facing.
    Nothing,
    Script(u8),
}

/// A direct lookup on cell and facing.
pub struct Triggers(pub(super) [[Found; 4]; 256]);

impl Triggers {
    /// Each row is x, y, the letters of the facings, and the script. No two rows share a facing.
    pub const fn new(mut rows: &[(u8, u8, &str, u8)]) -> Triggers {
        let mut cells = [[Found::Unlisted; 4]; 256];
        // The game takes the end of the list for a trigger on cell 0.
        cells[0] = [Found::Nothing; 4];
        while let [(x, y, letters, script), later @ ..] = rows {
            let cell = &mut cells[(*y << 4 | *x) as usize];
            if let Found::Unlisted = cell[0] {
                *cell = [Found::Nothing; 4];
            }
            let mut letters = letters.as_bytes();
            while let [letter, rest @ ..] = letters {
                let facing = match letter {
                    b'N' => 0,
                    b'E' => 1,
                    b'S' => 2,
                    _ => 3,
                };
                cell[facing] = Found::Script(*script);
                letters = rest;
            }
            rows = later;
        }
        Triggers(cells)
    }
}
