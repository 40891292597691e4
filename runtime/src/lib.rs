//! What a port links to run recompiled scripts.
#![no_std]

extern crate alloc;

pub mod evd;
mod hash;
pub mod mm2;
mod offset;

pub use hash::ContentHash;
pub use offset::Offset;
