//! The triggers that the engine is asked about, by type. The runtime keeps the timers.
//!
//! Bits are those of the command's first operand, and words follow it.

use super::*;

table! {
    /// What a [`Trigger`] waits for. Where a variant has no `options`, none are known.
    enum TriggerView {
        /// The type is not known, or operands are missing. Later releases may know more.
        #[non_exhaustive]
        Other {},
    }
    const Trigger: u8 = core::convert::identity;

    0x02 LOAD "load" /// Scripts wait for this after they load something.
        Load { options: u16 = Bits(16, 31) };
    0x03 FADE "fade" /// A fade has ended.
        Fade;
    0x04 DIALOGUE "dialogue" /// The dialogue window has closed.
        Dialogue;
    0x06 ACTOR "actor" /// Something about a character.
        Actor { character: CharacterWord = Words, options: u16 = Bits(16, 31) };
    0x07 TYPE_07 "type_07" /// Its meaning is not known.
        Type07 { operand: u32 = Words, options: u16 = Bits(16, 31) };
    0x0A OBJECT "object" /// Something about an object, which may be named.
        Object { name: Option<ObjectName> = Optional, options: u16 = Bits(16, 31) };
    0x0B MOVIE "movie" /// A movie has ended.
        Movie;
    0x0C TYPE_0C "type_0c" /// Its meaning is not known.
        Type0c { operand: u32 = Words, options: u16 = Bits(16, 31) };
}
