//! The generated code that people read: the samples' crates, and a snapshot of each shape.

mod support;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use evrecomp::pipeline::compile;
use evrecomp::{Game, asm};
use support::*;

/// The text of each file below `folder`, except what Cargo adds.
fn files(folder: &Path) -> BTreeMap<PathBuf, String> {
    let mut found = BTreeMap::new();
    for entry in std::fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = PathBuf::from(entry.file_name());
        if entry.path().is_dir() && name != Path::new("target") {
            found.extend(
                files(&entry.path()).into_iter().map(|(path, text)| (name.join(path), text)),
            );
        } else if entry.path().is_file() && name != Path::new("Cargo.lock") {
            found.insert(name, std::fs::read_to_string(entry.path()).unwrap());
        }
    }
    found
}

#[test]
fn the_committed_crates_are_current() {
    for game in ["evd", "mm2"] {
        let (fresh, committed) = (tempfile::tempdir().unwrap(), checkout("generated").join(game));
        let output =
            if std::env::var_os("EVRECOMP_UPDATE").is_some() { &committed } else { fresh.path() };
        succeed(
            evrecomp()
                .args(["build", &format!("samples/{game}"), "--runtime", "../../runtime", "-o"])
                .arg(output),
        );
        assert!(
            files(output) == files(&committed),
            "generated/{game} is out of date: run this with EVRECOMP_UPDATE=1"
        );
    }
}

/// The function that a few lines of EVD assembly become.
fn rust(assembly: &str) -> String {
    let bytes = asm::assemble(&format!("evasm 1 evd\n{assembly}")).unwrap().bytes;
    let data = game_data(Game::Evd, [("1_01".into(), bytes)]);
    let text = compile(&data, &Default::default(), &Default::default(), &|| {})
        .unwrap()
        .units
        .remove(0)
        .module
        .text;
    text[text.find("fn run").unwrap()..text.find("\npub static").unwrap()].into()
}

#[test]
fn a_script_that_never_yields_has_no_dispatch() {
    let assembly = "if value(1) == 1 goto one\nif value(1) == 2 goto two\nset flag(3)\ngoto done\n\
                    two: set flag(2)\ngoto done\none: set flag(1)\ndone: fade 30\nend";
    insta::assert_snapshot!(rust(assembly));
}

#[test]
fn chained_tests_are_joined() {
    let assembly = "if !flag(1) goto done\nif flag(2) goto act\nif value(3) <= 4 goto done\nact: set flag(9)\ndone: fade 30\nend";
    insta::assert_snapshot!(rust(assembly));
}

#[test]
fn a_counted_loop_is_a_while() {
    insta::assert_snapshot!(rust(
        "top: if local0 >= 3 goto done\nlocal0 += 1\ngoto top\ndone: fade 30\nend"
    ));
}

#[test]
fn a_waiting_loop_names_what_it_reads() {
    insta::assert_snapshot!(rust(
        "top: yield\nif !flag(7) goto top\nif value(2) < 5 goto top\nend"
    ));
}

#[test]
fn an_unsorted_band_seek_hides_later_markers() {
    let assembly = "seek band value(1)\nend\nmarker 10\nfade 1\nend\nmarker 5\nfade 2\nend\nmarker 20\nfade 3\nend";
    insta::assert_snapshot!(rust(assembly));
}

#[test]
fn a_loop_with_two_ways_in_goes_through_the_dispatch() {
    let assembly = "if flag(1) goto second\nfirst: value(1) += 1\nsecond: value(2) += 1\nif value(2) < 9 goto first\nend";
    insta::assert_snapshot!(rust(assembly));
}

#[test]
fn text_stays_in_its_string() {
    let code = rust("text_print \"a\\n} */ \\\" \\x1b[0m\"\nend");
    assert!(code.contains(r#"text: "a\n} */ \" \u{1b}[0m""#), "{code}");
    assert!(!code.contains('\x1b'));
}

#[test]
fn the_readme_shows_what_is_generated() {
    let readme = std::fs::read_to_string(checkout("README.md")).unwrap();
    let block = |language: &str| {
        readme.split_once(&format!("```{language}\n")).unwrap().1.split_once("```").unwrap().0
    };
    let assembly = block("evasm").split_once('\n').unwrap().1;
    let code = rust(assembly).replace("Flag(7)", "flags::LIT");
    assert_eq!(code.split_once("\nconst ").unwrap().0, block("rust"));
}

#[test]
fn adjoining_keys_make_one_range() {
    let code = rust("seek band value(1); yield\nmarker 3\nfade 1\nend\nmarker 4\nfade 2\nend");
    assert!(code.contains("0..=3 =>"), "{code}");
}

#[test]
fn japanese_text_is_a_string() {
    let code = rust("text_print \"灯台の火が消えた。ソ表ｱ\"\nend");
    assert!(code.contains(r#"TextPrint { text: "灯台の火が消えた。ソ表ｱ" })"#), "{code}");
}

#[test]
fn the_sample_has_its_dialogue_as_strings_and_no_packed_words() {
    let code: String = files(&checkout("generated/evd/src/code")).into_values().collect();
    assert!(
        code.contains(
            r#""The light is out, and the boats are due. Take my key and fetch the oil.""#
        )
    );
    let lines = code.lines().filter(|line| !line.contains("ContentHash"));
    let words = lines.flat_map(|line| line.split(|c: char| !c.is_alphanumeric()));
    assert_eq!(words.filter(|word| word.starts_with("0x") && word.len() > 6).count(), 0);
}

#[test]
fn a_run_of_optional_waits_stays_flat() {
    let wait = |n| format!("if flag({n}) goto past_{n}\nwait {n} frames\npast_{n}: fade {n}\n");
    let code = rust(&((1..=25).map(wait).collect::<String>() + "end"));
    let depth = code.lines().map(|line| (line.len() - line.trim_start().len()) / 4).max();
    assert!(depth <= Some(5) && code.matches("s.sleep(").count() == 25, "{code}");
}

#[test]
fn a_synthetic_game_keeps_its_machinery_out_of_sight() {
    let folder = tempfile::tempdir().unwrap();
    if !synthetic_game(folder.path(), 60, 1) {
        return;
    }
    let data = evrecomp::input::load(&[folder.path().into()], &Default::default(), &|_, _| {});
    let game = compile(&data.unwrap().data, &Default::default(), &Default::default(), &|| {});
    for unit in game.unwrap().units {
        let (body, _) = unit.module.text.split_once("\npub static").unwrap();
        let body = body.split("\nconst ").next().unwrap();
        assert!(!body.contains("Watch::") && !body.contains("Exit::"), "{body}");
        for line in body.lines() {
            let commented = line.split_once(" // 0x").map(|(code, note)| (code, &note[..4]));
            let repeats = commented.is_some_and(|(code, at)| code.contains(&format!("(0x{at},")));
            assert!(line.len() <= 120 && !repeats, "{line}");
        }
    }
}
