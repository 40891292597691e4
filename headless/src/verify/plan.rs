//! What the recompiler asks to have checked, and what it is told.

use std::fmt;

use evrecomp_runtime::Offset;
use serde::{Deserialize, Serialize};

use super::{evd, mm2};

/// Where the era gate's edges come from: it is tested before a script's first instruction.
pub const GATE: Offset = Offset(0);

/// One way in which a command can be followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Edge {
    pub from: Offset,
    /// How the command's condition came out, if it has one.
    pub holds: Option<bool>,
    pub to: Target,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Target {
    Command(Offset),
    Yield(Offset),
    End,
    Fault,
}

impl fmt::Display for Edge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.holds {
            Some(holds) => write!(f, "{}, if {holds}: ", self.from),
            None => write!(f, "{}: ", self.from),
        }?;
        match self.to {
            Target::Command(offset) => write!(f, "on to {offset}"),
            Target::Yield(offset) => write!(f, "yield, resume at {offset}"),
            Target::End => f.write_str("end"),
            Target::Fault => f.write_str("fault"),
        }
    }
}

/// How a case runs its script.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Entry {
    /// Some slices from this resume point, swapping the engines at each yield.
    At(Offset),
    /// EVD: the same, with a host that has no use for presentation.
    Skipping(Offset),
    /// EVD: whole frames, between which the settings are made, so that a waiting loop can sleep.
    Sleeping(Offset),
    /// EVD: among the game's other scripts, through the scheduler and every kind of host entry.
    Play,
    /// MM2: by its number.
    Number(u8),
    /// MM2: a scan of this cell, with one of the four facings.
    Scan(u8, u8),
}

/// One run of both engines. Whatever no setting fixes comes from the seed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Case<S> {
    pub entry: Entry,
    pub seed: u64,
    pub settings: Vec<S>,
}

/// What to check of one script.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Script<S> {
    pub name: String,
    /// Every edge of the CFG, in order, and whether it might be taken.
    pub edges: Vec<(Edge, bool)>,
    pub cases: Vec<Case<S>>,
    /// Settings that make a difference to the command at an offset, in order of offset.
    pub hints: Vec<(Offset, Vec<S>)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Scripts {
    Evd(Vec<Script<evd::Setting>>),
    Mm2(Vec<Script<mm2::Setting>>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Plan {
    /// Multiplies the runs and the search. With 0, exactly the given cases are run.
    pub effort: u32,
    pub scripts: Scripts,
}

/// Where the engines first parted.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Difference {
    pub offset: Offset,
    /// By the interpreter.
    pub expected: String,
    /// In the compiled code.
    pub found: String,
    /// The last things that each engine was seen to do.
    pub interpreter_steps: Vec<(Offset, String)>,
    pub compiled_steps: Vec<(Offset, String)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Mismatch {
    pub difference: Difference,
    pub seed: u64,
    /// The shrunk [`Case`], as JSON.
    pub case: String,
}

/// What was found in one script.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Finding {
    pub name: String,
    pub runs: u64,
    pub covered: usize,
    pub infeasible: Vec<Edge>,
    pub missed: Vec<Edge>,
    /// The commands that ran.
    pub executed: Vec<Offset>,
    pub mismatch: Option<Mismatch>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Report {
    /// How many scripts the compiled game has no code for.
    pub interpreted: usize,
    /// In the order of the plan.
    pub findings: Vec<Finding>,
}
