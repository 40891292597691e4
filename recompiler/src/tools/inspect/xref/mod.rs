//! Who refers to a number, a script or a text.

mod index;
mod query;
mod references;

pub use index::Xref;
pub use query::Query;
pub use references::*;
