//! Crates outside the workspace, built by Cargo.

mod guest;

use std::path::{Path, PathBuf};

use evrecomp_runtime::evd::Opcode;

use crate::support::{cargo, checkout, evrecomp, run, succeed};
use crate::{games, read, write};

/// An empty folder, with the same path in every run so that Cargo can reuse its work.
fn scratch(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("port").join(name);
    _ = std::fs::remove_dir_all(&folder);
    folder
}

/// Writes a crate's files from the guide's blocks, with paths in place of the git URL.
fn from_guide(name: &str, folder: &Path) {
    let marker = format!(" file={name}/");
    for block in read(&checkout("docs/port.md")).split("```").skip(1).step_by(2) {
        let (heading, text) = block.split_once('\n').unwrap();
        let Some((_, file)) = heading.split_once(&marker) else { continue };
        let mut text = text.to_owned();
        for (package, path) in [("evrecomp", "recompiler"), ("evrecomp-runtime", "runtime")] {
            let by_path = format!("{package} = {{ path = '{}'", checkout(path).display());
            text = text.replace(&format!("{package} = {{ git = \"REPOSITORY_URL\""), &by_path);
        }
        // The folder lies inside the checkout's workspace.
        if file == "Cargo.toml" && !text.contains("[workspace]") {
            text.push_str("[workspace]\n");
        }
        write(&folder.join(file), text);
    }
    write(&folder.join("Cargo.lock"), read(&checkout("Cargo.lock")));
}

/// What a program prints. It must build without warnings.
fn output(folder: &Path, program: &str) -> String {
    let finished = run(cargo(folder).args(["run", "--offline", "--quiet", "--bin", program]));
    assert_eq!((finished.code, &*finished.stderr), (Some(0), ""));
    finished.stdout
}

#[test]
#[ignore = "slow"]
fn the_guides_mm2_port_runs_and_is_rebuilt_only_after_an_edit() {
    let port = scratch("mm2-port");
    from_guide("mm2-port", &port);
    assert_eq!(output(&port, "mm2-port"), read(&port.join("output.txt")));
    let again = run(cargo(&port).args(["build", "--offline"]));
    assert!(again.code == Some(0) && !again.stderr.contains("Compiling"), "{}", again.stderr);

    let script = port.join("data/event.evasm");
    write(&script, read(&script).replace("aboard", "ashore"));
    assert!(output(&port, "mm2-port").contains("Welcome ashore."));
}

#[test]
#[ignore = "slow"]
fn the_guides_evd_port_runs_and_loads_a_mod() {
    let port = scratch("evd-port");
    from_guide("evd-port", &port);
    assert_eq!(output(&port, "evd-port"), read(&port.join("output.txt")));
    write(&port.join("mods/1_02.evd"), evrecomp::asm::assemble("evasm 1 evd\nend").unwrap().bytes);
    assert_eq!(output(&port, "modded"), "1_02 runs on the interpreter\n");
}

#[test]
fn the_guides_port_of_a_written_crate_runs() {
    let root = scratch("written");
    ["mm2-port", "crate-port"].into_iter().for_each(|name| from_guide(name, &root.join(name)));
    succeed(evrecomp().current_dir(&root).args([
        "build",
        "mm2-port/data",
        "-o",
        "crate-port/scripts",
    ]));
    let port = root.join("crate-port");
    assert_eq!(output(&port, "crate-port"), read(&port.join("output.txt")));
}

