//! Calls exported functions by their symbols. The programs in `tests/c` do so from real C.

use std::cell::RefCell;
use std::ffi::{CStr, c_char, c_void};
use std::ptr::null_mut;

use evrecomp_boundary::Status;

mod glue {
    #![forbid(unsafe_code)]

    use evrecomp_boundary::*;

    use super::RefCell;

    macro_rules! prefix {
        () => {
            "toy"
        };
    }

    #[derive(Default)]
    pub struct Toy(RefCell<u8>, Loan<Count>);

    struct Count;

    impl Family for Count {
        type Of<'a> = u8;
    }

    export_last_error!();

    interface! {
        functions {
            /// Makes one.
            fn new(toy: Out<*mut Boxed<Toy>>) {
                toy.set(Boxed::give(Toy::default()))
            }

            /// Frees it.
            fn free(toy: Owned<Toy>) {
                _ = toy;
                Ok(())
            }

            /// Adds to the count, which only `run` lends.
            fn add(toy: Handle<Toy>, number: u8) {
                let added = toy.1.write(|count| *count = count.checked_add(number).expect("too many"));
                added.ok_or_else(|| Status::NotInCallback.because("nothing is lent"))
            }

            /// Calls back, and stores the count.
            fn run(toy: Handle<Toy>, callback: In<extern "C" fn(*mut Boxed<Toy>)>, count: Out<u8>) {
                let mut own = toy.0.try_borrow_mut()?;
                toy.1.lend(&mut own, || callback.0(toy.raw()));
                count.set(*own)
            }
        }
    }
}

type Toy = *mut c_void;

// SAFETY: These are the signatures above. Each call below keeps the caller's promise.
unsafe extern "C" {
    safe fn toy_last_error() -> *const c_char;
    safe fn toy_new(toy: *mut Toy) -> Status;
    safe fn toy_free(toy: Toy) -> Status;
    safe fn toy_add(toy: Toy, number: u32) -> Status;
    safe fn toy_run(toy: Toy, callback: &extern "C" fn(Toy), count: *mut u8) -> Status;
}

fn last_error() -> String {
    // SAFETY: It is a C string until another call fails.
    unsafe { CStr::from_ptr(toy_last_error()) }.to_str().unwrap().into()
}

extern "C" fn nothing(_: Toy) {}

#[test]
fn a_callback_reaches_what_is_lent_and_no_more() {
    extern "C" fn callback(toy: Toy) {
        let found = [toy_add(toy, 7), toy_run(toy, &(nothing as _), &mut 0), toy_free(toy)];
        assert_eq!(found, [Status::Ok, Status::InCallback, Status::InCallback]);
    }
    let (mut toy, mut count) = (null_mut(), 0);
    assert_eq!(toy_new(&mut toy), Status::Ok);
    assert_eq!(toy_run(toy, &(callback as _), null_mut()), Status::BadPointer);
    assert_eq!((toy_run(toy, &(callback as _), &mut count), count), (Status::Ok, 7));
    assert_eq!(toy_add(toy, 1), Status::NotInCallback);
    assert_eq!(toy_add(toy, 256), Status::OutOfRange);
    assert_eq!(last_error(), "toy_add: `number` cannot be 256");
    assert_eq!([toy_free(toy), toy_free(null_mut())], [Status::Ok; 2]);
}

#[test]
fn a_panic_becomes_an_error_and_poisons_its_handle() {
    extern "C" fn callback(toy: Toy) {
        assert_eq!([toy_add(toy, 255), toy_add(toy, 1)], [Status::Ok, Status::Panic]);
    }
    let mut toy = null_mut();
    assert_eq!(toy_new(&mut toy), Status::Ok);
    toy_run(toy, &(callback as _), &mut 0);
    assert_eq!(last_error(), "toy_add: panicked: too many");
    assert_eq!(toy_run(toy, &(nothing as _), &mut 0), Status::Panic);
    assert_eq!(toy_free(toy), Status::Ok);
}
