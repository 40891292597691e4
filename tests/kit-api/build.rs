//! Recompiles Steel Sky's sample (plain, patched and damaged) and random programs of a calculator.
//! `EVRECOMP_SEED` draws others.

#[path = "calc/language.rs"]
mod language;
#[path = "calc/machine.rs"]
#[allow(dead_code, unused_imports, reason = "the compiler needs only the table")]
mod machine;

use std::path::PathBuf;

use evrecomp::{Build, Error};
use fastrand::Rng;

const SAMPLE: &str = "../../samples/sky";

/// Mostly with enough on the stack, but with values left on it across stores, calls and jumps.
fn calculation(rng: &mut Rng, loops: bool) -> Vec<u8> {
    const LENGTH: u8 = 40;
    let mut depth = 0;
    let instruction = |at| {
        let opcode = match rng.u8(..12) {
            _ if at == LENGTH - 1 => 12,
            _ if depth == 0 || depth == 1 && rng.u8(..3) > 0 => rng.u8(..4),
            opcode if depth >= 2 && opcode < 4 => 9,
            9 | 11 if depth == 1 => 7,
            opcode => opcode,
        };
        let operand = match opcode {
            7 if loops && rng.u8(..5) == 0 => rng.u8(..=LENGTH),
            7 => rng.u8(at + 1..=LENGTH),
            _ => rng.u8(..),
        };
        depth = match (opcode, operand % 4) {
            (0..=3 | 10, _) => depth + 1,
            (8, 1) | (11 | 12, _) => depth,
            (8, 2) => 0,
            _ => depth - 1,
        };
        [opcode, operand]
    };
    (0..LENGTH).flat_map(instruction).collect()
}

/// The sample with some words of its code replaced by small numbers, and perhaps cut short.
fn damaged(rng: &mut Rng) -> Vec<u8> {
    let mut bytes = std::fs::read(format!("{SAMPLE}/60400.bin")).unwrap();
    for _ in 0..12 {
        let word = 2 * rng.usize(5..bytes.len() / 2);
        bytes[word..][..2].copy_from_slice(&[rng.u8(..22), 0]);
    }
    bytes.truncate(bytes.len() - rng.usize(..8));
    bytes
}

fn main() -> Result<(), Error> {
    let sample = Build::new(evrecomp_sky::GAME).input(SAMPLE);
    sample.compile()?;
    sample.clone().name("traced").tracing(true).compile()?;
    sample.config("patched.toml").name("patched").compile()?;

    println!("cargo::rerun-if-env-changed=EVRECOMP_SEED");
    let mut rng =
        Rng::with_seed(std::env::var("EVRECOMP_SEED").map_or(1, |it| it.parse().unwrap()));
    let out = PathBuf::from(std::env::var_os("OUT_DIR").unwrap());
    let calculations = Vec::from_iter(
        (0..60).map(|it| (format!("{it}.calc"), calculation(&mut rng, it % 5 == 0))),
    );
    let modules = Vec::from_iter((0..8).map(|it| (format!("module_{it}.bin"), damaged(&mut rng))));
    for (name, game, files) in
        [("calc", language::GAME, calculations), ("damaged", evrecomp_sky::GAME, modules)]
    {
        let folder = out.join(name);
        std::fs::create_dir_all(&folder).unwrap();
        files.iter().for_each(|(file, bytes)| std::fs::write(folder.join(file), bytes).unwrap());
        // Unlike `compile`, this passes no warnings of their faults on to Cargo.
        let (code, _) = Build::new(game).input(&folder).generate()?;
        std::fs::write(folder.with_extension("rs"), code).unwrap();
    }
    Ok(())
}
