//! `evrecomp verify` on whole games. That it can fail is shown in `planted.rs`.

#[path = "verify/cost.rs"]
mod cost;
#[path = "verify/eject.rs"]
mod eject;
#[path = "verify/patches.rs"]
mod patches;
mod support;

use std::path::Path;

use serde_json::{Value, json};
use support::*;

fn verify(input: &Path, options: &[&str]) -> Value {
    serde_json::from_str(&succeed(evrecomp().arg("verify").arg(input).arg("--json").args(options)))
        .unwrap()
}

fn counts<const N: usize>(result: &Value, keys: [&str; N]) -> [u64; N] {
    keys.map(|key| result[key].as_u64().unwrap())
}

#[test]
fn every_edge_of_the_real_event_file_is_taken() {
    takes_every_real_edge(&["1"]);
}

#[test]
#[ignore = "slow"]
fn other_seeds_take_them_too() {
    takes_every_real_edge(&["3", "6"]);
}

fn takes_every_real_edge(seeds: &[&str]) {
    let Some(file) = shared("corpus/mm2/event.dat") else { return };
    for seed in seeds {
        let result = verify(&file, &["--seed", seed]);
        assert_eq!(
            counts(&result, ["scripts", "records", "interpreted", "mismatches", "edges_missed"]),
            [1511, 71, 0, 0, 0]
        );
        assert_eq!(result["edges"], result["edges_covered"]);
    }
}

#[test]
#[ignore = "slow"]
fn a_synthetic_game_is_covered() {
    let root = tempfile::tempdir().unwrap();
    if synthetic_game(&root.path().join("game"), 300, 2) {
        let result = verify(&root.path().join("game"), &["--min-coverage", "99.9"]);
        assert_eq!(counts(&result, ["scripts", "interpreted", "mismatches"]), [300, 0, 0]);
    }
}

#[test]
fn a_run_depends_on_the_seed_alone() {
    let on = |threads| {
        succeed(
            evrecomp()
                .args(["verify", "samples/mm2", "--json", "--seed", "9"])
                .env("RAYON_NUM_THREADS", threads),
        )
    };
    assert_eq!(on("1"), on("5"));
}

#[test]
fn a_filter_picks_scripts_by_name_or_symbol() {
    let sample = checkout("samples/evd");
    assert_eq!(
        [
            verify(&sample, &["--filter", "1_0"])["scripts"].clone(),
            verify(&sample, &["--filter", "keeper"])["scripts"].clone()
        ],
        [3, 4]
    );
    let none = run(evrecomp().args(["verify", "samples/evd", "--filter", "nothing"]));
    assert_eq!((none.code, none.stderr.contains("no script's name contains")), (Some(1), true));
}

#[test]
fn scripts_that_were_left_out_are_counted() {
    let sample = checkout("samples/evd");
    let all = verify(&sample, &[]);
    let [scripts, unchecked] = counts(&all, ["scripts", "unchecked"]);
    assert_eq!((unchecked, &all["input_errors"]), (0, &json!(false)));
    let fewer = verify(&sample, &["--skip", "1_01"]);
    assert_eq!(counts(&fewer, ["scripts", "unchecked"]), [scripts - 1, 1]);
    let text = succeed(evrecomp().args(["verify", "samples/evd", "--filter", "1_0"]));
    assert!(text.ends_with(&format!("Not checked: {} other scripts.\n", scripts - 3)), "{text}");
    let typo = run(evrecomp().args(["verify", "samples/evd", "--skip", "1_0"]));
    assert_eq!((typo.code, typo.stderr.contains("no script is named")), (Some(1), true));
}

#[test]
fn edges_are_taken_impossible_or_missed() {
    let root = tempfile::tempdir().unwrap();
    // The first branch needs one number in 2^32, and the second contradicts it. No square is 2,
    // but that is beyond the prover, so the last branch must be listed instead of excused.
    let text = "evasm 1 evd\nvalue(1) *= 77\nvalue(1) += 5\nif value(1) != 123456789 goto square\nif value(1) < 0 end\n\
                square: value(2) *= value(2)\nif value(2) == 2 end\nend\n";
    let file = root.path().join("1_01.evasm");
    std::fs::write(&file, text).unwrap();
    let result = verify(&file, &[]);
    assert_eq!(
        counts(&result, ["edges", "edges_covered", "edges_infeasible", "edges_missed"]),
        [10, 8, 1, 1]
    );
    assert_eq!(
        result["infeasible"],
        json!([{ "script": "1_01", "offset": 0x3c, "edge": "0x003c, if true: end" }])
    );

    let strict = run(evrecomp().arg("verify").arg(&file).args(["--min-coverage", "100"]));
    assert_eq!(
        (strict.code, strict.stdout.contains("missed: 1_01, 0x0058, if true: end")),
        (Some(1), true),
        "{strict:?}"
    );
}