#[test]
#[ignore = "slow"]
fn patches_run_in_written_crates_with_and_without_shards() {
    let port = scratch("patched");
    let mut manifest = String::from(
        "[package]\nname = 'patched'\nedition = '2024'\n[workspace]\nexclude = ['games']\n[dependencies]\n",
    );
    for (game, shards) in [("evd", "3"), ("evd", "1"), ("mm2", "3"), ("mm2", "1")] {
        let (name, mut build) = (format!("{game}_{shards}"), evrecomp());
        build.arg("build").arg(games(game)).arg("--config").arg(games(&format!("{game}.toml")));
        build.args(["--shards", shards, "--name", &name, "-o"]).arg(port.join("games").join(&name));
        if name != "evd_3" {
            build.args(["--runtime", "../evd_3/runtime"]);
        }
        succeed(&mut build);
        manifest.push_str(&format!("{name} = {{ path = 'games/{name}' }}\n"));
    }
    write(&port.join("Cargo.toml"), manifest);
    write(&port.join("src/main.rs"), include_str!("../fixtures/port/patched.rs"));
    let (evd, mm2) = (
        "50 51 60 10 11 61 20 22 23 NotCompiled\n",
        "before one two after seen lucky NotCompiled\n",
    );
    assert_eq!(output(&port, "patched"), [evd, evd, mm2, mm2].concat());

    // The same port builds the skeletons: for EVD that of every command, condition and trigger.
    let every = scratch("every");
    let commands = (0x0A..0xF0).filter(|&number| Opcode(number).is_engine()).flat_map(|number| {
        [(0, 0), (1, 12), (0x20, 12), (0x40, 12), (0xE0, 12)].map(|(arg, words)| {
            format!(
                "word {:#x}{}\n",
                u32::from_le_bytes([number, words, arg, 0x80]),
                ", 1".repeat(words.into())
            )
        })
    });
    let conditions =
        (4..0x14).map(|base| format!("if condition({base}, 0x70000c1, 0x10000000) end\n"));
    let triggers = (2..14).map(|kind| format!("wait trigger {kind} with 1\n"));
    let rest = "system(1) += property(hero, 1)\nlocal0 = position(1, 1)\ndefault character speaker\n\
                marker progress 1\nend";
    let text: String = commands.chain(conditions).chain(triggers).collect();
    write(&every.join("1_01.evasm"), format!("evasm 2 evd\n{text}{rest}"));
    for (game, input) in [("evd", every), ("mm2", checkout("samples/mm2"))] {
        let file = port.join(format!("src/bin/hosts/{game}.rs"));
        write(&file, "");
        succeed(
            evrecomp()
                .arg("host")
                .arg(input)
                .args(["--crate", "evd_3", "--force", "-o"])
                .arg(&file),
        );
        assert!(read(&file).lines().all(|line| line.len() <= 120));
    }
    write(&port.join("src/bin/hosts/main.rs"), include_str!("../fixtures/port/hosts.rs"));
    let finished = run(cargo(&port).args(["run", "--offline", "--quiet", "--bin", "hosts"]));
    assert_eq!(finished.stderr, "not written yet: dialogue\nnot written yet: inn\n");
}

#[test]
fn host_lists_what_a_game_uses_most_used_first() {
    let game = scratch("duties");
    write(
        &game.join("1_01.evasm"),
        "evasm 2 evd\nfade 1\ndialogue 1\ndialogue 2\nwait dialogue\nend\nrumble 1",
    );
    write(
        &game.join("1_02.evasm"),
        "evasm 2 evd\nif visible(hero) end\nif visible(3) end\ndialogue 1\nend",
    );
    let listed = succeed(evrecomp().arg("host").arg(&game));
    let rows = Vec::from_iter(
        listed.lines().map(|line| Vec::from_iter(line.split_whitespace()).join(" ")),
    );
    let expected = [
        "3 2 command dialogue 1_01 at 0x0014",
        "2 1 condition visible 1_02 at 0x000c",
        "1 1 command fade 1_01 at 0x000c",
        "1 1 trigger dialogue 1_01 at 0x0024",
        "",
    ];
    assert_eq!(rows[1..6], expected);
    let json = succeed(evrecomp().arg("host").arg(&game).arg("--json"));
    assert_eq!(serde_json::from_str::<serde_json::Value>(&json).unwrap()["used"][1]["uses"], 2);

    let file = game.join("host.rs");
    write(&file, "// mine");
    let refused = run(evrecomp().arg("host").arg(&game).arg("-o").arg(&file));
    assert!(refused.stderr.contains("--force") && read(&file) == "// mine", "{refused:?}");
}

#[test]
fn patches_for_a_written_crate_need_their_file() {
    let mut build = evrecomp();
    build.arg("build").arg(games("evd")).arg("--config").arg(games("misuse.toml"));
    let finished = run(build.arg("-o").arg(scratch("no-patch-file")));
    assert!(finished.code != Some(0) && finished.stderr.contains("add patch_file"), "{finished:?}");
}

#[test]
fn a_port_pulls_in_nothing_of_the_command_line() {
    let port = scratch("lean-port");
    from_guide("mm2-port", &port);
    let packages = |edges| -> Vec<String> {
        let tree =
            succeed(cargo(&port).args(["tree", "--offline", "--prefix", "none", "-e", edges]));
        tree.lines().map(|line| line.split(' ').next().unwrap().into()).collect()
    };
    assert_eq!(packages("normal"), ["mm2-port", "evrecomp-runtime"]);
    let all = packages("normal,build");
    assert!(all.contains(&"evrecomp".into()));
    for unwanted in ["clap", "indicatif", "evrecomp-headless"] {
        assert!(!all.iter().any(|name| name.starts_with(unwanted)), "{all:?}");
    }
}

#[test]
fn the_example_port_holds_the_current_sample() {
    assert!(
        read(&checkout("examples/port/data/event.evasm"))
            == read(&checkout("samples/mm2/event.evasm"))
    );
}
