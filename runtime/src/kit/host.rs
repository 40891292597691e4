//! What passes between a script and the host during a call.

use super::table::Command;
use super::{Fault, Game, Machine, ScriptId, State, Status, Thread};
use crate::Offset;

/// The most arguments that a call can pass.
pub const MOST_ARGUMENTS: usize = 16;

/// A command's number, some arguments, and how many.
pub(super) type Arguments = (u16, [u32; MOST_ARGUMENTS], u8);

/// What the host is given during a call.
pub struct Context<'a, M: Machine> {
    /// The host may read and change any of it.
    pub state: &'a mut State<M>,
    pub(super) game: &'a Game<M>,
    pub(super) script: ScriptId,
    /// What the script passed, while that is more or less than the command takes.
    pub(super) irregular: Option<Arguments>,
    /// How many more instructions a tracing interpreter may begin.
    pub(super) allowed: u64,
}

impl<'a, M: Machine> Context<'a, M> {
    /// The script that calls.
    pub fn script(&self) -> ScriptId {
        self.script
    }

    /// The game that is running.
    pub fn game(&self) -> &'a Game<M> {
        self.game
    }

    /// Runs a slice of another thread from inside this call: `cx.run(&mut thread, self)`.
    pub fn run<'b>(
        &'b mut self,
        thread: &mut Thread,
        host: &'b mut M::Host<'b>,
    ) -> Result<Status, Fault> {
        self.game.run(thread, self.state, host)
    }

    /// Makes a [tracing](Game::set_tracing) interpreter end this slice before its next instruction.
    pub fn stop(&mut self) {
        self.stop_after(0);
    }

    /// The same after so many instructions, in place of any earlier limit.
    pub fn stop_after(&mut self, instructions: u64) {
        self.allowed = instructions;
    }

    /// The call as the script made it, given the arguments of its method.
    #[doc(hidden)]
    #[inline]
    pub fn forward<R>(
        &mut self,
        command: &'static Command,
        arguments: &[u32],
        to: impl FnOnce(&mut Self, Call<'_>) -> R,
    ) -> R {
        let irregular;
        let arguments = match &self.irregular {
            Some(given) if given.0 == command.number => {
                irregular = *given;
                &irregular.1[..irregular.2.into()]
            }
            _ => arguments,
        };
        to(self, Call { command, arguments })
    }
}

/// Any call, for a host that has no method for it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Call<'a> {
    /// Its row of the machine's table.
    pub command: &'static Command,
    /// What the script passed, which can be more or less than the command takes.
    pub arguments: &'a [u32],
}

/// How a script goes on after a command that leaves this to the host.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub enum Answer {
    /// At once.
    Continue = 0,
    /// In its next slice, after the call.
    Suspend = 1,
}

impl Answer {
    /// Whether the slice is to end.
    #[inline]
    pub fn suspends(self) -> bool {
        self == Answer::Suspend
    }
}

/// A host for any machine, for tools. [`Game::run_any`] takes it.
pub struct AnyHost<'a, M: Machine> {
    /// Is given every call, and answers as `Host::call` does.
    pub call: &'a mut dyn FnMut(&mut Context<'_, M>, Call<'_>) -> u32,
    /// Is told of each statement of traced code. The interpreter stops at one that runs for
    /// 100,000 instructions, since a loop that never empties the stack would go unseen.
    pub trace: &'a mut dyn FnMut(&mut Context<'_, M>, Offset),
}
