//! `evrecomp build` and `evrecomp demo`, as a user runs them.

#[path = "build/c_header.rs"]
mod c_header;
mod support;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use support::*;

fn build(input: &Path, output: &Path) -> Command {
    let mut command = evrecomp();
    command.arg("build").arg(input).arg("-o").arg(output);
    command
}

/// A folder of scripts that each set their own flag.
fn game(root: &Path, count: usize) -> PathBuf {
    let folder = root.join("game");
    fs::create_dir_all(&folder).unwrap();
    (0..count).for_each(|index| {
        fs::write(folder.join(format!("1_{index:02}.evasm")), script(index)).unwrap()
    });
    folder
}

fn script(flag: usize) -> String {
    format!("evasm 1 evd\nset flag({flag})\nyield\nend\n")
}

/// Each file below `folder`, with the time of its last change.
fn stamps(folder: &Path) -> BTreeSet<(PathBuf, SystemTime)> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let stamp = |path: PathBuf| {
        if path.is_dir() {
            stamps(&path)
        } else {
            [(path.clone(), path.metadata().unwrap().modified().unwrap())].into()
        }
    };
    entries.flat_map(stamp).collect()
}

#[test]
fn the_demo_builds_verifies_and_plays_both_samples() {
    let elsewhere = tempfile::tempdir().unwrap();
    let output = succeed(evrecomp().arg("demo").current_dir(elsewhere.path()));
    assert_eq!(output.matches("0 mismatches").count(), 2, "{output}");
    assert!(output.contains("c4216cb1c42eb769") && output.contains("754e2e332bd73070"), "{output}");
    assert!(stamps(elsewhere.path()).is_empty());
    // The commands are shown as a user would type them.
    assert!(output.contains("walk.movie --engine both\n") && !output.contains("./-"), "{output}");
}

#[test]
fn a_sharded_crate_builds_as_it_stands_with_every_script_once() {
    let root = tempfile::tempdir().unwrap();
    let (input, output) = (game(root.path(), 12), root.path().join("out"));
    fs::write(input.join("twin of 3 é.evasm"), script(3)).unwrap();
    let summary = succeed(build(&input, &output).args(["--shards", "3"]));
    assert!(
        summary.contains("13 scripts (1 identical to others)") && summary.contains("3 shards"),
        "{summary}"
    );
    assert_eq!(
        stamps(&output).iter().filter(|file| file.0.to_str().unwrap().contains("script_")).count(),
        12
    );

    fs::create_dir(output.join("examples")).unwrap();
    fs::write(
        output.join("examples/count.rs"),
        "fn main() { print!(\"{}\", evd_scripts::game().scripts().len()); }",
    )
    .unwrap();
    let finished = run(cargo(&output).args(["run", "--offline", "--example", "count"]));
    assert_eq!(
        (finished.stdout.as_str(), finished.stderr.contains("warning")),
        ("13", false),
        "{finished:?}"
    );
}

#[test]
fn an_edit_touches_at_most_two_shards_and_no_edit_touches_nothing() {
    let root = tempfile::tempdir().unwrap();
    let (input, output) = (game(root.path(), 60), root.path().join("out"));
    let built = || {
        succeed(build(&input, &output).args(["--shards", "8"]));
        stamps(&output)
    };
    let first = built();
    assert_eq!(built(), first);
    fs::write(input.join("1_07.evasm"), script(700)).unwrap();
    let second = built();
    let shard = |file: &(PathBuf, _)| {
        Some(file.0.strip_prefix(output.join("shards")).ok()?.iter().next()?.to_owned())
    };
    let touched: BTreeSet<_> = first.symmetric_difference(&second).filter_map(shard).collect();
    assert!((1..=2).contains(&touched.len()), "{touched:?}");
    assert_eq!(second.len(), first.len());
}

#[test]
fn the_output_does_not_depend_on_threads_or_on_where_the_input_lies() {
    let lists = ["1", "5"].map(|threads| {
        let root = tempfile::tempdir().unwrap();
        succeed(
            build(&game(root.path(), 30), &root.path().join("out"))
                .env("RAYON_NUM_THREADS", threads),
        );
        fs::read_to_string(root.path().join("out/.evrecomp-files")).unwrap()
    });
    assert_eq!(lists[0], lists[1]);
}

#[test]
fn files_of_others_are_neither_overwritten_nor_removed() {
    let root = tempfile::tempdir().unwrap();
    let (input, output) = (game(root.path(), 2), root.path().join("out"));
    fs::create_dir(&output).unwrap();
    fs::write(output.join("Cargo.toml"), "mine").unwrap();
    let before = stamps(&output);
    let refused = run(&mut build(&input, &output));
    assert_eq!((refused.code, stamps(&output)), (Some(1), before));
    assert!(
        refused.stderr.contains("Cargo.toml: this file was not written by evrecomp"),
        "{refused:?}"
    );

    fs::rename(output.join("Cargo.toml"), output.join("notes.txt")).unwrap();
    succeed(&mut build(&input, &output));
    let edited = output.join("src/code/script_1_01.rs");
    fs::write(&edited, "edited").unwrap();
    assert_eq!(run(&mut build(&input, &output)).code, Some(1));
    fs::remove_file(input.join("1_01.evasm")).unwrap();
    succeed(&mut build(&input, &output));
    assert_eq!(
        [edited, output.join("notes.txt")].map(|path| fs::read_to_string(path).unwrap()),
        ["edited", "mine"]
    );
}

