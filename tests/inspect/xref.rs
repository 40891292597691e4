use std::path::Path;

use serde_json::{Value, json};

use crate::{ask, folder, refusal};

fn answer(game: impl AsRef<Path>, what: &str) -> Value {
    serde_json::from_str(&ask("xref", game, &[what, "--json"])).unwrap()
}

/// Each reference as its certainty, role, script and statement.
fn references(game: impl AsRef<Path>, what: &str) -> Vec<String> {
    let line = |entry: &Value| {
        let fields = ["certainty", "role", "script", "statement"].map(|key| entry[key].as_str());
        fields.into_iter().flatten().collect::<Vec<_>>().join(" ")
    };
    answer(game, what)["references"].as_array().unwrap().iter().map(line).collect()
}

#[test]
fn flags_values_and_items_are_found_wherever_they_hide() {
    let text = r#"evasm 1 evd
        set flags(10, 4) to 3
        value(3) += flags(12, 1)
        if flag(14) end
        if carried(hero, 17) > value(3) end
        inventory(2) 17:1
        game_mode(1)
        actor_show(1) 0x26e3
        text_print "\x93\x94\x91\xe4"
        end
        set flag(12)"#;
    let game = folder(&[("a.evasm", text)]);
    let find = |what| references(game.path(), what);
    assert_eq!(
        find("flag:12"),
        [
            "certain writes a set flags(10, 4) to 3",
            "certain reads a value(3) += flag(12)",
            "possible writes a game_mode(0x01)",
        ]
    );
    let roles = |what| -> Vec<_> {
        find(what).iter().map(|line| line.split(' ').nth(1).unwrap().to_owned()).collect()
    };
    assert_eq!(roles("value:3"), ["writes", "reads", "reads"]);
    assert_eq!(roles("value:17"), ["writes"]);
    assert_eq!(roles("value:1002"), ["reads"]);
    assert_eq!(roles("item:17"), ["takes", "reads"]);
    assert_eq!(roles("text:灯台"), ["shows"]);
    assert!(find("item:18").is_empty());
}

#[test]
fn a_start_says_how_much_depends_on_the_state() {
    let script = |body| format!("evasm 1 evd\n{body}\nend");
    let caller = script("start act 1 for 5\nstart act 1 for 6\nstop selection 1\nchain event 2");
    let game = folder(&[
        ("1_01.evasm", &caller),
        ("1_02.evasm", &script("")),
        ("2_01.evasm", &script("start event 2\nuse event file 1\nstop event 2")),
        ("chr5_m2_01.evasm", &script("")),
        ("chr6_l2_m2_01.evasm", &script("")),
        ("sel_01.evasm", &script("")),
    ]);
    let find = |what| references(game.path(), what);
    assert_eq!(find("chr5_m2_01"), ["certain starts 1_01 start act 1 for 5"]);
    assert_eq!(find("chr6_l2_m2_01"), ["likely starts 1_01 start act 1 for 6"]);
    assert_eq!(find("sel_01"), ["certain stops 1_01 stop selection 1"]);
    assert_eq!(
        find("script:1_02"),
        [
            "likely chains 1_01 chain event 2",
            "likely stops 2_01 stop event 2",
            "possible starts 2_01 start event 2",
        ]
    );
    let listed = ask("xref", game.path(), &["1_02"]);
    assert_eq!(listed.matches("[run time, ").count(), 3, "{listed}");
}

#[test]
fn many_possible_references_are_counted_until_asked_for() {
    let game = folder(&[("a.evasm", &format!("evasm 1 evd\n{}end", "game_mode\n".repeat(11)))]);
    let brief = ask("xref", game.path(), &["flag:1"]);
    assert!(brief.contains("11 more possible") && !brief.contains("game_mode"), "{brief}");
    assert_eq!(ask("xref", game.path(), &["flag:1", "--all"]).matches("game_mode").count(), 11);
}

#[test]
fn cells_overlays_and_texts_of_mm2() {
    let cell = json!({
        "role": "fires", "map": 0, "x": 8, "y": 7, "facings": "ES",
        "statement": "at 8, 7 facing ES", "certainty": "certain", "run_time": null,
    });
    assert_eq!(
        answer("samples/mm2", "old_stone"),
        json!({ "subject": "script:map_00_09", "symbol": "old_stone", "references": [cell] })
    );
    let find = |what| references("samples/mm2", what);
    assert_eq!(find("homecoming"), ["certain chains map_01_02 jump overlay_60_01"]);
    assert!(find("has_quest").contains(&"certain writes map_00_02 has_quest = 1".into()));
    assert!(find("item:17")[0].starts_with("certain gives map_00_02"));
    // The words are on two lines in the game.
    assert_eq!(find("text:\"LAST ember lies\"").len(), 1);
}

#[test]
fn spelling_is_forgiven_and_a_mistake_is_explained() {
    let spellings =
        ["Flag 101", "flags=0x65", "flag(101)", "flag101", "flag: has_key", "HAS-KEY", " has_key "];
    for spelling in spellings {
        assert_eq!(answer("samples/evd", spelling)["subject"], "flag:101", "{spelling}");
    }
    assert_eq!(answer("samples/mm2", "var:$32")["subject"], "variable:0x32");
    let mistakes = [
        ("flag:8192", "0 to 8191"),
        ("flag:has_kee", "did you mean `has_key`"),
        ("has_kee", "did you mean `has_key`"),
        ("falg:1", "did you mean `flag`"),
        ("variable:1", "has no variables"),
        ("script:1_09", "did you mean"),
        ("text:", "ask like this"),
        ("12", "ask like this"),
    ];
    for (typed, help) in mistakes {
        let message = refusal("xref", "samples/evd", &[typed]);
        assert!(message.contains(help), "{message}");
    }
}
