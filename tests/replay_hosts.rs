//! What the headless hosts do in the engine's place.

#[path = "support/games.rs"]
mod games;
mod support;

use std::fs;

use evrecomp_headless::{AnyGame, Input, Refusal, Replay, Run};
use games::*;
use support::{evrecomp, shared, succeed};

/// Replays lines whose assertions are the test.
#[track_caller]
fn check(game: &AnyGame, lines: &str) -> Run {
    let outcome =
        Replay::new(game).text(&movie(game, lines)).unwrap_or_else(|error| panic!("{error}"));
    assert!(outcome.checks > 0);
    outcome.run
}

#[track_caller]
fn check_script(script: &str, lines: &str) {
    check(&evd_game(&[("1_01", script)]), &format!("start 1_01\n{lines}"));
}

#[test]
fn a_button_is_pressed_only_in_the_frame_in_which_it_goes_down() {
    let script = "again:\nif !held(talk) goto next\nvalue(1) += 1\nif !pressed(talk) goto next
        value(2) += 1\nnext:\nyield\ngoto again";
    check_script(
        script,
        "pad talk x5\npad talk+up x2\nwait 3\npad circle\nassert value[1] == 8 and value[2] == 2 and clock == 11",
    );
}

#[test]
fn answers_hold_until_changed_and_the_narrowest_wins() {
    let script =
        "again:\nif !visible(5) goto other\nvalue(1) += 1\nother:\nif !visible(6) goto next
        value(2) += 1\nnext:\nyield\ngoto again";
    check_script(
        script,
        "wait 2\nset condition[0x0e] = 1\nwait 3\nset condition[0x0e, 6] = 0\nwait 4\nassert value[1] == 7 and value[2] == 3",
    );
}

#[test]
fn nobody_is_flagged_whatever_the_engine_answers() {
    let script = "if !is_kind(self, 7) goto hero\nset flag(1)\nhero:\nif !is_kind(hero, 7) end\nset flag(2)\nend";
    check_script(script, "set condition[8] = 1\nwait 1\nassert not flag[1] and flag[2]");
}

#[test]
fn a_setup_starts_the_map_that_was_current_then() {
    let game = evd_game(&[
        ("1_01", "map_load 1\nmap_setup\nend"),
        ("1_02", "map_load 2\nend"),
        ("map1_00", "set flag(1)\nend"),
        ("map2_00", "set flag(2)\nend"),
    ]);
    check(&game, "start 1_01\nstart 1_02\nwait 3\nassert flag[1] and not flag[2] and map == 2");
}

#[test]
fn engine_commands_make_their_writes() {
    let writes = [
        ("inventory 9:3\ninventory(2) 9:1", "item[9, 1] == 2 and value[17] == 1"),
        ("inventory 9:1\ninventory 9:3", "item[9] == 4 and value[17] == 3"),
        ("party_edit(1) 3\nparty_edit(2) 3", "hero == 3 and party[2] == 3"),
        ("clock_run(0x40)\nclock_run(0x80)", "clock_running"),
        ("npc_change_map(3) hero, 171", "map == 171"),
        ("value(2) = 8\nnpc_change_map(6) 2\nnpc_change_map(1) 5", "map == 8"),
        ("clock_run(1)\nclock_run(2)\nclock_run", "clock_running"),
        ("clock_run(1)\nclock_run(0x20)", "not clock_running"),
        ("value(17) = 5\ninventory(2) 9:1", "item[9] == 0 and value[17] == 0"),
        (
            "inventory(1) 40, 9:3\nif carried(40, 9) != 3 end\nset flag(1)",
            "flag[1] and item[9, 1] == 0",
        ),
        ("window_send 1:2", "value[18] == 1"),
        (
            "party_edit(1) 7\nparty_edit(1) 8\nparty_edit 1",
            "party[1] == 0 and party[2] == 7 and party[3] == 8",
        ),
        (
            "npc_schedule(1) 30, 2\nnpc_schedule(1) 30, 4\nif !on_list(30, 2, previous) end\nif !on_list(30, 4) end\nset flag(1)",
            "list[30] == 4 and flag[1]",
        ),
        ("clock_set 0x10203\nclock_run(0x40)", "clock == 5626800 and not clock_running"),
        ("clock_set 5\ntime_source(4) 3", "value[3] == 18000"),
        ("clock_set 5\ntime_source 0xfffff080", "clock == 18121"),
        (
            "property(hero, 3) = 6\nif property(1, 3) != 6 end\nvalue(1) = property(party1, 3)",
            "value[1] == 6",
        ),
        (
            "inventory; unchecked\nnpc_schedule(1); unchecked\nmap_load; unchecked
            clock_set; unchecked\nset flag(1)",
            "flag[1] and clock == 1",
        ),
    ];
    for (script, expected) in writes {
        check_script(&format!("{script}\nend"), &format!("wait 1\nassert {expected}"));
    }
}

