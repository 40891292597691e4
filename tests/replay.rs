//! Movies, and the `replay` and `play` commands.

#[path = "support/games.rs"]
mod games;
mod support;

#[path = "replay/mods.rs"]
mod mods;
#[path = "replay/names.rs"]
mod names;
#[path = "replay/verdicts.rs"]
mod verdicts;
#[path = "replay/why.rs"]
mod why;

use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};

use evrecomp_headless::{Replay, Run, assert_movie};
use games::*;
use serde_json::Value;
use support::{checkout, evrecomp, run, succeed};

fn replay_demo(sample: &str) -> Command {
    let mut command = evrecomp();
    command.args(["replay", &format!("samples/{sample}"), &format!("samples/{sample}/demo.movie")]);
    command
}

#[test]
fn the_demos_finish_their_quests_with_equal_hashes_on_both_engines() {
    for sample in SAMPLES {
        let [compiled, _] = engines(sample);
        let end = assert_movie(&compiled, checkout(&format!("samples/{sample}/demo.movie")));
        assert_eq!(end.evaluate(start(&compiled).1).unwrap(), 1);
        for engine in [&[][..], &["--engine", "interpreter"], &["--engine", "both"]] {
            let report: Value =
                serde_json::from_str(&succeed(replay_demo(sample).arg("--json").args(engine)))
                    .unwrap();
            assert_eq!(report["frames"], end.frames());
            assert_eq!(report["state_hash"], format!("{:016x}", end.state_hash()));
        }
        let again = run(&mut replay_demo(sample));
        assert_eq!((again.code, again.stderr.as_str()), (Some(0), ""), "nothing is compiled again");
    }
}

#[test]
fn the_way_that_a_movie_is_typed_and_saved_makes_no_difference() {
    let variants: [fn(&str) -> String; 7] = [
        |text| text.replace('\n', "\r\n"),
        |text| format!("\u{feff}{text}"),
        |text| format!("\n# a comment, é\n{}", text.replace('\n', " \t# more\n\n")),
        |text| text.to_uppercase(),
        |text| text.to_lowercase(),
        |text| text.replace(' ', "\t\u{a0}").replace('\n', "\n  "),
        |text| text.trim_end().into(),
    ];
    for sample in SAMPLES {
        let [game, _] = engines(sample);
        let outcome = |text: &str| {
            Replay::new(&game).text(text).map(|o| (o.run.state_hash(), o.checks)).unwrap()
        };
        for variant in variants {
            assert_eq!(outcome(&variant(&demo(sample))), outcome(&demo(sample)));
        }
    }
}

