//! References that lead nowhere, and the like.

use std::path::Path;

use evrecomp::{Build, Game};

use crate::support::{checkout, shared, synthetic_game};
use crate::write;

/// Each warning's code, script and cause.
fn warnings_in(game: Game, input: &Path) -> Vec<String> {
    let loaded = evrecomp::input::load(&[input.into()], &Default::default(), &|_, _| {}).unwrap();
    assert_eq!((loaded.data.game, &loaded.diagnostics[..]), (game, &[][..]));
    let found = evrecomp::tools::check::warnings(&loaded, &Default::default()).into_iter();
    found.map(|w| format!("{} {}: {}", w.code, w.script.unwrap_or_default(), w.cause)).collect()
}

#[track_caller]
fn assert_warns(found: Vec<String>, expected: &[&str]) {
    let fits = found.iter().zip(expected).all(|(found, part)| found.contains(part));
    assert!(fits && found.len() == expected.len(), "{found:#?}");
}

fn evd(files: &[(&str, &str)]) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        write(&folder.path().join(format!("{name}.evasm")), format!("evasm 1 evd\n{text}\nend\n"));
    }
    warnings_in(Game::Evd, folder.path())
}

fn mm2(text: &str) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    write(&folder.path().join("event.evasm"), format!("evasm 1 mm2\n{text}\n"));
    warnings_in(Game::Mm2, folder.path())
}

#[test]
fn a_start_needs_its_script() {
    let others = [("1_02", ""), ("5_03", ""), ("map4_01", ""), ("chr265_l2_m2_01", "")];
    for (text, expected) in [
        ("start event 2\nstart map 1\nstart act 1 for 265\nstart act 1", &[][..]),
        ("use_event_file 5\nstart event 3", &[]),
        ("if flag(1) goto on\nuse_event_file 5\non:\nstart event 2\nstart event 3", &[]),
        ("end\nstart event 9", &[]),
        ("start event 3\nstart event 3", &["there is no `1_03`"]),
        ("use_event_file 5\nchain event 2", &["there is no `5_02`"]),
        (
            "start map 2",
            &["no-target 1_01: this start finds nothing: no script has a name like `mapN_02`"],
        ),
        ("start act 1 for 266", &["there is no `chr266_m2_01`"]),
        ("start talk_reaction 3 for 265 ; unchecked", &["there is no `chr265_m13_00`"]),
    ] {
        assert_warns(evd(&[&[("1_01", text)], &others[..]].concat()), expected);
    }
}

#[test]
fn a_name_that_is_nearly_a_start_name_is_pointed_out() {
    assert_warns(
        evd(&[("1_01", "start event 2"), ("1_2", ""), ("notes", "")]),
        &["there is no `1_02`", "near-miss-name 1_2: no start finds this script"],
    );
}

#[test]
fn a_trigger_must_be_able_to_fire() {
    for (triggers, expected) in [
        ("at 1, 2 facing north run 1\nat 1, 2 run 3\nat 2, 2 run 0", &[][..]),
        ("at 1, 2 run 9", &["at 1, 2 of map_00 runs script 9, and the map has no such"]),
        ("at 1, 2 run 2", &["runs script 2, and the map has no such"]),
        ("at 1, 2 run 1\nat 1, 2 facing north run 3", &["dead-trigger map_00_03"]),
    ] {
        let text = format!("map 0\n{triggers}\nscript 1\nfinish\nscript 3\nfinish");
        assert_warns(mm2(&text), expected);
    }
}

#[test]
fn a_jump_must_lead_somewhere() {
    assert_warns(mm2("map 0\nscript 1\nselect 9"), &["script 1 of overlay_60, which has no such"]);
    let chained = "map 0\nscript 1\nselect 9\noverlay 60\nscript 1\nselect 9 ; unchecked";
    assert_warns(mm2(chained), &["no-target overlay_60_01: overlay_60_01 will not run"]);
    assert_warns(
        mm2("map 0\nscript 1\ntravel map 61 at 1, 1 ; unchecked"),
        &["there is no map 61"],
    );
}

#[test]
fn a_text_must_fit() {
    let lines = |count, width| vec!["x".repeat(width); count].join("\\n");
    for (style, text, expected) in [
        ("line", lines(1, 38), &[][..]),
        ("panel", lines(4, 38), &[]),
        ("tall_panel", lines(6, 38), &[]),
        ("line", lines(2, 1), &["has 2 lines"]),
        ("panel", lines(5, 1), &["has 5 lines"]),
        ("tall_panel", lines(7, 1), &["has 7 lines"]),
        ("panel", lines(1, 39), &["has 39 characters"]),
        ("view", lines(1, 236), &["has 236 bytes"]),
    ] {
        // The assembler itself refuses what overruns the game's buffer.
        let meant = if style == "view" { "; unchecked" } else { "" };
        assert_warns(mm2(&format!("map 0\nscript 1\nshow {style} \"{text}\" {meant}")), expected);
    }
}

#[test]
fn the_builder_and_the_assembler_give_the_warnings() {
    let folder = tempfile::tempdir().unwrap();
    let (path, text) = (folder.path().join("event.evasm"), "evasm 1 mm2\nmap 0\nat 1, 1 run 9\n");
    write(&path, text);
    let built = Build::new(Game::Mm2).input(&path).generate().unwrap().1;
    assert!(matches!(&built[..], [only] if only.code == "no-target"), "{built:?}");
    assert_eq!(
        evrecomp::tools::check::assembled(&evrecomp::asm::assemble(text).unwrap(), &path, &path),
        built
    );
}

#[test]
fn ordinary_games_get_no_warning() {
    assert_warns(warnings_in(Game::Evd, &checkout("samples/evd")), &[]);
    assert_warns(warnings_in(Game::Mm2, &checkout("samples/mm2")), &[]);
    let folder = tempfile::tempdir().unwrap();
    if synthetic_game(&folder.path().join("game"), 100, 1) {
        assert_warns(warnings_in(Game::Evd, folder.path()), &[]);
    }
}

#[test]
fn a_new_trigger_needs_the_event_bit_of_its_cell() {
    let Some(maps) = shared("corpus/mm2/map.dat") else { return };
    let (folder, maps) = (tempfile::tempdir().unwrap(), std::fs::read(maps).unwrap());
    write(&folder.path().join("map.dat"), &maps);
    let found = |has_bit: bool, command: &str| {
        let cell = maps[256..512].iter().position(|cell| (*cell >= 0x80) == has_bit).unwrap();
        let at = format!("{}, {}", cell & 15, cell >> 4);
        let text = format!("evasm 1 mm2\nmap 0\nat {at} run 1\nscript 1\n{command}");
        write(&folder.path().join("event.evasm"), text.replace("CELL", &at));
        warnings_in(Game::Mm2, folder.path())
    };
    assert_warns(found(true, "finish"), &[]);
    assert_warns(found(false, "finish"), &["the cell has no event bit in"]);
    assert_warns(found(false, "set_cell CELL walls 0 flags 0x80"), &[]);
}

#[test]
fn the_real_game_gets_only_its_own_oddities() {
    let Some(file) = shared("corpus/mm2/event.dat") else { return };
    assert_warns(
        warnings_in(Game::Mm2, &file),
        &["at 6, 7 of map_07 never fires: it has no facing", "fault map_23_18"],
    );
}
