//! Both games, and a patch, in a `no_std` crate that allows no warning.
#![no_std]
#![deny(warnings, missing_docs, unused, rust_2018_idioms)]

// Only to link the test. Without the name, generated code cannot reach it.
extern crate std as _;

mod evd {
    evrecomp_runtime::include_game!("misuse");
}

mod mm2 {
    evrecomp_runtime::include_game!("mm2_traced");
}

mod evd_source {
    evrecomp_runtime::include_game!("evd_source");
}

mod patches {
    use evrecomp_runtime::Resume;
    use evrecomp_runtime::evd::{Exit, Original, Script};

    pub fn intro(script: &mut Script<'_>, at: Resume, original: Original) -> Exit {
        original.run(script, at)
    }
}

fn main() {
    assert_eq!(evd::game().scripts().len(), 7);
    assert_eq!(evd_source::game().hash(), evd::game().hash());
    assert_eq!(mm2::game().interpreted().count(), 0);
}
