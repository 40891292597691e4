//! What `eject` does to the user's files. Nothing is compiled here.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use crate::support::*;

const GAME: &str = "evasm 2 evd\nwait 3 frames\nset flag(7)\nend\n";

fn game(config: Option<&[u8]>) -> TempDir {
    let root = tempfile::tempdir().unwrap();
    fs::write(root.path().join("1_01.evasm"), GAME).unwrap();
    fs::write(root.path().join("1_02.evasm"), GAME).unwrap();
    config.inspect(|bytes| fs::write(root.path().join("evrecomp.toml"), bytes).unwrap());
    root
}

fn eject(root: &Path, script: &str) -> Finished {
    run(evrecomp().arg("eject").arg(root).arg(script))
}

fn read(root: &TempDir, name: &str) -> String {
    fs::read_to_string(root.path().join(name)).unwrap()
}

#[test]
fn the_configuration_keeps_its_comments_layout_and_line_ends() {
    let head = "\u{feff}# Mine.\r\nversion   = 1 # first\r\n";
    let rest = "\r\n[scripts]\r\n  type = '1_01'   # a keyword\r\n\r\n[flags]\r\nlit=0x07\r\n# The end.\r\n";
    let root = game(Some(format!("{head}{rest}").as_bytes()));
    assert_eq!(eject(root.path(), "type").code, Some(0));
    let once = read(&root, "evrecomp.toml");
    assert!(
        once.starts_with(&format!("{head}patch_file = \"patches.rs\"\r\n{rest}\r\n[[patch]]\r\n")),
        "{once:?}"
    );
    assert!(once.contains("\"crate::patches::script_type::run\""), "{once}");
    let first = read(&root, "patches.rs");
    assert!(first.contains("s.set_flag(flags::LIT, true);"), "{first}");

    assert_eq!(eject(root.path(), "1_02").code, Some(0));
    assert!(
        read(&root, "evrecomp.toml").starts_with(&once)
            && read(&root, "patches.rs").starts_with(&first)
    );
}

#[test]
fn an_edit_is_never_overwritten() {
    let root = game(None);
    assert_eq!(eject(root.path(), "1_01").code, Some(0));
    let (config, unedited) = (read(&root, "evrecomp.toml"), read(&root, "patches.rs"));
    fs::remove_file(root.path().join("evrecomp.toml")).unwrap();
    assert_eq!(eject(root.path(), "1_01").code, Some(0));
    assert_eq!([read(&root, "evrecomp.toml"), read(&root, "patches.rs")], [&config[..], &unedited]);

    let edited = unedited.replace("Flag(7)", "Flag(8)");
    assert_ne!(edited, unedited);
    fs::write(root.path().join("patches.rs"), &edited).unwrap();
    for (config, cause) in [(&config[..], "is replaced by"), ("", "may hold your edits")] {
        fs::write(root.path().join("evrecomp.toml"), config).unwrap();
        let again = eject(root.path(), "1_01");
        assert!(again.code == Some(1) && again.stderr.contains(cause), "{again:?}");
        assert_eq!([read(&root, "evrecomp.toml"), read(&root, "patches.rs")], [config, &edited]);
    }
}

#[test]
fn a_patched_game_is_never_run_or_checked_without_its_patches_in_silence() {
    let root = game(Some(b"patch = []\n"));
    assert_eq!(eject(root.path(), "1_01").code, Some(0));
    for line in
        ["verify", "play --engine interpreter", "search --goal flag[7] --engine interpreter"]
    {
        let refused = run(evrecomp().args(line.split(' ')).arg(root.path()));
        assert!(refused.code == Some(1) && refused.stderr.contains("--no-patches"), "{refused:?}");
    }
}

#[test]
fn a_file_of_accepted_differences_that_cannot_be_read_is_left_alone() {
    let root = game(None);
    assert_eq!(eject(root.path(), "1_01").code, Some(0));
    for (text, cause) in [("version = 2", "version 2"), ("version = 1\n\nnotes = 1", "line 3")] {
        fs::write(root.path().join("accepted-differences.toml"), text).unwrap();
        let refused = run(evrecomp().args(["verify", "--patches", "--accept"]).arg(root.path()));
        assert!(refused.code == Some(1) && refused.stderr.contains(cause), "{refused:?}");
        assert_eq!(read(&root, "accepted-differences.toml"), text);
    }
}
