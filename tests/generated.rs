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
fn text_stays_in_its_string_or_comment() {
    let code = rust("text_print \"a\\n} */ \\\" \\x1b[0m\"\nend");
    assert!(code.contains(r#"text_print "a\n} */ \" \x1b[0m""#), "{code}");
    assert!(!code.contains('\x1b'));
}

#[test]
fn the_readme_shows_what_is_generated() {
    let readme = std::fs::read_to_string(checkout("README.md")).unwrap();
    let block = |language: &str| {
        readme.split_once(&format!("```{language}\n")).unwrap().1.split_once("```").unwrap().0
    };
    let assembly = block("evasm").split_once('\n').unwrap().1;
    assert_eq!(rust(assembly).replace("Flag(7)", "flags::LIT"), block("rust"));
}

#[test]
fn adjoining_keys_make_one_range() {
    let code = rust("seek band value(1); yield\nmarker 3\nfade 1\nend\nmarker 4\nfade 2\nend");
    assert!(code.contains("0..=3 =>"), "{code}");
}