#[cfg(unix)]
#[test]
fn a_build_that_stops_halfway_leaves_no_manifest_and_can_be_run_again() {
    let root = tempfile::tempdir().unwrap();
    let (input, output) = (game(root.path(), 3), root.path().join("out"));
    succeed(&mut build(&input, &output));
    game(root.path(), 6);
    // A link into a folder that is not there makes the build fail at one of the new files.
    let obstacle = output.join("src/code/script_1_04.rs");
    std::os::unix::fs::symlink("nowhere/file", &obstacle).unwrap();
    assert_eq!(run(&mut build(&input, &output)).code, Some(1));
    assert!(!output.join("Cargo.toml").exists());
    fs::remove_file(obstacle).unwrap();
    assert!(succeed(&mut build(&input, &output)).contains("6 scripts"));
    assert!(output.join("Cargo.toml").exists());
}

#[test]
fn a_bad_file_is_named_and_left_out_only_on_request() {
    let root = tempfile::tempdir().unwrap();
    let (input, output) = (game(root.path(), 2), root.path().join("out"));
    fs::write(input.join("cut.evd"), b"EVD\x01\0\0").unwrap();
    fs::write(input.join("wild.evasm"), "evasm 1 evd\ngoto 4000\n").unwrap();
    let refused = run(&mut build(&input, &output));
    assert!(refused.stderr.contains("cut.evd") && refused.stderr.contains("--allow-missing"));
    assert_eq!((refused.code, refused.stdout.as_str(), output.exists()), (Some(1), "", false));

    let finished = run(build(&input, &output).arg("--allow-missing"));
    assert!(
        finished.stderr.contains("cut.evd, offset 0x0006: the file ends inside"),
        "{finished:?}"
    );
    assert!(
        finished.stderr.contains("warning: ") && finished.stderr.contains("can reach 0x0fa0"),
        "{finished:?}"
    );
    assert_eq!((finished.code, finished.stdout.contains("3 scripts")), (Some(0), true));
}

#[test]
fn a_name_that_no_port_could_use_is_refused() {
    let root = tempfile::tempdir().unwrap();
    let (input, output) = (game(root.path(), 1), root.path().join("out"));
    let long = "n".repeat(65);
    let names = ["std", "proc-macro", "evrecomp", "evrecomp-runtime", "fn", "Self", "gen", "try"];
    for name in names.into_iter().chain(["NUL", "com1", "2nd", "a b", "", &long]) {
        let refused = run(build(&input, &output).args(["--name", name]));
        assert!(refused.stderr.contains("--name"), "{name}: {refused:?}");
        assert_eq!((refused.code, output.exists()), (Some(2), false), "{name}");
    }
    succeed(build(&input, &output).args(["--name", "std_scripts"]));
}

#[test]
fn the_next_step_is_a_cargo_command_only_where_cargo_takes_it() {
    let root = tempfile::tempdir().unwrap();
    let input = game(root.path(), 1);
    fs::create_dir(root.path().join("port")).unwrap();
    fs::write(root.path().join("port/Cargo.toml"), "[workspace]\nexclude = ['apart']\n").unwrap();
    let cases: [(_, &[_], _); 6] = [
        ("beside", &[], "cargo build"),
        ("port/../beside", &[], "cargo build"),
        ("port/apart/scripts", &[], "cargo build"),
        ("port/scripts", &[], "use it as a path dependency"),
        ("port/scripts", &["--standalone"], "cargo build"),
        ("beside", &["--runtime", "nowhere"], "put the runtime"),
    ];
    for (folder, options, next) in cases {
        let output = root.path().join(folder);
        let summary = succeed(build(&input, &output).args(options));
        assert!(summary.contains(&format!("Next: {next}")), "{folder}: {summary}");
        let resolved = run(cargo(&output).args(["tree", "--offline"]));
        assert_eq!(resolved.code == Some(0), next == "cargo build", "{folder}: {resolved:?}");
    }
}

#[test]
fn every_command_has_help_with_an_example() {
    let help = succeed(evrecomp().arg("--help"));
    let listed = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let commands: Vec<_> = listed
        .filter_map(|line| line.split_whitespace().next())
        .filter(|&name| name != "help")
        .collect();
    assert!(commands.len() >= 14, "{commands:?}");
    let completions = succeed(evrecomp().args(["completions", "bash"]));
    for command in commands {
        let help = succeed(evrecomp().args([command, "--help"]));
        assert!(
            help.split_once("Example")
                .is_some_and(|(_, rest)| rest.contains(&format!("evrecomp {command}"))),
            "{help}"
        );
        assert!(completions.contains(command));
    }
}
