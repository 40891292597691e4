//! What generated code is made of. It changes with the recompiler, and only with it.

// A port may have turned the prelude off.
pub use core::prelude::v1::{None, Some};

pub use super::{
    CharacterWord, Domain, Exit, FaultKind, Flag, Inherit, Launch, Opcode, Original, Script,
    StartMode, Trigger, Value, Vector, Watch,
};
pub use crate::{ContentHash, Resume};

/// Runs one slice from a resume point.
pub type Function = fn(&mut Script<'_>, u32) -> Exit;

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
    /// Whether `function` is a patch, which alone can be resumed at a step.
    pub replaced: bool,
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
    /// Pays for a backward jump. True if the turn's budget was used up, which is a fault.
    #[inline]
    pub fn runs_away(&mut self, at: i32) -> bool {
        let spent = self.out_of_budget();
        if spent {
            self.fault(at, FaultKind::Runaway);
        }
        spent
    }

    /// `is_running`, for a number that the host must be asked for.
    pub fn is_running_by(
        &mut self,
        at: i32,
        number: fn(&mut Self) -> i32,
        mode: Option<StartMode>,
        word: Option<CharacterWord>,
    ) -> bool {
        let number = number(self);
        self.is_running(at, number, mode, word)
    }

    /// A seek whose table is too large to repeat at every use. `None` if it does not jump.
    /// `next` is the resume point of the next command, where the keys before the first row go.
    pub fn seek(
        &mut self,
        at: i32,
        table: &[SeekRow],
        key: i32,
        next: Option<u32>,
    ) -> Option<Exit> {
        let Some(row) = table.partition_point(|row| row.0 <= key).checked_sub(1) else {
            return next.filter(|_| key >= 0).map(Exit::Jump);
        };
        let (offset, resume) = table[row].1?;
        Some(if offset <= at && self.runs_away(at) { Exit::End } else { Exit::Jump(resume) })
    }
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
