//! Lets the calls that C makes from inside a callback reach what that callback was given.
//!
//! C is never given a pointer to it, and so cannot keep one for too long.

use std::cell::Cell;
use std::marker::PhantomData;
use std::ptr::NonNull;

/// A type that has a lifetime, such as a running script's context.
pub trait Family {
    /// That type.
    type Of<'a>;
}

/// A value's address, and whether it may be changed.
type Lent = Option<(NonNull<()>, bool)>;

/// A place for one borrowed value. It is empty outside [`share`](Self::share) and
/// [`lend`](Self::lend), and also while the value is in use.
pub struct Loan<F>(Cell<Lent>, PhantomData<fn(F) -> F>);

impl<F> Default for Loan<F> {
    fn default() -> Self {
        Loan(Cell::new(None), PhantomData)
    }
}

/// Puts back what a loan held, after a panic too.
struct Restore<'a>(&'a Cell<Lent>, Lent);

impl Drop for Restore<'_> {
    #[inline]
    fn drop(&mut self) {
        self.0.set(self.1);
    }
}

impl<F: Family> Loan<F> {
    #[inline]
    fn hold(&self, lent: Lent) -> Restore<'_> {
        Restore(&self.0, self.0.replace(lent))
    }

    /// Lets `during` read the value.
    #[inline]
    pub fn share<R>(&self, value: &F::Of<'_>, during: impl FnOnce() -> R) -> R {
        let _before = self.hold(Some((NonNull::from(value).cast(), false)));
        during()
    }

    /// Lets `during` read and change the value.
    #[inline]
    pub fn lend<R>(&self, value: &mut F::Of<'_>, during: impl FnOnce() -> R) -> R {
        let _before = self.hold(Some((NonNull::from(value).cast(), true)));
        during()
    }

    /// Reads the value, if there is one.
    #[inline]
    pub fn read<R>(&self, user: impl FnOnce(&F::Of<'_>) -> R) -> Option<R> {
        let (value, _) = self.0.get()?;
        let _taken = self.hold(None);
        // SAFETY: A `share` or `lend` further up the stack borrows the value, and `_taken` keeps
        // others from it. `user` must accept any lifetime, so it can keep nothing that it sees.
        Some(user(unsafe { value.cast().as_ref() }))
    }

    /// Changes the value, if there is one that may be changed.
    #[inline]
    pub fn write<R>(&self, user: impl FnOnce(&mut F::Of<'_>) -> R) -> Option<R> {
        let Some((value, true)) = self.0.get() else { return None };
        let _taken = self.hold(None);
        // SAFETY: As in `read`, and `lend` borrows it mutably. For the same reason `user` cannot
        // store anything in it that lives too briefly.
        Some(user(unsafe { value.cast().as_mut() }))
    }
}
