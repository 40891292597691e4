//! The boundary between C and recompiled scripts: the project's only `unsafe` code.
//!
//! It knows no game. Each game's functions are safe Rust inside [`interface!`], which checks
//! their arguments, turns errors into a [`Status`] and stops panics.
//!
//! # The caller's promise
//!
//! Every header asks this of C, and the `SAFETY` comments rest on it:
//!
//! 1. A pointer is null, or valid for its declared type and count until the call returns.
//!    Meanwhile a string or array that the call reads does not change.
//! 2. A handle came from this library, is not yet freed, and is used by one thread at a time.
//! 3. A callback has its declared type, and returns.

mod argument;
mod error;
mod handle;
mod interface;
mod loan;

pub use argument::{Argument, Bool, Buffer, Char, In, InOut, Number, Out, Text, Unchecked};
pub use error::{Error, OrStatus, Result, Status, guard, last_error};
pub use handle::{Boxed, Handle, Owned};
pub use loan::{Family, Loan};

/// This crate's files, which `evrecomp build --c-api` copies beside the code that it generates.
pub const SOURCE: &[(&str, &str)] = &[
    ("argument.rs", include_str!("argument.rs")),
    ("error.rs", include_str!("error.rs")),
    ("handle.rs", include_str!("handle.rs")),
    ("interface.rs", include_str!("interface.rs")),
    ("lib.rs", include_str!("lib.rs")),
    ("loan.rs", include_str!("loan.rs")),
];
