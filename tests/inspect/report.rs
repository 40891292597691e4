use std::collections::BTreeSet;
use std::fs;

use evrecomp::Game;
use evrecomp::config::Config;
use evrecomp::games::evd::File;
use evrecomp::input::{LoadOptions, load};
use evrecomp::tools::inspect::{Catalogue, Coverage, report};
use evrecomp_runtime::ContentHash;
use serde_json::{Value, json};

use crate::support::{checkout, evrecomp, run, shared};
use crate::{Site, ask, folder, refusal};

pub const FORK: &str = "evasm 1 evd\nif flag(1) goto out\nmusic_play\nmusic_play\nout: end";

#[test]
fn faults_overlaps_and_dead_code_are_listed() {
    let text = "evasm 1 evd
        if flag(1) goto inner
        nop; over after
        inner: music_play
        after: goto last
        music_play
        music_play
        last: goto 4000";
    let site = Site::new(folder(&[("a.evasm", text)]).path(), &[]);
    let expected = json!([
        [0, 0x20, "overlap", "this command begins inside the one at 0x001c"],
        [0, 0x2c, "dead", "nothing leads to these 2 commands"],
        [0, 4000, "fault", "no whole command lies here"],
    ]);
    assert_eq!(site.data("warnings"), expected);
}

#[test]
fn the_warnings_of_a_build_are_listed() {
    let game = folder(&[("1_01.evasm", "evasm 1 evd\nmusic_play\nstart selection 9\nend")]);
    let site = Site::new(game.path(), &[]);
    let (listed, own) = (site.data("warnings"), site.data("scripts/0")["warnings"].take());
    assert_eq!(listed, json!([[0, 0x10, "reference", own[0][2]]]));
}

#[test]
fn an_mm2_script_that_begins_inside_another_has_its_lines() {
    let text = "evasm 1 mm2\nmap 0\nscript a = 1\npicture 255 at 0x0d\nfinish\nfinish";
    let game = folder(&[("event.evasm", text)]);
    assert!(ask("show", game.path(), &["map_00_02", "--as", "asm"]).contains("overlaps: Sound"));
    let warnings = Site::new(game.path(), &[]).data("warnings");
    assert_eq!(warnings[0][2], "overlap", "{warnings}");
}

#[test]
fn every_command_of_the_real_files_is_in_one_block_and_has_a_line() {
    for path in ["corpus/mm2/event.dat", "corpus/evd/810_10.evd"] {
        let Some(input) = shared(path) else { return };
        let site = Site::new(input, &[]);
        for script in 0..site.data("index")["scripts"].as_array().unwrap().len() {
            let page = site.data(&format!("scripts/{script}"));
            let blocks: Vec<Vec<i32>> = serde_json::from_value(page["blocks"].clone()).unwrap();
            let lines: Vec<(Option<i32>, String)> =
                serde_json::from_value(page["lines"].clone()).unwrap();
            let mut listed: BTreeSet<_> = lines.iter().filter_map(|line| line.0).collect();
            assert!(blocks.iter().flatten().all(|offset| listed.remove(offset)), "{page}");
            assert_eq!(page["graph"].as_str().unwrap().matches("<g").count(), blocks.len());
            let rust = page["rust"].as_str().unwrap();
            assert!(rust.contains("fn "), "{page}");
            let origins: Vec<(usize, i32)> =
                serde_json::from_value(page["origins"].clone()).unwrap();
            let rust: Vec<_> = rust.lines().collect();
            for (at, _) in lines.iter().filter(|line| line.1.trim_start().starts_with("if ")) {
                let at = at.unwrap();
                let is_test =
                    |line: usize| ["if ", "&&", "||"].iter().any(|it| rust[line].contains(it));
                let is_marked = origins.iter().any(|&(line, from)| from == at && is_test(line));
                assert!(is_marked || listed.contains(&at), "{at:#x} in {lines:?}\n{rust:#?}");
            }
        }
    }
}

