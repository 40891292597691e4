//! The table of MM2 instructions, against the docs.

use evrecomp::games::mm2::decode::{Spec, TABLE};

use crate::support::checkout;

/// A pattern with a word in capitals for each placeholder.
fn shown(pattern: &str) -> String {
    let part = |part: &str| {
        let Some((text, inside)) = part.split_once('{') else { return part.to_owned() };
        let word = match inside.split(' ').collect::<Vec<_>>()[..] {
            ["unused", ..] => "",
            ["charge", ..] => " CHARGE",
            ["tested_bit" | "set_bit" | "cleared_bit", ..] => "BIT",
            ["string"] => "\"TEXT\"",
            ["u" | "x", bits] if bits.contains("..") => "N",
            ["u" | "x" | "list" | "whole" | "summed", word, ..] | [word, ..] => word,
            [] => unreachable!(),
        };
        text.to_owned() + &word.trim_start_matches('@').to_uppercase()
    };
    format!("`{}`", String::from_iter(pattern.split('}').map(part)).replace('|', "\\|"))
}

fn row(spec: &Spec) -> String {
    let mut opcodes = vec![spec.opcodes.start(), spec.opcodes.end()];
    opcodes.dedup();
    let opcodes = Vec::from_iter(opcodes.iter().map(|opcode| format!("{opcode:02X}"))).join("-");
    let forms = Vec::from_iter(spec.forms.iter().map(|form| shown(form.0))).join("<br>");
    let effects = spec.effects.chunk_by(|a, b| a.0 == b.0).map(|same| {
        let parts = Vec::from_iter(same.iter().map(|effect| format!("{:?}", effect.1)));
        format!("{:?} {}", same[0].0, parts.join(", ")).to_lowercase()
    });
    format!("| {opcodes} | {} | {forms} | {} |\n", spec.length, Vec::from_iter(effects).join("; "))
}

#[test]
fn the_docs_show_the_table() {
    const HEAD: &str = "| Opcode | Bytes | Assembly | State |\n|---|---|---|---|\n";
    let path = checkout("docs/mm2.md");
    let page = std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    let (before, rest) = page.split_once(HEAD).unwrap();
    let after = &rest[rest.find("\n## ").unwrap()..];
    let current = [before, HEAD, &String::from_iter(TABLE.iter().map(row)), after].concat();
    if std::env::var_os("EVRECOMP_UPDATE").is_some() {
        std::fs::write(path, current).unwrap();
    } else {
        assert!(page == current, "docs/mm2.md is out of date: run this with EVRECOMP_UPDATE=1");
    }
}

#[test]
fn each_opcode_has_one_row_whose_operands_fit_its_length() {
    assert!(TABLE.iter().flat_map(|spec| spec.opcodes.clone()).eq(0x01..=0x32));
    for spec in TABLE {
        let mut runs = spec.operands.iter().flat_map(|operand| operand.1);
        assert!(runs.all(|run| (run.1 as usize) < 8 * spec.length), "{}", spec.name);
    }
}
