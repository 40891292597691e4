//! `Build`, without Cargo.

use std::fs::File;
use std::process::Command;
use std::time::{Duration, SystemTime};

use evrecomp::{Build, Game};
use tempfile::tempdir;

use crate::support::{checkout, succeed};
use crate::{games, read, write};

const SCRIPT: &str = "evasm 1 evd\nset flag(1)\nend\n";
const TELL_CARGO: &str = "EVRECOMP_TEST_RERUN_IF_CHANGED";

/// A build script prints to standard output, so this test runs itself again to be one.
#[test]
fn cargo_hears_of_files_read_and_of_warnings() {
    if let Ok(tell) = std::env::var(TELL_CARGO) {
        let build =
            Build::new(Game::Evd).input("data").strict(false).rerun_if_changed(tell == "true");
        println!();
        return build.compile().unwrap();
    }
    let folder = tempdir().unwrap();
    write(&folder.path().join("data/inner/1_01.evasm"), SCRIPT);
    write(&folder.path().join("data/1_02.evasm"), "evasm 1 evd\nnonsense\n");
    write(&folder.path().join("data/evrecomp.toml"), "[flags]\nlit = 1\nLIT = 2\n");
    let tomorrow = SystemTime::now() + Duration::from_secs(86_400);
    let script = File::options().write(true).open(folder.path().join("data/1_02.evasm"));
    script.unwrap().set_modified(tomorrow).unwrap();
    let told = |tell: bool, key: &str| -> Vec<String> {
        let mut again = Command::new(std::env::current_exe().unwrap());
        again.args(["cargo_hears_of_files", "--nocapture"]).current_dir(&folder);
        let output = succeed(again.env(TELL_CARGO, tell.to_string()).env("OUT_DIR", "out"));
        output.lines().filter_map(|line| Some(line.strip_prefix(key)?.replace('\\', "/"))).collect()
    };
    assert_eq!(
        told(true, "cargo::rerun-if-changed="),
        ["data", "data/1_02.evasm", "data/evrecomp.toml", "data/inner/1_01.evasm"]
    );
    assert!(told(false, "cargo::rerun-if-changed=").is_empty());
    let warnings = told(true, "cargo::warning=").join("\n");
    assert!(warnings.contains("data/1_02.evasm: its date lies in the future"), "{warnings}");
    assert!(warnings.contains("left out: data/1_02.evasm, line 2"), "{warnings}");
    assert!(warnings.contains("data/evrecomp.toml, line 3"), "{warnings}");
    assert!(warnings.contains("help: rename one of them"), "{warnings}");
    assert!(read(&folder.path().join("out/evd.rs")).contains("flags::LIT"));
}

#[test]
fn the_file_is_written_only_when_it_changes() {
    let folder = tempdir().unwrap();
    let (input, output) = (folder.path().join("1_01.evasm"), folder.path().join("out/intro.rs"));
    let build =
        Build::new(Game::Evd).input(&input).out_dir(folder.path().join("out")).name("intro");
    let is_rewritten = |script: &str| {
        File::options()
            .write(true)
            .open(&output)
            .unwrap()
            .set_modified(SystemTime::UNIX_EPOCH)
            .unwrap();
        write(&input, script);
        build.compile().unwrap();
        output.metadata().unwrap().modified().unwrap() != SystemTime::UNIX_EPOCH
    };
    write(&output, "");
    assert!(is_rewritten(SCRIPT));
    assert!(!is_rewritten(&format!("{SCRIPT}# only a comment\n")));
    assert!(is_rewritten(&SCRIPT.replace("set", "clear")));
}

#[test]
fn missing_data_is_explained() {
    let folder = tempdir().unwrap();
    let error = |build: Build| format!("{:?}", build.generate().unwrap_err());
    let wanted = folder.path().join("event.dat");
    let missing = error(Build::new(Game::Mm2).input(&wanted));
    assert!(missing.contains(&format!("put your own copy at {}", wanted.display())), "{missing}");
    assert!(error(Build::new(Game::Mm2).input(&folder)).contains("help: give "));
    assert!(error(Build::new(Game::Mm2)).contains("no input was given"));
}

#[test]
fn a_bad_file_fails_the_build_unless_it_may_be_left_out() {
    let folder = tempdir().unwrap();
    write(&folder.path().join("1_01.evasm"), SCRIPT);
    write(&folder.path().join("1_02.evasm"), "evasm 1 evd\nnonsense\n");
    let build = Build::new(Game::Evd).input(&folder);
    assert!(build.generate().unwrap_err().to_string().contains("1_02.evasm"));
    assert!(build.clone().out_dir(folder.path().join("out")).compile().is_err());
    assert!(!folder.path().join("out/evd.rs").exists());
    assert_eq!(build.strict(false).generate().unwrap().1.len(), 1);
}

#[test]
fn two_builds_cannot_write_one_file() {
    let out = tempdir().unwrap();
    let build = Build::new(Game::Evd).input(games("evd")).out_dir(&out).rerun_if_changed(false);
    build.compile().unwrap();
    let first = read(&out.path().join("evd.rs"));
    let traced = build.tracing(true);
    let respelled = traced.clone().out_dir(out.path().join("inner/.."));
    for second in [traced.clone(), traced.clone().name("EVD"), respelled] {
        assert!(second.compile().unwrap_err().to_string().contains("its own `name`"));
    }
    for name in ["", "../evd", "a\\b", "evd.rs", "a\nb"] {
        let error = traced.clone().name(name).compile().unwrap_err().to_string();
        assert!(error.contains("cannot be a build's name"), "{error}");
    }
    assert_eq!(read(&out.path().join("evd.rs")), first);
    traced.name("traced").compile().unwrap();
}

#[test]
fn a_port_can_check_that_it_has_the_game_of_its_data() {
    for (game, compiled, file, [old, new]) in [
        (Game::Evd, evd_scripts::game().hash(), "1_01.evasm", ["chain event 3", "chain event 2"]),
        (Game::Mm2, mm2_scripts::game().hash(), "event.evasm", ["Ashby", "Ashly"]),
    ] {
        let folder = tempdir().unwrap();
        for entry in checkout("samples").join(game.id()).read_dir().unwrap().flatten() {
            std::fs::copy(entry.path(), folder.path().join(entry.file_name())).unwrap();
        }
        let (build, file) = (Build::new(game).input(&folder), folder.path().join(file));
        build.check(compiled).unwrap();
        write(&file, read(&file).replace(old, new));
        assert!(build.check(compiled).unwrap_err().to_string().contains("`touch` build.rs"));
    }
}

#[test]
fn a_shard_must_exist() {
    for (index, count) in [(0, 0), (3, 3)] {
        let error = Build::new(Game::Evd).input(games("evd")).shard(index, count).generate();
        assert!(error.unwrap_err().to_string().contains("there is no shard"));
    }
}

#[test]
fn unused_features_leave_nothing_in_the_code() {
    for game in [Game::Evd, Game::Mm2] {
        let plain = Build::new(game).input(games(game.id()));
        let full = plain.clone().tracing(true).config(games(&format!("{}.toml", game.id())));
        let [plain, full] = [plain, full].map(|build| build.generate().unwrap().0);
        for word in [".trace(", ".hook(", "PATCH"] {
            assert!(full.contains(word) && !plain.contains(word), "{word}");
        }
    }
}
