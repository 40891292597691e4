//! A patch with a bug, whose panic must not reach C.

use evrecomp_runtime::Resume;
use evrecomp_runtime::evd::{Exit, Original, Script};

pub fn broken(_: &mut Script<'_>, _: Resume, _: Original) -> Exit {
    panic!("on purpose")
}
