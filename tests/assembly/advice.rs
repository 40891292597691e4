//! An error of layout points at the line to change, and its advice works when followed.

use evrecomp::Diagnostic;
use evrecomp::asm::assemble;

use crate::bytes;

fn error(source: &str) -> Diagnostic {
    assemble(source).err().unwrap_or_else(|| panic!("{source}")).swap_remove(0)
}

/// The error is on the first line with `old`, has `advice`, and is gone with `new` in its place.
#[track_caller]
fn check(body: &str, old: &str, advice: &str, new: &str) {
    let source = format!("evasm 1 mm2\n{body}");
    let line = 1 + source.lines().position(|line| line.contains(old)).unwrap();
    let message = error(&source).to_string();
    assert!(message.starts_with(&format!("line {line},")) && message.contains(advice), "{message}");
    bytes(&source.replacen(old, new, 1));
}

#[test]
fn a_255_that_moves_scripts_is_reported_on_its_own_line() {
    let (old, steps) = ("party.gold += 255", "party.gold += 250\nparty.gold += 5");
    let map = "map 0\nscript map_00_01 = 1\nparty.gold += 255\nscript map_00_02\nabort";
    check(map, old, "`map_00_02` would become script 3", steps);
    check(map, old, "`; unchecked`", "party.gold += 255; unchecked");
    check(&map.replace("map_00_02", "b = 2"), old, "two steps", steps);
    check(&map.replace("255", "511"), "+= 511", "byte of 255", "+= 510");

    let overlay =
        "map 0\nscript 1\njump b\noverlay 68\nscript 1\nparty.gold += 255\nscript b\nabort";
    check(overlay, old, "no `jump` can reach `b`", steps);

    let earlier =
        "map 0\nscript 1\nsound 255\nscript map_00_03\nparty.gold += 255\nscript map_00_04";
    check(earlier, old, "script 5", steps);

    let by_number = "map 0\nat 1, 1 run 2\nscript 1\nsound 255\nscript b\nabort";
    check(by_number, "run 2", "255 on line 5", "run b");
}

#[test]
fn a_script_that_is_named_by_number_has_that_number() {
    let added = "map 0\nscript map_00_01 = 1\nscript new\nscript map_00_02\nscript map_00_03";
    check(added, "script map_00_02", "`; unchecked`", "script map_00_02; unchecked");
    let removed = "map 0\nscript map_00_01 = 1\nscript map_00_03\nscript map_00_04";
    check(removed, "script map_00_03", "`script map_00_03 = 3`", "script map_00_03 = 3");
    check("map 1\nscript map_00_01 = 1", "map_00_01", "a name of your own", "inn_door");
}

#[test]
fn a_record_that_is_too_large_gets_a_way_out() {
    let (text, sounds) = ("a".repeat(100), "sound 1\n".repeat(1060));
    let full: String = (60..71).map(|id| format!("overlay {id}\nscript 50\n")).collect();
    let record = format!("evasm 2 mm2\nmap 0\nscript 1\nshow line \"{text}\"\n{sounds}");
    let help = error(&format!("{record}{full}")).help.unwrap();
    assert!(help.contains("take 11 or more") && help.contains("line 4"), "{help}");
    assert!(!help.contains("overlay"), "{help}");
    bytes(&record.replace(&text, &text[11..]));
    error(&record.replace(&text, &text[10..]));

    let help = error(&record).help.unwrap();
    assert!(help.contains("`script NAME = 1` at the end of `overlay 70`"), "{help}");
    let (start, moved) = record.split_at(record.len() - 7 * "sound 1\n".len());
    bytes(&format!("{start}jump rest\noverlay 70\nscript rest = 1\n{moved}"));
}

#[test]
fn jumps_triggers_and_skips() {
    let jump = "map 0\nscript 1\njump b\noverlay 68\nscript b";
    assert!(error(&format!("evasm 2 mm2\n{jump}")).help.unwrap().contains("`script b = 1`"));
    bytes(&format!("evasm 2 mm2\n{jump} = 1"));
    check(&format!("{jump} = 3"), "jump b", "scripts 1 to 2", "abort");
    check("map 0\nscript a = 1\njump a", "jump a", "only to overlays", "abort");
    let far = "map 0\nat 1, 1 run b\noverlay 60\nscript b = 1";
    check(far, "run b", "has a `jump` to it", "run a\nscript a = 1\njump b");
    check("overlay 60\nabort", "abort", "`script NAME = 1`", "script a = 1\nabort");
    check("padding", "padding", "`layout as_written`", "layout as_written\npadding");
    check("map 0\nscript 5\nscript 2", "script 2", "use 6 or more", "script 6");

    let gems = "map 0\nscript 1\nif won goto out\ncond = pay 1 gems\nout:";
    assert!(error(&format!("evasm 2 mm2\n{gems}")).help.unwrap().contains("after the label"));
    bytes("evasm 2 mm2\nmap 0\nscript 1\nif !cond goto pay\nfinish\npay:\ncond = pay 1 gems");
    check("map 0\nscript 1\nif won goto b\nbyte 7\nb:", "goto b", "`skip COUNT`", "skip 1");
}

#[test]
fn a_partial_word_is_filled_without_losing_the_markers() {
    let source = "evasm 2 evd\nmarker 1\nbyte 1";
    assert!(error(source).help.unwrap().contains("add zeros"));
    assert!(bytes(&format!("{source}, 0, 0, 0")).ends_with(&[1, 0, 0, 0, 3, 0, 0, 0]));
}
