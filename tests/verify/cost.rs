//! What `verify` and `build` cost: work is counted, and refusals come under a cap on memory.

use std::path::Path;

use evrecomp::Game;
use evrecomp::games::evd::Evd;
use evrecomp::input::{GameData, load};
use evrecomp::tools::verify::{Options, Planner, plan};
use evrecomp_headless::games::evd::lockstep::Engines;
use evrecomp_headless::verify::ScriptOf;
use evrecomp_runtime::mm2::RecordId;

use crate::support::*;

const OPTIONS: Options = Options { seed: 1, effort: 1 };

/// The text of a piece of a script, by its number.
type Piece = fn(usize) -> String;

const BRANCH: Piece = |i| format!("if flag({i}) goto l{i}\nvalue(1) += 1\nl{i}:\n");
const SEEK: Piece = |i| format!("marker {i}\nseek band value(1)\n");
const OPTIONAL_WAIT: Piece = |i| format!("if flag({i}) goto l{i}\nwait dialogue\nfade 1\nl{i}:\n");

fn write(folder: &Path, name: &str, count: usize, piece: impl Fn(usize) -> String) {
    let text = format!("evasm 1 evd\n{}end\n", (0..count).map(piece).collect::<String>());
    std::fs::write(folder.join(name), text).unwrap();
}

fn game(count: usize, piece: Piece) -> GameData {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "1_01.evasm", count, piece);
    load(&[folder.path().to_owned()], &Default::default(), &|_, _| {}).unwrap().data
}

fn planned(count: usize, piece: Piece) -> ScriptOf<Engines> {
    let data = game(count, piece);
    Evd::script(&data, &data.scripts()[0], &OPTIONS).unwrap()
}

fn compiled(data: &GameData) -> Result<String, evrecomp::Error> {
    let compilation =
        evrecomp::pipeline::compile(data, &Default::default(), &Default::default(), &|| {})?;
    Ok(compilation.units.into_iter().map(|unit| unit.module.text).collect())
}

/// Runs the command in `folder` with 768 MiB of address space, and returns why it was refused.
fn refusal(folder: &Path, arguments: &[&str]) -> String {
    let mut command = evrecomp();
    if cfg!(target_os = "linux") {
        command = std::process::Command::new("sh");
        command.args([
            "-c",
            r#"ulimit -v 786432; exec "$@""#,
            "sh",
            env!("CARGO_BIN_EXE_evrecomp"),
        ]);
    }
    command.current_dir(folder).args(arguments).env("EVRECOMP_CACHE", cache());
    let finished = run(command.env("RAYON_NUM_THREADS", "1").env("MALLOC_ARENA_MAX", "1"));
    assert!(finished.code == Some(1) && !finished.stderr.contains("Compiling"), "{finished:?}");
    finished.stderr
}

#[test]
fn ten_times_the_script_has_ten_times_the_plan() {
    let pieces: [Piece; 4] = [
        |i| format!("if value(1) == {i} goto l{i}\nvalue(2) += 1\nl{i}: yield\n"),
        |i| format!("flag({i}) = value(1)\n"),
        |i| format!("marker frame {i}\nif flag({i}) end\nyield\n"),
        |i| {
            let seek = if i == 0 { "seek exact value(1)\n" } else { "" };
            format!("{seek}marker {}\nfade 1\nend\n", 2 * i)
        },
    ];
    for piece in pieces {
        let [small, large] = [100, 1000].map(|count| {
            let script = planned(count, piece);
            script.cases.iter().map(|case| 1 + case.settings.len()).sum::<usize>()
        });
        assert!(large <= 12 * small, "{}: {small}, {large}", piece(0));
    }
}

#[test]
fn seeks_of_one_key_need_a_few_cases_each() {
    let script = planned(100, SEEK);
    let feasible = script.edges.iter().filter(|edge| edge.1).count();
    assert!(script.edges.len() > 10_000 && feasible < 700, "{feasible}");
    assert!(script.cases.len() < 1500, "{}", script.cases.len());
}

#[test]
fn a_stretch_as_long_as_the_largest_real_file_is_planned() {
    // 18 KB. Both sides of each branch are open.
    let script = planned(576, BRANCH);
    assert!(script.edges.iter().all(|edge| edge.1) && script.cases.len() < 600);
}

