//! `cargo bench --bench styles`: source style against the state machines, side by side.
//!
//! As `ratios` does, it builds the games into a driver program, with `program.rs` to measure them.

#[allow(dead_code, reason = "it runs in the driver, and is here to be checked and formatted")]
#[path = "../ratios/program/measure.rs"]
mod measure;
#[allow(dead_code, reason = "only one mix is used")]
#[path = "../ratios/mixed.rs"]
mod mixed;
#[allow(dead_code, reason = "it runs in the driver, and is here to be checked and formatted")]
mod program;
#[path = "../../tests/support/mod.rs"]
mod support;

use std::path::Path;
use std::process::{Command, ExitCode};

use evrecomp::input::{GameData, load};
use evrecomp::pipeline::{Options, compile};
use evrecomp::tools::driver::Program;
use evrecomp::{Game, Style};
use support::*;

const MAIN: &str = "mod measure;\nmod program;\nfn main() {
    program::evd(\"evd-mixed-logic\", [logic_machine::game(), logic_source::game()]);
    program::evd(\"evd-synthetic\", [synthetic_machine::game(), synthetic_source::game()]);
    program::mm2([mm2_machine::game(), mm2_source::game()]);
}\n";

fn read(path: &Path) -> GameData {
    load(&[path.to_owned()], &Default::default(), &|_, _| {}).unwrap().data
}

fn main() -> ExitCode {
    // `cargo test --benches` starts this too, without the flag.
    if !std::env::args().any(|argument| argument == "--bench") {
        return ExitCode::SUCCESS;
    }
    let folder = tempfile::tempdir().unwrap();
    let synthetic = folder.path().join("synthetic");
    let synthetic =
        if synthetic_game(&synthetic, 120, 1) { synthetic } else { checkout("samples/evd") };
    let assemble =
        |(name, text): (_, String)| (name, evrecomp::asm::assemble(&text).unwrap().bytes);
    let games = [
        ("logic", game_data(Game::Evd, mixed::scripts(mixed::LOGIC, 1).into_iter().map(assemble))),
        ("synthetic", read(&synthetic)),
        ("mm2", read(&shared("corpus/mm2/event.dat").unwrap_or_else(|| checkout("samples/mm2")))),
    ];
    let mut program = Program::default();
    for (name, data) in &games {
        for (word, style) in [("machine", Style::Machine), ("source", Style::Source)] {
            let options = Options { style, ..Options::default() };
            let compiled = compile(data, &Default::default(), &options, &|| {}).unwrap();
            program.add_game(&format!("{name}_{word}"), compiled);
        }
    }
    let sources = [
        ("src/main.rs", MAIN),
        ("src/measure.rs", include_str!("../ratios/program/measure.rs")),
        ("src/program.rs", include_str!("program.rs")),
    ];
    program.sources = sources.map(|(path, text)| (path.into(), text.into())).into();
    let driver = optimised_drivers().build(program, &|_| {}).unwrap();
    ExitCode::from(u8::from(!Command::new(driver.program).status().unwrap().success()))
}
