//! The plumbing that evrecomp's crates share. It is versioned with them, and is no API of its own.

pub mod output;
pub mod read;
pub mod text;
pub mod write;

/// This crate's `src` folder, from which `evrecomp` builds driver programs.
#[cfg(feature = "source")]
pub static SOURCE: include_dir::Dir<'static> = include_dir::include_dir!("$CARGO_MANIFEST_DIR/src");

/// This crate's manifest, likewise.
#[cfg(feature = "source")]
pub const MANIFEST: &str = include_str!("../Cargo.toml");
