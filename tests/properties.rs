//! Seeded random programs and hard ones, compiled by rustc and held against the interpreter.

#[path = "programs/evd.rs"]
mod evd;
#[path = "programs/mm2.rs"]
mod mm2;
mod support;

use evrecomp::Game;
use evrecomp::input::GameData;
use evrecomp::output::{Package, Runtime, write_folder};
use evrecomp::pipeline::compile;
use evrecomp::tools::verify::{Options, Summary, plan};
use evrecomp_runtime::mm2::RecordId;
use fastrand::Rng;
use support::*;

/// `EVRECOMP_SEED` tries other programs.
fn rng() -> Rng {
    Rng::with_seed(std::env::var("EVRECOMP_SEED").map_or(1, |seed| seed.parse().unwrap()))
}

/// The scripts are named so that they start each other.
fn random_evd() -> GameData {
    let mut rng = rng();
    game_data(
        Game::Evd,
        (0..400)
            .map(|index| (format!("{}_{:02}", 100 + index / 4, index % 4), evd::random(&mut rng))),
    )
}

fn random_mm2() -> GameData {
    let mut rng = rng();
    game_data(
        Game::Mm2,
        RecordId::all().map(|id| (id.to_string(), mm2::random(&mut rng, id.is_overlay()))),
    )
}

fn verified(name: &str, data: &GameData, tracing: bool) -> Summary {
    let (options, mut program) = (
        evrecomp::pipeline::Options { tracing, ..Default::default() },
        evrecomp::tools::driver::Program::default(),
    );
    program.add_game(name, compile(data, &Default::default(), &options, &|| {}).unwrap());
    let driver = drivers().build(program.serve().unwrap(), &|_| {}).unwrap();
    let report = driver
        .verify(
            0,
            data,
            plan(data, &Options { seed: 1, effort: 1 }, &|_| true, &|| {}).unwrap(),
            &|_| {},
        )
        .unwrap();
    let mismatches: Vec<_> = report
        .findings
        .iter()
        .filter_map(|finding| Some((&finding.name, finding.mismatch.as_ref()?)))
        .collect();
    assert!(mismatches.is_empty(), "{} mismatches, first {:#?}", mismatches.len(), mismatches[0]);
    println!("{:?}", Summary::of(&report));
    Summary::of(&report)
}

#[test]
#[ignore = "slow"]
fn random_evd_programs_match_the_interpreter() {
    assert!(verified("random_evd", &random_evd(), false).coverage() > 97.0);
}

#[test]
fn a_few_random_evd_programs_match_the_interpreter() {
    let mut data = random_evd();
    data.sources.truncate(24);
    assert!(verified("few_evd", &data, false).edges_covered > 200);
}

#[test]
fn random_mm2_programs_match_the_interpreter() {
    assert!(verified("random_mm2", &random_mm2(), false).coverage() > 85.0);
}

#[test]
#[ignore = "slow"]
fn tracing_changes_no_result() {
    let mut data = random_evd();
    data.sources.truncate(60);
    assert!(verified("random_traced", &data, true).edges_covered > 500);
    assert!(verified("random_mm2_traced", &random_mm2(), true).edges_covered > 500);
}

#[test]
#[ignore = "slow"]
fn hard_programs_match_the_interpreter() {
    assert!(verified("hard", &game_data(Game::Evd, evd::hard(700)), false).coverage() > 90.0);
}

#[test]
#[ignore = "slow"]
fn hard_programs_grow_linearly_and_stay_shallow() {
    let texts = |size| {
        compile(
            &game_data(Game::Evd, evd::hard(size)),
            &Default::default(),
            &Default::default(),
            &|| {},
        )
        .unwrap()
        .units
    };
    for (small, large) in texts(2_500).iter().zip(texts(10_000)) {
        let (name, text) = (&small.name, &large.module.text);
        assert!(text.len() < 5 * small.module.text.len(), "{name}");
        assert!(
            text.lines().all(|line| line.len() - line.trim_start().len() <= 4 * 32),
            "{name} nests deeply"
        );
        let longest = text
            .split("\nfn ")
            .skip(2)
            .map(|function| function.split("\n}\n").next().unwrap().lines().count())
            .max();
        assert!(longest.unwrap_or(0) < 4000, "{name} has a function of {longest:?} lines");
    }
}

#[test]
#[ignore = "slow"]
fn generated_code_passes_clippy() {
    for (name, data) in [
        ("lint_evd", random_evd()),
        ("lint_mm2", random_mm2()),
        ("lint_hard", game_data(Game::Evd, evd::hard(600))),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let runtime = Runtime::At(checkout("runtime").to_str().unwrap().into());
        let package =
            Package { name: name.into(), shards: 1.try_into().unwrap(), runtime, patches: None };
        let compilation = compile(&data, &Default::default(), &Default::default(), &|| {}).unwrap();
        write_folder(folder.path(), &package.files(compilation), "Cargo.toml").unwrap();
        succeed(cargo(folder.path()).args(["clippy", "--quiet", "--", "-D", "warnings"]));
    }
}
