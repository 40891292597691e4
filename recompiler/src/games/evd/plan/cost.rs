//! Counts the steps that a script's cases will take, to refuse a script that needs too many.
//!
//! Compiled code can only be entered at a resume point, and runs to the end of its slice. So each
//! choice in a stretch without a yield costs the length of that stretch, and no plan can help it.

use std::cmp::Reverse;

use crate::games::evd::Evd;
use crate::ir::{BlockId, Function};

/// What any script may take, and what each of its commands adds to that.
pub const STEPS: usize = 1 << 24;
pub const STEPS_PER_COMMAND: usize = 256;

/// The block at which the steps ran out.
pub struct TooCostly(pub BlockId);

pub struct Meter {
    steps_left: usize,
    /// For each block, the most commands that can run from there without a backward jump.
    /// A case allows few of those once it has left its path.
    ahead: Vec<usize>,
}

impl Meter {
    pub fn new(function: &Function<Evd>) -> Meter {
        // The further blocks of a command come after its first.
        let mut order: Vec<_> = function.block_ids().collect();
        order.sort_by_key(|&id| (Reverse(function[id].offset), function[id].starts_command));
        let mut ahead = vec![0; order.len()];
        for id in order {
            let later = function[id].terminator.successors().map(|next| ahead[next.index()]).max();
            ahead[id.index()] = later.unwrap_or(0) + usize::from(function[id].starts_command);
        }
        Meter { steps_left: STEPS + STEPS_PER_COMMAND * function.commands().count(), ahead }
    }

    pub fn spend(&mut self, steps: usize, at: BlockId) -> Result<(), TooCostly> {
        self.steps_left = self.steps_left.checked_sub(steps).ok_or(TooCostly(at))?;
        Ok(())
    }

    /// Pays for a run that comes to a block after so many steps.
    pub fn spend_run(&mut self, steps: usize, at: BlockId) -> Result<(), TooCostly> {
        self.spend(steps + self.ahead[at.index()], at)
    }
}