#[test]
fn a_bad_movie_is_refused_with_line_column_and_cause() {
    let ([evd, _], [mm2, _]) = (engines("evd"), engines("mm2"));
    let cases = [
        (&evd, String::new(), "line 1, column 1: this is not a movie"),
        (&evd, "evrecomp movie 3".into(), "movie version 3 needs a later evrecomp"),
        (&evd, "evrecomp movie 1\nwait 1".into(), "the header lacks its game"),
        (&evd, demo("mm2"), "line 2, column 6: the movie is for Might and Magic II"),
        (&evd, "evrecomp movie 1\ngame evd 0123456789abcdef".into(), "made with other scripts"),
        (&evd, demo("evd").replace('\n', "\r"), "lines end in CR alone"),
        (&evd, movie(&evd, "seed 1\nseed 2"), "line 4, column 6: the header says this twice"),
        (&evd, movie(&evd, "wait\nseed 2"), "line 4, column 1: this belongs in the header"),
        (&evd, movie(&evd, "snapshot 89455653"), "line 3, column 1: this save state is damaged"),
        (&evd, movie(&evd, "wiat 5"), "did you mean `wait`"),
        (&evd, movie(&evd, "go 1,1"), "that is for the other game"),
        (&evd, movie(&evd, "wait -1"), "line 3, column 6: expected a count of frames"),
        (&evd, movie(&evd, "wait 99999999999999999999"), "from 0 to 1000000000"),
        (&evd, movie(&evd, "pad talk+\u{1b}[2J"), "found `\\u{1b}[2J`"),
        (&evd, movie(&evd, "start 1_1"), "no script `1_1`; did you mean `1_01`"),
        (&evd, movie(&evd, "stop 1_01"), "the script is not running"),
        (&evd, movie(&evd, "set flag[8192] = 1"), "an index from 0 to 8191"),
        (&evd, movie(&evd, "set flag[1] = 2"), "a number from 0 to 1"),
        (&evd, movie(&evd, "assert flag[1] == 1 1"), "column 21: expected the end of the line"),
        (&evd, movie(&evd, &format!("assert {}", "(".repeat(9999))), "nest 32 deep at most"),
        (&evd, movie(&evd, &"#".repeat(70_000)), "a line may have 64 KiB"),
        (&mm2, movie(&mm2, "assert var[0x40]"), "the game has no variable 64"),
        (&mm2, movie(&mm2, "say 'ember'"), "use straight double quotes"),
        (&mm2, movie(&mm2, "yes"), "the game waits for `go X,Y FACING`"),
        (
            &mm2,
            movie(&mm2, "go 8,9\nwin"),
            "`yes` or `no` (the party is on map 0 at 8,9; map_00_02 waits at 0x",
        ),
        (&mm2, movie(&mm2, "go 8,9\nyes\nmember 7"), "absent or dead"),
        (&mm2, movie(&mm2, "say \"much too long\""), "1 to 10 ASCII characters"),
    ];
    for (game, text, expected) in cases {
        let error = Replay::new(game).text(&text).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}\nlacks: {expected}");
    }
}

#[test]
fn a_mangled_movie_ends_in_a_result_or_a_printable_error() {
    let mut random = fastrand::Rng::with_seed(9);
    for sample in SAMPLES {
        let ([game, _], clean) = (engines(sample), demo(sample));
        for _ in 0..400 {
            let mut text: Vec<char> = clean.chars().collect();
            let at = random.usize(..text.len());
            text[at] = random
                .choice("0 9x-\"\\#[](),=&!\n\u{1b}é\u{202e}".chars().collect::<Vec<_>>())
                .unwrap();
            if let Err(error) = Replay::new(&game).text(&String::from_iter(text)) {
                assert!(
                    error.to_string().starts_with("line ")
                        && !error.to_string().contains(['\u{1b}', '\u{202e}']),
                    "{error}"
                );
            }
        }
    }
}

#[test]
fn expressions_bind_as_documented_and_are_written_back_with_the_same_meaning() {
    let mut run = Run::new(&engines("evd")[0], 1);
    run.execute("set value[1] = 6").unwrap();
    run.execute("set flags[8, 2] = 2").unwrap();
    for (text, expected) in [
        ("value[1] & 3 == 2", 1),
        ("not value[1] == 5", 1),
        ("(not value[1]) == 5", 0),
        ("flag 9 or flag(8) and false", 1),
        ("(flag[9] || flag[8]) && !true", 0),
        ("not (flag[9] and flag[8])", 1),
        ("(value[1] > -1) & 1", 1),
        ("VALUE[0x1]>=6 AND clock<1_000", 1),
    ] {
        assert_eq!(run.evaluate(text).unwrap(), expected, "{text}");
        let goal = format!("({text}) == {expected}");
        let movie =
            evrecomp_headless::Search::new(&goal).max_moves(0).run(&run).unwrap().movie.unwrap();
        assert_eq!(Replay::new(run.game()).text(&movie).unwrap().checks, 2, "{movie}");
    }
}

