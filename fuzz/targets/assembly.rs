//! The texts that people write: assembly and configuration.
#![no_main]

use evrecomp::config::Config;
use evrecomp::input::GameData;
use evrecomp::pipeline::compile;
use evrecomp::{Game, asm};
use evrecomp_fuzz::assert_round_trip;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    match asm::assemble(&text) {
        Ok(assembled) => assert_round_trip(assembled.game, &assembled.bytes),
        Err(errors) => assert!(!errors.is_empty()),
    }
    for &game in Game::ALL {
        if let Ok(config) = Config::parse(&text, game) {
            _ = compile(&GameData::new(game, Vec::new()), &config, &Default::default(), &|| {});
        }
    }
});
