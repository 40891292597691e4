//! What the fuzz targets share.

pub mod stages;

use std::path::Path;
use std::sync::LazyLock;

use evrecomp::config::Symbols;
use evrecomp::input::{LoadOptions, load};
use evrecomp::{Game, asm};
use evrecomp_headless::{AnyGame, Input, Run, Word};
use evrecomp_runtime::mm2::RecordId;
use evrecomp_runtime::{evd, mm2};

/// The games of the samples and of the frozen movies and saves, on the interpreter.
pub static GAMES: LazyLock<[AnyGame; 4]> = LazyLock::new(|| {
    ["samples/evd", "samples/mm2", "tests/fixtures/replay/v1/evd", "tests/fixtures/replay/v1/mm2"]
        .map(interpret)
});

fn interpret(folder: &str) -> AnyGame {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(folder);
    let data = load(&[path], &LoadOptions::default(), &|_, _| {}).unwrap().data;
    if data.game == Game::Evd {
        let mut game = evd::Game::default();
        for source in &data.sources {
            game.load(&source.name, &source.bytes).unwrap();
        }
        return game.into();
    }
    let mut game = mm2::Game::default();
    for (id, source) in RecordId::all().zip(&data.sources) {
        game.load(id, &source.bytes).unwrap();
    }
    game.into()
}

/// Any bytes have a text that assembles to exactly them.
pub fn assert_round_trip(game: Game, bytes: &[u8]) {
    let text = asm::disassemble(game, bytes, &Symbols::default());
    match asm::assemble(&text) {
        Ok(assembled) => assert!(assembled.bytes == bytes, "other bytes came from\n{text}"),
        Err(errors) => panic!("{errors:?} in\n{text}"),
    }
}

/// Runs a few frames, or answers a few requests. Inputs that do not fit are refused, harmlessly.
pub fn play(run: &mut Run) {
    let pad = |buttons, frames| Input::Pad { buttons, frames };
    let say = Input::Say(Word::new("ember").unwrap());
    let answers = [Input::Continue, Input::Yes, Input::Member(1), say, Input::Win, Input::No];
    let refusals = [Input::Flee, Input::Cancel, Input::Lose];
    for input in [pad(0, 3), pad(0xFFFF, 1), pad(0, 20)].into_iter().chain(answers).chain(refusals)
    {
        _ = run.step(input);
    }
}

/// Any state that can be reached can be saved, and restored as it was.
pub fn assert_restorable(run: &Run) {
    let restored = Run::restore(run.game(), &run.save()).unwrap();
    assert_eq!(restored.state_hash(), run.state_hash());
}
