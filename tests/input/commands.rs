//! `list` and `extract`.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::pack::{dos, records, script};
use crate::support::{Finished, evrecomp, run};
use crate::{built, contents, disc, folder, load};

fn run_in(folder: impl AsRef<Path>, args: &[&str]) -> Finished {
    run(evrecomp().current_dir(folder).args(args))
}

#[test]
fn list_shows_a_disc_beside_the_published_counts() {
    let files = disc::image();
    let table = run_in(&files, &["list", "disc.iso"]);
    assert_eq!((table.code, &*table.stderr), (Some(0), ""));
    let lines: Vec<_> = table
        .stdout
        .lines()
        .map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "))
        .collect();
    for line in
        ["516_05 40 disc.iso:186/516/5/z0/0 (also 516_04)", "events 186 2 859", "total 11 32751"]
    {
        assert!(lines.iter().any(|found| found == line), "{}", table.stdout);
    }

    let list: Value =
        serde_json::from_str(&run_in(&files, &["list", "disc.iso", "--json"]).stdout).unwrap();
    assert_eq!(list["game"], "evd");
    assert_eq!(list["counts"][0], json!({ "container": "events", "found": 2, "published": 859 }));
    let expected = json!({
        "name": "516_05", "size": 40, "origin": "disc.iso:186/516/5/z0/0", "path": "186/516/5/z0/0",
        "path_name": "516_05", "start_name": "516_05", "aliases": ["516_04"],
    });
    assert_eq!(list["scripts"][3], expected);
}

#[test]
fn list_says_whose_behaviour_dos_data_gets() {
    let [indoor, outdoor] = dos(&records(), usize::MAX);
    let files = folder(&[("i", &indoor), ("o", &outdoor)]);
    let finished = run_in(&files, &["list", "i", "o", "--json"]);
    assert!(finished.stderr.contains("Amiga engine's behaviour"));
    let list: Value = serde_json::from_str(&finished.stdout).unwrap();
    let expected =
        json!({ "name": "map_05", "size": 47, "origin": "o", "triggers": 0, "scripts": 0 });
    assert_eq!(list["records"][5], expected);
    let extract = run_in(&files, &["extract", ".", "-o", "out"]);
    assert!(extract.code == Some(1) && !files.path().join("out").exists());
}

#[test]
fn errors_are_grouped_by_cause_and_the_rest_is_listed() {
    let files = folder(&[
        ("a.evd", b"EVD"),
        ("b.evd", b"text"),
        ("c.evd", b"EVD\x01"),
        ("d.evd", &script(1)),
    ]);
    let args = ["list", "a.evd", "b.evd", "c.evd", "d.evd", "--strict"];
    let finished = run_in(&files, &args[..5]);
    assert!(finished.code == Some(1) && finished.stdout.contains("d.evd"));
    let expected = "\
error: b.evd, offset 0x0000: the file does not begin with the letters EVD
  help: extract the file from the game again
error: truncated, 2 times
  a.evd, offset 0x0003: the file ends inside its 12-byte header
  c.evd, offset 0x0004: the file ends inside its 12-byte header
  help: extract the file from the game again
";
    assert_eq!(finished.stderr, expected);
    let strict = run_in(&files, &args);
    assert!(strict.code == Some(1) && strict.stdout.is_empty() && !strict.stderr.contains("b.evd"));
}

#[cfg(unix)]
#[test]
fn names_cannot_steer_the_terminal() {
    let files = folder(&[("a\x1b[2J.evd", &script(1)), ("b\x1b[2J.evd", b"")]);
    let Finished { stdout, stderr, .. } = run_in(&files, &["list", "."]);
    assert!([stdout, stderr].iter().all(|text| text.contains("[2J") && !text.contains('\x1b')));
}

#[test]
fn extracted_scripts_read_back_as_the_same_game() {
    let files = disc::image();
    for report in ["13 written, 0 already", "0 written, 13 already"] {
        let finished = run_in(&files, &["extract", "disc.iso", "-o", "new/out"]);
        assert!(finished.code == Some(0) && finished.stdout.contains(report), "{finished:?}");
    }
    let out = files.path().join("new/out");
    assert_eq!(fs::read_dir(&out).unwrap().count(), 13);
    let image = files.path().join("disc.iso");
    assert_eq!(contents(&load(&out)), contents(&load(&image)));
    assert!(built(out) == built(image));
}

#[test]
fn extract_replaces_nothing() {
    let files =
        folder(&[("in/a.evd", &script(1)), ("in/b.evd", &script(2)), ("out/b.evd", b"mine")]);
    let refused = run_in(&files, &["extract", "in", "-o", "out"]);
    assert!(refused.code == Some(1) && refused.stderr.contains("b.evd"));
    assert_eq!(fs::read(files.path().join("out/b.evd")).unwrap(), b"mine");
    assert!(!files.path().join("out/a.evd").exists());

    fs::write(files.path().join("out/._a.evd"), "").unwrap();
    let beside = run_in(&files, &["extract", "in/a.evd", "-o", "out"]);
    assert!(beside.code == Some(0) && beside.stderr.contains("b.evd: this script is not from"));
    assert!(!beside.stderr.contains("._a"));
}
