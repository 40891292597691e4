//! Recompiles the sample quest, or the game that `MM2_EVENT_DAT` points at.

use evrecomp::{Build, Error, Game};

fn main() -> Result<(), Error> {
    println!("cargo::rerun-if-env-changed=MM2_EVENT_DAT");
    println!("cargo::rustc-check-cfg=cfg(sample)");
    let build = Build::new(Game::Mm2);
    match std::env::var_os("MM2_EVENT_DAT").filter(|path| !path.is_empty()) {
        // The sample's names and patch would be wrong for other data.
        Some(path) => build.input(path).compile(),
        None => {
            println!("cargo::rustc-cfg=sample");
            build.input("data/event.evasm").config("sample.toml").compile()
        }
    }
}
