//! A running script, as generated code, patches, hooks and the interpreter see it.

use alloc::boxed::Box;
use core::ops::{Index, IndexMut};

use super::compiled::Function;
use super::{Cause, Context, MOST_ARGUMENTS, Machine, Place, Reader, ScriptId};
use crate::{Offset, Resume};

/// How a script's function ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[must_use = "a script must return this"]
pub enum Exit {
    /// The script is over.
    End,
    /// Go on at once at the start of the thread's script, with the locals at 0.
    Restart,
    /// The next slice begins at this resume point.
    #[doc(hidden)]
    Yield(u32),
    /// Go on at once, in another part of a long script.
    #[doc(hidden)]
    Jump(u32),
    /// The instruction at this offset is bad.
    Fault(Cause, i32),
}

/// Where a patch goes on, for the last argument of a wait. It is next called with [`Resume::Step`].
pub const fn step(step: u16) -> u32 {
    crate::label::at_step(step)
}

/// The compiled script that a patch replaces.
pub struct Original<M: Machine>(#[doc(hidden)] pub Function<M>);

impl<M: Machine> Original<M> {
    /// Runs the original: from where it waited if `at` is such a place, otherwise from its start.
    /// Return the result, or replace [`Exit::End`] to go on after it.
    pub fn run(&self, script: &mut Script<'_, M>, at: Resume) -> Exit {
        let mut cursor = at.original_cursor();
        script.locals = M::Locals::default();
        loop {
            match self.0(script, cursor) {
                Exit::Jump(next) => cursor = next,
                Exit::Restart if script.within == script.cx.script => {
                    (cursor, script.locals) = (0, M::Locals::default());
                }
                exit => return exit,
            }
        }
    }
}

/// A running script. Cells are `s[place]`, and the game's trait `Commands` adds its commands.
///
/// Assigning to `s[place]` takes the value as it is. Where it may not fit the cell, use
/// `s.cx.state.set`.
pub struct Script<'a, M: Machine> {
    /// The state, and the script's number.
    pub cx: Context<'a, M>,
    /// The port's engine.
    pub host: &'a mut M::Host<'a>,
    /// Values that are 0 when a slice begins.
    pub locals: M::Locals,
    #[doc(hidden)]
    pub stack: Slots,
    /// The script whose code is running.
    pub(super) within: ScriptId,
}

/// The deepest stack that a machine can have.
pub const MOST_VALUES: usize = 256;

/// The values that compiled code leaves on the stack across a jump. Few scripts do.
#[derive(Default)]
pub struct Slots(Option<Box<[u32; MOST_VALUES]>>);

impl Index<usize> for Slots {
    type Output = u32;

    fn index(&self, depth: usize) -> &u32 {
        self.0.as_ref().map_or(&0, |values| &values[depth])
    }
}

impl IndexMut<usize> for Slots {
    fn index_mut(&mut self, depth: usize) -> &mut u32 {
        &mut self.0.get_or_insert_with(|| Box::new([0; MOST_VALUES]))[depth]
    }
}

impl<M: Machine> Script<'_, M> {
    /// Ends the slice. Return the result, and the next slice begins at `resume`.
    #[inline]
    pub fn suspend(&self, resume: u32) -> Exit {
        Exit::Yield(resume)
    }

    /// Calls the command with this number, for an interpreter. The host's method gets 0 for each
    /// missing argument. The result is the command's value, or 1 if the script must suspend.
    #[inline]
    pub fn dispatch(&mut self, number: u16, arguments: &[u32]) -> Result<u32, Cause> {
        M::dispatch(self, number, arguments).ok_or(Cause::Operand)
    }

    /// Begins an instruction where `code` stands, for an interpreter. One that finds the stack
    /// empty is a statement, of which a tracing host is told.
    #[inline]
    pub fn step<const TRACE: bool>(
        &mut self,
        code: &mut Reader<'_>,
        is_statement: bool,
    ) -> Result<(), Cause> {
        code.begin();
        if TRACE {
            if is_statement {
                M::trace(self, Offset(code.position as i32));
            }
            self.cx.allowed = self.cx.allowed.checked_sub(1).ok_or(Cause::Stopped)?;
        }
        Ok(())
    }

    /// Calls a command with more or fewer arguments than it takes.
    #[doc(hidden)]
    #[inline(never)]
    pub fn irregular(&mut self, number: u16, arguments: &[u32]) -> Option<u32> {
        let command = M::TABLE.command(number)?;
        let mut padded = [0; MOST_ARGUMENTS];
        padded.get_mut(..arguments.len())?.copy_from_slice(arguments);
        self.cx.irregular = Some((number, padded, arguments.len() as u8));
        let answer = M::dispatch(self, number, padded.get(..command.parameters.len())?);
        self.cx.irregular = None;
        answer
    }
}

impl<M: Machine, P: Place<M>> Index<P> for Script<'_, M> {
    type Output = u32;

    #[inline]
    #[track_caller]
    fn index(&self, place: P) -> &u32 {
        &self.cx.state[place]
    }
}

impl<M: Machine, P: Place<M>> IndexMut<P> for Script<'_, M> {
    #[inline]
    #[track_caller]
    fn index_mut(&mut self, place: P) -> &mut u32 {
        self.cx.state.cell_mut(place)
    }
}
