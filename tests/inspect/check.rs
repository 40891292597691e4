//! `check` without a goal.

use std::path::Path;

use serde_json::Value;

use crate::support::{evrecomp, run, shared};
use crate::{ask, folder};

/// Each finding's kind, script and subject, after a `?` unless it is sure.
fn findings(game: impl AsRef<Path>) -> Vec<String> {
    let finished = run(evrecomp().arg("check").arg(game.as_ref()).arg("--json"));
    let answer: Value = serde_json::from_str(&finished.stdout).expect(&finished.stderr);
    let all = answer["findings"].as_array().unwrap();
    assert_eq!(finished.code, Some(all.iter().any(|it| it["sure"] == true).into()));
    let line = |it: &Value| {
        let words = ["kind", "script", "subject"].map(|key| it[key].as_str());
        let words = Vec::from_iter(words.into_iter().flatten()).join(" ");
        if it["sure"] == true { words } else { format!("? {words}") }
    };
    all.iter().map(line).collect()
}

fn mm2(text: &str) -> Vec<String> {
    findings(folder(&[("event.evasm", &format!("evasm 2 mm2\nmap 0\n{text}\n"))]).path())
}

fn evd(scripts: &[(&str, &str)]) -> Vec<String> {
    let file = |&(name, text)| (format!("{name}.evasm"), format!("evasm 2 evd\n{text}\nend\n"));
    let files: Vec<_> = scripts.iter().map(file).collect();
    findings(folder(&Vec::from_iter(files.iter().map(|it| (&it.0[..], &it.1[..])))).path())
}

#[test]
fn a_sound_game_gets_no_finding() {
    assert!(ask("check", "samples/evd", &[]).ends_with("scripts, nothing found.\n"));
    assert!(ask("check", "samples/mm2", &[]).ends_with("scripts, nothing found.\n"));
    let quest = "at 1, 1 run 1\nscript 1\nvariable(0x33) = 1\ncond = give 7\nselect 9";
    assert_eq!(
        mm2(&format!("{quest}\noverlay 60\nscript 1\ncond = variable(0x33)\ncond = take 7")),
        [""; 0]
    );
}

#[test]
fn what_only_one_side_of_a_quest_uses_is_found() {
    for (commands, expected) in [
        ("cond = variable(0x33)\nvariable(0x33) = 0", &["never-set map_00_01 variable:0x33"][..]),
        ("cond = variable(0x33)\nservice temple", &["? never-set map_00_01 variable:0x33"]),
        ("variable(0x33) = 1", &["? never-tested map_00_01 variable:0x33"]),
        ("cond = variable(0x23)\nvariable(5) = 1\nservice inn", &[]),
        ("cond = take 9\ncond = count 9", &["? never-given map_00_01 item:9"]),
        ("cond = take 9\nloot 0 gold, 0 gems, 9", &[]),
        (
            "party.field(0x76) = old & 0xfc | 0x01\ncond = party.field(0x76) & 0x02",
            &["never-set map_00_01 bit:123:0x02", "? never-tested map_00_01 bit:123:0x01"],
        ),
        ("party.field(0x76) = old & 0xfe | 0x01\ncond = party.field(0x76) & 0x0f", &[]),
        ("cond = party.field(0x43) & 0x08", &[]),
        ("cond = party.field(0x7d) & 0x02", &["never-set map_00_01 bit:127:0x02"]),
        ("cond = party.field(0x7d) & 0x02\nservice arena", &[]),
        ("select 9", &["no-target map_00_01"]),
        ("select 0xfe ; unchecked", &["fault map_00_01"]),
    ] {
        assert_eq!(mm2(&format!("at 1, 1 run 1\nscript 1\n{commands}")), expected, "{commands}");
    }
}

#[test]
fn a_script_that_never_runs_starts_and_sets_nothing() {
    let game = "at 1, 1 run 1\nat 1, 1 facing north run 1\nat 2, 2 run 7
        script 1\ncond = variable(0x33)\nscript 2\nselect 9
        overlay 60\nscript 1\nvariable(0x33) = 1";
    let expected = [
        "dead-trigger map_00_01",
        "never-set map_00_01 variable:0x33",
        "never-started map_00_02",
        "never-started overlay_60_01",
        "no-target map_00_07",
    ];
    assert_eq!(mm2(game), expected);
}

#[test]
fn the_engine_might_explain_most_of_evd() {
    let first = "start event 2\nstart event 9\nstart selection 1\nclear flag(1)\nif flag(1) end";
    let second = "value(3) = 1\nif carried(hero, 5) > 0 goto 4000";
    let scripts =
        [("1_01", first), ("1_02", second), ("1_03", "start event 3"), ("chr7_m13_00", "")];
    let expected = [
        "fault 1_02",
        "no-target 1_01",
        "? never-given 1_02 item:5",
        "? never-set 1_01 flag:1",
        "? never-started 1_03",
        "? never-tested 1_02 value:3",
        "? no-target 1_01",
    ];
    assert_eq!(evd(&scripts), expected);
}

#[test]
fn an_error_is_told_from_a_finding() {
    assert_eq!(run(evrecomp().args(["check", "no such game"])).code, Some(2));
}

#[test]
fn the_real_game_has_its_known_oddities() {
    let Some(file) = shared("corpus/mm2/event.dat") else { return };
    let found = findings(file);
    let sure: Vec<_> = found.iter().filter(|it| !it.starts_with('?')).collect();
    assert_eq!(sure[..2], ["dead-trigger map_07_16", "fault map_23_18"]);
    assert!(sure[2..].iter().all(|it| it.starts_with("never-started")), "{sure:?}");
    assert_eq!((sure.len(), &sure[11][..]), (12, "never-started overlay_68_02"));
}
