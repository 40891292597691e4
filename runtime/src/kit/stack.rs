//! The value stack of an interpreter.

use super::Cause;

/// Holds up to `N` values. Make one for each slice.
pub struct Stack<const N: usize> {
    values: [u32; N],
    depth: usize,
}

impl<const N: usize> Default for Stack<N> {
    #[inline]
    fn default() -> Self {
        Stack { values: [0; N], depth: 0 }
    }
}

impl<const N: usize> Stack<N> {
    /// Whether a statement begins here.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.depth == 0
    }

    /// Pushes a value.
    #[inline]
    pub fn push(&mut self, value: u32) -> Result<(), Cause> {
        *self.values.get_mut(self.depth).ok_or(Cause::StackFull)? = value;
        self.depth += 1;
        Ok(())
    }

    /// Pops a value.
    #[inline]
    pub fn pop(&mut self) -> Result<u32, Cause> {
        let value = *self.top()?;
        self.depth -= 1;
        Ok(value)
    }

    /// Pops so many values. The one that was pushed first comes first.
    #[inline]
    pub fn pop_many(&mut self, count: usize) -> Result<&[u32], Cause> {
        self.depth = self.depth.checked_sub(count).ok_or(Cause::StackEmpty)?;
        Ok(&self.values[self.depth..][..count])
    }

    /// Pops the right side, replaces the left by their result, and returns the left.
    #[inline]
    pub fn combine<T: Into<u32>>(
        &mut self,
        operation: impl Fn(u32, u32) -> T,
    ) -> Result<u32, Cause> {
        let (right, top) = (self.pop()?, self.top()?);
        Ok(core::mem::replace(top, operation(*top, right).into()))
    }

    #[inline]
    fn top(&mut self) -> Result<&mut u32, Cause> {
        self.values.get_mut(self.depth.wrapping_sub(1)).ok_or(Cause::StackEmpty)
    }
}
