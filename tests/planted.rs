//! Shows that `verify` can fail: each fault planted in the recompiler must be caught.

mod support;

use evrecomp::input::{GameData, load};
use evrecomp::pipeline::compile;
use evrecomp::planted::{ALL, Fault, plant};
use evrecomp::tools::driver::Program;
use evrecomp::tools::verify::{Options, Summary, plan};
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

/// The only test here that plants, since a fault holds for the whole process.
#[test]
fn every_planted_fault_is_caught() {
    assert!(ALL.len() >= 40);
    let games = [Game::Evd, Game::Mm2].map(fixture);
    let planted = ALL
        .iter()
        .map(|&(fault, game)| (Some(fault), games.iter().find(|data| data.game == game).unwrap()));
    let variants: Vec<(Option<Fault>, _)> =
        games.iter().map(|data| (None, data)).chain(planted).collect();

    // The plan has the fault too, as it would if the recompiler really had it.
    let (mut program, mut plans) = (Program::default(), Vec::new());
    for (index, &(fault, data)) in variants.iter().enumerate() {
        plant(fault);
        program.add_game(
            &format!("planted_{index}"),
            compile(data, &Default::default(), &Default::default(), &|| {}).unwrap(),
        );
        let wanted = |name: &str| {
            data.game == Game::Evd || name.starts_with("map_00") || name.starts_with("overlay_60")
        };
        plans.push(plan(data, &Options { seed: 1, effort: 1 }, &wanted, &|| {}).unwrap());
    }
    plant(None);
    let program =
        program.serve((0..variants.len()).map(|index| format!("planted_{index}::game()")));
    let driver = drivers().build(program, &|_| {}).unwrap();

    let mut escaped = Vec::new();
    for (index, ((fault, data), plan)) in variants.into_iter().zip(plans).enumerate() {
        let report = driver.verify(index, data, plan, &|_| {}).unwrap();
        match (fault, Summary::of(&report).mismatches) {
            (None, mismatches) => assert_eq!(mismatches, 0, "{report:?}"),
            (Some(fault), 0) => escaped.push(fault),
            _ => {}
        }
    }
    assert_eq!(escaped, []);
    announce(&format!("planted faults: {} caught", ALL.len()));
}

#[test]
fn a_mismatch_is_named_saved_and_reproduced() {
    let folder = tempfile::tempdir().unwrap();
    let verify = |fault: &str| {
        let mut command = evrecomp();
        command
            .env("EVRECOMP_PLANT", fault)
            .args(["verify", "tests/fixtures/planted/evd", "--save"])
            .arg(folder.path());
        command
    };
    let failed = run(&mut verify("GreaterForAtLeast"));
    assert_eq!(failed.code, Some(1), "{failed:?}");
    let heading = failed.stdout.lines().take(3).collect::<Vec<_>>().join("\n");
    assert!(
        heading.starts_with("mismatch in 7_01, offset 0x00") && heading.contains(", seed "),
        "{heading}"
    );
    assert!(
        heading.contains("expected: ")
            && heading.contains("found:    Command(camera_pick 0x150 0x1) at 0x001c"),
        "{heading}"
    );
    assert!(failed.stdout.contains("if value(1) >= 5 goto"), "{}", failed.stdout);

    let saved = failed.stdout.lines().find_map(|line| line.split_once("--repro ")).unwrap().1;
    let file: serde_json::Value = serde_json::from_slice(&std::fs::read(saved).unwrap()).unwrap();
    assert_eq!(
        file["case"]["settings"],
        serde_json::json!([{ "turn": 0, "cell": { "Value": 1 }, "number": 5 }])
    );
    for path in [saved, "tests/fixtures/mismatch/v1.json"] {
        let again = run(verify("GreaterForAtLeast").args(["--repro", path]));
        assert_eq!(
            (again.code, again.stdout.starts_with(&heading[..30])),
            (Some(1), true),
            "{again:?}"
        );
        assert_eq!(succeed(verify("").args(["--repro", path])), "0 mismatches.\n");
    }

    let json: serde_json::Value =
        serde_json::from_str(&run(verify("GreaterForAtLeast").arg("--json")).stdout).unwrap();
    assert_eq!((&json["mismatches"], &json["failures"][0]["script"]), (&1.into(), &"7_01".into()));
}
