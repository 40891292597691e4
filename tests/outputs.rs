//! Commands leave the user's files alone, and survive closed pipes and any order of arguments.

#[cfg(unix)]
#[path = "outputs/driver.rs"]
mod driver;
#[path = "outputs/replacing.rs"]
mod replacing;
mod support;

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use support::{Finished, checkout, evrecomp, run};
use tempfile::TempDir;

/// A folder with a copy of each sample.
fn samples() -> TempDir {
    let root = tempfile::tempdir().unwrap();
    for game in ["evd", "mm2"] {
        fs::create_dir(root.path().join(game)).unwrap();
        for entry in fs::read_dir(checkout("samples").join(game)).unwrap().flatten() {
            fs::copy(entry.path(), root.path().join(game).join(entry.file_name())).unwrap();
        }
    }
    root
}

fn command(root: &Path, line: &str) -> Command {
    let mut command = evrecomp();
    command.current_dir(root).args(line.split(' '));
    command
}

#[track_caller]
fn expect(root: &TempDir, line: &str, code: i32, message: &str) -> Finished {
    let finished = run(&mut command(root.path(), line));
    assert!(finished.code == Some(code) && finished.stderr.contains(message), "{finished:?}");
    finished
}

#[test]
fn play_saves_only_over_its_own_states_and_keeps_piped_moves_when_killed() {
    let root = samples();
    let mut play = command(root.path(), "play mm2 -o my.movie");
    let mut child = play.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut replies = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    // The last reply shows that the lines before it are done with.
    for typed in ["save a.save", "set gold = 77\nsave a.save", "save b.save"] {
        child.stdin.as_mut().unwrap().write_all(format!("{typed}\n").as_bytes()).unwrap();
        assert!(replies.any(|line| line == "Saved."), "{typed}");
    }
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(fs::read_to_string(root.path().join("my.movie")).unwrap().contains("= 77"));

    fs::write(root.path().join("typed"), "save a.save").unwrap();
    let refused =
        run(command(root.path(), "play mm2")
            .stdin(fs::File::open(root.path().join("typed")).unwrap()));
    assert!(refused.code == Some(1) && refused.stderr.contains("exists; name"), "{refused:?}");
}

#[test]
fn a_crate_and_a_report_do_not_replace_each_other() {
    let root = samples();
    for (first, second, kept) in
        [("build", "report", "Cargo.toml"), ("report", "build", "index.html")]
    {
        expect(&root, &format!("{first} evd -o {first}"), 0, "");
        expect(&root, &format!("{second} evd -o {first}"), 1, "another evrecomp command");
        assert!(root.path().join(first).join(kept).exists());
    }
    expect(&root, "build evd -o evd/demo.movie", 1, "this is a file");
}

#[test]
fn a_crate_with_windows_line_endings_is_still_ours() {
    let root = samples();
    expect(&root, "build evd -o out", 0, "");
    for file in ["out/Cargo.toml", "out/.evrecomp-files"].map(|file| root.path().join(file)) {
        fs::write(&file, fs::read_to_string(&file).unwrap().replace('\n', "\r\n")).unwrap();
    }
    expect(&root, "build evd -o out --name other", 0, "");
    assert!(fs::read_to_string(root.path().join("out/Cargo.toml")).unwrap().contains("other"));
}

#[test]
fn symbols_for_scripts_that_are_not_at_hand_only_warn() {
    let root = samples();
    expect(&root, "build evd/1_01.evasm -o one", 0, "warning: no-script");
    expect(&root, "show evd/1_01.evasm island", 0, "");
    expect(&root, "build evd/1_01.evasm -o one --config evd/evrecomp.toml", 1, "error: no-script");
    fs::write(root.path().join("evd/1_02.evasm"), "evasm 1 evd\noops").unwrap();
    expect(&root, "build evd -o rest", 1, "--allow-missing");
    assert!(!root.path().join("rest/Cargo.toml").exists());
    expect(&root, "build evd -o rest --allow-missing", 0, "warning: ");
    assert!(root.path().join("rest/Cargo.toml").exists());
}

#[test]
fn closed_pipes_change_no_exit_code() {
    let root = samples();
    fs::write(root.path().join("empty.evd"), "").unwrap();
    let search = "search evd --engine interpreter --max-moves 2 --goal";
    for (line, code) in [
        ("list evd", 0),
        ("list evd empty.evd", 1),
        ("list missing", 1),
        ("show evd empty.evd island", 1),
        (&format!("{search} flag[900] --json"), 1),
        (&format!("{search} clock>0"), 0),
    ] {
        let (_, writer) = std::io::pipe().unwrap();
        let mut command = command(root.path(), line);
        command.stdout(writer.try_clone().unwrap()).stderr(writer);
        assert_eq!(command.status().unwrap().code(), Some(code), "{line}");
    }
}

#[test]
fn options_may_stand_between_the_arguments() {
    let root = samples();
    for (between, after) in [
        ("show . --game evd 1_01", "show . 1_01 --game evd"),
        ("xref evd --json has_key", "xref evd has_key --json"),
        ("disasm --game evd mm2/demo.movie -o -", "disasm mm2/demo.movie --game evd"),
    ] {
        assert_eq!(expect(&root, between, 0, "").stdout, expect(&root, after, 0, "").stdout);
    }
    expect(&root, "replay mm2/event.evasm mm2 --engine interpreter mm2/demo.movie", 0, "");
    expect(&root, "show evd", 2, "<SCRIPT>");
}

#[test]
fn near_misses_get_a_way_forward() {
    let root = samples();
    expect(&root, "show mm2 map_01", 1, "`map_01_01` to `map_01_04`");
    expect(&root, "search evd --goal quest_done --start islnd", 1, "island");
    expect(&root, "disasm evd", 1, "--as asm");
    let built = expect(&root, "build evd -o out --runtime nowhere", 0, "");
    assert!(built.stdout.contains("put the runtime at"), "{built:?}");
}
