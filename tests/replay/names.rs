//! Names that mean two things, or nothing, and names that are hard to write down.

use crate::verdicts::{EVD, Folder, fails, passes};

const SCRIPT: &str = "evasm 1 evd\nset flag(7)\nend";

const SYMBOLS: &str = "[scripts]\n\"1_02\" = \"1_01\"\nkey = \"1_01\"\n[flags]\nkey = 7\nhero = 20
[items]\nkey = 40\noil = 41\n[values]\ntmp = 1000\n[characters]\nkeeper = 265";

#[test]
fn a_name_is_refused_where_its_meaning_would_be_a_guess() {
    let folder =
        Folder::with(&[("1_01.evasm", SCRIPT), ("1_02.evasm", SCRIPT), ("evrecomp.toml", SYMBOLS)]);
    for (lines, causes) in [
        ("assert tmp >= 3", &["value[1000]", "local"][..]),
        ("assert not key", &["flag[7]", "line 5", "item[40]", "line 8"]),
        ("assert hero", &["`hero[]`", "flag[20]"]),
        ("assert flag[1] or keeper", &["just the number 265"]),
        ("assert flag[oil]", &["item[41]", "does not fit"]),
        ("set value[1] = oil", &["item[41]", "does not fit"]),
        ("start 1_02", &["means both", "script `1_01`"]),
        ("name a = flag[1]\nname a = flag[2]\nassert a", &["line 3", "line 4"]),
        ("name oil = item[9]\nassert oil", &["item[41]", "item[9]"]),
    ] {
        fails(folder.replay(format!("{EVD}{lines}"), &[]), causes);
    }
    let clear = "name oil = item[41]\nstart key for keeper\nwait 1\nset hero = keeper
        assert flag[key] and not item[key] and not oil and hero == keeper and hero[] and not \"hero\"";
    passes(folder.replay(format!("{EVD}{clear}"), &["--watch", "hero[] == 1"]));
    fails(folder.replay(EVD, &["--watch", "hero == 1"]), &["`hero[]`"]);
}

#[test]
fn a_symbol_of_the_other_game_is_no_number() {
    let folder = Folder::with(&[
        ("event.evasm", "evasm 1 mm2\n"),
        ("evrecomp.toml", "[flags]\nquest = 5\n[variables]\nera = 0x84"),
    ]);
    fails(folder.play(&[], "show era\nshow quest\n"), &["input line 2", "only the other game"]);
}

#[test]
fn a_script_that_no_start_can_find_is_pointed_out() {
    let folder = Folder::with(&[("1_01.evasm", SCRIPT), ("1_2.evasm", SCRIPT)]);
    assert!(passes(folder.replay(EVD, &[])).stderr.contains("1_02"));
}

#[test]
#[cfg(unix)]
fn any_script_name_is_recorded_so_that_it_loads() {
    for name in ["a\nb", "a\r\u{1b}\\u{41}", "'a", "a \"#"] {
        let folder = Folder::with(&[(&format!("{name}.evasm"), SCRIPT)]);
        passes(folder.play(&[], "wait 1\nassert flag[7]\n"));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn paths_that_are_not_utf8_reach_compiled_code() {
    use std::fs;
    use std::os::unix::ffi::OsStrExt;

    use crate::support::{evrecomp, succeed};

    let folder = tempfile::tempdir().unwrap();
    let [movie, save, played] = [b"m\xe9", b"s\xe9", b"p\xe9"]
        .map(|name| folder.path().join(std::ffi::OsStr::from_bytes(name)));
    fs::write(&movie, crate::games::demo("mm2")).unwrap();
    for option in ["--save", "--load"] {
        succeed(evrecomp().args(["replay", "samples/mm2"]).arg(&movie).arg(option).arg(&save));
    }
    succeed(
        evrecomp()
            .args(["play", "samples/mm2", "--engine", "compiled", "--from"])
            .arg(save)
            .arg("-o")
            .arg(&played),
    );
    assert!(fs::read_to_string(played).unwrap().contains("snapshot"));
}
