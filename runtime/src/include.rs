//! Brings generated code into a port's own crate, clear of that crate's lints and names.

/// Includes the code that `evrecomp::Build` wrote under this name: by default `"evd"` or `"mm2"`.
#[macro_export]
macro_rules! include_game {
    ($name:literal) => {
        use $crate::include::names::*;
        ::core::include!(::core::concat!(::core::env!("OUT_DIR"), "/", $name, ".rs"));
    };
}

/// Surrounds all the items of a generated file.
///
/// `#[allow]` is an error under a port's `forbid`. Instead the items become the body of a macro
/// that this crate defines, since lints pass over what another crate's macro expands to. Merely
/// passing them through would leave them the port's own.
#[doc(hidden)]
#[macro_export]
macro_rules! generated {
    ($($items:tt)*) => {
        use $crate::include::names::*;
        macro_rules! evrecomp_items {
            () => { $($items)* };
        }
        evrecomp_items!();
    };
}

/// A port may have renamed this crate. A glob import of its name clashes with nothing there.
pub mod names {
    pub use crate as evrecomp_runtime;
}
