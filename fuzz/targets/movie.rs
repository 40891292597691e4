//! A movie, replayed on each game that its header allows.
#![no_main]

use evrecomp_fuzz::{GAMES, assert_restorable};
use evrecomp_headless::Replay;

/// Past the end of the samples' movies.
const LAST_FRAME: u64 = 1000;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let movie = String::from_utf8_lossy(bytes);
    for game in &*GAMES {
        match Replay::new(game).stop_at(LAST_FRAME).text(&movie) {
            Ok(outcome) => assert_restorable(&outcome.run),
            Err(error) => assert!(!error.to_string().is_empty()),
        }
    }
});
