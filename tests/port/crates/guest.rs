//! Generated code under the tools, lints and names of someone else's build.

#[allow(dead_code, reason = "the hard programs are not needed")]
#[path = "../../programs/evd.rs"]
mod evd;
#[path = "../../programs/mm2.rs"]
mod mm2;

use std::path::Path;

use evrecomp::{Build, Game};
use evrecomp_runtime::mm2::RecordId;
use fastrand::Rng;

use super::scratch;
use crate::support::{cargo, checkout, evrecomp, run, succeed};
use crate::{games, read, write};

fn fixture(name: &str) -> String {
    read(&checkout("tests/fixtures/guest").join(name))
}

/// Runs Cargo, which must have nothing to say.
fn quietly(folder: &Path, command: &str) -> String {
    let finished = run(cargo(folder).args(command.split(' ')).env("CARGO_NET_OFFLINE", "true"));
    assert!(
        finished.code == Some(0) && finished.stderr.is_empty(),
        "{command}\n{}",
        finished.stderr
    );
    finished.stdout
}

#[test]
#[ignore = "slow"]
fn two_written_crates_are_members_of_a_workspace_that_its_tools_leave_alone() {
    let root = scratch("workspace");
    let files = [
        ("Cargo.toml", "[workspace]\nmembers = ['port']\nresolver = '3'\n"),
        ("rustfmt.toml", "hard_tabs = true\nmax_width = 60\nnewline_style = 'Windows'\n"),
        (
            "port/Cargo.toml",
            "[package]\nname = 'port'\nedition = '2021'\n[dependencies]\n\
             evd_scripts = { path = 'scripts' }\n\
             mm2_scripts = { path = '../mm2', features = ['interpreter'] }\n\
             Other-Game = { path = '../other' }\n\
             evrecomp-runtime = { path = 'scripts/runtime', features = ['interpreter'] }\n",
        ),
        ("port/src/main.rs", &fixture("two_games.rs")),
        ("Cargo.lock", &read(&checkout("Cargo.lock"))),
        ("data/list.evasm", "evasm 1 evd\nyield\nmarker 0x80064 mode 1\nend\n"),
    ];
    files.iter().for_each(|(path, text)| write(&root.join(path), text));
    let build_all = || {
        let build = |input: &Path, options: &str| {
            let mut command = evrecomp();
            command.current_dir(&root).arg("build").arg(input).args(options.split(' '));
            command
        };
        succeed(build(&games("evd"), "--shards 2 -o port/scripts --config").arg(games("evd.toml")));
        succeed(build(&games("mm2"), "-o mm2 --config").arg(games("mm2.toml")));
        let shared = "--name Other-Game --runtime ../port/scripts/runtime -o other";
        succeed(&mut build(Path::new("data"), shared));
    };
    build_all();

    let changed = quietly(&root, "fmt --all -- --files-with-diff --config-path rustfmt.toml");
    assert_eq!(changed.trim_end(), root.join("port/src/main.rs").to_str().unwrap());
    build_all();
    quietly(&root, "clippy --quiet --workspace --all-targets -- -D warnings");
    quietly(&root, "doc --quiet --workspace --no-deps");
    let tested = quietly(&root, "test --quiet --workspace");
    assert!(tested.matches("test result").count() == 1 && tested.contains("1 passed"), "{tested}");
}

/// Each lint and group that rustc and clippy have by default, or that can be turned on.
fn all_lints() -> String {
    let help = succeed(std::process::Command::new("clippy-driver").args(["-W", "help"]));
    let lints = help.lines().filter_map(|line| {
        let mut words = line.split_whitespace();
        let (name, level) = (words.next()?, words.next()?);
        ["allow", "warn", "deny"].contains(&level).then(|| name.replace('-', "_"))
    });
    let lints: Vec<_> = lints.collect();
    assert!(lints.len() > 900, "{help}");
    lints.join(",\n")
}

#[test]
#[ignore = "slow"]
fn included_code_raises_no_lint_with_a_renamed_runtime_and_shadowed_names() {
    let (port, mut rng) = (scratch("strict"), Rng::with_seed(1));
    for index in 0..150 {
        write(
            &port.join(format!("evd/{}_{:02}.evd", 1 + index / 4, index % 4)),
            evd::random(&mut rng),
        );
    }
    write(&port.join("evd/useless.evasm"), "evasm 1 evd\nif random > 2147483647 end\nfade 1\nend");
    let (mut table, mut records) = (Vec::new(), Vec::new());
    for id in RecordId::all() {
        let record = mm2::random(&mut rng, id.is_overlay());
        table.extend((6 * RecordId::all().count() as u32 + records.len() as u32).to_be_bytes());
        table.extend((record.len() as u16).to_be_bytes());
        records.extend(record);
    }
    write(&port.join("event.dat"), [table, records].concat());
    let builds = [
        Build::new(Game::Evd).input(port.join("evd")),
        Build::new(Game::Mm2).input(port.join("event.dat")),
        Build::new(Game::Evd).input(games("evd")).config(games("names.toml")),
        Build::new(Game::Evd).input(games("evd")).config(games("misuse.toml")),
        Build::new(Game::Evd).input(checkout("samples/evd")).tracing(true),
        Build::new(Game::Mm2).input(checkout("samples/mm2")).tracing(true),
    ];
    let names = ["random_evd", "random_mm2", "named", "patched", "evd", "mm2"];
    for (build, name) in builds.iter().zip(names) {
        write(&port.join(format!("out/{name}.rs")), build.generate().unwrap().0);
    }
    let manifest = format!(
        "[package]\nname = 'strict'\nedition = '2021'\n[workspace]\n[dependencies]\n\
         rt = {{ package = 'evrecomp-runtime', path = '{}' }}\n",
        checkout("runtime").display()
    );
    write(&port.join("Cargo.toml"), manifest);
    write(
        &port.join(".cargo/config.toml"),
        "[env]\nOUT_DIR = { value = 'out', relative = true, force = true }\n",
    );
    let source = fixture("strict.rs").replace("ALL_LINTS", &all_lints());
    write(&port.join("src/lib.rs"), &source);
    let checked = run(cargo(&port).args(["clippy", "--offline", "--message-format", "short"]));
    // Some lints judge the port's own lines, whatever they say.
    let about_included_code = checked.stderr.lines().filter(|line| {
        let row = line.strip_prefix("src/lib.rs:").and_then(|rest| rest.split(':').next());
        let row = row.and_then(|row| source.lines().nth(row.parse::<usize>().ok()? - 1));
        line.contains("out/") || row.is_some_and(|row| row.contains("include_game!"))
    });
    assert_eq!(Vec::from_iter(about_included_code), [""; 0]);
    assert!(
        checked.code == Some(0) && checked.stderr.contains("src/lib.rs:"),
        "{}",
        checked.stderr
    );
}
