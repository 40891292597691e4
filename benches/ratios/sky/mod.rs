//! The workload of Beneath a Steel Sky, in a program of its own.

#[allow(dead_code, reason = "it runs in the driver, and is here to be checked and formatted")]
mod play;

use std::process::Command;

use evrecomp::input::{LoadOptions, load};
use evrecomp::pipeline::compile;
use evrecomp::tools::driver::Program;

use crate::program::measure;
use crate::support::{checkout, optimised_drivers};

const SOURCES: [(&str, &str); 3] = [
    ("src/main.rs", "mod measure;\nmod play;\nfn main() { play::main(&bench_sky::game()) }\n"),
    ("src/measure.rs", include_str!("../program/measure.rs")),
    ("src/play.rs", include_str!("play.rs")),
];

/// Whether all went well.
pub fn run(seed: u32) -> bool {
    let paths =
        ["corpus/sky/modules", "cases/sky/play.jsonl"].map(|it| checkout("../shared").join(it));
    if let Some(missing) = paths.iter().find(|path| !path.exists()) {
        println!("# sky-play is left out: {} is missing", missing.display());
        return true;
    }
    let options = LoadOptions { game: Some(evrecomp_sky::GAME), ..LoadOptions::default() };
    let data = load(&paths[..1], &options, &|_, _| {}).unwrap().data;
    let mut program = Program::default();
    program.add_game(
        "bench_sky",
        compile(&data, &Default::default(), &Default::default(), &|| {}).unwrap(),
    );
    program.sources = SOURCES.map(|(path, text)| (path.into(), text.into())).into();
    program.dependencies = "fastrand = \"2\"\nserde_json = \"1\"\n".into();
    let driver = optimised_drivers().build(program, &|_| {}).unwrap();
    Command::new(driver.program).args(paths).arg(seed.to_string()).status().unwrap().success()
}
