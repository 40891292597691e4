//! Shows that `verify` can fail: each fault planted in the recompiler must be caught.

mod support;

use evrecomp::input::{GameData, load};
use evrecomp::{Game, Severity};
use support::*;

fn fixture(game: Game) -> GameData {
    let paths: &[_] = match game {
        Game::Evd => &["tests/fixtures/planted/evd", "samples/evd"],
        _ => &["tests/fixtures/planted/event.evasm"],
    };
    let loaded = load(
        &paths.iter().map(|path| checkout(path)).collect::<Vec<_>>(),
        &Default::default(),
        &|_, _| {},
    )
    .unwrap();
    assert!(
        loaded.diagnostics.iter().all(|found| found.severity != Severity::Error),
        "{:?}",
        loaded.diagnostics
    );
    loaded.data
}

#[test]
fn the_fixtures_load() {
    for game in [Game::Evd, Game::Mm2] {
        assert_eq!(fixture(game).game, game);
    }
}
