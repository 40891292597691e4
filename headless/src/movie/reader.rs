//! Reads a movie's header, then one statement at a time.

use std::io::{BufRead, BufReader, Read};

use super::header::{Header, Setting, game_line, read_version};
use super::{Statement, Unreadable, read_line};
use crate::expr::{Definition, Meaning, Names, Scanner, SyntaxError};
use crate::{AnyGame, Error};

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
    pub fn open(source: impl Read + 'a, game: &AnyGame, names: Names) -> Result<Self, Error> {
        let mut reader = Reader::open_for_mod(source, game, names)?;
        reader
            .header
            .foreign
            .take()
            .map_or(Ok(reader), |(line, error)| Err(Error::Movie { line, error }))
    }

    /// The same, but the movie may have been made with other scripts of the game.
    pub fn open_for_mod(
        source: impl Read + 'a,
        game: &AnyGame,
        names: Names,
    ) -> Result<Self, Error> {
        let mut reader = Reader {
            source: Box::new(BufReader::new(evrecomp_common::read::utf8(source))),
            game: game.clone(),
            names: Names { places_win: true, ..names },
            defined: 0,
            header: Header::default(),
            text: String::new(),
            unused: false,
            line: 0,
        };
        reader.next_line()?;
        let version = read_version(&mut Scanner::new(&reader.text));
        reader.header.version = version.map_err(|error| reader.locate(error))?;
        reader.names.version = Some(reader.header.version);
        while reader.next_line()? {
            let mut scanner = Scanner::new(&reader.text);
            let Some(setting) = Setting::read(&mut scanner, game) else {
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
            match Setting::read(&mut Scanner::new(&self.text), &self.game) {
                Some(_) => self.error("this belongs in the header, above the first statement"),
                None => self.locate(error),
            }
        })
    }

    /// The names so far, for text that is no part of the movie.
    pub fn typed_names(&self) -> Names {
        Names { places_win: false, ..self.names.clone() }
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
            let read = read_line(&mut self.source, &mut self.text);
            self.line += u64::from(!matches!(read, Ok(false)));
            match read {
                Ok(true) => {}
                Ok(false) => return Ok(false),
                Err(Unreadable::Text(cause)) => return Err(self.error(cause)),
                Err(Unreadable::Io(error)) => return Err(error.into()),
            }
            let mut scanner = Scanner::new(&self.text);
            if scanner.eat_word("name") {
                self.defined += 1;
                if self.defined > MAX_NAMES {
                    return Err(self.error(format!("a movie may define {MAX_NAMES} names")));
                }
                read_name(&mut scanner, &mut self.names, self.line)
                    .map_err(|error| self.locate(error))?;
            } else if !scanner.is_done() {
                return Ok(true);
            }
        }
    }
}

fn read_name(scanner: &mut Scanner<'_>, names: &mut Names, line: u64) -> Result<(), SyntaxError> {
    let start = *scanner;
    let name = scanner.word().filter(|_| !start.at_number());
    let name = name.ok_or_else(|| start.expected("a name"))?;
    if names.family(name).is_some_and(|family| family.required == 0) {
        return Err(start.error("a place already has this name; choose another"));
    }
    if !scanner.eat("=") {
        return Err(scanner.expected("`=`"));
    }
    let meaning = match scanner.eat_word("script") {
        true => Meaning::Script(scanner.text("a script's name")?),
        false => names.term(scanner)?,
    };
    names.symbols.define(name, Definition { meaning, source: format!("the movie's line {line}") });
    scanner.finish()
}
