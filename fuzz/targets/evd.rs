//! An EVD file: disassembled, compiled and interpreted.
#![no_main]

use evrecomp::Game;
use evrecomp::games::evd::File;
use evrecomp_fuzz::{assert_restorable, assert_round_trip, compile, play};
use evrecomp_headless::Run;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    assert_round_trip(Game::Evd, bytes);
    let mut game = evrecomp_runtime::evd::Game::default();
    let (file, loaded) = (File::parse(bytes), game.load("1_01", bytes));
    assert_eq!(file.is_ok(), loaded.is_ok(), "the compiler and the interpreter disagree");
    let Ok(file) = file else { return };
    compile(Game::Evd, vec![("1_01".into(), bytes)], file.words.len() % 4 == 0);

    let mut run = Run::new(game, 1);
    _ = run.execute("start 1_01");
    play(&mut run);
    assert_restorable(&run);
});
