//! `--explain`, the debugger, and the page of the docs that uses them.

use std::fs;

use crate::games::*;
use crate::support::{checkout, evrecomp, run};
use crate::verdicts::{Folder, fails, passes};

const MM2: &str = "evrecomp movie 2\ngame mm2 any\n";
const EVD: &str = "evrecomp movie 2\ngame evd any\nstart 1_01\n";

fn village() -> Folder {
    let read = |name| fs::read_to_string(checkout("samples/mm2").join(name)).unwrap();
    Folder::with(&[
        ("event.evasm", &read("event.evasm")),
        ("evrecomp.toml", &read("evrecomp.toml")),
    ])
}

/// Each of `wanted` is in a later line than the one before.
#[track_caller]
pub fn in_order<'a>(text: &str, wanted: impl IntoIterator<Item = &'a str>) {
    let mut lines = text.lines();
    for part in wanted {
        assert!(lines.any(|line| line.contains(part)), "`{part}` is missing or early in:\n{text}");
    }
}

#[test]
fn an_explanation_has_names_values_ways_and_the_reason_for_each_silent_trigger() {
    let gates = " 9".repeat(60);
    let lines =
        "go 7,8 north\ngo 9,9\ngo 9,9\nset era = 3\ngo 8,9\nassert not ran elder\ngo 8,7 south";
    let explained = passes(village().replay(format!("{MM2}gates{gates}\n{lines}"), &["--explain"]));
    in_order(
        &explained.stdout,
        [
            "map_00_04 at 7,8 does not fire: the party is facing north, and it needs west",
            "cond = blessed  # blessed is 0",
            "# cond is 0 -> taken",
            "# gems is 60",
            "# cond is 1 -> not taken",
            "map_00_07 at 9,9 does not fire: the cell's event is cleared",
            "map_00_02 at 8,9 does not fire: the era is 3, and this map's scripts run in era 9",
            "# era is 3",
        ],
    );
    assert_eq!(explained.stdout.matches("does not fire").count(), 3, "the stone fires in any era");
}

#[test]
fn the_way_is_told_even_of_a_test_that_ends_its_script() {
    let script =
        "local2 = 7\nvalue(3) += local2\nif visible(5) end\nif value(3) > 5 end\nset flag(1)\nend";
    let explained = passes(Folder::evd(script).replay(format!("{EVD}wait 2"), &["--explain"]));
    let lines = [
        "# value[3] is 0, local2 is 7",
        "the engine answers 0",
        "-> not taken",
        "# value[3] is 7 -> taken",
    ];
    in_order(&explained.stdout, lines);
    assert!(!explained.stdout.contains("flag"));
}

#[test]
fn every_message_names_the_command_that_waits() {
    let folder = Folder::evd("wait 3 frames\nvalue(1) = 1\nyield\nvalue(1) = 2\nend");
    let played = passes(folder.play(&[], "where\nwait 1\nwhere\nlook\nwait 3\nwhere\nlook"));
    let lines = [
        "begins: 1_01 0x000c",
        "waits: 1_01 0x000c  wait 3",
        "1_01 at 0x000c",
        "0x0028  yield",
        "1_01 at 0x0028",
    ];
    in_order(&played.stdout, lines);
    fails(folder.replay(format!("{EVD}wait 4\nassert flag[1]"), &[]), &["slot 0: 1_01 at 0x0028"]);
    fails(village().replay(format!("{MM2}go 8,9\nwin"), &[]), &["map_00_02 waits at 0x0031"]);
}

#[test]
fn the_debugger_stops_steps_and_goes_back_within_one_input() {
    let typed = "break elder \"has_quest = 1\"\nwatch gold\ngo 8,9\ny\n1\nshow gold\ncontinue\n\
                 show has_quest\nstep\nshow has_quest\nback 3\nshow gold\nback 2\nwhere\nundo\nno";
    let folder = village();
    let played = passes(folder.play(&[], typed));
    in_order(
        &played.stdout,
        [
            "Watch 2: gold: 600 -> 650, by map_00_02 (elder) 0x003c",
            "650",
            "=> map_00_02 (elder) 0x0048  has_quest = 1",
            "show has_quest",
            "0",
            "=> map_00_02 (elder) 0x004b",
            "show has_quest",
            "1",
            "=> map_00_02 (elder) 0x003c",
            "600",
            "=> map_00_02 (elder) 0x0036",
            "in `yes`",
            "Then we shall freeze.",
        ],
    );
    assert!(!played.stdout.contains("\nTake these"), "that text lay past every stop");
    assert!(folder.read("p.movie").contains("go 8,9 north\nno\ncheckpoint"));

    for (typed, cause) in [
        ("break eldr", "elder"),
        ("break elder 0x28", "no statement of map_00_02 begins at 0x0028"),
        ("break elder \"lucky charm\"", "no statement of map_00_02 has"),
        ("delete 3", "nothing has the number 3"),
    ] {
        fails(folder.play(&[], typed), &[cause]);
    }
}

