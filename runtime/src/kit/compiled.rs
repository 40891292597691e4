//! What generated code is made of. It changes with the recompiler, and only with it.

use alloc::vec::Vec;

use super::{Exit, Machine, Script};
use crate::{ContentHash, Resume};

/// What every game's `compiled` module passes on.
pub mod prelude {
    // A port may have turned the prelude off.
    pub use core::prelude::v1::From;

    pub use crate::kit::{Cause, Exit, Original, ScriptId};
    pub use crate::{ContentHash, Hook, Resume};

    /// The resume point at which every script begins.
    pub const START: u32 = 0;
}

/// Runs a script from a resume point, 0 being its start, until it waits or ends.
pub type Function<M> = fn(&mut Script<'_, M>, u32) -> Exit;

/// A function that replaces a script.
pub type Patch<M> = fn(&mut Script<'_, M>, Resume, super::Original<M>) -> Exit;

/// A script's number in its source, its function, and the offsets of its start and its other
/// resume points, which rise.
pub type Row<M> = (u16, Function<M>, &'static [i32]);

/// The sources of a recompiled game, or of one shard of it, each with its number and name.
pub struct Scripts<M: Machine>(pub &'static [(usize, &'static str, &'static Source<M>)]);

pub struct Source<M: Machine> {
    pub hash: ContentHash,
    /// Whether patches or hooks make this differ from its bytecode.
    pub patched: bool,
    /// The scripts whose function is a patch.
    pub replaced: &'static [(u16, crate::label::Replacement)],
    /// By rising number.
    pub scripts: &'static [Row<M>],
}

/// The hash of a game whose sources have these.
pub fn hash_of_sources(hashes: impl Iterator<Item = ContentHash>) -> ContentHash {
    ContentHash::of(&hashes.flat_map(|hash| hash.0.to_le_bytes()).collect::<Vec<_>>())
}
