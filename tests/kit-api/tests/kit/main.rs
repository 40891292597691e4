//! Games of the kit, as a port and as `verify` meet them.

#[path = "../../calc/language.rs"]
mod language;
mod lockstep;
#[path = "../../calc/machine.rs"]
#[allow(dead_code, unused_imports, reason = "a library would export these")]
mod machine;
mod port;
#[path = "../../../support/sky.rs"]
mod text;

macro_rules! games {
    ($($module:ident $name:literal),*) => {
        $(
            #[allow(clippy::bad_bit_mask, clippy::self_assignment, reason = "`calc` is random")]
            mod $module { evrecomp_runtime::include_game!($name); }
        )*
    };
}

games!(calc "calc", damaged "damaged", patched "patched", sample "sky", traced "traced");

const SAMPLE: &str = "../../samples/sky";
const SAMPLE_TEXT: &str = include_str!("../../../../samples/sky/60400.txt");
