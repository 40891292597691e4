//! Disassembling and assembling again gives the same bytes.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use evrecomp::Game;
use evrecomp::asm::disassemble;
use evrecomp::config::{Kind, Symbols};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::{bytes, support};

const MARK: &str = "; unchecked";

/// The listing as version 1 wrote it, without marks.
fn as_version_1(listing: &str) -> String {
    let line = |line: &str| match line.split_once(MARK) {
        Some((statement, comment)) => format!("{statement:<63} {}\n", comment.trim_start()),
        None => format!("{line}\n"),
    };
    listing.replacen("evasm 2", "evasm 1", 1).lines().map(line).collect()
}

/// Names that are keywords, collide, or hold what ends a line or a name.
fn awkward_symbols() -> Symbols {
    let names =
        ["plain", "end", "PLAIN", "two words", "", "a`b\n#\u{1b}[0m", "7up", "größe", "fade"];
    let names = ["at_000c", "map_58_00", "levitating", "might", "spell_points", "set", "cursed"]
        .into_iter()
        .chain(names);
    let mut symbols = Symbols::default();
    let own = ["monster", "map", "spell", "service", "skill", "byte", "bit"].map(Kind);
    for kind in Kind::ALL.into_iter().chain(own) {
        (0..).zip(names.clone()).for_each(|(id, name)| symbols.add(kind, name.into(), id));
    }
    symbols
}

#[track_caller]
fn check(game: Game, original: &[u8]) {
    let text = disassemble(game, original, &awkward_symbols());
    assert!(text.chars().all(|c| c == '\n' || !c.is_control()), "{text:?}");
    assert!(bytes(&text) == original, "{original:02x?}\n{text}");
    if text.contains(MARK) {
        assert!(evrecomp::asm::assemble(&text.replace(MARK, "")).is_err(), "{text}");
        assert!(bytes(&as_version_1(&text)) == original, "{text}");
    }
}

fn files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|found| found == extension)).collect()
}

/// The distinct keys and bytes under `field` in a folder's cases.
fn case_bytes(folder: &Path, field: &str) -> BTreeSet<(String, Vec<u8>)> {
    let mut found = BTreeSet::new();
    for path in files(folder, "jsonl") {
        for line in fs::read_to_string(path).unwrap().lines().filter(|line| line.contains(field)) {
            let case: serde_json::Value = serde_json::from_str(line).unwrap();
            for (key, hex) in case[field].as_object().into_iter().flatten() {
                let hex = hex.as_str().unwrap();
                let byte = |i| u8::from_str_radix(&hex[i..i + 2], 16).unwrap();
                found.insert((key.clone(), (0..hex.len()).step_by(2).map(byte).collect()));
            }
        }
    }
    found
}

/// An `event.dat` with these records in order, and the others empty.
fn event_file(records: &[(usize, Vec<u8>)]) -> Vec<u8> {
    let (mut directory, mut body) = (Vec::new(), Vec::new());
    for number in 0..71 {
        let empty = &[0, 0, 0, 3, 0, 0xFF][if number < 60 { 0 } else { 3 }..];
        let record = records.iter().find(|given| given.0 == number).map_or(empty, |given| &given.1);
        directory.extend((426 + body.len() as u32).to_be_bytes());
        directory.extend((record.len() as u16).to_be_bytes());
        body.extend(record);
    }
    [directory, body].concat()
}

#[test]
fn the_real_files() {
    for (game, path) in [(Game::Mm2, "corpus/mm2/event.dat"), (Game::Evd, "corpus/evd/810_10.evd")]
    {
        let Some(path) = support::shared(path) else { return };
        check(game, &fs::read(path).unwrap());
    }
}

#[test]
fn every_case_script() {
    let Some(folder) = support::shared("cases/evd") else { return };
    let scripts = case_bytes(&folder, "scripts");
    assert!(!scripts.is_empty());
    scripts.iter().for_each(|(_, script)| check(Game::Evd, script));
}

#[test]
fn every_case_record() {
    let Some(folder) = support::shared("cases/mm2") else { return };
    let records = case_bytes(&folder, "records");
    assert!(!records.is_empty());
    for (number, record) in records {
        check(Game::Mm2, &event_file(&[(number.parse().unwrap(), record)]));
    }
}

#[test]
#[ignore = "slow"]
fn a_synthetic_game() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path().join("game");
    if support::synthetic_game(&folder, 300, 1) {
        let scripts = files(&folder, "evd");
        assert_eq!(scripts.len(), 300);
        scripts.iter().for_each(|path| check(Game::Evd, &fs::read(path).unwrap()));
    }
}