fn overlay(coverage: &[&str]) -> Value {
    let (game, mut options) = (folder(&[("a.evasm", FORK)]), Vec::new());
    let scratch = folder(&[]);
    for (number, text) in coverage.iter().enumerate() {
        let path = scratch.path().join(number.to_string());
        fs::write(&path, text).unwrap();
        options.push(format!("--coverage={}", path.display()));
    }
    let options: Vec<_> = options.iter().map(String::as_str).collect();
    Site::new(game.path(), &options).data("scripts/0")["coverage"].take()
}

#[test]
fn coverage_of_both_kinds_is_merged() {
    let frozen = |name| fs::read_to_string(checkout("tests/fixtures/report").join(name)).unwrap();
    let (partial, trace) = (frozen("coverage-1.json"), frozen("trace.jsonl"));
    let whole = r#"{"evrecomp_coverage":1,"scripts":{"a":{"executed":[12],"missed":[]}}}"#;
    assert_eq!(overlay(&[]), Value::Null);
    assert_eq!(overlay(&[&partial]), json!({ "ran": [12, 36], "missed": [12] }));
    assert_eq!(overlay(&[&trace]), json!({ "ran": [28, 32], "missed": null }));
    assert_eq!(overlay(&[&trace, &partial]), json!({ "ran": [12, 28, 32, 36], "missed": [12] }));
    for both in [[&partial, whole], [whole, &partial]] {
        assert_eq!(overlay(&both), json!({ "ran": [12, 36], "missed": [] }));
    }
    let from_windows = format!("\u{feff}{}", trace.replace('\n', " \r\n\r\n"));
    assert_eq!(overlay(&[&from_windows]), overlay(&[&trace]));
}

#[test]
fn coverage_of_another_version_of_a_script_is_left_out() {
    let hash = ContentHash::of(&evrecomp::asm::assemble(FORK).unwrap().bytes);
    let stored = |name| fs::read_to_string(checkout("tests/fixtures/report").join(name)).unwrap();
    let (hashed, hashless) = (stored("coverage-2.json"), stored("coverage-1.json"));
    let event = |at| json!({ "kind": "command", "script": "a", "offset": at });
    let mut first = event(28);
    first["hash"] = hash.to_string().into();
    let trace = format!("{first}\n{}", event(36));
    let (retuned, moved) =
        (FORK.replace("flag(1)", "flag(2)"), FORK.replacen("music_play\n", "", 1));
    let cases = [
        (FORK, &hashed, Some(1), ""),
        (FORK, &trace, Some(3), ""),
        (&retuned, &hashed, None, "is out of date"),
        (&retuned, &trace, None, "is out of date"),
        (&retuned, &hashless, Some(1), "may be out of date"),
        (&moved, &hashless, None, "is out of date"),
    ];
    for (script, coverage, green, cause) in cases {
        let (game, site) = (folder(&[("a.evasm", script)]), Site(folder(&[("c.json", coverage)])));
        let mut command = evrecomp();
        command.arg("report").arg(game.path()).arg("-o").arg(site.0.path());
        let said = run(command.arg("--coverage").arg(site.0.path().join("c.json"))).stderr;
        assert!(said.contains(cause) && said.is_empty() == cause.is_empty(), "{hash}: {said}");
        assert_eq!(site.data("index")["scripts"][0][4].as_u64(), green);
        assert_eq!(site.data("scripts/0")["coverage"].is_null(), green.is_none());
    }
}

#[test]
fn scripts_that_run_through_each_other_share_their_commands() {
    let tangle = |count| {
        let sounds = "sound 255\n".repeat(count);
        folder(&[("event.evasm", &format!("evasm 1 mm2\nmap 0\nscript a = 1\n{sounds}era = 1"))])
    };
    let bytes = |count| {
        let site = Site::new(tangle(count).path(), &[]);
        assert!(site.data("scripts/0").to_string().contains("goes on in map_00_02"));
        assert!(site.data("warnings").as_array().unwrap().len() <= count + 1);
        (0..=count).map(|n| site.data(&format!("scripts/{n}")).to_string().len()).sum::<usize>()
    };
    assert!(bytes(250) < 12 * bytes(25));
    let game = tangle(250);
    assert!(ask("xref", game.path(), &["era"]).contains("1 reference"));
    let whole = ask("show", game.path(), &["map_00_01", "--as", "asm"]);
    assert_eq!(whole.matches("sound 255").count(), 250);
}

