//! Whether a mod still works: `said` and `ran`, desyncs, `test` and `diff --movie`.

use std::fs;

use evrecomp_headless::{Replay, Run};
use serde_json::{Value, json};

use crate::games::*;
use crate::support::{Finished, evrecomp, run};
use crate::verdicts::{Folder, fails, passes};
use crate::why::in_order;

const QUEST: &str = "evasm 1 mm2\nmap 0\nat 1, 1 run gift\nat 2, 2 run idle\nscript gift = 1\n\
                     show line \"Have some\\ngold.\"\nparty.gold += 5\nvariable(0x33) = 1\n\
                     script idle\nsound 1\nsound 2";

fn quest(text: &str) -> Folder {
    Folder::with(&[("event.evasm", text)])
}

fn command(folder: &Folder, line: &str) -> Finished {
    run(evrecomp().current_dir(folder.path()).args(line.split(' ')))
}

#[test]
fn said_and_ran_look_back_to_the_last_input_on_both_engines() {
    let evd = "start 1_01\nassert ran map0_00 and not ran 1_02\nwait 30\nassert ran 1_02\n\
               wait 2\nassert ran 1_01 and !ran 1_02\npad talk\nwait 5\n\
               assert said \"THE LIGHT is out\" and not said oily\nwait 1\nassert not said light";
    let mm2 = "go 8,9\nassert (ran map_00_02) and said \"ember lies in\"\nyes\n\
               assert ran map_00_02 && not said hearth\nmember 1\ngo map 1 8,9\n\
               assert ran map_01_02 and ran overlay_60_01 and not ran map_00_02";
    let gates = " 9".repeat(60);
    let eras = format!(
        "gates{gates}\nset era = 3\ngo 8,9\nassert not ran map_00_02\ngo 8,7 south\nassert ran map_00_09"
    );
    for (sample, lines) in [("evd", evd), ("mm2", mm2), ("mm2", &eras)] {
        for game in engines(sample) {
            let replay = |lines: &str| Replay::new(&game).text(&movie(&game, lines));
            assert_eq!(replay(lines).unwrap().checks, lines.matches("assert").count() as u64);
            for (at, _) in lines.match_indices("assert ") {
                let (before, check) = lines.split_at(at + 7);
                let negated = format!("{before}not ({})", check.lines().next().unwrap());
                let error = replay(&negated).unwrap_err();
                assert!(error.to_string().contains("since the last input"), "{error}");
            }
        }
    }
}