#[test]
fn a_listing_does_not_grow_with_the_uses_of_a_string() {
    let pool = [1, 0].repeat(4000);
    let distance = (2 + pool.len() as u16).to_le_bytes();
    let file = event_file(&[(60, [&distance, &pool[..], &[1; 200], &[0xFF]].concat())]);
    assert!(crate::text(Game::Mm2, &file).len() < 50 * file.len());
    check(Game::Mm2, &file);
}

#[test]
fn every_mm2_opcode_with_each_operand_bit() {
    for opcode in 0..=0x33 {
        let instruction = |bit: u32| (1u128 << bit << 8 | opcode).to_le_bytes();
        let pool: Vec<u8> = (0..112).flat_map(instruction).collect();
        let distance = (2 + pool.len() as u16).to_le_bytes();
        check(Game::Mm2, &event_file(&[(60, [&distance, &pool[..]].concat())]));
    }
}

/// Mostly small, so that bytes make opcodes, counts and named ids.
fn byte() -> impl Strategy<Value = u8> {
    prop_oneof![4 => Just(0), 4 => 0..9u8, 3 => 0..0x34u8, 1 => Just(0xFF), 2 => any::<u8>()]
}

fn evd_command() -> impl Strategy<Value = Vec<u32>> {
    let control =
        [0, 1, 2, 2, 2, 3, 4, 5, 6, 0xB, 0xD, 0xF, 0x10, 0x14, 0x15, 0x19, 0x8F, 0xF0, 0xFF];
    let opcode = prop_oneof![6 => select(control.to_vec()), 1 => any::<u8>()];
    let arg = prop_oneof![byte(), (0..0x14u8).prop_map(|base| base | 0x80)];
    let top = select(vec![0x80, 0x80, 0x80, 0, 0x90, 0xF0]);
    let word = prop_oneof![
        3 => 0..6u32,
        3 => [byte(), byte(), byte(), byte()].prop_map(u32::from_le_bytes),
        3 => (0..0x14u32, -6..6i32).prop_map(|(base, far)| base << 24 | far as u32 & 0xFF_FFFF),
        2 => (0..32u32, 0..32u32).prop_map(|(a, b)| 1 << a | 1 << b),
        1 => any::<u32>(),
    ];
    let count = prop::option::weighted(0.1, 0..6u8);
    (opcode, count, arg, top, vec(word, 0..5)).prop_map(|(opcode, count, arg, top, operands)| {
        let header = u32::from_le_bytes([opcode, count.unwrap_or(operands.len() as u8), arg, top]);
        [vec![header], operands].concat()
    })
}

fn evd_file() -> impl Strategy<Value = Vec<u8>> {
    let table = prop::option::of((0..200usize, vec(0..200usize, 0..12), 0..2u32));
    let parts = (vec(evd_command(), 1..30), table, byte(), byte(), vec(any::<u8>(), 0..4));
    parts.prop_map(|(commands, table, version, flags, partial)| {
        let header = vec![u32::from_le_bytes([b'E', b'V', b'D', version]), flags.into(), 0];
        let mut words = [header, commands.concat()].concat();
        if let Some((at, entries, odd)) = table {
            let (at, code) = (words.len().min(3 + at), words.len() - 2 + entries.len());
            let count = entries.len() as u32 | odd << 20;
            let entries = entries.iter().map(|entry| (3 + entry % code) as u32);
            words.splice(at..at, [count].into_iter().chain(entries));
            words[2] = at as u32;
        }
        words.iter().flat_map(|word| word.to_le_bytes()).chain(partial).collect()
    })
}

fn mm2_record() -> impl Strategy<Value = (usize, Vec<u8>)> {
    let distance = prop::option::weighted(0.2, 0..300u16);
    let parts = (58..63usize, vec([byte(), byte(), byte()], 0..4), distance);
    (parts, vec(byte(), 0..150), vec(byte(), 0..60)).prop_map(|(parts, pool, strings)| {
        let (number, triggers, distance) = parts;
        let triggers = if number < 60 { [triggers.concat(), vec![0; 3]].concat() } else { vec![] };
        let distance = distance.unwrap_or(2 + pool.len() as u16).to_le_bytes().to_vec();
        (number, [triggers, distance, pool, strings].concat())
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn random_evd_files(file in evd_file()) {
        check(Game::Evd, &file);
    }

    #[test]
    fn random_mm2_records_and_directories(
        records in vec(mm2_record(), 1..4),
        damage in vec((0..426usize, any::<u8>()), 0..3),
        padding in vec(byte(), 0..2),
    ) {
        let mut file = [event_file(&records), padding].concat();
        damage.into_iter().for_each(|(at, byte)| file[at] = byte);
        check(Game::Mm2, &file);
    }

    #[test]
    fn random_bytes(noise in vec(byte(), 0..600)) {
        check(Game::Mm2, &noise);
        check(Game::Evd, &noise);
        check(Game::Evd, &[b"EVD\x01\0\0\0\0\0\0\0\0", &noise[..]].concat());
    }
}