#[test]
fn next_keeps_to_one_script_and_a_condition_stops_in_its_frame() {
    let first = "evasm 1 evd\nl:\nvalue(1) += 1\nyield\ngoto l";
    let second = "evasm 1 evd\nl:\nvalue(2) += 2\nyield\ngoto l";
    let folder = Folder::with(&[("1_01.evasm", first), ("1_02.evasm", second)]);
    let typed = "start 1_02\nstep\nnext 2\nshow value[2]\nstep 3\nbreak if value[2] - value[1] == 40\n\
                 break 1_01 0x1c if value[1] == 50\nwait 90\ncontinue\ncontinue";
    let lines = [
        "=> 1_01 0x000c",
        "=> 1_01 0x0020",
        "show value[2]",
        "2",
        "=> 1_02 0x0020",
        "Breakpoint 1: if value[2] - value[1] == 40, by 1_02 0x000c",
        "stopped in frame 40",
        "stopped in frame 42",
        "Breakpoint 2",
        "stopped in frame 50",
    ];
    in_order(&passes(folder.play(&[], typed)).stdout, lines);
}

/// Whatever the debugger does on the way, each text shows once and the movie is that of the inputs.
#[test]
fn stops_change_nothing_that_is_shown_or_recorded() {
    let script = "text_print \"One.\"\nwait 4 frames\ntext_print \"Two.\"\nvalue(1) = 1\n\
                  if player_number(0) == 2 goto yes\nend\nyes:\ntext_print \"Three.\"\nvalue(1) = 2\nyield\nend";
    let folder = Folder::evd(script);
    let play = |typed| {
        let shown = passes(folder.play(&[], typed)).stdout;
        let texts = shown.lines().filter(|line| ["One.", "Two.", "Three."].contains(line));
        (texts.collect::<String>(), folder.read("p.movie"))
    };
    let plain = play("wait 9\n2\nwait 1");
    assert_eq!(plain.0, "One.Two.Three.");
    assert_eq!(play("watch value[1]\nwait 9\n2\nc\nc\nwait 1"), plain);
    assert_eq!(play("break 1_01\nwait 9\nstep\nc\n2\nwait 1"), plain);
    assert_eq!(play("wait 9\n2\nback 4\nc\nwait 1").1, plain.1);
}

#[test]
fn a_ports_own_save_opens_in_play() {
    for (sample, input, typed, shown) in [
        ("mm2", "go 8,9", "where\nyes", "Who will carry"),
        ("evd", "wait 5", "talk", "The light is out"),
    ] {
        let (mut state, _) = start(&engines(sample)[0]);
        state.execute(input).unwrap();

        let saved = state.evd().map_or_else(|| state.mm2().unwrap().save(), |evd| evd.save());
        let folder = tempfile::tempdir().unwrap();
        let [save, movie, keys] =
            ["port.save", "p.movie", "typed"].map(|it| folder.path().join(it));
        fs::write(&save, saved).unwrap();
        fs::write(&keys, typed).unwrap();
        let game = format!("samples/{sample}");
        let mut play = evrecomp();
        play.args(["play", &game, "--from"]).arg(save).arg("-o").arg(&movie);
        assert!(passes(run(play.stdin(fs::File::open(keys).unwrap()))).stdout.contains(shown));
        passes(run(evrecomp().args(["replay", &game, "--engine", "interpreter"]).arg(movie)));
    }
}

/// A `diff` block edits the quest, and a `text` block is the movie. In a `console` block, the
/// command's output must have the lines that follow it, and what follows a prompt is typed.
#[test]
fn the_docs_find_the_bug_that_they_plant() {
    let (folder, mut commands) = (village(), 0);
    fs::rename(folder.path().join("game"), folder.path().join("quest")).unwrap();
    let page = fs::read_to_string(checkout("docs/finding-a-bug.md")).unwrap();
    for block in page.split("```").skip(1).step_by(2) {
        let lines: Vec<_> = block.lines().collect();
        match lines[..] {
            ["text", ..] => {
                fs::write(folder.path().join("quest/wolves.movie"), &block[5..]).unwrap()
            }
            ["diff", old, new] => {
                let source = folder.read("quest/event.evasm");
                let edited = source.replacen(&old[1..], &new[1..], 1);
                assert_ne!(edited, source);
                fs::write(folder.path().join("quest/event.evasm"), edited).unwrap();
            }
            ["console", command, ref shown @ ..] => {
                let typed = shown.iter().filter_map(|line| Some(line.split_once(" > ")?.1));
                fs::write(folder.path().join("typed"), Vec::from_iter(typed).join("\n")).unwrap();
                let arguments = command.strip_prefix("$ evrecomp ").unwrap().split(' ');
                let keys = fs::File::open(folder.path().join("typed")).unwrap();
                let done = run(evrecomp().current_dir(folder.path()).args(arguments).stdin(keys));
                in_order(
                    &(done.stdout + &done.stderr),
                    shown.iter().copied().filter(|it| *it != "..."),
                );
                commands += 1;
            }
            _ => {}
        }
    }
    assert_eq!(commands, 5);
}
