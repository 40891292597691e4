//! Shows that `verify` can fail: each planted fault must be caught.
//!
//! Every fault gets its own copy of a fixture, as a file or record of one game, so one driver
//! holds them all.

#[path = "planted/evd.rs"]
mod evd;
#[path = "planted/mm2.rs"]
mod mm2;
#[path = "planted/plant.rs"]
mod plant;
mod support;

use std::sync::LazyLock;

use evrecomp::tools::driver::{Driver, Program};
use evrecomp::tools::verify::{Options, Repro, plan, plan_again};
use plant::Planted;
use support::*;

/// The first is the one that the command line is served.
static GAMES: LazyLock<[Planted; 3]> =
    LazyLock::new(|| [evd::with_one_fault(), evd::with_all_faults(), mm2::with_all_faults()]);

static DRIVER: LazyLock<Driver> = LazyLock::new(|| {
    let mut program = Program::default();
    for (index, game) in GAMES.iter().enumerate() {
        program.add_game(&format!("planted_{index}"), game.compilation());
    }
    drivers().build(program.serve().unwrap(), &|_| {}).unwrap()
});

#[test]
fn every_planted_fault_is_caught() {
    let (mut caught, mut escaped) = (0, Vec::new());
    for (index, game) in GAMES.iter().enumerate().skip(1) {
        let source = |name: &str| match game.real.find_script(name) {
            Some(script) => script.source,
            None => game.real.sources.iter().position(|source| source.name == name).unwrap(),
        };
        // A fault in the decoder would mislead the plan too.
        let wanted = |name: &str| game.is_fixture(source(name));
        let plan = plan(&game.misread, &Options { seed: 1, effort: 1 }, &wanted, &|| {}).unwrap();
        let report = DRIVER.verify(index, &game.real, plan, &|_| {}).unwrap();
        for (copy, fault) in game.faults() {
            let findings = report.findings.iter().filter(|finding| source(&finding.name) == copy);
            let findings: Vec<_> = findings.collect();
            assert!(findings.iter().any(|finding| finding.runs > 0), "{fault:?} did not run");
            match (fault, findings.iter().find_map(|finding| finding.mismatch.as_ref())) {
                (None, mismatch) => assert!(mismatch.is_none(), "without a fault: {mismatch:#?}"),
                (Some(fault), None) => escaped.push(fault),
                (Some(fault), Some(mismatch)) => {
                    let found = &mismatch.difference;
                    println!("{fault}, {}: {} / {}", found.offset, found.expected, found.found);
                    caught += 1;
                }
            }
        }
    }
    assert_eq!((caught, escaped), (60, Vec::new()));
    announce(&format!("planted faults: {caught} caught"));
}

#[test]
fn an_mm2_mismatch_of_version_1_is_run_again() {
    let saved = Repro::read(&checkout("tests/fixtures/mismatch/v1-mm2.json")).unwrap();
    let (index, game) = (2, &GAMES[2]);
    let plan = plan_again(&game.real, &saved).unwrap();
    let report = DRIVER.verify(index, &game.real, plan, &|_| {}).unwrap();
    let mismatch = report.findings[0].mismatch.as_ref().unwrap();
    assert_eq!((report.findings.len(), mismatch.seed), (1, 7));
}

#[cfg(unix)]
#[test]
fn a_mismatch_is_named_saved_and_reproduced() {
    use std::os::unix::fs::PermissionsExt;

    let folder = tempfile::tempdir().unwrap();
    // In place of Cargo, a script that claims to have built the driver with the fault.
    let cargo = folder.path().join("cargo");
    let artifact = serde_json::json!({ "manifest_path": "", "executable": DRIVER.program });
    std::fs::write(&cargo, format!("#!/bin/sh\ncat <<'END'\nhost: any\n{artifact}\nEND\n"))
        .unwrap();
    std::fs::set_permissions(&cargo, PermissionsExt::from_mode(0o755)).unwrap();
    let sound = || {
        let mut command = evrecomp();
        command.args(["verify", "tests/fixtures/planted/evd", "--save"]).arg(folder.path());
        command
    };
    let faulty = || {
        let mut command = sound();
        command.env("CARGO", &cargo).env("EVRECOMP_CACHE", folder.path());
        command
    };

    let failed = run(&mut faulty());
    assert_eq!(failed.code, Some(1), "{failed:?}");
    let lines: Vec<_> = failed.stdout.lines().collect();
    assert!(lines[0].starts_with("mismatch in 7_01, offset 0x004c, seed "), "{failed:?}");
    assert!(lines[1].starts_with("  expected: "), "{failed:?}");
    assert!(lines[2].starts_with("  found: ") && lines[2].ends_with(" at 0x001c"), "{failed:?}");
    assert!(failed.stdout.contains("if value(1) >= 5 goto"), "{}", failed.stdout);

    let saved = lines.iter().find_map(|line| line.split_once("--repro ")).unwrap().1;
    let file: serde_json::Value = serde_json::from_slice(&std::fs::read(saved).unwrap()).unwrap();
    assert_eq!(
        file["case"]["settings"],
        serde_json::json!([{ "turn": 0, "cell": { "Value": 1 }, "number": 5 }])
    );
    for path in [saved, "tests/fixtures/mismatch/v1.json"] {
        let again = run(faulty().args(["--repro", path]));
        assert!(again.code == Some(1) && again.stdout.starts_with(&lines[0][..31]), "{again:?}");
        assert_eq!(succeed(sound().args(["--repro", path])), "0 mismatches.\n");
    }
    let foreign = run(faulty().args(["--repro", "tests/fixtures/mismatch/v1-mm2.json"]));
    assert!(foreign.stderr.contains("no saved mismatch of this game"), "{foreign:?}");

    let json: serde_json::Value =
        serde_json::from_str(&run(faulty().arg("--json")).stdout).unwrap();
    assert_eq!((&json["mismatches"], &json["failures"][0]["script"]), (&1.into(), &"7_01".into()));
}
