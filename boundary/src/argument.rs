//! What a function can take from C, and how each is checked.

use std::ffi::CStr;
use std::marker::PhantomData;
use std::ptr::NonNull;

use crate::{Result, Status};

/// The type of a parameter in [`interface!`](crate::interface).
pub trait Argument: Sized {
    /// What C passes.
    type Raw;

    /// Checks the parameter `name`. `count` is the one that follows it, or 1 if none does.
    ///
    /// # Safety
    ///
    /// [The caller's promise](crate) holds for `raw` and `count` while the result lives.
    unsafe fn check(name: &str, raw: Self::Raw, count: usize) -> Result<Self>;
}

/// A C `char`. Unlike [`c_char`](std::ffi::c_char), it is no other type on any platform.
#[derive(Clone, Copy, Debug, Default)]
#[repr(transparent)]
pub struct Char(pub u8);

/// Room for a C string, which is kept to spare an allocation for each callback.
#[derive(Default)]
pub struct Text(Vec<u8>);

impl Text {
    /// The text with a zero after it, which lives until the next one.
    #[inline]
    pub fn hold(&mut self, text: &str) -> *const Char {
        self.0.clear();
        self.0.extend_from_slice(text.as_bytes());
        self.0.push(0);
        self.0.as_ptr().cast()
    }
}

/// A C `bool`. Unlike Rust's, it may hold any byte.
#[derive(Clone, Copy, Debug, Default)]
#[repr(transparent)]
pub struct Bool(u8);

impl From<bool> for Bool {
    fn from(on: bool) -> Bool {
        Bool(on.into())
    }
}

impl From<Bool> for bool {
    fn from(on: Bool) -> bool {
        on.0 != 0
    }
}

impl Argument for bool {
    type Raw = Bool;

    #[inline]
    unsafe fn check(_: &str, raw: Bool, _: usize) -> Result<bool> {
        Ok(raw.into())
    }
}

/// A small number or an enum. C passes 32 bits, since it would cut off a narrower one silently.
pub trait Number: TryFrom<u32> {}

impl Number for u8 {}
impl Number for u16 {}
impl Number for u32 {}

/// What C passes for the number `T`.
#[repr(transparent)]
pub struct Unchecked<T>(u32, PhantomData<T>);

impl<T: Number> Argument for T {
    type Raw = Unchecked<T>;

    #[inline]
    unsafe fn check(name: &str, Unchecked(raw, _): Unchecked<T>, _: usize) -> Result<T> {
        T::try_from(raw)
            .map_err(|_| Status::OutOfRange.because(format_args!("`{name}` cannot be {raw}")))
    }
}

impl Argument for i32 {
    type Raw = i32;

    #[inline]
    unsafe fn check(_: &str, raw: i32, _: usize) -> Result<i32> {
        Ok(raw)
    }
}

/// The pointer, if it could lead to `count` values. For none, it may be null.
#[inline]
pub(crate) fn pointer<T>(name: &str, raw: *const T, count: usize) -> Result<NonNull<T>> {
    let bad = |cause| Err(Status::BadPointer.because(format_args!("`{name}` is {cause}")));
    match NonNull::new(raw.cast_mut()) {
        _ if count == 0 => Ok(NonNull::dangling()),
        None => bad("null"),
        Some(pointer) if !pointer.is_aligned() => bad("misaligned"),
        _ if std::alloc::Layout::array::<T>(count).is_err() => {
            Err(Status::OutOfRange.because(format_args!("`{name}` cannot have {count} elements")))
        }
        Some(pointer) => Ok(pointer),
    }
}

impl Argument for &str {
    type Raw = *const Char;

    #[inline]
    unsafe fn check(name: &str, raw: *const Char, _: usize) -> Result<Self> {
        // SAFETY: It is not null, so by promise 1 it is a constant C string.
        let text = unsafe { CStr::from_ptr(pointer(name, raw, 1)?.as_ptr().cast()) };
        text.to_str().map_err(|_| Status::OutOfRange.because(format_args!("`{name}` is not UTF-8")))
    }
}

