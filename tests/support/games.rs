//! Games for the tests of replay, save states and search.
#![allow(dead_code, reason = "each test program uses a part")]

use std::path::Path;

use evrecomp::input::{LoadOptions, load};
use evrecomp_headless::{AnyGame, Input, Run};

pub const SAMPLES: [&str; 2] = ["evd", "mm2"];
pub const TALK: u16 = 0x2000;

/// The game in a file or folder, on the interpreter.
pub fn interpret(path: &Path) -> AnyGame {
    let loaded = load(&[path.into()], &LoadOptions::default(), &|_, _| {}).unwrap();
    loaded.data.interpret().unwrap()
}

/// A sample game, compiled and interpreted.
pub fn engines(sample: &str) -> [AnyGame; 2] {
    let compiled =
        if sample == "evd" { evd_scripts::game().into() } else { mm2_scripts::game().into() };
    [compiled, interpret(&crate::support::checkout("samples").join(sample))]
}

/// A sample's start, and the expression for its quest.
pub fn start(game: &AnyGame) -> (Run, &'static str) {
    let mut run = Run::new(game, 1);
    if run.mm2().is_some() {
        return (run, "var[0x32] == 1");
    }
    run.execute("start 1_01").unwrap();
    (run, "flag[100]")
}

pub fn demo(sample: &str) -> String {
    std::fs::read_to_string(crate::support::checkout(&format!("samples/{sample}/demo.movie")))
        .unwrap()
}

pub fn frame(buttons: u16) -> Input {
    Input::Pad { buttons, frames: 1 }
}

/// An interpreted EVD game of names and assembly texts without their first line.
pub fn evd_game(scripts: &[(&str, &str)]) -> AnyGame {
    let mut game = evrecomp_runtime::evd::Game::default();
    for (name, text) in scripts {
        game.load(name, &assemble("evd", text)).unwrap();
    }
    game.into()
}

pub fn mm2_game(text: &str) -> AnyGame {
    let mut game = evrecomp_runtime::mm2::Game::default();
    game.load_file(&assemble("mm2", text)).unwrap();
    game.into()
}

pub fn assemble(game: &str, text: &str) -> Vec<u8> {
    evrecomp::asm::assemble(&format!("evasm 1 {game}\n{text}")).unwrap().bytes
}

/// A movie of these lines, for any game of the same kind.
pub fn movie(game: &AnyGame, lines: &str) -> String {
    format!("evrecomp movie 1\ngame {} any\n{lines}", game.kind().id)
}
