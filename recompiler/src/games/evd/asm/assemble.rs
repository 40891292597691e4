//! Lays out an EVD file: its header, commands, data and marker table.

use super::command::{self, Target};
use crate::Diagnostic;
use crate::games::evd::{FIRST_COMMAND, MAX_FILE_BYTES};
use crate::tools::asm::assemble::MAX_ERRORS;
use crate::tools::asm::labels::Labels;
use crate::tools::asm::syntax::{Parser, Result, Token};
use crate::tools::asm::{Assembler, LaidOut};

/// The first word of a file whose text has no `header`.
pub const MAGIC: u32 = u32::from_le_bytes(*b"EVD\x01");

const FILL: &str = "add zeros to the `byte` line until the bytes number a multiple of 4";

const MAX_MARKERS: usize = 0xFFFF;

/// How a target goes into a word once the labels are known.
#[derive(Clone, Copy)]
enum Use {
    /// The word is a branch's first operand.
    Distance,
    /// The word is a header.
    Count,
    TableEntry,
}

pub struct File<'a> {
    words: Vec<u32>,
    /// The bytes of a word that is not yet whole.
    partial: Vec<u8>,
    labels: Labels<'a, i32>,
    references: Vec<(usize, Use, Target<'a>)>,
    /// The positions of the markers that are not `unlisted`.
    markers: Vec<(u32, Token<'a>)>,
    header: Option<Token<'a>>,
    table: Option<Token<'a>>,
    last_bytes: Option<Token<'a>>,
}

impl Default for File<'_> {
    fn default() -> Self {
        let (partial, labels, references, markers, header, table, last_bytes) = Default::default();
        let words = vec![MAGIC, 0, 0];
        File { words, partial, labels, references, markers, header, table, last_bytes }
    }
}

impl<'a> Assembler<'a> for File<'a> {
    fn statement(&mut self, parser: &mut Parser<'_, 'a>) -> Result<()> {
        while let Some(label) = parser.label() {
            self.labels.define(label, (4 * self.words.len() + self.partial.len()) as i32)?;
        }
        let first = parser.peek();
        if parser.at_end() {
            return Ok(());
        } else if let Some(header) = parser.try_rule("header") {
            first.once(&mut self.header)?;
            (self.words[0], self.words[1]) = (header.bits as u32, (header.bits >> 32) as u32);
        } else if parser.eat("byte") {
            self.partial.extend(parser.bytes()?);
            let (whole, rest) = self.partial.as_chunks();
            self.words.extend(whole.iter().map(|&word| u32::from_le_bytes(word)));
            (self.partial, self.last_bytes) = (rest.to_vec(), Some(first));
        } else if !std::mem::take(&mut self.partial).is_empty() {
            return Err(first.error("the bytes before this do not fill a whole word").help(FILL));
        } else if parser.eat("word") {
            self.words.extend(command::words(parser)?);
        } else if parser.eat("table") {
            first.once(&mut self.table)?;
            self.table(parser)?;
        } else {
            let (command, at) = (command::read(parser)?, self.words.len());
            self.references.extend(command.goto.map(|target| (at + 1, Use::Distance, target)));
            self.references.extend(command.over.map(|target| (at, Use::Count, target)));
            self.markers.extend(command.listed.then_some((at as u32, first)));
            self.words.extend(command.words);
        }
        if self.is_full() {
            let cause = format!("an EVD file may have {MAX_FILE_BYTES} bytes");
            return Err(first.error(cause).help("move the rest to another script, and `chain` it"));
        }
        Ok(())
    }

    fn is_full(&self) -> bool {
        let implied_table = match (self.table, self.markers.len()) {
            (Some(_), _) | (_, 0) => 0,
            (None, markers) => 1 + markers,
        };
        4 * (self.words.len() + implied_table) + self.partial.len() > MAX_FILE_BYTES
    }

    fn finish(mut self: Box<Self>) -> std::result::Result<LaidOut, Vec<Diagnostic>> {
        if self.table.is_none() && !self.markers.is_empty() {
            self.implied_table().map_err(|error| vec![error])?;
        }
        let references = std::mem::take(&mut self.references).into_iter();
        let failed = references.filter_map(|(at, how, target)| self.resolve(at, how, target).err());
        let errors: Vec<_> = failed.take(MAX_ERRORS).collect();
        if !errors.is_empty() {
            return Err(errors);
        }
        let bytes = self.words.iter().flat_map(|word| word.to_le_bytes()).chain(self.partial);
        Ok(LaidOut { bytes: bytes.collect(), ..LaidOut::default() })
    }
}

impl<'a> File<'a> {
    /// Reads `[TARGET, ...] [; bits N]`.
    fn table(&mut self, parser: &mut Parser<'_, 'a>) -> Result<()> {
        let at = self.words.len();
        self.words[2] = at as u32;
        self.words.push(0);
        let mut more = !parser.at_end() && !parser.peek().is(";");
        while more {
            if self.words[at] as usize == MAX_MARKERS {
                return Err(table_full(parser.peek()));
            }
            self.references.push((self.words.len(), Use::TableEntry, Target::read(parser)?));
            self.words.push(0);
            self.words[at] += 1;
            more = parser.eat(",");
        }
        if parser.eat(";") {
            parser.expect("bits")?;
            self.words[at] |= parser.number(0xFFFF)? << 16;
        }
        Ok(())
    }

    fn implied_table(&mut self) -> Result<()> {
        if let Some(&(_, marker)) = self.markers.get(MAX_MARKERS) {
            return Err(table_full(marker));
        }
        if let Some(bytes) = self.last_bytes.filter(|_| !self.partial.is_empty()) {
            let error = bytes.error("the marker table cannot follow a partial word");
            return Err(error.help(FILL));
        }
        self.words[2] = self.words.len() as u32;
        self.words.push(self.markers.len() as u32);
        self.words.extend(self.markers.iter().map(|&(position, _)| position));
        Ok(())
    }

    fn resolve(&mut self, at: usize, how: Use, target: Target<'_>) -> Result<()> {
        let label = if target.is_label { self.labels.find(target.token, "label")? } else { 0 };
        let offset = i64::from(label) + i64::from(target.bytes);
        if offset % 4 != 0 {
            let cause = format!("offset {offset} is not on a word boundary");
            return Err(target.token.error(cause).help("use a multiple of 4"));
        }
        let (position, word) = (offset / 4, self.words[at]);
        let past = position - at as i64 - 1;
        let (number, range, cause) = match how {
            Use::Distance => {
                let payload = if word >> 24 == 0 { 0 } else { 2 };
                (past - payload, -(1 << 23)..1 << 23, "a branch cannot reach this far")
            }
            Use::Count => (past, 0..256, "`over` must lead 0 to 255 words past the header"),
            Use::TableEntry => {
                let code = i64::from(FIRST_COMMAND.0 / 4)..self.words.len() as i64;
                (position, code, "a table entry must point at a word after the file's header")
            }
        };
        if !range.contains(&number) {
            return Err(target.token.error(cause));
        }
        self.words[at] = match how {
            Use::Distance => word | number as u32 & 0xFF_FFFF,
            Use::Count => word & !0xFF00 | (number as u32) << 8,
            Use::TableEntry => number as u32,
        };
        Ok(())
    }
}

fn table_full(entry: Token<'_>) -> Diagnostic {
    entry
        .error(format!("the marker table may have {MAX_MARKERS} entries"))
        .help("remove markers, or move some to another script")
}
