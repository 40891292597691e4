//! What a search is asked, and the moves that a game makes of that.

use std::ops::Range;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::findings::LeftOut;
use crate::error::Error;
use crate::expr::Expr;
use crate::input::Input;
use crate::session::Session;

type Filter = Box<dyn Fn(&Input) -> bool + Send + Sync>;

/// A search's limits, and what restricts its moves. Each game reads the fields that fit it.
#[derive(Default, Serialize, Deserialize)]
pub struct Query {
    /// What the compiler has read from the scripts, in the game's own type. Only the command line
    /// has one, and only then are options refused that do not fit the game.
    pub survey: Option<Vec<u8>>,
    /// Whether patches run too, which the survey has not seen.
    pub patched: bool,
    pub pads: Option<Vec<u16>>,
    pub hold: Option<u32>,
    pub maps: Vec<u8>,
    /// These three are as the user wrote them.
    pub buttons: Vec<String>,
    pub words: Vec<String>,
    pub avoid: Vec<String>,
    #[serde(skip)]
    pub filter: Option<Filter>,
    /// The seed of a fresh start, to tell whether starting its scripts drew a number.
    pub seed: Option<u32>,
    pub threads: usize,
    pub time: Duration,
    pub memory: usize,
    pub max_moves: Option<u64>,
}

impl Query {
    pub fn allows(&self, input: &Input) -> bool {
        self.filter.as_ref().is_none_or(|filter| filter(input))
    }
}

/// A session in which routes can be searched for. The search is compiled for each such type.
pub trait Explorable: Session + Clone {
    /// What one holds on the heap.
    const HEAP_BYTES: usize = 0;

    /// The moves of a search from here.
    fn plan(&self, goal: &Expr, query: &Query) -> Result<Plan, Error>;

    /// Which of the plan's groups of moves fits this state.
    fn group(&self) -> usize;

    /// A hash that is equal for states which have the same routes. What is still as in `parent`, of
    /// which this was a copy, and which has had its key and no step since, need not be hashed again.
    fn key(&mut self, _parent: Option<&Self>) -> u64 {
        self.state_hash()
    }

    /// Becomes a copy of a state of the same search. It may go by what `key` has noted in both.
    fn copy_changed(&mut self, source: &Self) {
        self.clone_from(source);
    }

    /// The state of the random generator.
    fn random(&self) -> u32;
}

#[derive(Default)]
pub struct Plan {
    /// Every move by number, and the groups of those numbers.
    pub inputs: Vec<Input>,
    pub groups: Vec<Range<u32>>,
    /// The cause and the remedy, if the scripts rule the goal out.
    pub obstacle: Option<String>,
    /// What is not tried, the engine first. With a group below 63, it counts only if that is met.
    pub left_out: Vec<(Option<usize>, LeftOut)>,
    /// How to reach farther in as many moves, and how to have fewer states.
    pub to_reach_farther: Vec<&'static str>,
    pub to_narrow: Vec<&'static str>,
    avoided: Vec<String>,
}

impl Plan {
    /// Numbers moves, but for those to which `avoided` gives a name.
    pub fn add(
        &mut self,
        inputs: impl IntoIterator<Item = Input>,
        avoided: impl Fn(&Input) -> Option<String>,
    ) -> Range<u32> {
        let first = self.inputs.len() as u32;
        for input in inputs {
            match avoided(&input) {
                None => self.inputs.push(input),
                Some(name) if self.avoided.contains(&name) => {}
                Some(name) => self.avoided.push(name),
            }
        }
        first..self.inputs.len() as u32
    }

    pub fn leave_out(&mut self, group: Option<usize>, kind: &'static str, text: &str) {
        self.left_out.push((group, LeftOut { kind, text: text.into() }));
    }

    pub fn leave_out_avoided(&mut self) {
        if !self.avoided.is_empty() {
            let moves = super::listed(self.avoided.clone(), "and");
            self.leave_out(None, "avoided", &format!("avoided moves: {moves}"));
        }
    }
}
