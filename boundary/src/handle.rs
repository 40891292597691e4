//! Rust values that C owns.

use std::cell::Cell;
use std::marker::PhantomData;
use std::ops::Deref;
use std::ptr::NonNull;

use crate::argument::pointer;
use crate::{Argument, Error, Result, Status};

/// What an opaque C pointer leads to. Calls nest, so they share the value and none has it alone.
pub struct Boxed<T> {
    /// How many calls have a [`Handle`] on it now.
    users: Cell<usize>,
    is_poisoned: Cell<bool>,
    value: T,
}

impl<T> Boxed<T> {
    /// Gives a value to C, until it comes back as [`Owned`].
    pub fn give(value: T) -> *mut Boxed<T> {
        Box::into_raw(Box::new(Boxed { users: Cell::new(0), is_poisoned: Cell::new(false), value }))
    }
}

/// The use of a value during one call. A panic meanwhile poisons it for every later call.
pub struct Handle<'a, T>(NonNull<Boxed<T>>, PhantomData<&'a T>);

impl<T> Handle<'_, T> {
    /// The pointer that C knows it by.
    #[inline]
    pub fn raw(&self) -> *mut Boxed<T> {
        self.0.as_ptr()
    }

    #[inline]
    fn boxed(&self) -> &Boxed<T> {
        // SAFETY: By promise 2 it was alive when the call began. `Owned` refuses it from then on,
        // and no `&mut` is ever made of it.
        unsafe { self.0.as_ref() }
    }
}

impl<T> Argument for Handle<'_, T> {
    type Raw = *mut Boxed<T>;

    #[inline]
    unsafe fn check(name: &str, raw: *mut Boxed<T>, _: usize) -> Result<Self> {
        let handle = Handle(pointer(name, raw, 1)?, PhantomData);
        handle.boxed().users.update(|users| users + 1);
        if handle.boxed().is_poisoned.get() {
            return Err(Status::Panic.because("an earlier call panicked; free this machine"));
        }
        Ok(handle)
    }
}

impl<T> Deref for Handle<'_, T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.boxed().value
    }
}

impl<T> Drop for Handle<'_, T> {
    #[inline]
    fn drop(&mut self) {
        self.boxed().users.update(|users| users - 1);
        if std::thread::panicking() {
            self.boxed().is_poisoned.set(true);
        }
    }
}

/// A value that C gives back, poisoned or not. Null gives none.
pub struct Owned<T>(pub Option<T>);

impl<T> Argument for Owned<T> {
    type Raw = *mut Boxed<T>;

    unsafe fn check(name: &str, raw: *mut Boxed<T>, _: usize) -> Result<Self> {
        if raw.is_null() {
            return Ok(Owned(None));
        }
        // SAFETY: By promise 2 it is alive.
        if unsafe { pointer(name, raw, 1)?.as_ref() }.users.get() != 0 {
            return Err(Error::in_callback());
        }
        // SAFETY: By promise 2 it came from `give`, and no call is using it.
        Ok(Owned(Some(unsafe { Box::from_raw(raw) }.value)))
    }
}
