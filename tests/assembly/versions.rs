//! Stored texts of each version keep their bytes.

use std::fs;

use evrecomp::Game;
use evrecomp::asm::assemble;

use crate::{bytes, support, text};

fn fixture(name: &str) -> (String, Vec<u8>) {
    let path = support::checkout("tests/fixtures/assembly").join(name);
    let source = fs::read_to_string(path.with_extension("evasm")).unwrap();
    (source, fs::read(path.with_extension("bin")).unwrap())
}

#[test]
fn each_version_keeps_its_meaning() {
    for game in [Game::Evd, Game::Mm2] {
        for name in ["v1/GAME", "v1/GAME_listing", "v2/GAME"] {
            let (source, frozen) = fixture(&name.replace("GAME", game.id()));
            assert_eq!(bytes(&source), frozen, "{game} {name}");
            assert_eq!(bytes(&source.replace('\n', " \r\n")), frozen, "{game} {name}");
            assert_eq!(bytes(&text(game, &frozen)), frozen, "{game} {name}");
        }
    }
}

#[test]
fn an_old_listing_warns_of_its_odd_lines_and_refuses_new_ones() {
    let (listing, _) = fixture("v1/mm2_listing");
    let warnings = assemble(&listing).unwrap().warnings;
    assert!(warnings.iter().any(|warning| warning.cause.contains("70000 as 4464")));
    for (old, new) in
        [("gems += 250", "gems += 66000"), ("gems += 250", "gems += 255"), ("5 x", "5 @")]
    {
        let line = 1 + listing.lines().position(|line| line.contains(old)).unwrap();
        let errors = assemble(&listing.replace(old, new)).unwrap_err();
        assert!(errors[0].to_string().starts_with(&format!("line {line},")), "{}", errors[0]);
    }
    assert!(assemble(&listing.replace("evasm 1", "evasm 2")).is_err());
}

#[test]
fn what_version_1_was_frozen_with_warns_there_and_is_refused_later() {
    let (source, _) = fixture("v1/evd");
    let warnings = assemble(&source).unwrap().warnings;
    let errors = assemble(&source.replace("evasm 1", "evasm 2")).unwrap_err();
    let places = |found: Vec<evrecomp::Diagnostic>| Vec::from_iter(found.iter().map(|f| f.place));
    assert_eq!(warnings.len(), 4);
    assert_eq!(places(warnings), places(errors));
}
