//! From bytes to text: a whole file for editing, or one script or record for reading.

use std::fmt::Write;

pub use super::Line;
use super::syntax::Printer;
use super::{Assembly, VERSION};
use crate::Game;
use crate::game::Source;
use crate::symbols::Symbols;

/// Lines of `keyword` that spell out `bytes`, the first of which is at `offset`.
pub fn byte_lines(keyword: &str, offset: usize, bytes: &[u8]) -> Vec<Line> {
    const WIDTH: usize = 12;
    let line = |(i, bytes): (usize, &[u8])| {
        let bytes: Vec<_> = bytes.iter().map(|byte| format!("{byte:#04x}")).collect();
        Line::data(offset + WIDTH * i, format!("{keyword} {}", bytes.join(", ")))
    };
    bytes.chunks(WIDTH).enumerate().map(line).collect()
}

/// What listings call an offset that is jumped to.
pub fn label(offset: usize) -> String {
    format!("at_{offset:04x}")
}

/// A text that assembles to exactly `bytes`, whatever they are.
pub fn disassemble(game: Game, bytes: &[u8], symbols: &Symbols) -> String {
    disassemble_release(game, None, bytes, symbols)
}

/// The same, with one of the game's releases in the first line.
pub fn disassemble_release(
    game: Game,
    release: Option<&str>,
    bytes: &[u8],
    symbols: &Symbols,
) -> String {
    let listed = game.tool::<dyn Assembly>().ok().and_then(|assembly| {
        let mut printer = Printer::new(assembly.grammar(), symbols);
        let lines = assembly.disassemble(bytes, &mut printer)?;
        Some((release, Vec::from_iter(printer.definitions().map(Line::plain)), lines))
    });
    let (form, mut definitions, lines) =
        listed.unwrap_or_else(|| (Some("raw"), Vec::new(), byte_lines("byte", 0, bytes)));
    let form = form.map(|word| format!(" {word}")).unwrap_or_default();
    let mut text = format!("evasm {VERSION} {}{form}\n\n", game.id());
    definitions.extend((!definitions.is_empty()).then(|| Line::plain("")));
    definitions.iter().chain(&lines).for_each(|line| _ = writeln!(text, "{line}"));
    text
}

/// The lines of one source, without the definitions of names. Without assembly, just its bytes.
pub fn listing(game: Game, source: &Source, symbols: &Symbols) -> Vec<Line> {
    match game.tool::<dyn Assembly>() {
        Ok(assembly) => assembly.listing(source, &mut Printer::new(assembly.grammar(), symbols)),
        Err(_) => byte_lines("byte", 0, &source.bytes),
    }
}
