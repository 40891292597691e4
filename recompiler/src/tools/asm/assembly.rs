//! What a game does to have its bytecode as text.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use evrecomp_runtime::Offset;

use super::syntax::{Grammar, Parser, Printer};
use super::{Assembled, NamedScript, byte_lines, label};
use crate::game::Source;
use crate::symbols::GameNames;
use crate::{Diagnostic, Error, Tool};

/// The largest file that is disassembled.
const MAX_FILE_BYTES: u64 = 16 << 20;

pub(super) static NO_GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(&[], &[]));

/// A game's bytecode as text.
///
/// [`disassemble`](Self::disassemble) alone gives the listings of `show`, `verify` and the report.
/// With an [`assembler`](Self::assembler), `asm` and `disasm` work too, and `.evasm` files are
/// inputs. Shared code sees to the first line, comments, names, `raw` files and errors.
pub trait Assembly: Sync {
    /// The lines of a whole file, which must assemble to exactly these bytes if there is an
    /// assembler. `None` if they lack the game's structure; they are then listed as `byte` lines.
    fn disassemble(&self, bytes: &[u8], printer: &mut Printer<'_>) -> Option<Vec<Line>>;

    /// The lines of one source. Only a game whose sources are parts of a file needs its own.
    fn listing(&self, source: &Source, printer: &mut Printer<'_>) -> Vec<Line> {
        let bytes = &source.bytes;
        self.disassemble(bytes, printer).unwrap_or_else(|| byte_lines("byte", 0, bytes))
    }

    /// What `diff` compares in place of a line that has a number which moves with any edit.
    fn gist(&self, _line: &str) -> Option<String> {
        None
    }

    /// The rules by which the [`Parser`] reads bits and the [`Printer`] prints them.
    fn grammar(&self) -> &'static Grammar {
        &NO_GRAMMAR
    }

    /// Begins a text, whose first line may have named one of the [`releases`](Self::releases).
    fn assembler<'a>(&self, _release: Option<&str>) -> Option<Box<dyn Assembler<'a> + 'a>> {
        None
    }

    /// The words that may follow the game's id in the first line.
    fn releases(&self) -> &'static [&'static str] {
        &[]
    }

    /// What `disasm` lists for this file or folder, or `None` if it is not this game's. If `chosen`,
    /// no other game is in question, so a damaged file is taken too.
    fn open(&self, input: &Path, chosen: bool) -> Result<Option<Binary>, Error> {
        if chosen { Binary::read(input) } else { Ok(None) }
    }

    /// The names in the game's files that lie with one that `disasm` lists, and warnings about them.
    fn names_beside(&self, _file: &Path) -> (GameNames, Vec<PathBuf>, Vec<Diagnostic>) {
        Default::default()
    }

    /// The files that `asm` writes when it is told to write to `output`.
    fn files(&self, text: &Assembled, output: &Path) -> Result<Vec<(PathBuf, Vec<u8>)>, Error> {
        Ok(vec![(output.into(), text.bytes.clone())])
    }
}

impl Tool for dyn Assembly {
    const NAME: &'static str = "assembly text";
}

/// Collects the statements of one text, and lays them out.
pub trait Assembler<'a> {
    /// Reads one line, other than a blank one or the definition of a name.
    fn statement(&mut self, parser: &mut Parser<'_, 'a>) -> Result<(), Diagnostic>;

    /// Resolves labels. It is not called if a statement has failed.
    fn finish(self: Box<Self>) -> Result<LaidOut, Vec<Diagnostic>>;

    /// Whether a limit has been passed, so that reading on would only repeat the error.
    fn is_full(&self) -> bool {
        false
    }
}

/// What an [`Assembler`] has made.
#[derive(Default)]
pub struct LaidOut {
    /// The file.
    pub bytes: Vec<u8>,
    /// The names that the text gives to scripts, which the configuration must agree with.
    pub scripts: Vec<NamedScript>,
    /// Each with its line and column.
    pub warnings: Vec<Diagnostic>,
}

/// What one text stands for, as `disasm` has found it.
pub struct Binary {
    /// As [`Assembly::disassemble`] takes them.
    pub bytes: Vec<u8>,
    /// One of the game's [`releases`](Assembly::releases).
    pub release: Option<&'static str>,
    /// The files that were read, which no output may replace.
    pub read: Vec<PathBuf>,
}

impl Binary {
    /// A file as it is. `None` for a folder.
    pub fn read(path: &Path) -> Result<Option<Binary>, Error> {
        let bytes = (!path.is_dir()).then(|| evrecomp_common::read::bytes(path, MAX_FILE_BYTES));
        let bytes = bytes.transpose().map_err(Error::io(path))?;
        Ok(bytes.map(|bytes| Binary { bytes, release: None, read: vec![path.into()] }))
    }
}

/// One line of a listing. It holds no control characters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    /// Where its bytes are in the source. `None` for a label, a heading or a blank.
    pub offset: Option<Offset>,
    /// What it stands for.
    pub kind: LineKind,
    /// With its indentation.
    pub text: String,
}

/// What a [`Line`] stands for, so that no tool has to read its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineKind {
    /// Code. It is reported as dead if nothing reaches it.
    Command,
    /// Bytes that need not run, such as a table, or a remark about some.
    Data,
    /// The name of this offset.
    Label(Offset),
    /// A heading or a blank.
    Other,
}

impl Line {
    /// A heading or a blank.
    pub fn plain(text: impl Into<String>) -> Line {
        Line { offset: None, kind: LineKind::Other, text: text.into() }
    }

    /// A command.
    pub fn at(offset: usize, text: impl AsRef<str>) -> Line {
        let text = format!("    {}", text.as_ref());
        Line { offset: Some(Offset(offset as i32)), kind: LineKind::Command, text }
    }

    /// Data, or a remark.
    pub fn data(offset: usize, text: impl AsRef<str>) -> Line {
        Line { kind: LineKind::Data, ..Line::at(offset, text) }
    }

    /// The line that defines the [`label`] of an offset.
    pub fn label(offset: usize) -> Line {
        Line { kind: LineKind::Label(Offset(offset as i32)), ..Line::plain(label(offset) + ":") }
    }
}

/// With its offset in a comment.
impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.offset {
            Some(offset) => write!(f, "{:<63} # {offset}", self.text),
            None => f.write_str(&self.text),
        }
    }
}
