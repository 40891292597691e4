//! The assembler, the disassembler and the sample quests.

mod support;

mod assembly {
    mod advice;
    mod commands;
    mod dos;
    mod doubts;
    mod editing;
    mod encoding;
    mod errors;
    mod mm2_table;
    mod quests;
    mod round_trip;
    mod versions;
}

use evrecomp::Game;
use evrecomp::asm::{assemble, disassemble};
use evrecomp::config::Symbols;

fn bytes(text: &str) -> Vec<u8> {
    assemble(text).unwrap_or_else(|errors| panic!("{}\nin\n{text}", errors[0])).bytes
}

fn text(game: Game, bytes: &[u8]) -> String {
    disassemble(game, bytes, &Symbols::default())
}

/// The statements of a disassembly, without its first line, comments and layout.
fn statements(text: &str) -> Vec<&str> {
    let code = text.lines().skip(1).map(|line| line.split(" # ").next().unwrap_or(line).trim());
    code.filter(|line| !line.is_empty()).collect()
}
