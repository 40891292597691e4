//! Runs every recorded case on the interpreter, and on code that rustc has compiled.
//!
//! The MM2 cases come from the original code, Steel Sky's from ScummVM, and EVD's from a separate
//! model of the format.
//! `EVRECOMP_CASES=DIR` takes the cases from another folder of the same layout, and
//! `EVRECOMP_STYLE=source` compiles them in source style.

#[path = "conformance/evd_table.rs"]
mod evd_table;
#[path = "conformance/runner.rs"]
mod runner;
#[path = "conformance/sky.rs"]
mod sky;
mod support;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Command;

use evrecomp::input::GameData;
use evrecomp::pipeline::{Compilation, Options, compile};
use evrecomp::tools::driver::Program;
use evrecomp::{Game, Style};
use evrecomp_runtime::mm2::world::Atlas;
use evrecomp_runtime::mm2::{Random, RecordId};
use runner::Tally;
use support::*;

/// The folder of one game's cases.
fn folder(game: &str) -> Option<PathBuf> {
    match std::env::var_os("EVRECOMP_CASES") {
        Some(root) => {
            let of = |game| Some(Path::new(&root).join(game)).filter(|folder| folder.is_dir());
            let known = ["evd", "mm2", "mm2-world", "sky"];
            assert!(
                known.into_iter().any(|it| of(it).is_some()),
                "EVRECOMP_CASES has none of {known:?}"
            );
            if of(game).is_none() {
                announce(&format!("skipped: EVRECOMP_CASES has no folder {game}"));
            }
            of(game)
        }
        None => shared(&format!("cases/{game}")),
    }
}

fn case_files(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files: BTreeSet<_> =
        paths.filter(|path| path.extension().is_some_and(|ending| ending == "jsonl")).collect();
    assert!(!files.is_empty(), "{} has no cases", folder.display());
    files.into_iter().collect()
}

/// The style to compile in, and what the report calls that engine.
fn style() -> (Style, &'static str) {
    match std::env::var("EVRECOMP_STYLE").as_deref() {
        Ok("source") => (Style::Source, "source"),
        Ok("machine") | Err(_) => (Style::Machine, "compiled"),
        Ok(other) => panic!("EVRECOMP_STYLE is `machine` or `source`, not `{other}`"),
    }
}

fn compiled(data: &GameData, tracing: bool) -> Compilation {
    let options = Options { tracing, style: style().0, ..Default::default() };
    compile(data, &Default::default(), &options, &|| {}).unwrap()
}

/// Builds the runner around some games, and returns what `call` tallies given `paths`.
fn run_compiled(mut program: Program, call: &str, paths: &[PathBuf]) -> Tally {
    // This one needs a crate that only a program with its game has.
    let sky = if call.starts_with("sky") { "mod sky;" } else { "" };
    let main = format!(
        "#![allow(dead_code)]\nmod runner;\n{sky}\nfn main() {{\n\
         let paths: Vec<std::path::PathBuf> = std::env::args_os().skip(1).map(Into::into).collect();\n\
         print!(\"{{}}\", serde_json::to_string(&{call}).unwrap());\n}}\n"
    );
    let sources = [
        ("src/main.rs", main.as_str()),
        ("src/runner.rs", include_str!("conformance/runner.rs")),
        ("src/evd.rs", include_str!("conformance/evd.rs")),
        ("src/mm2.rs", include_str!("conformance/mm2.rs")),
        ("src/sky.rs", include_str!("conformance/sky.rs")),
        ("src/walk.rs", include_str!("conformance/walk.rs")),
    ];
    program.sources = sources.map(|(path, text)| (path.into(), text.into())).into();
    program.dependencies = "serde_json = \"1\"\n".into();
    let driver = drivers().build(program, &|_| {}).unwrap();
    serde_json::from_str(&succeed(Command::new(driver.program).args(paths))).unwrap()
}

fn report(game: &str, [interpreter, compiled]: [Tally; 2]) {
    for (engine, (passed, failures)) in [("interpreter", &interpreter), (style().1, &compiled)] {
        announce(&format!(
            "\nconformance {game} {engine}: {passed} passed, {} failed",
            failures.len()
        ));
        failures.iter().take(10).for_each(|failure| println!("{engine}: {failure}"));
    }
    assert!(interpreter.0 > 0 && interpreter == compiled && compiled.1.is_empty());
}

#[test]
fn evd() {
    let Some(folder) = folder("evd") else { return };
    let files: Vec<_> =
        case_files(&folder).into_iter().chain(shared("corpus/evd/810_10.cases.jsonl")).collect();
    // Each distinct script is compiled once, and each case finds its own by their content.
    let scripts: BTreeSet<_> = runner::cases(&files)
        .flat_map(|case| runner::evd::scripts(&case))
        .map(|script| script.1)
        .collect();
    let data = game_data(
        Game::Evd,
        scripts.into_iter().enumerate().map(|(index, bytes)| (format!("case{index:06}"), bytes)),
    );
    let mut program = Program::default();
    program.add_game("evd_cases", compiled(&data, false));
    let compiled =
        run_compiled(program, "runner::evd::run(Some(evd_cases::game()), &paths)", &files);
    report("evd", [runner::evd::run(None, &files), compiled]);
}

#[test]
fn mm2() {
    let Some(folder) = folder("mm2") else { return };
    let Some(real) = shared("corpus/mm2/event.dat") else { return };
    let Some(states) = Some(folder.join("states.json"))
        .filter(|path| path.exists())
        .or_else(|| shared("cases/mm2/states.json"))
    else {
        return;
    };
    let paths = [&[real.clone(), states][..], &case_files(&folder)].concat();
    report("mm2", [runner::mm2::run(None, &paths), run_compiled_mm2(&real, &paths)]);
}

