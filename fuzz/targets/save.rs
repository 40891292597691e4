//! The save state of a run or of a machine, as it is and with its checksum put right.
#![no_main]

use evrecomp_fuzz::{GAMES, assert_restorable, play};
use evrecomp_headless::{Input, Run};
use evrecomp_runtime::mm2::Facing;
use evrecomp_runtime::ContentHash;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let body = &bytes[..bytes.len().saturating_sub(8)];
    let sealed = [body, &ContentHash::of(body).0.to_le_bytes()].concat();
    _ = Run::restore(&GAMES[0], bytes);
    for mut run in GAMES.iter().filter_map(|game| Run::restore(game, &sealed).ok()) {
        assert_restorable(&run);
        play(&mut run);
        for (x, y) in [(8, 9), (8, 10), (9, 8), (7, 9)] {
            if run.step(Input::Go { map: None, x, y, facing: Facing::ALL[0] }).is_ok() {
                play(&mut run);
            }
        }
        assert_restorable(&run);
    }
});
