//! What the command claims: no route that the game forbids, and no denial of one that it allows.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{evrecomp, run, shared, succeed};

/// A folder of assembly files, from texts without their first line.
fn game(kind: &str, files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(format!("{name}.evasm"));
        fs::write(path, format!("evasm 1 {kind}\n{text}\n")).unwrap();
    }
    folder
}

fn mm2(text: &str) -> TempDir {
    game("mm2", &[("event", text)])
}

fn evd(text: &str) -> TempDir {
    game("evd", &[("1_01", text)])
}

/// The JSON of a search. Its movie is replayed, if it has one.
fn search(game: impl AsRef<Path>, goal: &str, options: &[&str]) -> Value {
    let mut command = evrecomp();
    command.arg("search").arg(game.as_ref());
    let finished =
        run(command.args(["--engine", "interpreter", "--json", "--goal", goal]).args(options));
    let answer: Value = serde_json::from_str(&finished.stdout).expect(&finished.stderr);
    assert_eq!(finished.code, Some((answer["found"] == false).into()), "{goal}");
    if let Some(text) = answer["movie"].as_str() {
        let movie = tempfile::NamedTempFile::new().unwrap();
        fs::write(&movie, text).unwrap();
        let mut replay = evrecomp();
        succeed(
            replay.args(["replay", "--engine", "interpreter"]).args([game.as_ref(), movie.path()]),
        );
    }
    answer
}

fn left_out(answer: &Value) -> Vec<&str> {
    let all = answer["left_out"].as_array().unwrap();
    all.iter().map(|left_out| left_out["kind"].as_str().unwrap()).collect()
}

fn verdict(answer: &Value) -> &str {
    answer["verdict"].as_str().unwrap()
}

const STOP_CLOCK: [&str; 2] = ["--set", "clock_running = 0"];