#[test]
fn mm2_world() {
    let Some(folder) = folder("mm2-world") else { return };
    let Some(corpus) = shared("corpus/mm2") else { return };
    let own_states = Some(folder.join("states.json")).filter(|path| path.exists());
    let Some(states) = own_states.or_else(|| shared("cases/mm2-world/states.json")) else { return };
    let [real, maps, attributes] =
        ["event.dat", "map.dat", "attrib.dat"].map(|name| corpus.join(name));
    let has_verdicts = |file: &PathBuf| {
        runner::cases(std::slice::from_ref(file)).any(|case| case["verdicts"].is_string())
    };
    let (rows, walks): (Vec<_>, Vec<_>) = case_files(&folder).into_iter().partition(has_verdicts);

    let read = |files: [PathBuf; 2]| files.map(|file| std::fs::read(file).unwrap());
    let [amiga, dos] = [
        [maps.clone(), attributes.clone()],
        ["dos/MAP.DAT", "dos/ATTRIB.DAT"].map(|name| corpus.join(name)),
    ]
    .map(read)
    .map(|[maps, attributes]| Atlas::parse(&maps, &attributes).unwrap());
    assert_eq!(amiga, dos);
    let (passed, failures) = runner::walk::passability(&amiga, &rows);
    announce(&format!("\nconformance passability: {passed} passed, {} failed", failures.len()));
    if !walks.is_empty() {
        let paths = [vec![real.clone(), maps, attributes, states], walks].concat();
        report("walk", [runner::walk::run(None, &paths), run_compiled_mm2(&real, &paths)]);
    }
    assert_eq!(failures.first(), None);
}

/// One program runs the scans and the walks, so the real game is compiled once.
fn run_compiled_mm2(real: &Path, paths: &[PathBuf]) -> Tally {
    let files = folder("mm2").map_or(Vec::new(), |folder| case_files(&folder));
    let mut distinct: BTreeMap<bool, BTreeSet<Vec<u8>>> = BTreeMap::new();
    let own = runner::cases(&files).filter_map(|case| runner::mm2::own_records(&case));
    let original =
        evrecomp::input::load(&[real.into()], &Default::default(), &|_, _| {}).unwrap().data;
    for records in
        own.chain([original.sources.iter().map(|source| source.bytes.to_vec()).collect()])
    {
        RecordId::all()
            .zip(records)
            .for_each(|(id, bytes)| _ = distinct.entry(id.is_overlay()).or_default().insert(bytes));
    }
    let mut program = Program::default();
    program.add_game("mm2_cases", every_record(distinct.clone(), false));
    program.add_game("mm2_traced", every_record(distinct, true));
    let call = "match paths[1].ends_with(\"map.dat\") {
        true => runner::walk::run(Some(mm2_cases::game()), &paths),
        false => runner::mm2::run(Some([mm2_cases::game(), mm2_traced::game()]), &paths),
    }";
    run_compiled(program, call, paths)
}

/// One crate with all these maps and overlays. A file holds 71, so they are compiled in batches.
fn every_record(mut records: BTreeMap<bool, BTreeSet<Vec<u8>>>, tracing: bool) -> Compilation {
    let mut all = Compilation { game: Game::Mm2, units: Vec::new(), constants: String::new() };
    while records.values().any(|left| !left.is_empty()) {
        let batch = RecordId::all().map(|id| {
            (
                id.to_string(),
                records.entry(id.is_overlay()).or_default().pop_first().unwrap_or_default(),
            )
        });
        for mut unit in compiled(&game_data(Game::Mm2, batch), tracing).units {
            unit.name = format!("record_{}", all.units.len());
            all.units.push(unit);
        }
    }
    all
}

#[test]
fn mm2_random_generator() {
    let Some(path) =
        folder("mm2").map(|folder| folder.join("rng.json")).filter(|path| path.exists())
    else {
        return;
    };
    let cases: Vec<serde_json::Value> =
        serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    assert!(!cases.is_empty());
    for case in cases {
        let number = |key: &str| case[key].as_u64().unwrap();
        let mut generator = Random(number("seed") as u32);
        let expected = case["results"].as_array().unwrap();
        let results: Vec<_> = expected
            .iter()
            .map(|_| generator.roll(number("lo") as u8, number("hi") as u8))
            .collect();
        assert_eq!(
            (&serde_json::json!(results), u64::from(generator.0)),
            (&case["results"], number("seed_after"))
        );
    }
}

#[test]
fn sky() {
    let Some(folder) = folder("sky") else { return };
    let Some(real) = shared("corpus/sky/modules") else { return };
    let own = Some(folder.join("programs.jsonl")).filter(|path| path.exists());
    let Some(programs) = own.or_else(|| shared("cases/sky/programs.jsonl")) else { return };
    let cases = case_files(&folder).into_iter().filter(|file| *file != programs);
    // The synthetic modules are compiled after the real ones, and found by their content.
    let modules =
        sky::real_modules(&real).into_iter().chain(sky::programs(&programs).into_values());
    let named = modules.enumerate().map(|(index, bytes)| (format!("module_{index}"), bytes));
    let mut program = Program::default();
    program.add_game("sky_cases", compiled(&game_data(evrecomp_sky::GAME, named), false));
    let paths: Vec<_> = [real, programs.clone()].into_iter().chain(cases).collect();
    let compiled = run_compiled(program, "sky::run(Some(sky_cases::game()), &paths)", &paths);
    report("sky", [sky::run(None, &paths), compiled]);
}