#[test]
fn a_failed_assertion_names_frame_script_offset_and_state() {
    let folder = tempfile::tempdir().unwrap();
    let (script, path) = (folder.path().join("1_01.evd"), folder.path().join("wrong.movie"));
    fs::write(&script, assemble("evd", "wait 3 frames\nvalue(2) = 9\nwait 99 frames\nend"))
        .unwrap();
    fs::write(
        &path,
        movie(&evd_game(&[]), "start 1_01\nwait 10\nassert clock == 10 and value[2] == 8"),
    )
    .unwrap();
    let failed = run(evrecomp().arg("replay").arg(script).arg(path).args([
        "--engine",
        "interpreter",
        "--json",
    ]));
    assert_eq!(failed.code, Some(1));
    for part in
        ["line 5", "at frame 10, script 1_01, offset 0x0018", "value[2] is 9", "changed in frame 4"]
    {
        assert!(failed.stderr.contains(part), "{failed:?}");
    }
    let report: Value = serde_json::from_str(&failed.stdout).unwrap();
    assert_eq!((&report["ok"], &report["failure"]["offset"]), (&false.into(), &0x18.into()));
}

#[test]
fn a_missed_checkpoint_names_the_parts_that_differ() {
    let [_, game] = engines("mm2");
    let error = Replay::new(game).text(&demo("mm2").replace("member 3", "member 4")).unwrap_err();
    let failure = error.failure().unwrap();
    assert_eq!((failure.frame, failure.script.as_deref()), (16, Some("map_00_01")));
    assert!(failure.details.contains(&"the state differs in: party".into()), "{error}");
}

#[test]
fn a_desync_between_the_engines_is_traced_to_its_first_frame() {
    use evrecomp_runtime::evd::compiled::*;
    // Compiled by hand, and wrongly: it counts from 4 to 6.
    fn wrong(script: &mut Script<'_>, _: u32) -> evrecomp_runtime::evd::compiled::Flow {
        let count = script.value(Value(1));
        script.set_value(Value(1), if count == 4 { 6 } else { count + 1 });
        Ok(Exit::Yield(1))
    }
    let text = "again:\nvalue(1) += 1; yield\ngoto again";
    let hash = ContentHash::of(&assemble("evd", text));
    let compiled = Compiled {
        function: wrong,
        hash,
        flags: 0,
        patched: false,
        replaced: None,
        resume_points: &[0x0c, 0x1c],
        entries: &[],
    };
    let scripts = Scripts(vec![("1_01", &*Box::leak(Box::new(compiled)))].leak());
    let reference = evd_game(&[("1_01", text)]);
    let replay = Replay::new(evrecomp_runtime::evd::Game::new(&[&scripts])).against(&reference);
    let error = replay.text(&movie(&reference, "start 1_01\nwait 2\nwait 100")).unwrap_err();
    for part in ["line 5: desync", "at frame 5, script 1_01, offset 0x000c", "value[1] is 6, but 5"]
    {
        assert!(error.to_string().contains(part), "{error}");
    }
}

#[test]
fn transcripts_and_traces_are_the_same_on_both_engines() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("trace.jsonl");
    for (sample, text) in [("evd", "The shed is locked."), ("mm2", "The stone stays shut.")] {
        let [compiled, interpreted] = ["compiled", "interpreter"].map(|engine| {
            let shown =
                succeed(replay_demo(sample).args(["-t", "--engine", engine, "--trace"]).arg(&path));
            (shown.split("Replayed").next().unwrap().to_owned(), fs::read_to_string(&path).unwrap())
        });
        assert_eq!(compiled, interpreted);
        let events: Vec<Value> =
            compiled.1.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        assert!(compiled.0.contains(text) && events.iter().any(|event| event["text"] == text));
        assert!(
            demo(sample).contains(events.last().unwrap()["text"].as_str().unwrap()),
            "the final hash"
        );
    }
}

#[test]
fn a_replay_watches_and_stops() {
    let shown = succeed(replay_demo("evd").args([
        "--engine",
        "interpreter",
        "--watch",
        "place",
        "--until",
        "has_oil",
    ]));
    let lines: Vec<_> =
        shown.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    assert_eq!(
        lines[..3],
        ["31 watch place: 0 -> 1", "56 watch place: 1 -> 0", "397 watch place: 0 -> 1"]
    );
    assert!(lines[3].starts_with("Stopped after 411 frames"), "{shown}");
    assert!(
        succeed(replay_demo("evd").args(["--engine", "interpreter", "--stop-at", "411"]))
            .contains(&lines[4])
    );
}

