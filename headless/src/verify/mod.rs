//! Runs compiled code in lockstep with the interpreter.
//!
//! The recompiler plans the cases. What they cover is measured here, on the interpreter's own
//! steps, so a wrong plan can lower the coverage but cannot raise it.

mod lockstep;
mod patches;
mod plan;
mod search;
mod story;
mod trial;
mod watchdog;

pub use lockstep::{CaseOf, Data, Lockstep, ScriptOf};
pub use plan::*;
pub use story::{Cues, MOST_WAITS, Story};
pub use trial::{Record, Seen, Steps, Trial};
pub use watchdog::run;
