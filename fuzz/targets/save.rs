//! The save state of a run or of a machine, as it is and with its checksum put right.
#![no_main]

use evrecomp_fuzz::{GAMES, assert_restorable, play};
use evrecomp_headless::{AnyGame, Input, Run};
use evrecomp_runtime::mm2::Facing;
use evrecomp_runtime::{ContentHash, evd, mm2};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let body = &bytes[..bytes.len().saturating_sub(8)];
    let sealed = [body, &ContentHash::of(body).0.to_le_bytes()].concat();
    _ = Run::restore(&GAMES[0], bytes);
    for mut run in GAMES.iter().filter_map(|game| restore(game, &sealed)) {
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

fn restore(game: &AnyGame, bytes: &[u8]) -> Option<Run> {
    if let Ok(run) = Run::restore(game, bytes) {
        return Some(run);
    }
    let mut run = Run::new(game, 1);
    match game {
        AnyGame::Evd(game) => *run.evd_mut()? = evd::Machine::restore(game, bytes).ok()?,
        AnyGame::Mm2(game) => *run.mm2_mut()? = mm2::Machine::restore(game, bytes).ok()?,
        _ => return None,
    }
    Some(run)
}
