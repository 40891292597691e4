//! What an output may replace, and what two writers or a failed write leave behind.

use super::*;

/// Each ends where the output's name goes.
const WRITERS: [&str; 7] = [
    "search mm2 --no-walls --engine interpreter --goal gold>100 -o",
    "replay mm2 mm2/demo.movie --engine interpreter --save",
    "replay mm2 mm2/demo.movie --engine interpreter --trace",
    "play mm2 -o",
    "verify mm2 --coverage",
    "asm mm2/event.evasm -o",
    "disasm mm2/hearth.bin --config mm2/evrecomp.toml -o",
];

fn samples_and_bytes() -> TempDir {
    let root = samples();
    expect(&root, "asm mm2/event.evasm -o mm2/hearth.bin", 0, "");
    root
}

#[test]
fn even_force_replaces_no_input_and_no_read_only_file() {
    let root = samples_and_bytes();
    let locked = root.path().join("locked");
    fs::write(&locked, "mine").unwrap();
    let mut permissions = locked.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&locked, permissions).unwrap();
    for (writers, file, cause) in [
        (&WRITERS[..6], "mm2/event.evasm", "being read"),
        (&WRITERS[..5], "evd/../mm2/evrecomp.toml", "being read"),
        (&WRITERS[6..], "mm2/evrecomp.toml", "being read"),
        (&WRITERS[1..3], "mm2/demo.movie", "being read"),
        (&WRITERS, "locked", "read-only"),
        (&WRITERS, "missing/file", "does not exist"),
    ] {
        let before = fs::read(root.path().join(file)).ok();
        writers.iter().for_each(|line| _ = expect(&root, &format!("{line} {file} -f"), 1, cause));
        assert_eq!(fs::read(root.path().join(file)).ok(), before);
    }
}

#[test]
fn only_force_replaces_what_a_person_made() {
    let root = samples_and_bytes();
    expect(&root, "replay mm2 mm2/demo.movie --engine interpreter --stop-at 1 --save s", 0, "");
    for line in WRITERS {
        for file in ["evd/1_01.evasm", "evd/demo.movie", "s"] {
            let before = fs::read(root.path().join(file)).unwrap();
            expect(&root, &format!("{line} {file}"), 1, "--force");
            assert_eq!(fs::read(root.path().join(file)).unwrap(), before, "{line} {file}");
        }
        fs::write(root.path().join("old"), "mine").unwrap();
        expect(&root, &format!("{line} old --force"), 0, "");
        assert_ne!(fs::read(root.path().join("old")).unwrap(), b"mine");
    }
}

#[test]
fn a_command_can_be_run_again() {
    let root = samples_and_bytes();
    for (number, line) in WRITERS.iter().enumerate().filter(|(_, line)| !line.starts_with("play")) {
        (0..2).for_each(|_| _ = expect(&root, &format!("{line} out{number}"), 0, ""));
    }
    let long = fs::read(root.path().join("out2")).unwrap();
    expect(&root, &format!("{} out2 --stop-at 1", WRITERS[2]), 0, "");
    assert!(fs::read(root.path().join("out2")).unwrap().len() < long.len());
}

#[test]
fn two_outputs_cannot_be_one_file() {
    let root = samples();
    expect(&root, &format!("{} x --trace evd/../x --force", WRITERS[1]), 1, "written already");
    assert!(!root.path().join("x").exists());
}

#[test]
fn two_plays_in_one_folder_keep_both_movies() {
    for (line, movies) in
        [("play mm2", ["play.movie", "play-2.movie"]), ("play mm2 -f -o a", ["a-2", "a"])]
    {
        let root = samples();
        let start = || {
            let mut play = command(root.path(), line);
            let mut child = play.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
            let mut out = BufReader::new(child.stdout.take().unwrap());
            while !out.fill_buf().unwrap().ends_with(b"> ") {
                out.skip_until(b'\n').unwrap();
            }
            (child, out)
        };
        for (gold, (mut child, _out)) in [(71, start()), (72, start())] {
            writeln!(child.stdin.take().unwrap(), "set gold = {gold}").unwrap();
            assert!(child.wait().unwrap().success());
        }
        for (movie, gold) in movies.into_iter().zip(["= 71", "= 72"]) {
            assert!(fs::read_to_string(root.path().join(movie)).unwrap().contains(gold), "{movie}");
        }
    }
}

#[test]
fn a_second_writer_of_a_folder_waits() {
    let root = samples();
    expect(&root, "report evd -o site", 0, "");
    let page = || fs::read(root.path().join("site/.evrecomp-files")).unwrap();
    let (before, first) =
        (page(), fs::File::open(root.path().join("site/.evrecomp-files")).unwrap());
    first.lock().unwrap();
    let mut second = command(root.path(), "report mm2 -o site");
    let mut second = second.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut said = BufReader::new(second.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(said.any(|line| line.starts_with("Waiting for another")));
    first.unlock().unwrap();
    assert!(second.wait().unwrap().success());
    assert_ne!(page(), before);
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_leaves_no_part_of_a_file() {
    let root = samples_and_bytes();
    fs::create_dir(root.path().join("out")).unwrap();
    for line in [WRITERS[1], WRITERS[2], WRITERS[5], WRITERS[6]] {
        let mut shell = Command::new("sh");
        shell.arg("-c").arg(format!("ulimit -f 1; exec \"$0\" {line} out/file"));
        let finished = run(shell.arg(env!("CARGO_BIN_EXE_evrecomp")).current_dir(root.path()));
        assert_ne!(finished.code, Some(0), "{line}");
        assert_eq!(fs::read_dir(root.path().join("out")).unwrap().count(), 0, "{line}");
    }
}

#[test]
fn a_patched_game_runs_only_if_told_to_leave_the_patches_out() {
    let root = samples();
    let config = root.path().join("mm2/evrecomp.toml");
    let patch = "\n[[patch]]\nscript = \"map_01_01\"\nhash = \"0000000000000000\"\nfunction = \"crate::f\"\n";
    fs::write(&config, fs::read_to_string(&config).unwrap() + patch).unwrap();
    for (number, line) in WRITERS[..5].iter().enumerate() {
        expect(&root, &format!("{line} out{number}"), 1, "--no-patches");
        expect(&root, &format!("{line} out{number} --no-patches"), 0, "");
    }
}
