//! Reads a movie's header, then one statement at a time.

use std::io::{BufRead, Read};

use evrecomp_runtime::save::MAGIC;

use super::Statement;
use super::header::{Header, SETTINGS, game_line, read_version};
use crate::expr::{Meaning, Names, Scanner, SyntaxError};
use crate::{AnyGame, Error};

const MAX_LINE_BYTES: u64 = 64 << 10;

/// Bounds the memory that `name` lines can take.
const MAX_NAMES: u32 = 100_000;

pub struct Reader<'a> {
    source: Box<dyn BufRead + 'a>,
    game: AnyGame,
    /// The symbols, and the names that the movie has defined so far.
    pub names: Names,
    defined: u32,
    pub header: Header,
    /// The current line, and whether it is yet to be used.
    text: String,
    unused: bool,
    pub line: u64,
}

impl<'a> Reader<'a> {
    /// Reads the header, and checks that the movie is for `game`.
    pub fn open(source: impl BufRead + 'a, game: &AnyGame, names: Names) -> Result<Self, Error> {
        let mut reader = Reader {
            source: Box::new(source),
            game: game.clone(),
            names,
            defined: 0,
            header: Header::default(),
            text: String::new(),
            unused: false,
            line: 0,
        };
        reader.next_line()?;
        let version = read_version(&mut Scanner::new(&reader.text));
        reader.header.version = version.map_err(|error| reader.locate(error))?;
        while reader.next_line()? {
            let mut scanner = Scanner::new(&reader.text);
            let Some(setting) = scanner.choose(SETTINGS) else {
                reader.unused = true;
                break;
            };
            let read = reader.header.read(setting, &mut scanner, game, reader.line);
            read.map_err(|error| reader.locate(error))?;
        }
        if !reader.header.has_game {
            let line = game_line(game);
            return Err(reader.error(format!("the header lacks its game; add `{line}` as line 2")));
        }
        Ok(reader)
    }

    pub fn next_statement(&mut self) -> Result<Option<Statement>, Error> {
        if !std::mem::take(&mut self.unused) && !self.next_line()? {
            return Ok(None);
        }
        let mut scanner = Scanner::new(&self.text);
        Statement::read(&mut scanner, &self.game, &self.names).map(Some).map_err(|error| {
            match Scanner::new(&self.text).choose(SETTINGS) {
                Some(_) => self.error("this belongs in the header, above the first statement"),
                None => self.locate(error),
            }
        })
    }

    /// An error about the current line as a whole.
    pub fn error(&self, cause: impl Into<String>) -> Error {
        self.locate(Scanner::new(&self.text).error(cause))
    }

    fn locate(&self, error: SyntaxError) -> Error {
        Error::Movie { line: self.line.max(1), error }
    }

    /// Goes to the next line that is not blank, a comment or a `name`. False at the end.
    fn next_line(&mut self) -> Result<bool, Error> {
        loop {
            let mut bytes = std::mem::take(&mut self.text).into_bytes();
            bytes.clear();
            if (&mut self.source).take(MAX_LINE_BYTES + 1).read_until(b'\n', &mut bytes)? == 0 {
                return Ok(false);
            }
            self.line += 1;
            if let Some(cause) = fault_in_line(&bytes) {
                return Err(self.error(cause));
            }
            // A comment may be in any encoding.
            self.text = String::from_utf8(bytes)
                .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned());
            if self.text.starts_with('\u{feff}') {
                self.text.remove(0);
            }
            let mut scanner = Scanner::new(&self.text);
            if scanner.eat_word("name") {
                self.defined += 1;
                if self.defined > MAX_NAMES {
                    return Err(self.error(format!("a movie may define {MAX_NAMES} names")));
                }
                read_name(&mut scanner, &mut self.names).map_err(|error| self.locate(error))?;
            } else if !scanner.is_done() {
                return Ok(true);
            }
        }
    }
}

fn fault_in_line(bytes: &[u8]) -> Option<&'static str> {
    Some(match bytes {
        _ if bytes.starts_with(MAGIC) => "this is a save state, not a movie",
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => "the movie is in UTF-16; save it as UTF-8",
        _ if bytes.contains(&0) => "the file is not UTF-8 text; if it is a movie, save it as UTF-8",
        _ if bytes.trim_ascii_end().contains(&b'\r') => {
            "lines end in CR alone; save the movie with LF or CRLF line ends"
        }
        _ if bytes.len() as u64 > MAX_LINE_BYTES => "a line may have 64 KiB",
        _ => return None,
    })
}

fn read_name(scanner: &mut Scanner<'_>, names: &mut Names) -> Result<(), SyntaxError> {
    let start = *scanner;
    let name = scanner.word().filter(|_| !start.at_number());
    let name = name.ok_or_else(|| start.expected("a name"))?;
    if names.families.iter().any(|family| name.eq_ignore_ascii_case(family.name)) {
        return Err(start.error("a place already has this name; choose another"));
    }
    if !scanner.eat("=") {
        return Err(scanner.expected("`=`"));
    }
    let meaning = match scanner.eat_word("script") {
        true => Meaning::Script(scanner.text("a script's name")?),
        false => names.term(scanner)?,
    };
    names.define(name, meaning);
    scanner.finish()
}