impl<T: Copy> Argument for &[T] {
    type Raw = *const T;

    #[inline]
    unsafe fn check(name: &str, raw: *const T, count: usize) -> Result<Self> {
        let first = pointer(name, raw, count)?;
        // SAFETY: It is aligned and not null, and by promise 1 leads to `count` constant values.
        Ok(unsafe { std::slice::from_raw_parts(first.as_ptr(), count) })
    }
}

/// A copy of what a pointer leads to.
pub struct In<T>(pub T);

impl<T: Copy> Argument for In<T> {
    type Raw = *const T;

    #[inline]
    unsafe fn check(name: &str, raw: *const T, _: usize) -> Result<Self> {
        // SAFETY: It is aligned and not null, and by promise 1 leads to a value.
        Ok(In(unsafe { pointer(name, raw, 1)?.read() }))
    }
}

/// The same, where the pointer may be null.
impl<T: Copy> Argument for Option<In<T>> {
    type Raw = *const T;

    #[inline]
    unsafe fn check(name: &str, raw: *const T, _: usize) -> Result<Self> {
        // SAFETY: Our caller has promised the same.
        (!raw.is_null()).then(|| unsafe { In::check(name, raw, 1) }).transpose()
    }
}

/// Where a result goes. It is no reference, since C may pass one address twice.
pub struct Out<'a, T>(NonNull<T>, PhantomData<&'a mut T>);

impl<T: Copy> Argument for Out<'_, T> {
    type Raw = *mut T;

    #[inline]
    unsafe fn check(name: &str, raw: *mut T, _: usize) -> Result<Self> {
        Ok(Out(pointer(name, raw, 1)?, PhantomData))
    }
}

impl<T> Out<'_, T> {
    /// Stores the result. This cannot fail, and returns `Ok` so that it can end a function.
    #[inline]
    pub fn set(self, value: T) -> Result {
        // SAFETY: It is aligned and not null, and by promise 1 has room for a value.
        unsafe { self.0.write(value) };
        Ok(())
    }
}

/// A value, and where its successor goes.
pub struct InOut<'a, T>(pub T, pub Out<'a, T>);

impl<T: Copy> Argument for InOut<'_, T> {
    type Raw = *mut T;

    #[inline]
    unsafe fn check(name: &str, raw: *mut T, _: usize) -> Result<Self> {
        // SAFETY: Our caller has promised the same.
        let In(value) = unsafe { In::check(name, raw, 1) }?;
        Ok(InOut(value, Out(pointer(name, raw, 1)?, PhantomData)))
    }
}

/// Room for some results.
pub struct Buffer<'a, T>(NonNull<T>, usize, PhantomData<&'a mut T>);

impl<T: Copy> Argument for Buffer<'_, T> {
    type Raw = *mut T;

    #[inline]
    unsafe fn check(name: &str, raw: *mut T, capacity: usize) -> Result<Self> {
        Ok(Buffer(pointer(name, raw, capacity)?, capacity, PhantomData))
    }
}

impl<T: Copy> Buffer<'_, T> {
    /// Stores how many items there are and, if all fit, the items.
    #[inline]
    pub fn fill(self, items: &[T], count: Out<'_, usize>) -> Result {
        let (Buffer(first, capacity, _), needed) = (self, items.len());
        count.set(needed)?;
        if needed > capacity {
            let cause = format!("the buffer holds {capacity}, but {needed} are needed");
            return Err(Status::ShortBuffer.because(cause));
        }
        // SAFETY: By promise 1 there is room for `capacity` items, and no more are copied.
        unsafe { first.as_ptr().copy_from(items.as_ptr(), needed) };
        Ok(())
    }
}

impl Buffer<'_, Char> {
    /// Stores a C string. Its size counts the zero at the end.
    pub fn print(self, text: &str, size: Out<'_, usize>) -> Result {
        self.fill(&text.bytes().chain([0]).map(Char).collect::<Vec<_>>(), size)
    }
}