/// Asks twice. The first question has three answers, of which one is tested much later.
const QUESTIONS: &str = "wait 3 frames\ndialogue 1\nwait dialogue
    if player_number(0) == 1 goto second\nvalue(1) = 2\nwait 90 frames
    if player_number(0) != 3 goto second\nvalue(1) = 3
    second:\ndialogue 2\nwait dialogue\nif player_number(0) == 1 end\nset flag(1)\nend";

#[test]
fn each_message_takes_the_next_answer() {
    for (lines, expected) in [
        ("choose 1\nchoose 2\nwait 200", "value[1] == 0 and flag[1]"),
        ("choose 3\nwait 50\nchoose 1\nwait 200", "value[1] == 3 and not flag[1]"),
        ("set condition[5] = 1\nchoose 2\nwait 200", "value[1] == 2 and not flag[1]"),
    ] {
        let game = evd_game(&[("1_01", QUESTIONS)]);
        let lines = format!("start 1_01\n{lines}\nassert {expected}");
        // A transcript makes the stand-in take none of its shortcuts.
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("1_01.evd"), assemble("evd", QUESTIONS)).unwrap();
        fs::write(folder.path().join("a.movie"), movie(&game, &lines)).unwrap();
        let arguments = "replay 1_01.evd a.movie --transcript --engine interpreter".split(' ');
        let observed = succeed(evrecomp().current_dir(&folder).args(arguments));
        assert!(observed.contains(&format!("{:016x}", check(&game, &lines).state_hash())));
    }
}

#[test]
fn a_run_tells_of_an_open_question_and_its_answers() {
    let mut before = Run::new(evd_game(&[("1_01", QUESTIONS)]), 1);
    before.execute("start 1_01").unwrap();
    let wait = Input::Pad { buttons: 0, frames: 10 };
    for (answers, is_open) in [(1..=3, true), (1..=2, false)] {
        assert_eq!(before.choices(wait), answers);
        before.step(Input::Choose(1)).unwrap();
        before = Run::restore(before.game(), &before.save()).unwrap();
        let mut after = before.clone();
        after.step(wait).unwrap();
        assert_eq!(after.has_question(), is_open);
    }
}

#[test]
fn an_open_question_fails_a_movie_unless_it_is_of_version_1() {
    let game = evd_game(&[("1_01", QUESTIONS)]);
    let old = movie(&game, "start 1_01\nwait 200\nassert value[1] == 2");
    assert_eq!(Replay::new(&game).text(&old).unwrap().warnings.len(), 1);
    let error = Replay::new(&game).text(&old.replace("movie 1", "movie 2")).unwrap_err();
    let failure = error.failure().unwrap();
    assert_eq!((failure.frame, failure.offset.unwrap().0), (5, 0x28), "{error}");
    assert!(error.to_string().contains("`choose N`"), "{error}");
}

