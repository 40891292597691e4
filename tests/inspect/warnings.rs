//! Which commands give the warnings of a game. `tests/port/warnings.rs` has what is warned of.

use std::fs;
use std::path::Path;

use crate::folder;
use crate::support::{checkout, evrecomp, run};

fn said(folder: &Path, line: &str) -> String {
    let finished = run(evrecomp().current_dir(folder).args(line.split(' ')));
    assert_eq!(finished.code, Some(0), "{finished:?}");
    finished.stderr
}

#[test]
fn a_cached_build_warns_like_the_first() {
    let game = folder(&[]);
    for file in fs::read_dir(checkout("samples/mm2")).unwrap().flatten() {
        _ = fs::copy(file.path(), game.path().join(file.file_name()));
    }
    // No cell has its event bit. The scripts are the sample's, so its driver serves.
    fs::write(game.path().join("map.dat"), vec![0; 60 * 512]).unwrap();
    for line in ["replay . demo.movie", "verify . --filter map_00_01"] {
        let (_, again) = (said(game.path(), line), said(game.path(), line));
        assert!(!again.contains("Compiling"), "{again}");
        assert_eq!(again.matches("warning: dead-trigger").count(), 1, "{again}");
    }
}

#[test]
fn asm_checks_the_file_where_it_goes() {
    let game = folder(&[
        ("1_2.evasm", "evasm 2 evd\nend"),
        ("a.evasm", "evasm 2 evd\nend"),
        ("mod.evasm", "evasm 2 mm2\nmap 0\nat 1, 1 run a\nscript a = 1\nfinish"),
    ]);
    fs::create_dir(game.path().join("game")).unwrap();
    fs::write(game.path().join("game/map.dat"), vec![0; 60 * 512]).unwrap();
    for (line, warning) in [
        ("asm a.evasm -o 1_2.evd", "look for the name `1_02`"),
        ("asm 1_2.evasm -o b.evd", "look for the name `1_02`"),
        ("asm 1_2.evasm -o 1_02.evd", ""),
        ("asm mod.evasm -o game/event.dat", "the cell has no event bit"),
        ("asm mod.evasm -o event.dat", ""),
    ] {
        let said = said(game.path(), line);
        assert!(said.contains(warning) && said.is_empty() == warning.is_empty(), "{line}: {said}");
    }
}

#[test]
fn a_replay_gives_each_warning_once() {
    let game = folder(&[
        ("1_2.evasm", "evasm 2 evd\nend"),
        ("a.movie", "evrecomp movie 1\ngame evd any\n"),
    ]);
    let said = said(game.path(), "replay . a.movie --engine interpreter");
    assert_eq!(said.matches("no start finds this script").count(), 1, "{said}");
}
