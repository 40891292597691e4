//! How a compiled slice ends, and what it pays on the way. `at` is the offset of a command, and
//! `resume` the point at which the next slice begins.

use super::SeekRow;
use crate::evd::*;

/// The script has faulted, and must end.
#[derive(Clone, Copy, Debug)]
pub struct Faulted;

/// What a compiled script returns.
pub type Flow = Result<Exit, Faulted>;

pub const END: Flow = Ok(Exit::End);

#[doc(hidden)]
impl Script<'_> {
    /// Yields for one frame, or until the waits that were added have fired.
    #[inline(always)]
    pub fn next_frame(&self, resume: u32) -> Flow {
        Ok(Exit::Yield(resume))
    }

    /// Goes on at once, in another part of a long script.
    #[inline(always)]
    pub fn go_to(&self, resume: u32) -> Flow {
        Ok(Exit::Jump(resume))
    }

    #[inline(never)]
    pub fn sleep(&mut self, at: i32, frames: i32, resume: u32) -> Flow {
        self.add_timer(at, frames);
        self.next_frame(resume)
    }

    #[inline(never)]
    pub fn wait(&mut self, at: i32, until: impl Into<Trigger>, resume: u32) -> Flow {
        self.add_wait(at, until);
        self.next_frame(resume)
    }

    /// A backward jump, which the turn's budget must cover.
    #[inline]
    pub fn loop_back(&mut self, at: i32) -> Result<(), Faulted> {
        if self.out_of_budget() {
            self.fault(at, FaultKind::Runaway);
            return Err(Faulted);
        }
        Ok(())
    }

    /// A backward jump to a yield.
    #[inline]
    pub fn repeat(&mut self, at: i32, resume: u32) -> Flow {
        self.loop_back(at)?;
        self.next_frame(resume)
    }

    /// Yields from a loop that does nothing new until something in `watching` changes.
    #[inline]
    pub fn idle(&mut self, watching: &'static [Watch], resume: u32) -> Flow {
        self.watching = watching;
        Ok(Exit::Idle(resume))
    }

    /// A backward jump to such a yield.
    #[inline]
    pub fn poll(&mut self, at: i32, watching: &'static [Watch], resume: u32) -> Flow {
        self.loop_back(at)?;
        self.idle(watching, resume)
    }

    /// The command is not wholly in the file.
    #[cold]
    pub fn out_of_bounds(&mut self, at: i32) -> Flow {
        Ok(self.fault(at, FaultKind::Bounds))
    }

    /// A seek whose table is too large to repeat at every use. `None` if it does not jump.
    /// `next` is the resume point of the next command, where the keys before the first row go.
    pub fn seek(
        &mut self,
        at: i32,
        table: &[SeekRow],
        key: i32,
        next: Option<u32>,
    ) -> Option<Flow> {
        let Some(row) = table.partition_point(|row| row.0 <= key).checked_sub(1) else {
            return next.filter(|_| key >= 0).map(|next| self.go_to(next));
        };
        let (offset, resume) = table[row].1?;
        Some(if offset <= at { self.loop_back(at) } else { Ok(()) }.and(self.go_to(resume)))
    }
}
