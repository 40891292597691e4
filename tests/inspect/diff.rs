use serde_json::{Value, json};

use crate::{folder, support};

const QUEST: &str = r#"evasm 2 mm2
map 0
    at 8, 9 run pedlar
    at 1, 1 facing north run well
script pedlar = 1
    show panel "A lantern (y/n)?"
    cond = yes_no
    if !cond goto done
    cond = pay 20 gold
    if !cond goto done
    show line "Thanks."
done:
    finish
script well
    show line "A well."
    cond = yes_no
    if cond goto dry
    show line "It is dry."
dry:
    finish
"#;

const LOOP: &str = "evasm 2 evd\ntop:\nif flag(1) goto out\nset flag(2)\nset flag(3)\nset flag(4)\n\
    next:\nset flag(5)\nset flag(6)\nyield\ngoto top\nout:\nend\n";

fn diff(old: &str, new: &str, options: &[&str]) -> (Option<i32>, String) {
    let (old, new) = (folder(&[("old.evasm", old)]), folder(&[("new.evasm", new)]));
    let files = [old.path().join("old.evasm"), new.path().join("new.evasm")];
    let finished = support::run(support::evrecomp().arg("diff").args(files).args(options));
    (finished.code, finished.stdout)
}

fn changed_lines(old: &str, new: &str) -> Vec<String> {
    let (code, text) = diff(old, new, &[]);
    assert_eq!(code, Some(1));
    text.lines().filter(|line| line.starts_with(['-', '+'])).map(Into::into).collect()
}

#[test]
fn it_exits_as_diff_does() {
    assert_eq!(diff(QUEST, QUEST, &[]), (Some(0), "".into()));
    assert_eq!(diff(QUEST, LOOP, &[]), (Some(2), "".into()));
    assert_eq!(diff(QUEST, "evasm 2 mm2\nnonsense", &[]), (Some(2), "".into()));
    let (code, text) = diff(QUEST, &format!("{QUEST}    tail 1\n"), &[]);
    assert!(code == Some(1) && text.starts_with("other bytes differ in map_00\n"), "{text}");
}

#[test]
fn an_insertion_is_one_line_although_offsets_labels_and_strings_move() {
    let new = QUEST.replace("    cond = pay", "    show line \"Good.\"\n    cond = pay");
    assert_eq!(changed_lines(QUEST, &new), ["+    show line 2 \"Good.\""]);
    for place in ["set flag(3)", "top:", "out:"] {
        let new = LOOP.replace(place, &format!("{place}\nset flag(9)"));
        assert_eq!(changed_lines(LOOP, &new), ["+    set flag(9)"]);
    }
}

#[test]
fn a_jump_that_leads_elsewhere_has_changed() {
    let lines = changed_lines(LOOP, &LOOP.replace("goto out", "goto next"));
    assert!(lines.len() == 2 && lines.iter().all(|line| line.contains("if flag(1)")), "{lines:?}");
}

#[test]
fn json_has_scripts_texts_and_triggers() {
    let new = QUEST.replace("Thanks.", "Bless you.").replace("facing north", "facing south east")
        + "script more\n    finish\n";
    let read = |old, new| serde_json::from_str::<Value>(&diff(old, new, &["--json"]).1).unwrap();
    let found = read(QUEST, &new);
    assert_eq!((&found["same"], &found["added"]), (&json!(false), &json!(["map_00_03"])));
    assert_eq!(read(&new, QUEST)["removed"], found["added"]);
    assert_eq!(found["changed"].as_array().unwrap().len(), 1);
    assert_eq!(found["changed"][0]["script"], "map_00_01");
    assert_eq!(
        found["texts"],
        json!([{ "source": "map_00", "old": "Thanks.", "new": "Bless you." }])
    );
    let trigger = |facings, old: Option<&str>, new: Option<&str>| json!({ "source": "map_00", "x": 1, "y": 1, "facings": facings, "old": old, "new": new });
    let well = Some("map_00_02");
    assert_eq!(found["triggers"], json!([trigger("ES", None, well), trigger("N", well, None)]));
}