/// Scripts that sleep on everything that the host promises to keep steady, and one that changes it.
const RESTLESS: [(&str, &str); 7] = [
    (
        "1_01",
        "start event 2\nstart event 3\nstart event 4\nwait 50 frames\ninventory 9:1\nwait 50 frames
        value(18) = 7\nwait 50 frames\nmap_load 3\nmap_setup\nwait 50 frames\nproperty(hero, 1) = 1
        start event 5\nwait 50 frames\nnpc_schedule(1) 30, 2\nend",
    ),
    (
        "1_02",
        "a:\nyield\nif carried(hero, 9) == 0 goto a\ntime_source(4) 1\nb:\nyield\nif !on_list(30, 2) goto b\ntime_source(4) 2\nend",
    ),
    ("1_03", "a:\nwindow_send 1:1; yield\nif value(18) != 7 goto a\ntime_source(4) 3\nend"),
    ("1_04", "a:\nyield\nif property(hero, 1) == 0 goto a\ntime_source(4) 4\nend"),
    ("1_05", "a:\nactor_eyes 1; yield\nif !on_list(30, 2) goto a\ntime_source(4) 5\nend"),
    ("map3_00", "time_source(4) 6\nend"),
    ("map4_00", "header at_once\nmap_setup\nvalue(7) += 1\nend"),
];

const RESTLESS_MOVIE: &str = "set event_file = 1\nstart 1_01\nwait 1000
    assert value[1] == 50 and value[2] == 250 and value[3] == 100 and value[4] == 200
    assert value[5] == 250 and value[6] == 151
    set map = 4\nstart map4_00\nwait 10\nassert value[7] == 11";

#[test]
fn sleeping_scripts_wake_when_a_command_changes_an_answer() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in RESTLESS {
        fs::write(folder.path().join(format!("{name}.evd")), assemble("evd", text)).unwrap();
    }
    let (game, path) = (evd_game(&RESTLESS), folder.path().join("restless.movie"));
    fs::write(&path, movie(&game, RESTLESS_MOVIE)).unwrap();
    let report =
        succeed(evrecomp().arg("replay").arg(folder.path()).arg(path).args(["--engine", "both"]));
    assert!(report.contains(&format!("{:016x}", check(&game, RESTLESS_MOVIE).state_hash())));
}

#[test]
fn repeats_in_one_call_equal_single_frames_on_the_other_engine() {
    let [compiled, interpreted] = engines("evd");
    let mut random = fastrand::Rng::with_seed(1);
    let mut skipped = 0;
    for _ in 0..40 {
        let (mut fast, mut slow) = (start(&compiled).0, start(&interpreted).0);
        for _ in 0..40 {
            let buttons =
                random.choice([0, 0, 0x20, 0x20, 0x40, 0x80, TALK, TALK, 0x4000]).unwrap();
            let frames = random.u32(0..100);
            let line = format!("set trigger[{}] = {}", random.u8(3..=4), random.u8(0..4).min(1));
            [&mut fast, &mut slow].into_iter().for_each(|run| run.execute(&line).unwrap());
            fast.step(Input::Pad { buttons, frames }).unwrap();
            (0..frames).for_each(|_| slow.step(frame(buttons)).unwrap());
            assert_eq!((fast.frames(), fast.state_hash()), (slow.frames(), slow.state_hash()));
        }
        skipped += fast.evd().unwrap().activity().skipped_frames;
    }
    assert!(skipped > 40 * 40 * 25, "over half of the frames are skipped, not {skipped}");
}

#[test]
fn a_script_fault_is_counted_and_the_others_go_on() {
    let game = evd_game(&[("1_01", "a:\ngoto a"), ("1_02", "set flag(1)\nend")]);
    assert_eq!(
        check(&game, "start 1_01\nstart 1_02\nexpect fault\nwait 1\nassert flag[1]").faults(),
        1
    );
}

const DUNGEON: &str = "map 0
    at 1, 1 run guard
    at 2, 2 run chest
    at 3, 3 run stairs
    at 4, 4 run whirl