#[test]
fn coverage_that_fits_nothing_gets_a_warning() {
    let of = |name: &str, executed: Vec<i32>| {
        let scripts = json!({ name: { "executed": executed, "missed": [] } });
        json!({ "evrecomp_coverage": 1, "scripts": scripts }).to_string()
    };
    let cases = [
        (String::new(), Some("names no script")),
        (of("1_01", vec![12]), Some("such as `1_01`")),
        (of("map_00", vec![]), None),
    ];
    for (coverage, cause) in cases {
        let out = folder(&[("c.json", &coverage)]);
        let mut command = evrecomp();
        command.args(["report", "samples/mm2", "-o"]).arg(out.path());
        let said = run(command.arg("--coverage").arg(out.path().join("c.json"))).stderr;
        assert!(cause.map_or(said.is_empty(), |cause| said.contains(cause)), "{said}");
    }
}

#[test]
fn the_trace_of_a_replay_is_understood() {
    for game in ["samples/evd", "samples/mm2"] {
        let scratch = folder(&[]);
        let (movie, trace) = (format!("{game}/demo.movie"), scratch.path().join("trace.jsonl"));
        let trace = trace.to_str().unwrap();
        ask("replay", game, &[&movie, "--engine", "interpreter", "--trace", trace]);
        let index = Site::new(game, &["--coverage", trace]).data("index");
        assert_eq!(index["coverage"], json!([]), "the trace has the scripts' hashes");
        assert!(index["scripts"][0][4].as_u64().unwrap() > 0, "{index}");
    }
}

#[test]
fn bad_coverage_and_foreign_files_stop_the_report() {
    let cases = [
        ("{\"kind\":\"text\"}\n{\"kind\": oops}", "line 2, column 10"),
        ("{\"evrecomp_coverage\":3}", "version 3"),
        ("{\"name\":\"x\"}", "neither coverage nor a trace"),
        ("", "not written by evrecomp"),
    ];
    for (coverage, cause) in cases {
        let out = folder(&[("index.html", "mine"), ("c.json", coverage)]);
        let (path, file) = (out.path().to_str().unwrap(), out.path().join("c.json"));
        let options = ["-o", path, "--coverage", file.to_str().unwrap()];
        let message = refusal("report", "samples/evd", &options);
        assert!(message.contains(cause), "{message}");
        assert_eq!(fs::read_to_string(out.path().join("index.html")).unwrap(), "mine");
    }
}

#[test]
fn damaged_scripts_are_reported_like_any_other() {
    let mut random = fastrand::Rng::with_seed(8);
    let config = Config::default();
    for path in ["samples/evd", "samples/mm2"] {
        let intact = load(&[checkout(path)], &LoadOptions::default(), &|_, _| ()).unwrap().data;
        for _ in 0..25 {
            let mut data = intact.clone();
            for source in data.sources.iter_mut().filter(|source| source.bytes.len() > 16) {
                let mut bytes = source.bytes.to_vec();
                for _ in 0..6 {
                    let at = random.usize(..bytes.len());
                    bytes[at] = if random.u8(..4) == 0 { 0xFF } else { random.u8(..0x40) };
                }
                if data.game == Game::Mm2 || File::parse(&bytes).is_ok() {
                    source.bytes = bytes.into();
                }
            }
            let game = Catalogue::new(&data, &config.symbols);
            let files = report(&game, &config, &Coverage::default(), &[], &|| ()).unwrap().files;
            let pages = files.iter().filter(|file| file.0.starts_with("data/scripts/"));
            assert_eq!(pages.filter(|page| page.1.contains("fn ")).count(), game.scripts.len());
        }
    }
}
