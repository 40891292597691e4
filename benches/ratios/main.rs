//! `cargo bench --bench ratios [-- NAME...]`: each workload on both engines, side by side.
//!
//! The games are too large for a build script, and one is not ours to keep. So this recompiles
//! them into a driver program with the code in `program/`, which does the measuring.
//! `EVRECOMP_SEED` draws other games.

mod mixed;
#[allow(dead_code, reason = "it runs in the driver, and is here to be checked and formatted")]
mod program;
mod sky;
#[path = "../../tests/support/mod.rs"]
mod support;
mod town;

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use evrecomp::Game;
use evrecomp::games::evd::File;
use evrecomp::input::{GameData, load};
use evrecomp::pipeline::compile;
use evrecomp::tools::driver::Program;
use evrecomp_runtime::evd::Opcode;
use support::*;

const SOURCES: [(&str, &str); 7] = [
    ("src/program/mod.rs", include_str!("program/mod.rs")),
    ("src/program/cutscenes.rs", include_str!("program/cutscenes.rs")),
    ("src/program/logic.rs", include_str!("program/logic.rs")),
    ("src/program/measure.rs", include_str!("program/measure.rs")),
    ("src/program/replay.rs", include_str!("program/replay.rs")),
    ("src/program/scan.rs", include_str!("program/scan.rs")),
    ("src/logic.lua", include_str!("logic.lua")),
];

/// Runs `logic.lua` for so many frames, and returns its values.
const WITH_LUA: &str = "Some(&|frames| {
    let lua = mlua::Lua::new();
    lua.load(include_str!(\"logic.lua\")).eval::<mlua::Function>().unwrap().call(frames).unwrap()
})";

fn read(path: &Path) -> GameData {
    load(&[path.to_owned()], &Default::default(), &|_, _| {}).unwrap().data
}

fn assembled(scripts: impl IntoIterator<Item = (String, String)>) -> GameData {
    let assemble =
        |(name, text): (String, String)| (name, evrecomp::asm::assemble(&text).unwrap().bytes);
    let mut data = game_data(Game::Evd, scripts.into_iter().map(assemble));
    data.sources.sort_by(|a, b| a.name.cmp(&b.name));
    data
}

/// Turns each wait into a plain yield, so that the time goes to the scripts' own commands.
fn without_waits(mut data: GameData) -> GameData {
    for source in &mut data.sources {
        let mut bytes = source.bytes.to_vec();
        for offset in File::parse(&source.bytes).unwrap().commands().into_keys() {
            if let Some(opcode) = bytes.get_mut(offset.0 as usize)
                && *opcode == Opcode::TRIGGER.0
            {
                *opcode = Opcode::NOP.0;
            }
        }
        source.bytes = bytes.into();
    }
    data
}

fn main() -> ExitCode {
    // `cargo test --benches` starts this too, without the flag.
    if !std::env::args().any(|argument| argument == "--bench") {
        return ExitCode::SUCCESS;
    }
    let folder = tempfile::tempdir().unwrap();
    let synthetic = folder.path().join("synthetic");
    let seed = std::env::var("EVRECOMP_SEED").map_or(1, |seed| seed.parse().unwrap());
    let names = Vec::from_iter(std::env::args().skip(1).filter(|it| !it.starts_with('-')));
    if (names.is_empty() || names.iter().any(|name| "sky-play".contains(name))) && !sky::run(seed) {
        return ExitCode::FAILURE;
    }
    if !names.is_empty() && names.iter().all(|name| name.starts_with("sky")) {
        return ExitCode::SUCCESS;
    }
    let has_synthetic = synthetic_game(&synthetic, 300, seed);
    let real = Some(checkout("../shared/corpus/mm2/event.dat")).filter(|path| path.exists());
    println!(
        "# mm2-scan uses {}",
        if real.is_some() { "the real event.dat" } else { "the sample" }
    );
    let games = [
        ("bench_logic", assembled([("1_01".into(), include_str!("logic.evasm").into())])),
        (
            "bench_cutscenes",
            if has_synthetic { without_waits(read(&synthetic)) } else { game_data(Game::Evd, []) },
        ),
        ("bench_town", assembled(town::scripts())),
        ("bench_mm2", read(&real.unwrap_or_else(|| checkout("samples/mm2")))),
        ("bench_mixed", assembled(mixed::scripts(mixed::LOGIC, seed.into()))),
        ("bench_scenes", assembled(mixed::scripts(mixed::CUTSCENES, seed.into()))),
    ];
    let (mut program, bytecode) = (Program::default(), folder.path().join("bytecode.json"));
    for (name, data) in &games {
        program.add_game(
            name,
            compile(data, &Default::default(), &Default::default(), &|| {}).unwrap(),
        );
    }
    std::fs::write(
        &bytecode,
        serde_json::to_vec(&games.each_ref().map(|game| game.1.named_bytes())).unwrap(),
    )
    .unwrap();
    program.sources = SOURCES.map(|(path, text)| (path.into(), text.into())).into();

    let build = |lua: &str, dependency: &str| -> Result<PathBuf, evrecomp::Error> {
        let mut program = program.clone();
        let games = games.each_ref().map(|game| format!("{}::game().into()", game.0)).join(", ");
        program.sources.insert(
            "src/main.rs".into(),
            format!("mod program;\nfn main() {{\n    program::main([{games}], {lua});\n}}\n"),
        );
        program.dependencies = format!("fastrand = \"2\"\nserde_json = \"1\"\n{dependency}");
        Ok(optimised_drivers().build(program, &|_| {})?.program)
    };
    let driver =
        build(WITH_LUA, "mlua = { version = \"0.11\", features = [\"luajit\", \"vendored\"] }\n")
            .or_else(|error| {
                eprintln!("LuaJIT is left out, because the build with it failed: {error}");
                build("None", "")
            });
    let status = Command::new(driver.unwrap()).arg(bytecode).args(names).status().unwrap();
    ExitCode::from(u8::from(!status.success()))
}
