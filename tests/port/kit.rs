//! The guide to adding a game, followed in a folder outside the checkout.

use std::path::Path;
use std::process::Command;

use crate::support::{cache, cargo, checkout, run, succeed};
use crate::{read, write};

#[test]
#[ignore = "slow"]
fn the_guides_toy_is_verified_reported_and_built() {
    let folder = tempfile::tempdir().unwrap();
    let (toy, mut own_lines) = (folder.path(), 0);
    for block in read(&checkout("docs/adding-a-game.md")).split("```").skip(1).step_by(2) {
        let (heading, text) = block.split_once('\n').unwrap();
        let (file, mut text) = (heading.split_once(" file=toy/").unwrap().1, text.to_owned());
        for (package, path) in [("", "recompiler"), ("-cli", ""), ("-runtime", "runtime")] {
            let by_path = format!("evrecomp{package} = {{ path = '{}'", checkout(path).display());
            text =
                text.replace(&format!("evrecomp{package} = {{ git = \"REPOSITORY_URL\""), &by_path);
        }
        own_lines += if file.contains("src/") { text.lines().count() } else { 0 };
        write(&toy.join(file), text);
    }
    assert!(own_lines < 300);
    write(&toy.join("Cargo.lock"), read(&checkout("Cargo.lock")));

    // With the tests' own target folder and profile, most dependencies are built already.
    let finished = run(Command::new("bash")
        .args(["-e", "try.sh"])
        .current_dir(toy)
        .env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap())
        .env("CARGO_PROFILE_DEV_DEBUG", "false")
        .env("CARGO_INCREMENTAL", "0")
        .env("EVRECOMP_CACHE", cache()));
    let everything = format!("{}{}", finished.stdout, finished.stderr);
    assert!(finished.code == Some(0) && !everything.contains("warning:"), "{everything}");
    for shown in ["shown.rs", "verified.txt"] {
        assert!(finished.stdout.contains(&read(&toy.join(shown))), "{everything}");
    }
    assert!(finished.stdout.contains("load gold; push 20; sub; store gold"), "{everything}");
    assert!(toy.join("report/index.html").is_file());

    let scripts = toy.join("toy-scripts");
    write(&scripts.join("examples/play.rs"), PORT);
    assert_eq!(succeed(cargo(&scripts).args(["run", "-q", "--example", "play"])), "Item(1) 4\n");
}

const PORT: &str = r#"
use toy_scripts::machine::*;

struct Loaded;

impl Host for Loaded {
    fn roll(&mut self, _: &mut Context, sides: u32) -> u32 {
        sides
    }

    fn give(&mut self, cx: &mut Context, item: Item) {
        println!("{item:?} {}", cx.state[Var::GOLD]);
    }
}

fn main() {
    let (game, mut state) = (toy_scripts::game(), State::default());
    let mut thread = Thread::new(game.script("shop").unwrap());
    while game.run(&mut thread, &mut state, &mut Loaded).unwrap() == Status::Suspended {}
}
"#;
