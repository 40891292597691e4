//! The assembly of Might and Magic II's `event.dat`.

mod assemble;
mod disassemble;
mod dos;
mod doubts;
mod files;
mod grammar;
mod list_record;
mod numbering;
mod record;

use std::path::{Path, PathBuf};

use evrecomp_runtime::mm2::{RecordId, Release};
use grammar::GRAMMAR;

use super::decode::{END_MARK, Spec, skip_length};
use crate::input::Source;
use crate::symbols::GameNames;
use crate::tools::asm::syntax::{Grammar, Printer};
use crate::tools::asm::{Assembled, Assembler, Assembly, Binary, Line};
use crate::{Diagnostic, Error};

/// A text stands for an `event.dat`, which for DOS is packed into the pair when it is written.
pub struct Text;

impl Assembly for Text {
    fn disassemble(&self, bytes: &[u8], printer: &mut Printer<'_>) -> Option<Vec<Line>> {
        disassemble::disassemble(bytes, printer)
    }

    fn listing(&self, source: &Source, printer: &mut Printer<'_>) -> Vec<Line> {
        let id = RecordId::all().find(|id| id.to_string() == source.name).unwrap_or_default();
        list_record::list_record(id, &source.bytes, &|_, _| true, printer)
    }

    /// Leaves out the number before a text.
    fn gist(&self, line: &str) -> Option<String> {
        let (words, text) = line.split_once(" \"")?;
        Some(format!("{} \"{text}", words.trim_end_matches(|c: char| c.is_ascii_digit())))
    }

    fn grammar(&self) -> &'static Grammar {
        &GRAMMAR
    }

    fn assembler<'a>(&self, release: Option<&str>) -> Option<Box<dyn Assembler<'a> + 'a>> {
        Some(Box::new(assemble::File::new(Release::named(release))))
    }

    fn releases(&self) -> &'static [&'static str] {
        &[Release::DOS_WORD]
    }

    fn open(&self, input: &Path, chosen: bool) -> Result<Option<Binary>, Error> {
        files::open(input, chosen)
    }

    fn names_beside(&self, file: &Path) -> (GameNames, Vec<PathBuf>, Vec<Diagnostic>) {
        super::input::names::read_beside(file)
    }

    fn files(&self, text: &Assembled, output: &Path) -> Result<Vec<(PathBuf, Vec<u8>)>, Error> {
        Ok(files::outputs(text, output)?)
    }
}

/// The size of the directory at the start of the file.
const DIRECTORY_BYTES: usize = 6 * RecordId::COUNT as usize;

/// What `\n` stands for in a string.
const LINE_BREAK: u8 = b'@';

/// What a record holds if the text leaves it out: no trigger, one empty script and no string.
fn empty_record(id: RecordId) -> &'static [u8] {
    if id.is_overlay() { &[3, 0, END_MARK] } else { &[0, 0, 0, 3, 0, END_MARK] }
}

/// The name by which listings, movies and reports know a script.
fn script_name(id: RecordId, number: impl Into<usize>) -> String {
    format!("{id}_{:02}", number.into())
}

/// The reverse of [`script_name`].
fn script_named(name: &str) -> Option<(RecordId, usize)> {
    let name = name.trim_matches('`').to_ascii_lowercase();
    let mut numbers = name.rsplit('_');
    let (number, id) = (numbers.next()?.parse::<u16>().ok()?, numbers.next()?.parse().ok()?);
    (script_name(RecordId(id), number) == name).then_some((RecordId(id), number.into()))
}

/// Whether the game's table of lengths is right for this opcode, so that a skip can pass it.
fn can_be_skipped(opcode: u8) -> bool {
    skip_length(opcode) == Some(Spec::length_of(opcode))
}
