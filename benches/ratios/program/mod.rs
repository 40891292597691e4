//! The workloads, which run inside the driver program.

mod cutscenes;
mod logic;
pub mod measure;
mod replay;
mod scan;

use std::any::Any;

use evrecomp_headless::AnyGame;
use evrecomp_headless::games::{evd, mm2};

/// The first argument is a file with the games' bytecode. Any others pick workloads by name.
pub fn main(compiled: [AnyGame; 6], lua: Option<logic::Lua<'_>>) {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let bytecode: [Vec<(String, Vec<u8>)>; 6] =
        serde_json::from_slice(&std::fs::read(&arguments[0]).unwrap()).unwrap();
    let evd = |index: usize| [evd::interpret(&bytecode[index]).unwrap(), typed(&compiled[index])];
    let mm2 = [mm2::interpret(&bytecode[3], None).unwrap(), typed(&compiled[3])];
    let workloads: [(&str, &dyn Fn()); 10] = [
        ("evd-mixed-logic", &|| replay::mixed("evd-mixed-logic", &evd(4))),
        ("evd-mixed-cutscenes", &|| replay::mixed("evd-mixed-cutscenes", &evd(5))),
        ("evd-logic", &|| logic::run(&evd(0), lua)),
        ("evd-cutscene-hot", &|| cutscenes::run("evd-cutscene-hot", &evd(1), 48)),
        ("evd-cutscene-cold", &|| cutscenes::run("evd-cutscene-cold", &evd(1), 300)),
        ("evd-replay", &|| replay::hour(&evd(2))),
        ("mm2-scan", &|| scan::run(&mm2)),
        ("search", &|| replay::search_town("search", &evd(2), 15, 36)),
        ("search-single-frames", &|| replay::search_town("search-single-frames", &evd(2), 1, 90)),
        ("search-mm2", &|| replay::search_mm2(&mm2)),
    ];
    for (name, workload) in workloads {
        if arguments.len() == 1
            || arguments[1..].iter().any(|wanted| name.contains(wanted.as_str()))
        {
            workload();
        }
    }
}

fn typed<G: Any + Clone>(game: &AnyGame) -> G {
    (&**game as &dyn Any).downcast_ref::<G>().unwrap().clone()
}
