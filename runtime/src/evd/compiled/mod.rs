//! What generated code is made of. It changes with the recompiler, and only with it.

mod answer;
mod flow;
mod operands;

// A port may have turned the prelude off.
pub use core::prelude::v1::{From, None, Ok, Some};

pub use crate::explain::Tested;
pub use flow::*;
pub use operands::*;

#[allow(ambiguous_glob_reexports, reason = "generated code spells `Other` in full")]
pub use super::CommandView::*;
pub use super::QueryView::*;
pub use super::actions::*;
pub use super::{
    CharacterWord, CommandView, Exit, Flag, Inherit, Launch, Opcode, Original, Query, Script,
    StartMode, Trigger, TriggerView as Until, Value, Vector, Watch, buttons,
};
pub use crate::{ContentHash, Resume};

/// Runs one slice from a resume point.
pub type Function = fn(&mut Script<'_>, u32) -> Flow;

/// A function that replaces a script.
pub type Patch = fn(&mut Script<'_>, Resume, Original) -> Exit;

/// The scripts of a recompiled game, or of one shard of it, by name.
pub struct Scripts(#[doc(hidden)] pub &'static [(&'static str, &'static Compiled)]);

pub struct Compiled {
    pub function: Function,
    pub hash: ContentHash,
    /// The file header's flags.
    pub flags: u8,
    /// Whether patches or hooks make this differ from its bytecode.
    pub patched: bool,
    /// What kind of patch `function` is, if it is one.
    pub replaced: Option<crate::label::Replacement>,
    /// The offset of each resume point, rising.
    pub resume_points: &'static [i32],
    /// In the order of the marker table.
    pub entries: &'static [Entry],
}

/// A place where the host can enter a script. `at` is the resume point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    ScheduleStep { second: u32, person_flag: bool, at: u32 },
    Percent { hundredths: u32, at: u32 },
    Animation { frame: i32, at: u32 },
    StopHandler { at: u32 },
}

/// The keys from `first` up to the next row's, and the offset and resume point that they lead to.
pub struct SeekRow(pub i32, pub Option<(i32, u32)>);
