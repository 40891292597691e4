//! Divides an EVD file into commands, data and the marker table. Positions count words.
//!
//! Where a command begins inside a plain one, the outer is cut there and gets `over`, so both can
//! be edited. Inside any other statement it shows as a comment, and is reached by `LABEL + BYTES`.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::assemble::MAGIC;
use super::statement::Statement;
use crate::games::evd::{FIRST_COMMAND, File};
use crate::tools::asm::syntax::{Printer, marked};
use crate::tools::asm::{Line, byte_lines, label};

const FIRST: usize = FIRST_COMMAND.0 as usize / 4;
const WORDS_A_LINE: usize = 6;

enum Piece {
    Command(Statement),
    Word(u32),
    Table,
    /// Holds a label past the last word.
    End,
}

struct Layout<'a> {
    words: &'a [u32],
    /// Empty, at the end, if the file has none.
    table: Range<usize>,
    /// Where control flow can arrive.
    starts: BTreeSet<usize>,
    pieces: BTreeMap<usize, Piece>,
    /// The commands that begin inside a piece.
    inner: BTreeMap<usize, Statement>,
}

/// `None` if the game would not load the file.
pub fn disassemble(bytes: &[u8], printer: &mut Printer<'_>) -> Option<Vec<Line>> {
    let file = File::parse(bytes).ok()?;
    let (words, partial) = (&file.words[..], &bytes[4 * file.words.len()..]);
    let mut layout = Layout::new(&file, printer);
    let entries = words.get(layout.table.start + 1..layout.table.end).unwrap_or_default();
    let implied = partial.is_empty() && layout.table_is_implied(entries);
    if !implied {
        layout.pieces.insert(words.len(), Piece::End);
    }
    let written_entries = if implied { &[] } else { entries };
    let labelled = layout.labelled(written_entries);
    let target = |position| layout.target(position);

    let mut lines = Vec::new();
    if words[..2] != [MAGIC, 0] {
        let header = printer.print("header", u128::from(words[0]) | u128::from(words[1]) << 32)?;
        lines.extend([Line::plain(header), Line::plain("")]);
    }
    let mut words_in_line = 0;
    for (&at, piece) in &layout.pieces {
        if labelled.contains(&at) {
            lines.push(Line::label(4 * at));
            words_in_line = 0;
        }
        let length = match piece {
            Piece::Command(statement) => {
                let unlisted = statement.is_marker
                    && written_entries.is_empty()
                    && entries.binary_search(&(at as u32)).is_err();
                let text = statement.text(target) + if unlisted { "; unlisted" } else { "" };
                let text = marked(text, statement.is_doubted);
                let line = if statement.is_marker { Line::data } else { Line::at };
                lines.push(line(4 * at, text));
                statement.length
            }
            Piece::Word(word) => {
                match lines.last_mut().filter(|_| words_in_line % WORDS_A_LINE != 0) {
                    Some(line) => line.text += &format!(", {word:#010x}"),
                    None => lines.push(Line::data(4 * at, format!("word {word:#010x}"))),
                }
                words_in_line += 1;
                continue;
            }
            Piece::Table if implied => layout.table.len(),
            Piece::Table => {
                let entries: Vec<_> = entries.iter().map(|&entry| target(entry.into())).collect();
                let mut text = format!("table {}", entries.join(", ")).trim_end().to_owned();
                if words[at] >> 16 != 0 {
                    text += &format!("; bits {:#x}", words[at] >> 16);
                }
                lines.push(Line::data(4 * at, text));
                layout.table.len()
            }
            Piece::End => 0,
        };
        words_in_line = 0;
        for (&inside, statement) in layout.inner.range(at..at + length) {
            lines.push(Line::data(4 * inside, format!("# overlaps: {}", statement.text(target))));
        }
    }
    lines.extend(byte_lines("byte", 4 * words.len(), partial));
    Some(lines)
}

