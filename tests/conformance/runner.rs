//! Runs cases on a game. This is compiled both into the test and into the program that it builds.

#[path = "evd.rs"]
pub mod evd;
#[path = "mm2.rs"]
pub mod mm2;
#[path = "walk.rs"]
pub mod walk;

use std::path::PathBuf;

use serde_json::Value;

/// How many cases passed, and what was wrong with each of the others.
pub type Tally = (usize, Vec<String>);

pub fn cases(files: &[PathBuf]) -> impl Iterator<Item = Value> + '_ {
    files.iter().flat_map(|file| {
        let text = std::fs::read_to_string(file).unwrap();
        let lines = text.lines().filter(|line| !line.trim().is_empty());
        lines.map(|line| serde_json::from_str(line).unwrap()).collect::<Vec<_>>()
    })
}

pub fn tally(files: &[PathBuf], check: impl Fn(&Value) -> Result<(), String>) -> Tally {
    let mut tally = Tally::default();
    for case in cases(files) {
        let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| check(&case)));
        match result.unwrap_or_else(|_| Err("a panic".into())) {
            Ok(()) => tally.0 += 1,
            Err(cause) => tally.1.push(format!("{}: {cause}", case["id"])),
        }
    }
    tally
}

/// Compares each of the fields that are expected.
pub fn compare(expected: &Value, found: &Value) -> Result<(), String> {
    match expected.as_object().unwrap().iter().find(|&(key, value)| found[key] != *value) {
        Some((key, value)) => Err(format!("{key} should be {value}, but is {}", found[key])),
        None => Ok(()),
    }
}

fn bytes(hex: &Value) -> Vec<u8> {
    let hex = hex.as_str().unwrap();
    (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap()).collect()
}

pub fn int(number: &Value) -> i64 {
    number.as_i64().unwrap_or_else(|| panic!("{number} is no integer"))
}

/// The entries of an object whose keys are numbers; none if it is absent.
fn numbered(object: &Value) -> impl Iterator<Item = (u32, &Value)> {
    object.as_object().into_iter().flatten().map(|(key, value)| (key.parse().unwrap(), value))
}