#[test]
fn verify_refuses_what_would_cost_the_square() {
    let stretch = "without a yield";
    let shapes: [(usize, Piece, &str); 5] = [
        (7000, BRANCH, stretch),
        (7000, |i| format!("if random == {i} goto l{i}\nfade 1\nl{i}:\n"), stretch),
        (7000, |i| format!("marker frame {i}\nvalue(1) += 1\n"), stretch),
        (7000, |_| "start event 2\n".into(), stretch),
        (1000, SEEK, "over 131072 edges"),
    ];
    for (count, piece, cause) in shapes {
        let folder = tempfile::tempdir().unwrap();
        write(folder.path(), "1_01.evasm", count, piece);
        let error = refusal(folder.path(), &["verify", "."]);
        assert!(error.contains(cause) && error.contains("`--skip 1_01`"), "{error}");
    }
}

#[test]
fn the_advice_to_yield_works() {
    let with_yields: Piece = |i| BRANCH(i) + if i % 50 == 0 { "yield\n" } else { "" };
    assert!(planned(7000, with_yields).edges.iter().all(|edge| edge.1));
}

#[test]
fn build_refuses_too_many_commands_and_too_much_overlap() {
    // An engine command that keeps going, with so many operands.
    let command = |operands: u32| 0x8000_0050 | operands << 8;
    let script = |words: &mut dyn Iterator<Item = u32>| -> Vec<u8> {
        words.flat_map(u32::to_le_bytes).collect()
    };
    let header = |table| [u32::from_le_bytes(*b"EVD\x01"), 0, table].into_iter();
    let long = script(&mut header(0).chain(std::iter::repeat_n(command(0), (4 << 20) - 3)));
    // The table leads to each of the first 256 words, so every word begins a command.
    let code = std::iter::repeat_n(command(255), 100_000);
    let overlapping = script(&mut header(100_003).chain(code).chain([256]).chain(3..259));
    for (bytes, cause) in [(long, "over 262144 commands"), (overlapping, "commands overlap")] {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("1_01.evd"), bytes).unwrap();
        for arguments in [&["build", "1_01.evd", "-o", "out"][..], &["verify", "1_01.evd"]] {
            let error = refusal(folder.path(), arguments);
            assert!(error.contains(cause) && error.contains("help: divide it"), "{error}");
        }
    }
}

#[test]
fn mm2_scripts_that_share_a_long_tail_are_refused() {
    // Each operand of 255 ends a script for whoever counts them, but not for the one that runs.
    let data = |scripts: usize| {
        let pool = [[0x0D, 0xFF].repeat(scripts), [0x0D, 1].repeat(800), vec![0xFF]].concat();
        let record = [&[0; 3][..], &(pool.len() as u16 + 2).to_le_bytes(), &pool].concat();
        let bytes = |id: RecordId| if id.0 == 0 { record.clone() } else { Vec::new() };
        game_data(Game::Mm2, RecordId::all().map(|id| (id.to_string(), bytes(id))))
    };
    assert!(compiled(&data(3)).is_ok());
    let errors = [compiled(&data(255)).err(), plan(&data(255), &OPTIONS, &|_| true, &|| {}).err()];
    for error in errors.map(|error| error.unwrap().to_string()) {
        assert!(error.contains("run on into each other"), "{error}");
    }
}

#[test]
fn a_row_of_optional_waits_is_flat() {
    let within_a_test: Piece = |i| {
        format!(
            "if flag({i}) goto l{i}\nfade 2\nif flag(99) goto m{i}\nwait dialogue\nfade 1\nm{i}: fade 3\nl{i}:\n"
        )
    };
    for piece in [OPTIONAL_WAIT, within_a_test] {
        let text = compiled(&game(25, piece)).unwrap();
        let deepest = text.lines().map(|line| line.len() - line.trim_start().len()).max().unwrap();
        // The function's own body is the first level.
        assert!(deepest <= 4 * (1 + 5) && !text.contains("'dispatch"), "{text}");
    }
}

#[test]
fn a_comparison_that_its_constant_decides_keeps_only_its_read() {
    let text = compiled(&game(1, |_| "if random > 2147483647 end\nfade 1\n".into())).unwrap();
    assert!(text.contains("_ = s.random(0x000c);") && !text.contains("2147483647"), "{text}");
}
