//! The report in headless Chromium. The steps are in `browser.js`.

use std::env;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use crate::support::{checkout, run, skip};
use crate::{Site, folder};

const FLAGS: [&str; 10] = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--enable-logging=stderr",
    "--window-size=1500,1000",
    // The page's clock runs as fast as it can, and stands still while a file loads.
    "--virtual-time-budget=60000",
];

fn browser() -> Option<PathBuf> {
    let names = ["chromium", "chromium-browser", "google-chrome"];
    let path = env::var_os("PATH")?;
    env::split_paths(&path).flat_map(|dir| names.map(|name| dir.join(name))).find(|p| p.is_file())
}

fn drive(site: Site, scenario: &str) {
    let Some(browser) = browser() else { return skip("there is no chromium on PATH") };
    let (site, profile) = (site.0.path(), folder(&[]));
    let page = fs::read_to_string(site.join("index.html")).unwrap();
    let page = page.replace("</body>", "<script src='test.js'></script></body>");
    fs::write(site.join("test.html"), page).unwrap();
    fs::write(site.join("test.js"), include_str!("browser.js")).unwrap();

    let mut command = Command::new(browser);
    command.args(FLAGS).arg(format!("--user-data-dir={}", profile.path().display()));
    // Chromium refuses to sandbox itself for root.
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&site.metadata().unwrap()) == 0 {
        command.arg("--no-sandbox");
    }
    let address = format!("file://{}/test.html?scenario={scenario}", site.display());
    let finished = run(command.args(["--dump-dom", &address]));
    let console: Vec<_> =
        finished.stderr.lines().filter(|line| line.contains(":CONSOLE")).collect();
    assert!(console.is_empty(), "{console:#?}");
    assert!(finished.stdout.contains("data-outcome=\"passed\""), "{}", finished.stderr);
}

#[test]
fn search_pick_a_block_and_follow_a_reference() {
    drive(Site::new("samples/evd", &[]), "evd");
}

#[test]
fn search_a_text_and_go_by_way_of_the_map() {
    drive(Site::new("samples/mm2", &[]), "mm2");
}

#[test]
fn coverage_is_drawn() {
    let game = folder(&[("a.evasm", super::report::FORK)]);
    let coverage = checkout("tests/fixtures/report/coverage-1.json");
    drive(Site::new(game.path(), &["--coverage", coverage.to_str().unwrap()]), "coverage");
}

#[test]
fn a_block_among_a_thousand_is_found_in_the_other_panes() {
    let step = |n| format!("if flag({n}) goto l{n}\nvalue(1) = {n}\nl{n}:\n");
    let text = format!("evasm 1 evd\n{}end", (0..500).map(step).collect::<String>());
    drive(Site::new(folder(&[("a.evasm", &text)]).path(), &[]), "large");
}

#[test]
fn markup_in_a_game_stays_text() {
    for (game, _) in super::text::awkward_games() {
        drive(Site::new(game.path(), &[]), "text");
    }
}
