//! Nothing passes that went wrong or was guessed.

use std::fs;
use std::path::Path;

use evrecomp_headless::Replay;

use crate::games::*;
use crate::support::{Finished, evrecomp, run};

/// A folder with a game and whatever else a test writes.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Folder {
        let folder = Folder(tempfile::tempdir().unwrap());
        fs::create_dir(folder.path().join("game")).unwrap();
        for (name, text) in files {
            fs::write(folder.path().join("game").join(name), text).unwrap();
        }
        folder
    }

    pub fn evd(script: &str) -> Folder {
        Folder::with(&[("1_01.evasm", &format!("evasm 1 evd\n{script}"))])
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path().join(name)).unwrap()
    }

    pub fn command(&self, name: &str, options: &[&str], input: impl AsRef<[u8]>) -> Finished {
        let typed = self.path().join("typed");
        fs::write(&typed, input).unwrap();
        let mut command = evrecomp();
        command.current_dir(self.path()).args([name, "game", "--engine", "interpreter"]);
        run(command.args(options).stdin(fs::File::open(typed).unwrap()))
    }

    pub fn replay(&self, movie: impl AsRef<[u8]>, options: &[&str]) -> Finished {
        fs::write(self.path().join("a.movie"), movie).unwrap();
        self.command("replay", &[&["a.movie"], options].concat(), "")
    }

    /// Records in p.movie, and checks that it replays.
    pub fn play(&self, options: &[&str], input: impl AsRef<[u8]>) -> Finished {
        let played =
            self.command("play", &[&["-o", "p.movie", "--force"], options].concat(), input);
        if played.stdout.contains("Recorded") {
            passes(self.command("replay", &["p.movie"], ""));
        }
        played
    }
}

#[track_caller]
pub fn passes(finished: Finished) -> Finished {
    assert_eq!(finished.code, Some(0), "{finished:?}");
    finished
}

#[track_caller]
pub fn fails(finished: Finished, causes: &[&str]) -> Finished {
    assert_eq!(finished.code, Some(1), "{finished:?}");
    assert!(causes.iter().all(|cause| finished.stderr.contains(cause)), "{finished:?}");
    finished
}

pub const EVD: &str = "evrecomp movie 1\ngame evd any\n";

const RUNAWAY: &str = "wait 3 frames\nset flag(7)\nl:\ngoto l";

