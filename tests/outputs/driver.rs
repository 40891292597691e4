//! Compiled engines under a user's Cargo settings, with a damaged cache, and when killed.

use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::time::Duration;

use super::*;

/// A game that no other test, and no earlier run, has compiled.
fn unique_game() -> TempDir {
    let (root, flag) = (tempfile::tempdir().unwrap(), "flag(7)");
    let text = format!(
        "evasm 1 evd\ntop:\nvalue(3) += 1\nyield\nif value(3) != 0 goto more\n{flag} = 1\nmore:\nvalue(4) += {}\ngoto top\n",
        fastrand::u32(1..1 << 30)
    );
    fs::create_dir(root.path().join("game")).unwrap();
    fs::write(root.path().join("game/1_01.evasm"), text).unwrap();
    root
}

/// The processes whose command line holds `word`, as their ids and programs.
fn processes(word: &Path) -> Vec<(String, PathBuf)> {
    let listing = run(Command::new("ps").args(["-A", "-ww", "-o", "pid=,args="])).stdout;
    let found = listing.lines().filter(|line| line.contains(word.to_str().unwrap()));
    let words = found.map(|line| line.split_whitespace().collect::<Vec<_>>());
    words.map(|words| (words[0].into(), words[1].into())).collect()
}

fn eventually<T>(mut get: impl FnMut() -> Option<T>) -> T {
    let tries = (0..6000)
        .find_map(|_| get().or_else(|| (std::thread::sleep(Duration::from_millis(50)), None).1));
    tries.expect("it never happened")
}

#[test]
fn a_driver_ignores_cargo_settings_stops_with_the_command_and_is_rebuilt_if_damaged() {
    let root = unique_game();
    let temporary = root.path().join("tmp");
    fs::create_dir(&temporary).unwrap();
    let mut search = command(root.path(), "search game --goal flag[7] --time-limit 600");
    search.env("TMPDIR", &temporary).stderr(Stdio::null()).envs([
        ("CARGO_BUILD_TARGET", "wasm32-unknown-unknown"),
        ("RUSTFLAGS", "-C panic=abort -C link-arg=--no-such-flag"),
        ("CARGO_TERM_COLOR", "always"),
    ]);
    let mut search = search.spawn().unwrap();
    let request = temporary.join("evrecomp-request-");
    let (_, program) = eventually(|| {
        assert!(search.try_wait().unwrap().is_none(), "the search ended by itself");
        processes(&request).pop()
    });
    search.kill().unwrap();
    search.wait().unwrap();
    eventually(|| processes(&request).is_empty().then_some(()));
    assert_eq!(fs::read_dir(&temporary).unwrap().count(), 0);

    expect(&root, "verify game", 0, "Checked in");
    fs::write(&program, "cut").unwrap();
    expect(&root, "verify game", 0, "Compiled in");
}

/// A `cargo` that runs `body` when it is to build.
fn with_cargo(root: &TempDir, body: &str) -> Command {
    let cargo = root.path().join("cargo");
    fs::write(&cargo, format!("#!/bin/sh\n[ $1 = build ] || exec echo host: h\n{body}\n")).unwrap();
    fs::set_permissions(&cargo, fs::Permissions::from_mode(0o755)).unwrap();
    // A file that was just written may be open in another thread's child.
    eventually(|| Command::new(&cargo).arg("-vV").output().ok());
    let mut verify = command(root.path(), "verify game");
    verify.env("CARGO", cargo).env("EVRECOMP_CACHE", "cache");
    verify
}

#[test]
fn a_failed_build_shows_why_and_leaves_the_users_files_in_the_cache_folder() {
    let root = unique_game();
    let own = ["lock", "partial", "programs/0123456789abcdef.link", "work/driver/Cargo.toml"];
    let own = own.map(|name| root.path().join("cache").join(name));
    for path in &own {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, "mine").unwrap();
    }
    let finished = run(&mut with_cargo(&root, "echo \"no linker: $*\" >&2; exit 101"));
    assert!(finished.code == Some(1) && finished.stderr.contains("no linker"), "{finished:?}");
    assert!(finished.stderr.contains("--color=never") && finished.stderr.contains("'unwind'"));
    assert!(own.iter().all(|path| fs::read(path).unwrap() == b"mine"));
}

#[test]
fn compilers_stop_with_the_command() {
    let root = unique_game();
    let compiler = root.path().join("compiler");
    let body = format!("sh -c 'sleep 600; true' '{}' & wait", compiler.display());
    let mut verify = with_cargo(&root, &body).stderr(Stdio::null()).spawn().unwrap();
    eventually(|| processes(&compiler).pop());
    verify.kill().unwrap();
    verify.wait().unwrap();
    eventually(|| processes(&compiler).is_empty().then_some(()));
}
