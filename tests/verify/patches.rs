//! `verify --patches`, and the tools on a patched game.

use std::fs;
use std::path::Path;

use serde_json::Value;
use tempfile::TempDir;

use crate::support::*;

/// A folder with a copy of a sample in `quest`.
fn quest(sample: &str) -> TempDir {
    let root = tempfile::tempdir().unwrap();
    fs::create_dir(root.path().join("quest")).unwrap();
    for file in fs::read_dir(checkout(sample)).unwrap().map(Result::unwrap) {
        fs::copy(file.path(), root.path().join("quest").join(file.file_name())).unwrap();
    }
    root
}

fn command(root: &Path, line: &str) -> Finished {
    run(evrecomp().current_dir(root).args(line.split(' ')))
}

fn edit(root: &Path, old: &str, new: &str) {
    let path = root.join("quest/patches.rs");
    let text = fs::read_to_string(&path).unwrap();
    assert!(text.contains(old), "{old}\nis not in\n{text}");
    fs::write(path, text.replacen(old, new, 1)).unwrap();
}

/// Whether the text has these lines in a row, where `...` stands for any number of them.
fn has_lines(text: &str, expected: &str) -> bool {
    let mut rest = text;
    expected.split("...\n").all(|part| rest.split_once(part).map(|it| rest = it.1).is_some())
}

/// Does all that the page's walk-through says, and compares what that prints.
fn follow(page: &str, root: &Path) {
    let walk = page.split("\n## ").nth(1).unwrap();
    for block in walk.split("```").skip(1).step_by(2) {
        let (language, text) = block.split_once('\n').unwrap();
        let without = |sign| {
            String::from_iter(
                text.lines().filter(|it| !it.starts_with(sign)).map(|it| format!("{}\n", &it[1..])),
            )
        };
        match language.split_once(' ') {
            Some(("text", file)) => fs::write(root.join(file), text).unwrap(),
            _ if language == "diff" => edit(root, &without('+'), &without('-')),
            _ if language == "console" => {
                for step in text.split("$ ").skip(1) {
                    let (line, expected) = step.split_once('\n').unwrap();
                    let Some(line) = line.strip_prefix("evrecomp ") else { continue };
                    let (line, fails) =
                        line.split_once("  # exits with ").map_or((line, 0), |it| (it.0, 1));
                    let Finished { code, stdout, stderr } = command(root, line.trim_end());
                    let is_as_told =
                        code == Some(fails) && has_lines(&(stdout.clone() + &stderr), expected);
                    assert!(is_as_told, "{line} exited with {code:?}\n{stdout}{stderr}");
                }
            }
            _ => {
                let indented =
                    text.lines().map(|it| format!("    {it}").trim_end().to_owned() + "\n");
                let patches = fs::read_to_string(root.join("quest/patches.rs")).unwrap();
                assert!(patches.contains(&String::from_iter(indented)), "{patches}");
            }
        }
    }
}

fn compare(root: &Path, options: &str) -> (Option<i32>, Value) {
    let finished = command(root, &format!("verify quest --patches --json{options}"));
    (
        finished.code,
        serde_json::from_str(&finished.stdout).unwrap_or_else(|_| panic!("{finished:?}")),
    )
}

#[test]
fn the_page_goes_from_a_game_to_an_edited_quest() {
    let root = quest("samples/mm2");
    let root = root.path();
    follow(&fs::read_to_string(checkout("docs/patching.md")).unwrap(), root);
    assert_eq!(compare(root, " --seed 5").0, Some(0));

    let accepted = root.join("quest/accepted-differences.toml");
    fs::copy(checkout("tests/fixtures/accepted/v1.toml"), &accepted).unwrap();
    assert_eq!(compare(root, "").0, Some(0));

    // The bytecode alone can never set this variable.
    edit(root, "s.pay_gold(35)", "{ s.set_variable(Variable(3), 1); s.pay_gold(36) }");
    let found = command(root, "search quest --goal var[3] --json");
    assert!(found.stdout.contains("\"ending\": \"found\""), "{found:?}");
    let (code, later) = compare(root, "");
    assert!(code == Some(1) && later["accepted"] == 1 && later["stale"] == 2, "{later:#}");
    assert_eq!(compare(root, " --accept").0, Some(0));
    assert!(fs::read_to_string(accepted).unwrap().contains("# Agreed with the writers."));

    edit(root, "pay_gold", "pay_glod");
    let mistake = command(root, "replay quest buy.movie");
    assert!(mistake.code == Some(1) && mistake.stderr.contains("--> quest"), "{mistake:?}");
}

#[test]
fn of_a_whole_ejected_game_only_the_edited_script_differs() {
    let root = quest("samples/evd");
    let root = root.path();
    let scripts = [
        "1_01",
        "1_02",
        "1_03",
        "anim265_01",
        "chr265_m13_00",
        "chr265_m2_01",
        "map0_00",
        "sched265_00",
    ];
    for script in scripts {
        assert_eq!(command(root, &format!("eject quest {script}")).code, Some(0));
    }
    let gift = "s.set_flag(flags::HAS_OIL, true);";
    edit(root, gift, &format!("{gift} s.set_flag(Flag(4000), true);"));
    let (code, result) = compare(root, "");
    assert_eq!(
        (code, &result["scripts"], &result["edges_missed"]),
        (Some(1), &8.into(), &0.into())
    );
    let [difference] = &result["differences"].as_array().unwrap()[..] else { panic!("{result:#}") };
    assert_eq!(difference["script"], "1_01");
    assert_eq!(difference["patch"], serde_json::json!(["flag 4000: false -> true"]));
    let original = command(root, "replay quest quest/demo.movie --no-patches --engine interpreter");
    assert_eq!(
        (command(root, "replay quest quest/demo.movie").code, original.code),
        (Some(1), Some(0))
    );
}
