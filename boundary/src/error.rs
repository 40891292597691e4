//! Errors as C sees them: a code at once, and a message on request.

use std::any::Any;
use std::cell::{BorrowError, BorrowMutError, RefCell};
use std::ffi::{CString, c_char};
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

crate::interface! {
    enums {
        /// What a function returns. After any but `OK`, `last_error` has a message.
        Status {
            /// It worked.
            Ok = 0,
            /// A pointer is null or misaligned.
            BadPointer = 1,
            /// A number is out of range, or a text is not UTF-8.
            OutOfRange = 2,
            /// The buffer is too small. The count that it needs has been stored.
            ShortBuffer = 3,
            /// The call is not allowed inside this callback.
            InCallback = 4,
            /// The call is allowed only inside a callback, or inside another one.
            NotInCallback = 5,
            /// There is no such script.
            NotFound = 6,
            /// The scripts do not allow this now: an answer does not fit, or a start is turned down.
            Refused = 7,
            /// The save state is damaged, or was made with other scripts.
            BadSave = 8,
            /// The mod cannot be loaded.
            BadMod = 9,
            /// A script went wrong and has ended. The machine can go on.
            ScriptFault = 10,
            /// Rust code panicked, in this call or an earlier one. The machine can only be freed.
            Panic = 11,
        }
    }
}

/// A failed call. It is one word, so that success costs nothing.
#[derive(Debug)]
pub struct Error(Box<(Status, String)>);

/// The result of a function that C calls.
pub type Result<T = ()> = std::result::Result<T, Error>;

impl Status {
    /// The error with this code and message.
    #[cold]
    pub fn because(self, message: impl Display) -> Error {
        Error(Box::new((self, message.to_string())))
    }
}

/// Gives another kind of error its code.
pub trait OrStatus<T> {
    /// The error's own text becomes the message.
    fn or_status(self, status: Status) -> Result<T>;
}

impl<T, E: Display> OrStatus<T> for std::result::Result<T, E> {
    #[inline]
    fn or_status(self, status: Status) -> Result<T> {
        self.map_err(|error| status.because(error))
    }
}

/// A machine stays borrowed while it runs, and only a callback can call in meanwhile.
impl From<BorrowMutError> for Error {
    fn from(_: BorrowMutError) -> Error {
        Error::in_callback()
    }
}

impl From<BorrowError> for Error {
    fn from(_: BorrowError) -> Error {
        Error::in_callback()
    }
}

impl Error {
    pub(crate) fn in_callback() -> Error {
        Status::InCallback
            .because("this is not allowed inside this callback; call it after the machine returns")
    }
}

thread_local! {
    static MESSAGE: RefCell<CString> = RefCell::default();
}

/// The message of this thread's last failure. It lives until the next one.
pub fn last_error() -> *const c_char {
    MESSAGE.try_with(|message| message.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// Runs the body of the C function `name`.
#[inline]
pub fn guard(name: &str, body: impl FnOnce() -> Result) -> Status {
    // What a panic leaves half done is out of reach, since a `Handle` is then poisoned.
    match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => Status::Ok,
        Ok(Err(error)) => report(name, error),
        Err(panic) => report(name, panicked(&*panic)),
    }
}

fn panicked(panic: &dyn Any) -> Error {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
    Status::Panic.because(format_args!("panicked: {text}"))
}

#[cold]
fn report(name: &str, Error(error): Error) -> Status {
    let text = CString::new(format!("{name}: {}", error.1).replace('\0', " ")).unwrap_or_default();
    // This fails only while the thread ends, as in the destructor of a C++ static.
    _ = MESSAGE.try_with(|message| message.replace(text));
    error.0
}
