//! From bytes to text: a whole file for editing, or one script or record for reading.

use std::fmt::Write;

use evrecomp_runtime::Offset;
use evrecomp_runtime::mm2::RecordId;

use super::VERSION;
use super::syntax::Printer;
use crate::Game;
use crate::config::Symbols;
use crate::games::evd::asm as evd;
use crate::games::mm2::asm as mm2;
use crate::input::Source;

/// One line of a listing. It holds no control characters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    /// Where its bytes are in the script or record. `None` for a label, a heading or a blank.
    pub offset: Option<Offset>,
    /// With its indentation.
    pub text: String,
}

impl Line {
    pub(crate) fn plain(text: impl Into<String>) -> Line {
        Line { offset: None, text: text.into() }
    }

    pub(crate) fn at(offset: usize, text: impl AsRef<str>) -> Line {
        Line { offset: Some(Offset(offset as i32)), text: format!("    {}", text.as_ref()) }
    }
}

/// Lines of `keyword` that spell out `bytes`, the first of which is at `offset`.
pub(crate) fn byte_lines(keyword: &str, offset: usize, bytes: &[u8]) -> Vec<Line> {
    const WIDTH: usize = 12;
    let line = |(i, bytes): (usize, &[u8])| {
        let bytes: Vec<_> = bytes.iter().map(|byte| format!("{byte:#04x}")).collect();
        Line::at(offset + WIDTH * i, format!("{keyword} {}", bytes.join(", ")))
    };
    bytes.chunks(WIDTH).enumerate().map(line).collect()
}

pub(crate) fn label(offset: usize) -> String {
    format!("at_{offset:04x}")
}

fn printer(game: Game, symbols: &Symbols) -> Printer<'_> {
    match game {
        Game::Evd => Printer::new(&evd::GRAMMAR, symbols),
        Game::Mm2 => Printer::new(&mm2::GRAMMAR, symbols),
    }
}

/// A text that assembles to exactly `bytes`, whatever they are.
pub fn disassemble(game: Game, bytes: &[u8], symbols: &Symbols) -> String {
    text(game, "", bytes, symbols)
}

/// A text that assembles to the DOS pair with these 71 records.
pub fn disassemble_dos(records: &[Vec<u8>], symbols: &Symbols) -> String {
    text(Game::Mm2, " dos", &mm2::dos::join(records), symbols)
}

fn text(game: Game, release: &str, bytes: &[u8], symbols: &Symbols) -> String {
    let mut printer = printer(game, symbols);
    let lines = match game {
        Game::Evd => evd::disassemble(bytes, &mut printer),
        Game::Mm2 => mm2::disassemble(bytes, &mut printer),
    };
    let form = if lines.is_none() { " raw" } else { release };
    let mut text = format!("evasm {VERSION} {}{form}\n\n", game.id());
    let mut definitions: Vec<_> = printer.definitions().map(Line::plain).collect();
    definitions.extend((!definitions.is_empty()).then(|| Line::plain("")));
    let lines = lines.unwrap_or_else(|| byte_lines("byte", 0, bytes));
    for Line { offset, text: line } in definitions.into_iter().chain(lines) {
        let _ = match offset {
            Some(offset) => writeln!(text, "{line:<63} # {offset}"),
            None => writeln!(text, "{line}"),
        };
    }
    text
}

/// The lines of one EVD script or MM2 record, without the definitions of names.
///
/// Without `record`, an MM2 source is taken for the record that it is named after.
pub fn listing(
    game: Game,
    source: &Source,
    record: Option<RecordId>,
    symbols: &Symbols,
) -> Vec<Line> {
    let (bytes, printer) = (&source.bytes[..], &mut printer(game, symbols));
    match game {
        Game::Evd => {
            evd::disassemble(bytes, printer).unwrap_or_else(|| byte_lines("byte", 0, bytes))
        }
        Game::Mm2 => {
            let named = || RecordId::all().find(|id| id.to_string() == source.name);
            mm2::list_record(
                record.or_else(named).unwrap_or_default(),
                bytes,
                &|_, _| true,
                printer,
            )
        }
    }
}
