//! What the recompiler asks to have checked, and what it is told.

use std::fmt;

use evrecomp_runtime::Offset;
use serde::{Deserialize, Serialize};

/// Where the edges come from of a test that is made before a script's first command.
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

/// One run of both engines. Whatever no setting fixes comes from the seed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Case<E, S> {
    pub entry: E,
    pub seed: u64,
    pub settings: Vec<S>,
}

/// A script, or a whole source for the cases that are no script's.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Subject {
    pub name: String,
    /// The index of the file or record.
    pub source: usize,
    /// The script's number, if the source has a pool of them.
    pub number: Option<u16>,
}

/// What to check of one script.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Script<E, S> {
    pub subject: Subject,
    /// Every edge of the CFG, in order, and whether it might be taken.
    pub edges: Vec<(Edge, bool)>,
    pub cases: Vec<Case<E, S>>,
    /// Settings that make a difference to the command at an offset, in order of offset.
    pub hints: Vec<(Offset, Vec<S>)>,
}

impl<E: Serialize, S: Serialize> Script<E, S> {
    /// The script as a [`Plan`] holds it.
    pub fn encode(&self) -> Vec<u8> {
        postcard::to_allocvec(self).expect("a script is plain data")
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Plan {
    /// Multiplies the runs and the search. With 0, exactly the given cases are run.
    pub effort: u32,
    /// Encoded, since only the game knows the types of their cases.
    pub scripts: Vec<Vec<u8>>,
    /// If the compiled code has patches to compare with their originals: the accepted differences.
    pub accepted: Option<Vec<Deviation>>,
}

/// One way in which a patch differs from its original. All but `script` and `cases` is for people.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Deviation {
    pub script: String,
    /// Where the stretch begins, unless that is a start without an offset.
    pub from: Option<Offset>,
    pub state: Vec<String>,
    pub answers: Vec<String>,
    /// What only the original did.
    pub original: Vec<String>,
    pub patch: Vec<String>,
    /// The first is the one described. The others begin elsewhere, or the patch leaves out more.
    pub cases: Vec<Witness>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Witness {
    /// A [`Case`] as JSON.
    pub case: String,
    /// A hash of how the patch differs in it.
    pub check: String,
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

impl Difference {
    pub fn new(offset: Offset, expected: impl Into<String>, found: impl Into<String>) -> Self {
        Difference { offset, expected: expected.into(), found: found.into(), ..Self::default() }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Mismatch {
    pub difference: Difference,
    pub seed: u64,
    /// The shrunk [`Case`].
    pub case: serde_json::Value,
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
    /// A patch's differences that are new.
    pub deviations: Vec<Deviation>,
    /// Those of the accepted ones that are as they were.
    pub upheld: Vec<Deviation>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Report {
    /// How many scripts the compiled game has no code for.
    pub interpreted: usize,
    /// In the order of the plan.
    pub findings: Vec<Finding>,
}