#[test]
fn no_output_replaces_the_movie() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.movie");
    fs::write(&path, demo("mm2")).unwrap();
    for arguments in [
        &["replay", "samples/mm2", "--trace"][..],
        &["replay", "samples/mm2", "--save"],
        &["search", "samples/mm2", "--goal", "gold", "--from", path.to_str().unwrap(), "-o"],
        &["play", "samples/mm2", "-o"],
    ] {
        let paths = vec![&path; if arguments[0] == "replay" { 2 } else { 1 }];
        assert_eq!(run(evrecomp().args(arguments).args(paths)).code, Some(1), "{arguments:?}");
        assert_eq!(fs::read_to_string(&path).unwrap(), demo("mm2"));
    }
}

/// The movie comes through a pipe, so the process can be measured while it waits for more.
#[test]
#[cfg(target_os = "linux")]
fn a_million_lines_replay_in_constant_memory() {
    let mut command = evrecomp();
    command.args(["replay", "samples/evd", "/dev/stdin", "--engine", "interpreter", "--json"]);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut pipe = child.stdin.take().unwrap();
    pipe.write_all(movie(&evd_game(&[]), "start 1_01\n").as_bytes()).unwrap();
    let mut peak_after = |frames: usize| {
        pipe.write_all("pad right\nwait 1\npad left\npad talk\n".repeat(frames / 4).as_bytes())
            .unwrap();
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        let line = status.lines().find(|line| line.starts_with("VmHWM")).unwrap();
        line.split_whitespace().nth(1).unwrap().parse::<u64>().unwrap()
    };
    let (early, late) = (peak_after(50_000), peak_after(950_000));
    drop(pipe);
    let report: Value = serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(report["frames"], 1_000_000);
    assert!(late < early + 512, "{early} kB grew to {late} kB");
}

/// Plays a sample, and gives the screen and the movie.
fn play(sample: &str, arguments: &[&str], typed: &str) -> (String, String) {
    let folder = tempfile::tempdir().unwrap();
    let keys = folder.path().join("keys");
    fs::write(&keys, typed).unwrap();
    let mut command = evrecomp();
    command.current_dir(&folder).arg("play").arg(checkout("samples").join(sample)).args(arguments);
    let screen = succeed(command.stdin(fs::File::open(keys).unwrap()));
    (screen, fs::read_to_string(folder.path().join("play.movie")).unwrap())
}

#[test]
fn play_records_what_was_not_undone() {
    let (screen, movie) = play(
        "mm2",
        &["--no-walls"],
        "n\r\nno\nundo\nY\n1\nlook\nn\nlose\nundo\nwin\nsay ember\nn\nshow gold\n",
    );
    for part in ["Then we shall freeze.", "yes or no > ", "8,10 NESW barrow", "650"] {
        assert!(screen.contains(part), "{screen}");
    }
    let end = Replay::new(&engines("mm2")[0]).text(&movie).unwrap().run;
    assert_eq!((end.frames(), end.evaluate("var[0x32]").unwrap()), (7, 1));
    assert!(screen.contains(&format!("{:016x}", end.state_hash())));

    let (screen, movie) = play(
        "evd",
        &[],
        "talk\nright\nleft\nundo 1\ntalk\nright\n\ntalk\nkick\nassert quest_done\nquit\nwait 9\n",
    );
    assert!(screen.contains("the boats come home"), "{screen}");
    let outcome = Replay::new(&engines("evd")[0]).text(&movie).unwrap();
    assert_eq!((outcome.run.frames(), outcome.checks), (13, 2), "{movie}");
}

#[test]
fn play_goes_on_from_the_end_of_a_movie() {
    let from = checkout("samples/mm2/demo.movie");
    let (_, movie) = play("mm2", &["--from", from.to_str().unwrap()], "e\nno\n");
    assert!(movie.starts_with(&demo("mm2")));
    assert_eq!(Replay::new(&engines("mm2")[0]).text(&movie).unwrap().run.frames(), 18);
}
