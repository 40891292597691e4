//! From bytes to the IR: one folder for each game.

pub mod evd;
pub mod limits;
pub mod mm2;

use std::collections::BTreeMap;

use evrecomp_runtime::Offset;

/// What is woven into a script as it is lifted.
#[derive(Clone, Debug, Default)]
pub struct Instrumentation {
    /// Report each command to the host before it runs.
    pub tracing: bool,
    /// The Rust path of the function to call before the command at each offset.
    pub hooks: BTreeMap<Offset, String>,
}
