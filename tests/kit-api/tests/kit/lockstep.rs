//! The kit's planner and lockstep, on code that is compiled into this test.

use evrecomp::input::{GameData, LoadOptions, load};
use evrecomp::tools::verify::{Options, Summary, plan};
use evrecomp_headless::kit::Engines;
use evrecomp_headless::verify::run;
use evrecomp_runtime::kit::{Game, Machine};

use crate::{SAMPLE, SAMPLE_TEXT, text};

fn read(game: evrecomp::Game, folder: &str) -> GameData {
    let options = LoadOptions { game: Some(game), ..LoadOptions::default() };
    load(&[folder.into()], &options, &|_, _| {}).unwrap().data
}

/// Plans for `data`, and gives the interpreter `first` in place of its first source.
fn verify<M: Machine>(compiled: Game<M>, data: &GameData, first: Option<&[u8]>) -> Summary {
    let plan = plan(data, &Options { seed: 1, effort: 1 }, &|_| true, &|| {}).unwrap();
    let sources = data.sources.iter().map(|source| &source.bytes[..]);
    let sources = first.into_iter().chain(sources.skip(first.iter().len()));
    let report = run(Engines::new(compiled, sources).unwrap(), &plan, &|_| {}).unwrap();
    for finding in &report.findings {
        finding.mismatch.iter().for_each(|it| println!("{}: {:?}", finding.name, it.difference));
    }
    Summary::of(&report)
}

#[test]
fn the_sample_is_covered_whole() {
    for game in [crate::sample::game(), crate::traced::game()] {
        let found = verify(game, &read(evrecomp_sky::GAME, SAMPLE), None);
        assert_eq!((found.scripts, found.interpreted), (4, 0));
        assert_eq!((found.mismatches, found.edges_missed), (0, 0));
    }
}

#[test]
fn damaged_modules_fault_alike() {
    let data = read(evrecomp_sky::GAME, concat!(env!("OUT_DIR"), "/damaged"));
    let found = verify(crate::damaged::game(), &data, None);
    assert_eq!((found.scripts, found.mismatches), (32, 0));
    assert!(found.coverage() > 95.0, "{found:?}");
}

#[test]
fn random_calculations_agree() {
    let data = read(crate::language::GAME, concat!(env!("OUT_DIR"), "/calc"));
    let found = verify(crate::calc::game(), &data, None);
    assert_eq!((found.scripts, found.mismatches), (60, 0));
    assert!(found.coverage() > 80.0, "{found:?}");
}

#[test]
fn each_slight_difference_is_found() {
    let data = read(evrecomp_sky::GAME, SAMPLE);
    for (right, wrong) in [
        ("number 2; greater", "number 3; greater"),
        ("number 2; greater", "number 1; greater"),
        ("number 5; less", "number 4; less"),
        ("number 5; less", "number 5; not_equal"),
        ("equal; and", "equal; or"),
        ("number 3; sub", "number 3; add"),
        ("11:pay", "12:pay"),
        ("2:row", "2:talk"),
        ("var 203; call", "var 204; call"),
        ("number 1; set_var 202", "number 2; set_var 202"),
        ("set_field 14", "set_field 16"),
        ("call turn_to", "call pause"),
        ("call stop_fx", "call stop_music"),
        ("jump over", "jump unpaid"),
        ("    stop\n", "    restart\n"),
    ] {
        let bytes = text::assemble(&SAMPLE_TEXT.replacen(right, wrong, 1));
        assert_eq!(verify(crate::sample::game(), &data, Some(&bytes)).mismatches, 1, "{wrong}");
    }
}
