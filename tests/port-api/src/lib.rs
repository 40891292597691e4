//! That this builds shows that generated code is `no_std` and documented. The rest is in `tests`.
#![no_std]

/// Radiata Stories, with awkward names.
pub mod named {
    evrecomp_runtime::include_game!("named");
}

/// Might and Magic II.
pub mod mm2 {
    evrecomp_runtime::include_game!("mm2");
}
