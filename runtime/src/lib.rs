//! What a port links to run scripts that evrecomp has recompiled.
//!
//! Each game has a module, [`evd`] or [`mm2`], with the same three parts: a `Game` holds the
//! scripts, a `Machine` holds a run of them as plain data, and the port implements `Host`.
//!
//! The crate is `no_std` with `alloc`, has no `unsafe`, and by default has no dependency.
//!
//! | Feature | Adds |
//! |---|---|
//! | `interpreter` | Running bytecode that was not compiled, such as mods |
//! | `save` | Save states |
#![no_std]

extern crate alloc;

pub mod evd;
#[doc(hidden)]
pub mod explain;
mod hash;
#[doc(hidden)]
pub mod include;
pub mod kit;
pub mod label;
mod load_error;
pub mod mm2;
mod offset;
mod position;
mod resume;
#[cfg(feature = "save")]
#[doc(hidden)]
pub mod save;

// `alloc` has no `Arc` on a target without atomics.
#[cfg(not(target_has_atomic = "ptr"))]
use alloc::rc::Rc as Shared;
#[cfg(target_has_atomic = "ptr")]
use alloc::sync::Arc as Shared;

pub use hash::ContentHash;
pub use load_error::LoadError;
pub use offset::Offset;
pub use position::Position;
pub use resume::{Hook, Resume, ResumePoint};
#[cfg(feature = "save")]
#[doc(inline)]
pub use save::SaveError;

/// This crate's `src` folder, which `evrecomp build` copies beside the code that it generates.
#[cfg(feature = "source")]
#[doc(hidden)]
pub static SOURCE: include_dir::Dir<'static> = include_dir::include_dir!("$CARGO_MANIFEST_DIR/src");
