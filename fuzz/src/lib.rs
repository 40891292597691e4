//! What the fuzz targets share.

use std::path::Path;
use std::sync::LazyLock;

use evrecomp::config::{Config, Symbols};
use evrecomp::input::{GameData, LoadOptions, Source, load};
use evrecomp::pipeline::{Options, compile_sources};
use evrecomp::{Game, asm};
use evrecomp_headless::{AnyGame, Input, Run, Word};

/// The games of the samples and of the frozen movies and saves, on the interpreter.
pub static GAMES: LazyLock<[AnyGame; 4]> = LazyLock::new(|| {
    ["samples/evd", "samples/mm2", "tests/fixtures/replay/v1/evd", "tests/fixtures/replay/v1/mm2"]
        .map(interpret)
});

fn interpret(folder: &str) -> AnyGame {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(folder);
    load(&[path], &LoadOptions::default(), &|_, _| {}).unwrap().data.interpret().unwrap()
}

/// Takes the last of these sources through the pipeline, which may refuse it but never panics.
pub fn compile(game: Game, sources: Vec<(String, &[u8])>, tracing: bool) {
    let source = |(name, bytes): (String, &[u8])| Source { origin: name.clone(), name, bytes: bytes.into() };
    let data = GameData::new(game, sources.into_iter().map(source).collect());
    let options = Options { tracing, ..Options::default() };
    _ = compile_sources(&data, &Config::default(), &options, [data.sources.len() - 1], &|| {});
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