#[test]
fn said_and_ran_are_refused_where_they_could_not_fail() {
    let [game, _] = engines("mm2");
    for (line, cause) in [
        ("assert not ran map_00_77", "no script `map_00_77`"),
        ("assert not ran map_00_x", "no script"),
        ("assert said \" \"", "give some words"),
    ] {
        let error = Replay::new(&game).text(&movie(&game, line)).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    let mut state = Run::new(&game, 1);
    assert!(state.evaluate("said \"x\"").unwrap_err().to_string().contains("only `assert`"));
    assert!(state.execute("assert not said x").is_err());
    // These were names before they were keywords.
    let old = "name ran = var[0]\nname said = var[1]\nassert ran == 0 and not said or ran";
    Replay::new(&game).text(&movie(&game, old)).unwrap();
}

#[test]
fn sums_bind_tighter_than_the_rest_and_are_recorded_as_they_were_meant() {
    let state = Run::new(&engines("mm2")[0], 1);
    for (text, number) in [
        ("gold -5", 595),
        ("gold - gold[1] - gems + 1", 441),
        ("gold - (gold[1] - gems)", 560),
        ("1 + 2 & 6", 2),
        ("3 - -2 == 5", 1),
        ("(gold > 0) + (gems > 0)", 2),
    ] {
        assert_eq!(state.evaluate(text).unwrap(), number, "{text}");
        passes(quest(QUEST).play(&[], format!("assert ({text}) == {number}")));
    }
}

#[test]
fn a_desync_names_each_place_with_both_values() {
    let folder = quest(QUEST);
    passes(folder.play(&[], "go 2,2\n".repeat(16) + "go 1,1"));
    let modded = QUEST.replace("+= 5", "+= 6").replace("(0x33)", "(0x32)");
    fs::write(folder.path().join("game/event.evasm"), modded).unwrap();
    let failed = command(&folder, "test game p.movie");
    let lines = [
        "var[51]",
        "gold is 636, but the movie has 630",
        "var[50]",
        "var[51] has not changed",
        "gold was last changed in frame 17 by map_00_01",
    ];
    in_order(&failed.stdout, lines);
    for values in [" is 0, but the movie has 1", " is 1, but the movie has 0"] {
        assert!(failed.stdout.contains(values), "{failed:?}");
    }
}

#[test]
fn test_runs_each_movie_counts_what_they_cover_and_updates_only_checkpoints() {
    let folder = quest(QUEST);
    passes(folder.play(&[], "go 1,1\nassert said \"some gold\""));
    let recorded = folder.read("p.movie").replace('\n', "  # mine\r\n");
    fs::create_dir_all(folder.path().join("movies/more")).unwrap();
    for (name, text) in [
        ("more/gift.MOVIE", &recorded[..]),
        ("calm.movie", "evrecomp movie 2\ngame mm2 any\ngo 5,5\nassert gold == 600"),
        (".#calm.movie", "an editor's lock"),
        ("notes.txt", "no movie"),
    ] {
        fs::write(folder.path().join("movies").join(name), text).unwrap();
    }
    let lines = [
        "test calm.movie ... ok",
        "gift.MOVIE ... ok",
        "test result: ok. 2 passed; 0 failed",
        "coverage: 3 of 5 statements (60%), and 1 of 2 scripts (50%)",
        "never run: map_00_02",
    ];
    in_order(&passes(command(&folder, "test game movies")).stdout, lines);

    let edit = |text: String| fs::write(folder.path().join("game/event.evasm"), text).unwrap();
    edit(QUEST.replace("+= 5", "+= 6"));
    let failed = fails(command(&folder, "test game movies --json"), &[]);
    let report: Value = serde_json::from_str(&failed.stdout).unwrap();
    assert_eq!([&report["passed"], &report["failed"]], [1, 1]);
    passes(command(&folder, "test game movies --update"));
    passes(command(&folder, "test game movies"));
    let updated = folder.read("movies/more/gift.MOVIE");
    let pairs = recorded.split_inclusive('\n').zip(updated.split_inclusive('\n'));
    let [(_, new)] = pairs.filter(|(old, new)| old != new).collect::<Vec<_>>()[..] else {
        panic!()
    };
    assert!(new.starts_with("checkpoint") && new.ends_with("  # mine\r\n"));

    edit(QUEST.replace("Have some", "Xq"));
    let failed = fails(command(&folder, "test game movies --update"), &[]);
    in_order(
        &failed.stdout,
        ["gift.MOVIE ... FAILED", "it said \"Xq\\ngold.\"", "1 passed; 1 failed"],
    );
    assert_eq!(folder.read("movies/more/gift.MOVIE"), updated);
    fails(command(&folder, "test game game"), &["there is no .movie file"]);
}

#[test]
fn diff_finds_the_frame_in_which_text_and_state_first_part() {
    let script = "wait 5 frames\nvalue(1) = 1\nyield\nvalue(1) = 0\nwait 9 frames\ntext_print \"Hello.\"\nend";
    let folder = Folder::evd(script);
    let movie = "evrecomp movie 2\ngame evd 0123456789abcdef\nstart 1_01\nwait 50\nassert flag[1]";
    fs::write(folder.path().join("a.movie"), movie).unwrap();
    fs::create_dir(folder.path().join("mod")).unwrap();
    let diff = |modded: String| {
        fs::write(folder.path().join("mod/1_01.evasm"), format!("evasm 1 evd\n{modded}")).unwrap();
        let done = command(&folder, "diff game mod --movie a.movie --json");
        (done.code, serde_json::from_str::<Value>(&done.stdout).unwrap()["partings"].take())
    };
    assert_eq!(diff(format!("local1 = 0\n{script}")), (Some(0), json!([])));

    let (code, partings) = diff(script.replace("= 1", "= 2").replace("Hello", "Go"));
    let facts = |it: &Value| json!([it["kind"], it["frame"], it["old"]["what"], it["new"]["what"]]);
    let found = Vec::from_iter(partings.as_array().unwrap().iter().map(facts));
    let expected = [
        json!(["state", 6, "value[1] is 1", "value[1] is 2"]),
        json!(["text", 16, "Hello.", "Go."]),
    ];
    assert_eq!((code, found), (Some(1), expected.into()));
    let shown = command(&folder, "diff game mod --movie a.movie").stdout;
    in_order(&shown, ["The state first differs at line 4", "B: value[1] is 2  (1_01 0x0018)"]);
}