script guard = 1\nif won goto beaten\nfight 1\nbeaten:\nparty.experience += 1
script chest\nparty.gems += 1\nclear_event
script stairs\ntravel map 1 at 1, 1
script whirl\ntravel map 0 at 4, 4
map 1\nat 1, 1 run landing\nscript landing = 1\nvariable(0x32) = 1";

#[test]
fn fights_rescans_and_travel_follow_the_engine_s_loop() {
    let game = mm2_game(DUNGEON);
    check(
        &game,
        "go 1,1\nwin\nassert experience == 6\ngo 1,1\nflee\nassert experience == 6 and at[0,1,0]",
    );
    check(
        &game,
        "go 2,2\ngo 2,2\nassert gems == 66\ngo 3,3\nassert var[0x32] and map == 1\ngo map 0 2,2\nassert gems == 72",
    );
    check(&game, "set event[9,9] = 1\ngo 9,9\nwin\nassert not event[9,9]");
    let mut beaten = check(&game, "go 1,1\nlose\nassert hp == 0");
    let go = |x, y| Input::Go { map: None, x, y, facing: Default::default() };
    assert_eq!(beaten.step(go(2, 2)), Err(Refusal::PartyDown));
    assert_eq!(Run::new(&game, 1).step(go(4, 4)), Err(Refusal::Endless));
}

#[test]
fn the_party_can_be_set_up() {
    check(
        &mm2_game(DUNGEON),
        "assert size == 6 and gold == 600 and era == 9 and class[4] == 3
         set size = 2\nset gold = 101\nset item[7] = 8\nset item[7, 1] = 1\nset byte[2, 118] = 0x81
         assert gold[1] == 51 and gold[2] == 50 and gold[3] == 0 and item[7] == 3 and byte[2, 118] & 0x80",
    );
}

#[test]
fn scripts_roll_the_original_generator_from_the_movie_s_seed() {
    let Some(path) = shared("cases/mm2/rng.json") else { return };
    let cases: Vec<serde_json::Value> = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
    for case in cases.iter().filter(|case| case["lo"] == 1 && case["hi"] != 255) {
        let game = mm2_game(&format!(
            "map 0\nat 1, 1 run die\nscript die = 1\ncond = roll {}",
            case["hi"]
        ));
        let rolls = case["results"]
            .as_array()
            .unwrap()
            .iter()
            .map(|roll| format!("go 1,1\nassert cond == {roll}\n"));
        check(
            &game,
            &format!(
                "seed {}\n{}assert random == {}",
                case["seed"],
                rolls.collect::<String>(),
                case["seed_after"]
            ),
        );
    }
}

#[test]
fn an_open_gate_lets_an_overlay_run_after_the_era_has_changed() {
    let game = mm2_game(
        "map 0\nat 1, 1 run leap\nscript leap = 1\nera = 3\njump prize
        overlay 60\nscript prize = 1\nvariable(0x32) = 1",
    );
    check(&game, "go 1,1\nassert era == 3 and var[0x32]");
}

#[test]
fn era_gates_come_from_attrib_dat_unless_the_movie_has_its_own() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("event.dat"), assemble("mm2", DUNGEON)).unwrap();
    let mut attributes = [0; 60 * 64];
    (attributes[15], attributes[64 + 15]) = (9, 8);
    fs::write(folder.path().join("attrib.dat"), attributes).unwrap();
    let path = folder.path().join("gates.movie");
    for lines in [
        "go 3,3\nassert map == 1 and not var[0x32]\nset era = 8\ngo 1,1\nassert var[0x32]",
        "gates open\ngo 3,3\nassert var[0x32]",
    ] {
        fs::write(&path, movie(&mm2_game(""), lines)).unwrap();
        succeed(
            evrecomp()
                .arg("replay")
                .arg(folder.path())
                .arg(&path)
                .args(["--engine", "interpreter"]),
        );
    }
}