#[test]
fn any_cell_is_one_move_away() {
    let game = mm2("map 0\nat 1, 1 facing north run away\nscript away = 1\ntravel map 1 at 2, 2
        map 3\nat 0, 0 run ask\nscript ask = 1\ncond = yes_no\ntravel map 0 at 0, 0");
    for goal in ["at[0, 5, 5]", "at[0, 1, 1]", "x == 3 and y == 15", "not at[0, 8, 8]"] {
        assert_eq!(search(&game, goal, &[])["length"], 1, "{goal}");
    }
    assert_eq!(search(&game, "at[1, 9, 9]", &[])["length"], 2);
    assert_eq!(search(&game, "map == 7", &["--maps", "7"])["length"], 1);
    assert_eq!(search(&game, "at[0, 5, 5]", &["--avoid", "5,5"])["ending"], "exhausted");

    let Some(real) = shared("corpus/mm2/event.dat") else { return };
    assert_eq!(search(&real, "at[0,7,1]", &["--no-walls"])["length"], 1);
    assert_eq!(search(&real, "at[0,5,5]", &["--avoid", "yes"])["length"], 1);
}

#[test]
fn loot_is_taken_where_it_lies_or_lost() {
    let game = mm2("map 0\nat 1, 1 run chest\nat 2, 2 run chest\nat 3, 3 run ambush
        script chest = 1\nloot 65 gold, 13 gems, 4 charge 2, 5\nfinish
        script ambush = 2\nif won goto done\nloot 0 gold, 0 gems, 6\nfight 1\ndone:\nfinish");
    let goal = "item[4, 1] and item[5] and gold == 660 and gems == 72 and byte[1, 64] == 2";
    assert_eq!(search(&game, goal, &[])["route"], json!(["go 1,1 north", "take"]));
    assert_eq!(search(&game, "item[4] and at[0, 2, 2]", &[])["length"], 2);
    let briefly = ["--max-moves", "4"];
    for lost in ["loot[4] and at[0, 9, 9]", "item[6]"] {
        assert_eq!(search(&game, lost, &briefly)["found"], false, "{lost}");
    }
    let one_place = ["--set", "item[9] = 35"];
    assert_eq!(search(&game, "item[4] and loot[5] and not loot[4]", &one_place)["length"], 2);
}

#[test]
fn no_route_leads_through_a_fault_and_the_verdict_names_it() {
    let evd = evd("yield\nset flag(7)\nagain:\ngoto again");
    let mm2 = mm2("map 0\nat 8, 9 run s\nscript s = 1\nvariable(0x32) = 1\nvariable(0x50) = 1");
    for (answer, script) in
        [(search(&evd, "flag[7]", &STOP_CLOCK), "1_01"), (search(&mm2, "var[0x32]", &[]), "map_00")]
    {
        assert_eq!(answer["ending"], "exhausted");
        let fault = answer["left_out"].as_array().unwrap().last().unwrap();
        let text = fault["text"].as_str().unwrap();
        assert!(text.contains("reaches the goal") && text.contains(script), "{text}");
    }
}

#[test]
fn a_verdict_lists_what_was_left_out_and_nothing_else() {
    let game = mm2("map 0\nat 1, 1 run dice\nat 2, 2 run riddle\nat 3, 3 run guard\nat 4, 4 run round
        script dice = 1\ncond = roll 6\nfinish
        script riddle = 2\nread_line\ncond = typed \"?\"\nif cond goto done\nvariable(0x32) = 1\ndone:\nfinish
        script guard = 3\nfight 1
        script round = 4\ntravel map 0 at 4, 4");
    let goal = "var[0x32] and at[0, 9, 9]";
    let answer = search(&game, goal, &["--words", "?", "--avoid", "flee"]);
    assert_eq!(answer["length"], 3, "a wrong word is tried whatever the right ones are");
    assert_eq!(
        left_out(&answer),
        ["engine", "walls", "maps", "gates", "words", "avoided", "lost_fights", "endless", "seeds"]
    );
    let answer = search(&game, "hp == 0", &["--avoid", "1,1", "--avoid", "4,4"]);
    assert_eq!(answer["route"], json!(["go 3,3 north", "lose"]));
    assert_eq!(left_out(&answer), ["engine", "walls", "maps", "gates", "avoided"]);

    let mut command = evrecomp();
    command.args(["search", "--engine", "interpreter", "--goal", "hp == 0", "--avoid", "1,1"]);
    let text = run(command.args(["--avoid", "4,4"]).arg(game.path())).stderr;
    for left_out in answer["left_out"].as_array().unwrap() {
        assert!(text.contains(left_out["text"].as_str().unwrap()), "{text}");
    }

    let game = evd("header at_once\nvalue(1) = random\nyield\nset flag(1)\nend");
    let answer = search(&game, "flag[1]", &["--hold", "3"]);
    assert_eq!(left_out(&answer), ["engine", "buttons", "holds", "seeds"]);
}

#[test]
fn a_route_takes_either_branch_of_a_dialogue() {
    let game = evd("dialogue(1) 1, 12\nwait dialogue
        if player_number(0) == 1 goto first\nif player_number(0) == 2 goto second\nend
        first:\nset flag(1)\nend
        second:\nset flag(2)\ndialogue(1) 1, 13\nif player_number(0) != 3 end
        yield\nset flag(3)\nend");
    let choices = |goal, options: &[&str]| {
        let answer = search(&game, goal, options);
        assert!(left_out(&answer).contains(&"choices"));
        let route = answer["route"].as_array().unwrap().iter().map(|line| line.as_str().unwrap());
        let chosen: Vec<_> =
            route.clone().filter_map(|line| line.strip_prefix("choose ")).collect();
        assert_eq!(answer["length"], route.count() - chosen.len());
        chosen.join(" ")
    };
    assert_eq!(choices("flag[1]", &[]), "1");
    assert_eq!(choices("flag[3]", &[]), "2 3");
    assert_eq!(choices("flag[3]", &["--hold", "9"]), "2 3");
    assert_eq!(search(&game, "flag[1] and flag[2]", &STOP_CLOCK)["ending"], "exhausted");
}

#[test]
fn a_route_through_another_era_needs_the_gates() {
    let game =
        mm2("map 0\nat 1, 1 run portal\nat 2, 2 run prize\nscript portal = 1\nera = 8\nfinish
        script prize = 2\nvariable(0x32) = 1\nfinish");
    let goal = "var[0x32] and era == 8";
    assert_eq!(search(&game, "era == 8", &[])["length"], 1);
    assert_eq!(search(&game, goal, &["--gates", "open"])["length"], 2);
    for options in [&[][..], &["--set", "era = 8"]] {
        let mut command = evrecomp();
        command.args(["search", "--engine", "interpreter", "--goal", goal]).args(options);
        let refused = run(command.arg(game.path()));
        assert!(refused.code == Some(1) && refused.stderr.contains("--gates open"), "{refused:?}");
    }
}

const EVD_WRITERS: [(&str, &str); 5] = [
    (
        "1_01",
        "set flags(8, 2) to 2\nvalue(1) = 5\nvalue(2) += 9\nflags(16, 3) = value(2)\ninventory 9:3
        party_edit(1) 3\ntime_source(4) 40\nstart event 2\nmap_load 3\nmap_setup\nend\nset flag(30)",
    ),
    ("1_02", "chain event 3"),
    ("1_03", "set flag(3)\nend"),
    ("1_04", "set flag(4)\nend"),
    ("map3_00", "set flag(5)\nend"),
];

const MM2_WRITERS: &str = "map 0\nat 1, 1 run gifts\nat 2, 2 run stairs\nat 3, 3 run far
    script gifts = 1\nvariable(0x32) = 2\ncond = give 7\ncond = take 8\ncond = pay 6 gold\nyear += 1
    member(1).class = 7\nparty.experience += 5\nteach clerics 0x6f bits 4\nfinish
    script stairs = 2\ntravel map 1 at 5, 5
    script far = 3\nselect 9
    script unused = 4\nvariable(0x3b) = 1
    map 1\nat 6, 6 run deep\nscript deep = 1\nvariable(0x33) = 1\nfinish
    map 2\nat 6, 6 run apart\nscript apart = 1\ncond = give 9\nfinish
    overlay 60\nscript 1\nvariable(0x3d) = 1\nfinish";

#[test]
fn a_goal_that_no_script_brings_about_is_answered_without_a_build() {
    let (evd, mm2) = (game("evd", &EVD_WRITERS), mm2(MM2_WRITERS));
    let cache = tempfile::tempdir().unwrap();
    for (game, goal, why) in [
        (&evd, "flag[8]", "flag[8] can only be 0"),
        (&evd, "flag[9] and flag[30]", ": flag[30] can only be 0,"),
        (&evd, "value[1] == 4", "value[1] can only be 0 or 5"),
        (&evd, "item[10] or value[18]", "item[10] can only be 0"),
        (&evd, "1 > 2", "false in every state"),
        (&evd, "flag[4]", "It takes 1_04:"),
        (&mm2, "var[0x32] == 1", "0 or 2"),
        (&mm2, "var[0x3b]", "--set"),
        (&mm2, "gems > 60 or size == 7 or x == 16", "gems can only be 60"),
        (&mm2, "item[9]", "It takes map 2:"),
        (&mm2, "at[2, 0, 0]", "It takes map 2:"),
    ] {
        let mut command = evrecomp();
        command.env("EVRECOMP_CACHE", cache.path()).args(["search", "--json", "--goal", goal]);
        let finished = run(command.arg(game.path()));
        let answer: Value = serde_json::from_str(&finished.stdout).expect(&finished.stderr);
        assert_eq!((finished.code, &answer["ending"]), (Some(1), &json!("unreachable")), "{goal}");
        assert!(verdict(&answer).contains(why), "{goal}: {answer}");
    }
    assert_eq!(fs::read_dir(cache.path()).unwrap().count(), 0);

    assert_eq!(search(&evd, "flag[4]", &["--start", "1_04"])["found"], true);
    // Waiting cannot help once the scripts have ended, although the clock tells the states apart.
    let ended = search(&evd, "flag[8] and flag[9]", &["--set", "flag[8] = 1"]);
    assert_eq!(ended["ending"], "exhausted");
    assert_eq!(search(&evd, "clock == 50", &[])["length"], 50);
    assert_eq!(search(&mm2, "item[9]", &["--maps", "2"])["found"], true);
    assert_eq!(search(&mm2, "var[0x3b]", &["--set", "var[0x3b] = 1"])["found"], true);
}

#[test]
fn no_way_of_changing_a_place_is_overlooked() {
    let goal = "flag[9] and not flag[8] and value[1] == 5 and value[2] == 9 and flags[16, 3] == 1 \
        and item[9] == 3 and value[17] == 3 and party[2] == 3 and value[40] == 77 and flag[3] \
        and map == 3 and flag[5]";
    let options = ["--set", "flag[8] = 1", "--set", "clock = 77", STOP_CLOCK[0], STOP_CLOCK[1]];
    assert_eq!(search(game("evd", &EVD_WRITERS), goal, &options)["found"], true);

    let goal = "var[0x32] == 2 and item[7] and not item[8] and gold == 594 and year == 901 \
        and class[1] == 7 and experience == 30 and byte[4, 82] == 4 and var[0x33] and var[0x3d]";
    assert_eq!(search(mm2(MM2_WRITERS), goal, &["--set", "item[8] = 1"])["length"], 4);
}

#[test]
fn the_advice_at_a_limit_fits_the_limit_and_the_game() {
    let advice = |sample: &str, limit: &[&str]| {
        let answer =
            search(format!("samples/{sample}"), "quest_done", &[limit, &["--no-walls"]].concat());
        let options = ["--max-moves", "--time-limit", "--hold", "--buttons", "--avoid", "clock"];
        options.into_iter().filter(|option| verdict(&answer).contains(option)).collect::<Vec<_>>()
    };
    let (short, hurried) = (["--max-moves", "2"], ["--time-limit", "0"]);
    assert_eq!(advice("mm2", &short), ["--max-moves"]);
    assert_eq!(advice("evd", &short), ["--max-moves", "--hold"]);
    assert_eq!(advice("mm2", &hurried), ["--time-limit", "--avoid"]);
    assert_eq!(advice("evd", &hurried), ["--time-limit", "--hold", "--buttons", "clock"]);
    let restricted = [&hurried[..], &STOP_CLOCK, &["--buttons", "talk"]].concat();
    assert_eq!(advice("evd", &restricted), ["--time-limit", "--hold"]);
}
