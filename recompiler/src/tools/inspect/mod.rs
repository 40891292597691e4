//! Reading a game without compiling it: what `show`, `xref`, `check` and `report` print.
//!
//! A game gets `show` and the report from [`Inspect`], all of whose methods have defaults, and
//! `xref` and the report's links from [`xref::References`].

mod catalogue;
mod code;
mod coverage;
pub mod diff;
mod draw;
mod findings;
mod flow;
mod highlight;
pub mod layout;
mod report;
mod view;
mod warnings;
pub mod xref;

pub use catalogue::{Catalogue, Listing, ScriptIndex};
pub use code::{Code, Viewer, rust};
pub use coverage::Coverage;
pub use draw::{dot, svg};
pub use findings::{Finding, findings};
pub use highlight::coloured;
pub use report::{Report, report};
pub use view::{Inspect, View};
pub use warnings::overlaps;
