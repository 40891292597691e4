//! `evrecomp asm` and `evrecomp disasm`.

use std::fs;

use crate::support::{evrecomp, run, succeed};

#[test]
fn a_sample_goes_to_bytes_and_back_with_its_names() {
    let scratch = tempfile::tempdir().unwrap();
    let [file, listing, again] =
        ["a.dat", "a.evasm", "b.dat"].map(|name| scratch.path().join(name));
    succeed(evrecomp().args(["asm", "samples/mm2/event.evasm", "-o"]).arg(&file));
    assert!(succeed(evrecomp().arg("disasm").arg(&file)).contains("pegasus_paid_this_year = 1"));
    let named = ["disasm", "--config", "samples/mm2/evrecomp.toml"];
    succeed(evrecomp().args(named).arg(&file).arg("-o").arg(&listing));
    assert!(fs::read_to_string(&listing).unwrap().contains("quest_done = 1"));
    succeed(evrecomp().arg("asm").arg(&listing).arg("-o").arg(&again));
    assert_eq!(fs::read(again).unwrap(), fs::read(file).unwrap());
}

#[test]
fn what_the_game_would_not_do_is_pointed_out() {
    let scratch = tempfile::tempdir().unwrap();
    let [source, output] = ["a.evasm", "a.dat"].map(|name| scratch.path().join(name));
    let text = "evasm 2 mm2\nmap 0\nat 1, 1 run a\nat 1, 1 facing north run a\nscript a = 1\nabort";
    fs::write(&source, text).unwrap();
    let finished = run(evrecomp().arg("asm").arg(&source).arg("-o").arg(&output));
    assert!(finished.code == Some(0) && finished.stderr.contains("trigger"), "{finished:?}");
}

#[test]
fn a_failure_names_its_cause_and_loses_nothing() {
    let scratch = tempfile::tempdir().unwrap();
    let [source, output] = ["a.evasm", "a.evd"].map(|name| scratch.path().join(name));
    fs::write(&output, "old").unwrap();
    let cases: [(&[u8], _, _, _); 4] = [
        (b"evasm 1 evd\n  ned", "asm", &output, "a.evasm, line 2, column 3"),
        (b"# Gr\xFCn", "asm", &output, "UTF-8"),
        (b"evasm 1 evd\nend", "asm", &source, "being read"),
        (b"notes", "disasm", &output, "--game"),
    ];
    for (content, command, target, cause) in cases {
        fs::write(&source, content).unwrap();
        let finished = run(evrecomp().arg(command).arg(&source).arg("-o").arg(target));
        assert!(finished.code == Some(1) && finished.stderr.contains(cause), "{finished:?}");
        assert_eq!(fs::read(&source).unwrap(), content);
        assert_eq!(fs::read(&output).unwrap(), b"old");
    }
}
