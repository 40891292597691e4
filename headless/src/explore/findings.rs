//! What a search has found, and what it did not try.

use crate::input::Input;

/// Why a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// It has a route.
    Found,
    /// It has seen every state that the moves can reach, so they make no route.
    Exhausted,
    /// The bytecode shows that no script which can come to run brings the goal about.
    Unreachable,
    /// It ran out of time.
    TimeLimit,
    /// It ran out of memory.
    MemoryLimit,
    /// No route is as short as was asked.
    MoveLimit,
}

/// The result of a search. Unless time ran out, it is the same for any number of threads.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Findings {
    /// Why it ended.
    pub ending: Ending,
    /// The route, if one was found. No route of the allowed moves has fewer. A dialogue choice
    /// comes before the move that it is for, and is no move itself.
    pub route: Option<Vec<Input>>,
    /// A movie of the route, which asserts the goal and has checkpoints.
    pub movie: Option<String>,
    /// Whether the route is the shortest in frames too: false if moves last several frames.
    pub proven_shortest: bool,
    /// No route of the allowed moves has fewer than this.
    pub lower_bound: u64,
    /// How many distinct states were seen.
    pub states: u64,
    /// How many moves were tried.
    pub steps: u64,
    /// What was not tried. Neither a proof nor the lack of a route says anything about that.
    pub left_out: Vec<LeftOut>,
    /// With [`Ending::Unreachable`]: the cause and the remedy.
    pub obstacle: Option<String>,
    /// What the game offers to get past the limit that ended it.
    pub(crate) remedies: Vec<&'static str>,
}

/// Something that a search left out.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct LeftOut {
    /// One of `engine`, `walls`, `maps`, `gates`, `words`, `avoided`, `lost_fights`, `buttons`,
    /// `holds`, `choices`, `faults`, `endless` and `seeds`. Later releases may add more.
    pub kind: &'static str,
    /// What it is, safe for a terminal.
    pub text: String,
}

impl Ending {
    /// As JSON has it.
    #[doc(hidden)]
    pub fn word(self) -> &'static str {
        match self {
            Ending::Found => "found",
            Ending::Exhausted => "exhausted",
            Ending::Unreachable => "unreachable",
            Ending::TimeLimit => "time_limit",
            Ending::MemoryLimit => "memory_limit",
            Ending::MoveLimit => "move_limit",
        }
    }
}
