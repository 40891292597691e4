//! When Cargo runs a port's build script again.
#![cfg(unix)]

use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use evrecomp::{Build, Game};

use crate::support::{cargo, run};
use crate::{read, write};

const INPUT: &str = "EVRECOMP_TEST_INPUT";

/// The port's build script runs this test again, so that Cargo need not build the recompiler again.
#[test]
fn cargo_sees_files_that_keep_their_old_dates() {
    if let Some(input) = std::env::var_os(INPUT) {
        println!();
        Build::new(Game::Evd).input(input).compile().unwrap();
        let code = Path::new(&std::env::var_os("OUT_DIR").unwrap()).join("evd.rs");
        fs::copy(code, "../built.rs").unwrap();
        return;
    }
    let mut port = Port::new();

    port.script("data/1_01.evasm", 11);
    port.reads("data/1_01.evasm").has("(11)");
    port.script("../new", 12).rename("../new", "data/1_01.evasm").has("(12)");
    port.old("../new", "[flags]\nlit = 12").rename("../new", "data/evrecomp.toml").has("LIT");

    port.reads("data/").has("(12)");
    port.script("data/deep/1_02.evasm", 13).has("(13)");
    fs::remove_file(port.path("data/deep/1_02.evasm")).unwrap();
    assert!(!port.settled().contains("(13)"));

    port.script("v1/1_01.evasm", 14).script("v2/1_01.evasm", 15).link("v1", "current");
    port.reads("current/").has("(14)");
    port.link("v2", "current").has("(15)");
    port.reads("current/1_01.evasm").has("(15)");
    port.link("v1", "current").has("(14)");
    port.link("../v1/1_01.evasm", "data/1_01.evasm").reads("data").has("(14)");
    port.script("../new", 16).rename("../new", "v1/1_01.evasm").has("(16)");

    // The package's own folder cannot be watched, since `target` is in it.
    port.script("1_03.evasm", 17).reads("1_03.evasm").has("(17)");
    port.old("../new", "[flags]\nlate = 17").rename("../new", "evrecomp.toml").has("LATE");

    for odd in ["space ", "line\nfeed", "turn\u{202e}"] {
        fs::create_dir(port.path("data").join(odd)).unwrap();
    }
    // Some file systems take only UTF-8.
    let latin_1 = <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(b"caf\xe9");
    _ = fs::create_dir(port.path("data").join(latin_1));
    port.script("data/space /1_04.evasm", 18).has("(17)");
    port.reads("data").has("(18)");
    port.reads("data/space ").has("(18)");

    for gone in ["data", "v1", "v2", "current"] {
        fs::remove_dir_all(port.path(gone)).unwrap();
    }
    port.reads(".").has("LATE");
}

struct Port {
    root: tempfile::TempDir,
    input: &'static str,
}

impl Port {
    fn new() -> Port {
        let port = Port { root: tempfile::tempdir().unwrap(), input: "" };
        let script = format!(
            "fn main() {{
                println!(\"cargo::rerun-if-env-changed={INPUT}\");
                let mut test = std::process::Command::new({:?});
                assert!(test.args([\"cargo_sees_files\", \"--nocapture\"]).status().unwrap().success());
            }}",
            std::env::current_exe().unwrap()
        );
        port.old("Cargo.toml", "[package]\nname = 'port'\nedition = '2024'\n[workspace]");
        port.old("build.rs", &script).old("src/lib.rs", "");
        port
    }

    fn path(&self, path: &str) -> PathBuf {
        self.root.path().join("port").join(path)
    }

    fn reads(&mut self, input: &'static str) -> &mut Port {
        self.input = input;
        self
    }

    fn old(&self, path: &str, text: &str) -> &Port {
        write(&self.path(path), text);
        let long_ago = SystemTime::UNIX_EPOCH + Duration::from_secs(1 << 29);
        File::open(self.path(path)).unwrap().set_modified(long_ago).unwrap();
        self
    }

    fn script(&mut self, path: &str, flag: u16) -> &mut Port {
        self.old(path, &format!("evasm 1 evd\nset flag({flag})\nend\n"));
        self
    }

    fn rename(&self, from: &str, to: &str) -> &Port {
        fs::rename(self.path(from), self.path(to)).unwrap();
        self
    }

    fn link(&mut self, target: &str, link: &str) -> &mut Port {
        _ = fs::remove_file(self.path(link));
        symlink(target, self.path(link)).unwrap();
        self
    }

    /// The code after one build. A second must do nothing.
    #[track_caller]
    fn settled(&self) -> String {
        let [_, second] = [(); 2].map(|()| {
            let mut check = cargo(&self.path(""));
            check.env("CARGO_TARGET_DIR", self.path("target")).env("CARGO_TERM_QUIET", "false");
            let finished = run(check.args(["check", "--offline", "-v"]).env(INPUT, self.input));
            assert_eq!(finished.code, Some(0), "{}", finished.stderr);
            finished.stderr
        });
        assert!(second.contains("Fresh port"), "{}: {second}", self.input);
        read(&self.path("../built.rs"))
    }

    #[track_caller]
    fn has(&self, code: &str) {
        assert!(self.settled().contains(code), "{} lacks {code}", self.input);
    }
}
