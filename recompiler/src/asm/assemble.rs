//! From text to bytes: the first line, the definitions, and then each game's statements.

use super::syntax::{Grammar, Names, Parser, Result, Token, defined_kind, tokenize};
use super::{VERSION, evd, mm2};
use crate::{Diagnostic, Game, Place};

/// The longest text accepted: room for the listing of the largest EVD file.
pub const MAX_SOURCE_BYTES: usize = 512 << 20;

/// Reading stops after this many errors.
pub const MAX_ERRORS: usize = 20;

/// What a text stands for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Assembled {
    /// The game that the first line names.
    pub game: Game,
    /// One EVD file, or a whole Amiga `event.dat`.
    pub bytes: Vec<u8>,
}

/// Collects one game's statements and lays them out.
pub trait Assembler<'a> {
    fn statement(&mut self, parser: &mut Parser<'_, 'a>) -> Result<()>;
    fn finish(self: Box<Self>) -> std::result::Result<Vec<u8>, Vec<Diagnostic>>;
}

/// A file with no structure that the game could load: only `byte` lines.
#[derive(Default)]
struct Raw(Vec<u8>);

impl<'a> Assembler<'a> for Raw {
    fn statement(&mut self, parser: &mut Parser<'_, 'a>) -> Result<()> {
        parser.expect("byte")?;
        self.0.extend(parser.bytes()?);
        Ok(())
    }

    fn finish(self: Box<Self>) -> std::result::Result<Vec<u8>, Vec<Diagnostic>> {
        Ok(self.0)
    }
}

/// Assembles a text. The errors have a line and a column; the caller adds the file's name.
pub fn assemble(text: &str) -> std::result::Result<Assembled, Vec<Diagnostic>> {
    if text.len() > MAX_SOURCE_BYTES {
        let cause = format!("a text may have {MAX_SOURCE_BYTES} bytes, not {}", text.len());
        return Err(vec![Diagnostic::error("too-large", cause)]);
    }
    let mut lines = (text.trim_start_matches('\u{feff}').lines())
        .flat_map(|line| line.split('\r'))
        .zip(1..)
        .map(|(line, number)| tokenize(line, number))
        .filter(|line| !line.as_ref().is_ok_and(|tokens| tokens.len() == 1));
    let (game, raw) = first_line(lines.next()).map_err(|error| vec![error])?;
    let (grammar, mut assembler): (&Grammar, Box<dyn Assembler<'_>>) = match game {
        _ if raw => (&evd::GRAMMAR, Box::<Raw>::default()),
        Game::Evd => (&evd::GRAMMAR, Box::<evd::File<'_>>::default()),
        Game::Mm2 => (&mm2::GRAMMAR, Box::<mm2::File<'_>>::default()),
    };

    let mut names = Names::default();
    let define = |line: Vec<_>| names.define(defined_kind(&line)?, &line, grammar).err();
    let mut errors: Vec<_> = lines.clone().flatten().filter_map(define).take(MAX_ERRORS).collect();
    let mut read = |line: Result<Vec<_>>| {
        let line = line?;
        if defined_kind(&line).is_some() {
            return Ok(());
        }
        let mut parser = Parser::new(&line, grammar, &names);
        assembler.statement(&mut parser)?;
        parser.finish()
    };
    errors.extend(lines.filter_map(|line| read(line).err()).take(MAX_ERRORS));
    let laid_out = if errors.is_empty() { assembler.finish() } else { Err(errors) };
    laid_out.map(|bytes| Assembled { game, bytes }).map_err(|mut errors| {
        errors.sort_by_key(|error| error.place);
        errors.truncate(MAX_ERRORS);
        errors
    })
}

/// Reads `evasm VERSION GAME [raw]`.
fn first_line(line: Option<Result<Vec<Token<'_>>>>) -> Result<(Game, bool)> {
    let help = format!("begin with `evasm {VERSION} evd` or `evasm {VERSION} mm2`");
    let Some(line) = line.transpose()? else {
        let place = Place::Text { line: 1, column: 1 };
        return Err(Diagnostic::error("assembly", "the text is empty").at(place).help(help));
    };
    let names = Names::default();
    let mut parser = Parser::new(&line, &evd::GRAMMAR, &names);
    parser.expect("evasm").map_err(|error| error.help(&help))?;
    let written = parser.peek();
    let version = parser.integer(1, u32::MAX.into()).ok_or_else(|| parser.error().help(&help))?;
    if version > VERSION.into() {
        let cause = format!("this is version {version} of the format; {VERSION} is the last known");
        return Err(written.error(cause).help("use a newer evrecomp"));
    }
    let game = [Game::Evd, Game::Mm2].into_iter().find(|game| parser.eat(game.id()));
    let game = game.ok_or_else(|| parser.error())?;
    let raw = parser.eat("raw");
    parser.finish()?;
    Ok((game, raw))
}