impl<'a> Layout<'a> {
    fn new(file: &'a File, printer: &mut Printer<'_>) -> Self {
        let words = &file.words[..];
        let table = match words[2] as usize {
            0 => words.len()..words.len(),
            start => start..start + 1 + file.markers.len(),
        };
        let decoded = file.commands().into_iter().filter(|(_, command)| command.is_some());
        let starts = decoded.map(|(offset, _)| offset.0 as usize / 4).collect();
        let (pieces, inner) = Default::default();
        let mut layout = Layout { words, table: table.clone(), starts, pieces, inner };
        layout.divide(FIRST..table.start, printer);
        layout.pieces.extend((!table.is_empty()).then_some((table.start, Piece::Table)));
        layout.divide(table.end..words.len(), printer);
        for &at in &layout.starts {
            if matches!(layout.pieces.get(&at), None | Some(Piece::Table)) {
                let statement = layout.statement(at, words.len(), printer);
                layout.inner.extend(statement.map(|statement| (at, statement)));
            }
        }
        layout
    }

    fn next_start(&self, after: usize, end: usize) -> usize {
        self.starts.range(after + 1..).next().map_or(end, |&next| next.min(end))
    }

    fn statement(&self, at: usize, end: usize, printer: &mut Printer<'_>) -> Option<Statement> {
        Statement::new(&self.words[at..end], at, self.next_start(at, end) - at, printer)
    }

    fn divide(&mut self, Range { start: mut at, end }: Range<usize>, printer: &mut Printer<'_>) {
        while at < end {
            let next = self.next_start(at, end);
            let commands = match self.starts.contains(&at) {
                true => self.statement(at, end, printer).map(|statement| vec![statement]),
                false => self.dead_code(at..next, printer),
            };
            let Some(commands) = commands else {
                self.pieces.extend((at..next).map(|at| (at, Piece::Word(self.words[at]))));
                at = next;
                continue;
            };
            for statement in commands {
                let length = statement.length;
                self.pieces.insert(at, Piece::Command(statement));
                at += length;
            }
        }
    }

    /// Words that nothing leads to, as commands, if ordinary ones fill them exactly.
    fn dead_code(&self, gap: Range<usize>, printer: &mut Printer<'_>) -> Option<Vec<Statement>> {
        let (mut at, mut commands) = (gap.start, Vec::new());
        while at < gap.end {
            let statement = self.statement(at, gap.end, printer).filter(Statement::is_ordinary)?;
            at += statement.length;
            commands.push(statement);
        }
        Some(commands)
    }

    /// Whether the assembler would write this very table by itself.
    fn table_is_implied(&self, entries: &[u32]) -> bool {
        let is_marker = |&entry: &u32| matches!(self.pieces.get(&(entry as usize)), Some(Piece::Command(s)) if s.is_marker);
        !entries.is_empty()
            && self.table.end == self.words.len()
            && self.words[self.table.start] >> 16 == 0
            && entries.is_sorted_by(|a, b| a < b)
            && entries.iter().all(is_marker)
    }

    /// The start of the last piece at or before a position.
    fn piece_of(&self, position: i64) -> Option<usize> {
        self.pieces.range(..=usize::try_from(position).ok()?).next_back().map(|(&start, _)| start)
    }

    fn labelled(&self, entries: &[u32]) -> BTreeSet<usize> {
        let outer = self.pieces.values().filter_map(|piece| match piece {
            Piece::Command(statement) => Some(statement),
            _ => None,
        });
        let targets = outer.chain(self.inner.values()).flat_map(|s| [s.goto, s.over]).flatten();
        let targets = targets.chain(entries.iter().map(|&entry| entry.into()));
        targets.filter_map(|target| self.piece_of(target)).collect()
    }

    fn target(&self, position: i64) -> String {
        match self.piece_of(position) {
            Some(start) if start as i64 == position => label(4 * start),
            Some(start) => format!("{} + {}", label(4 * start), 4 * (position - start as i64)),
            None => (4 * position).to_string(),
        }
    }
}