#[test]
fn a_fault_fails_a_replay_unless_it_is_expected() {
    let folder = Folder::evd(RUNAWAY);
    let failed = folder.replay(format!("{EVD}start 1_01\nwait 9"), &["--json", "--save", "s"]);
    let causes = ["line 4: a script faulted at frame 4, script 1_01", "runaway", "`expect fault`"];
    assert!(fails(failed, &causes).stdout.contains(r#""ok": false"#));
    assert!(!folder.path().join("s").exists());
    passes(folder.replay(format!("{EVD}start 1_01\nexpect fault\nwait 9"), &[]));
    fails(
        folder.replay(format!("{EVD}start 1_01\nexpect 2 faults\nwait 9"), &[]),
        &["had not come"],
    );

    let game = mm2_game("map 0\nat 1, 1 run a\nscript a = 1\ntravel map 63 at 1, 1; unchecked");
    let error = Replay::new(&game).text(&movie(&game, "go 1,1")).unwrap_err();
    assert!(error.to_string().contains("a script faulted at frame 1"), "{error}");
}

#[test]
fn a_stop_that_is_never_reached_fails_and_saves_nothing() {
    let (folder, movie) = (Folder::evd("end"), format!("{EVD}wait 9"));
    for stop in [["--until", "flag[9]"], ["--stop-at", "10"]] {
        let failed = folder.replay(&movie, &[&stop[..], &["--save", "s", "--json"]].concat());
        assert!(fails(failed, &["ended too early", stop[1]]).stdout.contains(r#""ok": false"#));
        assert!(!folder.path().join("s").exists());
    }
    passes(folder.replay(&movie, &["--stop-at", "9", "--save", "s"]));
    fails(folder.replay(&movie, &["--stop-at", "8", "--load", "s"]), &["begins at 9"]);
}

#[test]
fn piped_play_ends_at_a_line_that_it_cannot_carry_out() {
    let folder = Folder::evd(RUNAWAY);
    for line in ["yse", "2", "assert flag[1]", "stop 1_02", "save typed", "wait 9"] {
        fails(folder.play(&[], format!("wait 1\n{line}\nwait 1\n")), &["input line 2: "]);
        assert!(folder.read("p.movie").contains("wait 1\ncheckpoint"), "{line}");
    }
    fails(folder.play(&[], "expect fault\n"), &["had not come"]);
    passes(folder.play(&[], "expect fault\nwait 1\nwait 9\n"));
    assert!(folder.read("p.movie").contains("expect fault\nwait 10\n"));
}

#[test]
fn play_stops_at_a_question_and_goes_on_with_the_answer() {
    let folder = Folder::evd(
        "wait 5 frames\ntext_print \"Tea?\"\ndialogue 1\nif player_number(0) == 1 end
        text_print \"Milk?\"\ndialogue 2\nif player_number(0) != 3 end\nset flag(1)\nend",
    );
    let screen =
        passes(folder.play(&[], "wait 20\n1\nundo\nundo\nwait 20\n2\nchoose 3\nassert flag[1]\n"))
            .stdout;
    assert!(
        screen.contains("Tea?\nchoose 1 to 2 > 2\nMilk?\nchoose 1 to 3 > choose 3\nframe 20 >"),
        "{screen}"
    );
    assert!(folder.read("p.movie").contains("wait 5\nchoose 2\nchoose 3\nwait 15\n"));
    fails(folder.play(&[], "wait 20\n"), &["ends at a question"]);
    fails(folder.play(&[], "wait 20\ntalk\n"), &["waits for a choice"]);
}

#[test]
fn undo_reaches_back_past_the_states_that_play_keeps() {
    let folder = Folder::evd("a:\nvalue(1) += 1; yield\ngoto a");
    passes(folder.play(
        &[],
        "talk\n".repeat(400) + "undo 250\nassert value[1] == 300\nundo 999\nassert value[1] == 0",
    ));
}

#[test]
fn unknown_era_gates_are_not_guessed_outside_the_first_era() {
    let script = "evasm 1 mm2\nmap 0\nat 1, 1 run a\nscript a = 1\nera = 8";
    let folder = Folder::with(&[("event.evasm", script)]);
    passes(folder.play(&[], "go 1,1\n"));
    // A recording does not turn unknown gates into open ones.
    fs::rename(folder.path().join("p.movie"), folder.path().join("from.movie")).unwrap();
    fails(folder.play(&["--from", "from.movie"], "go 1,1\n"), &["attrib.dat"]);
    fails(folder.replay(folder.read("from.movie") + "go 1,1", &[]), &["attrib.dat"]);
    for (options, typed) in [(&["--set", "era=8"][..], "go 1,1\n"), (&[], "go 1,1\ngo 1,1\n")] {
        fails(folder.play(options, typed), &["attrib.dat", "--gates open"]);
        passes(folder.play(&[options, &["--gates", "open"]].concat(), typed));
    }
    let movie = "evrecomp movie 2\ngame mm2 any\ngo 1,1\ngo 1,1";
    fails(folder.replay(movie, &[]), &["line 4", "`gates open`"]);
    passes(folder.replay(movie.replace("any", "any\ngates open"), &[]));
    assert!(
        passes(folder.replay(movie.replace("movie 2", "movie 1"), &[]))
            .stderr
            .contains("attrib.dat")
    );
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn an_update_changes_only_the_checkpoints() {
    let (folder, stale) = (Folder::evd("end"), "CHECKPOINT 0000000000000000 flags=0000");
    let text = format!("{EVD}# é\r\nwait 2\r\n\t{stale} # here\r\nassert clock == 2");
    let refusal = fails(folder.replay(&text, &[]), &["--update"]).stderr;
    let fresh = refusal.lines().find_map(|line| line.split_once("becomes: ")).unwrap().1;
    let encodings: [fn(&str) -> Vec<u8>; 3] =
        [|text| text.into(), |text| format!("\u{feff}{text}").into(), utf16];
    for encode in encodings {
        passes(folder.replay(encode(&text), &["--update"]));
        assert_eq!(
            fs::read(folder.path().join("a.movie")).unwrap(),
            encode(&text.replace(stale, fresh))
        );
    }
    fails(folder.replay(format!("{text}0"), &["--update"]), &["assertion"]);
    assert_eq!(folder.read("a.movie"), format!("{text}0"));
}

#[test]
fn play_and_its_start_read_text_as_windows_saves_it() {
    let folder = Folder::evd("end");
    fs::write(folder.path().join("from.movie"), utf16(&format!("{EVD}wait 2\r\n"))).unwrap();
    passes(folder.play(&["--from", "from.movie"], utf16("talk\r\nassert clock == 4\r\n")));
    fails(folder.play(&[], b"wait 1 # caf\xe9\n"), &["input line 1", "save the file as UTF-8"]);
    fails(
        folder.replay([EVD.as_bytes(), b"# caf\xe9"].concat(), &[]),
        &["line 3", "save the file as UTF-8"],
    );
}

#[test]
fn the_engine_s_table_has_a_limit() {
    let game = evd_game(&[]);
    let sets =
        |count| (0..count).map(|n| format!("set condition[6, {n}] = 1\n")).collect::<String>();
    Replay::new(&game).text(&movie(&game, &(sets(10_000) + &sets(9)))).unwrap();
    let error = Replay::new(&game).text(&movie(&game, &sets(10_001))).unwrap_err().to_string();
    assert!(error.contains("line 10003") && error.contains("10,000"), "{error}");
}

#[test]
fn every_character_s_list_can_be_set_again_and_again() {
    let game = evd_game(&[]);
    let sets = (0..300_000).map(|n| format!("set list[{}] = {}\n", n % 65_536, n % 7));
    let lines =
        sets.collect::<String>() + "assert list[0] == 1 and list[6] == 0 and list[65535] == 0";
    assert_eq!(Replay::new(&game).text(&movie(&game, &lines)).unwrap().checks, 1);
}
