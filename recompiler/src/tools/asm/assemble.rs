//! From text to bytes: the first line, the definitions, and then each game's statements.

use super::assembly::NO_GRAMMAR;
use super::syntax::{Kind, Names, Parser, Result, Token, Trust, defined_kind, tokenize};
use super::{Assembler, Assembly, LaidOut, VERSION};
use crate::symbols::Symbols;
use crate::{Diagnostic, Game, Place, Severity};

/// The longest text accepted: room for the listing of the largest file.
pub const MAX_SOURCE_BYTES: usize = 512 << 20;

/// Reading stops after this many errors.
pub const MAX_ERRORS: usize = 20;

/// What a text stands for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Assembled {
    /// The game that the first line names.
    pub game: Game,
    /// The game's file. A release that stores it otherwise is converted when it is written.
    pub bytes: Vec<u8>,
    /// The release that the first line names, such as `dos`.
    pub release: Option<&'static str>,
    /// The first statements that would not do what they say, but that version 1 allows.
    pub warnings: Vec<Diagnostic>,
    /// In the order of the text.
    #[doc(hidden)]
    pub names: Vec<Declared>,
    /// In the order of the text.
    #[doc(hidden)]
    pub scripts: Vec<NamedScript>,
}

/// A line such as `flag lit = 7`.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Declared {
    pub name: String,
    pub kind: Kind,
    pub id: u32,
    pub place: Place,
}

/// A line such as `script pedlar`.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamedScript {
    pub name: String,
    /// What the game calls it.
    pub script: String,
    pub place: Place,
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

    fn finish(self: Box<Self>) -> std::result::Result<LaidOut, Vec<Diagnostic>> {
        Ok(LaidOut { bytes: self.0, ..LaidOut::default() })
    }
}

/// Assembles a text. The errors have a line and a column; the caller adds the file's name.
pub fn assemble(text: &str) -> std::result::Result<Assembled, Vec<Diagnostic>> {
    // `fs::read_to_string` leaves a byte order mark in.
    let text = evrecomp_common::read::decode(text.as_bytes());
    assemble_among(Game::ALL, &text.expect("a string is UTF-8"))
}

/// Like [`assemble`], for a text of one of these games.
pub fn assemble_among(
    games: &[Game],
    text: &str,
) -> std::result::Result<Assembled, Vec<Diagnostic>> {
    assemble_with_names(games, text, &mut |_| Symbols::default())
}

/// Like [`assemble_among`], for a text that may use its game's `symbols` without defining them.
pub fn assemble_with_names(
    games: &[Game],
    text: &str,
    symbols: &mut dyn FnMut(Game) -> Symbols,
) -> std::result::Result<Assembled, Vec<Diagnostic>> {
    if text.len() > MAX_SOURCE_BYTES {
        let cause = format!("a text may have {MAX_SOURCE_BYTES} bytes, not {}", text.len());
        return Err(vec![Diagnostic::error("too-large", cause)]);
    }
    let mut lines = text
        .lines()
        .flat_map(|line| line.split('\r'))
        .zip(1..)
        .map(|(line, number)| tokenize(line, number).map(|tokens| (line, tokens)))
        .filter(|line| !line.as_ref().is_ok_and(|(_, tokens)| tokens.len() == 1));
    let first = lines.next().map(|line| line.map(|(_, tokens)| tokens));
    let FirstLine { version, game, release, assembly } =
        first_line(first, games).map_err(|error| vec![error])?;
    let grammar = assembly.map_or(&*NO_GRAMMAR, |assembly| assembly.grammar());
    let mut assembler = match assembly {
        Some(assembly) => assembly.assembler(release).ok_or_else(|| vec![no_assembler(game)])?,
        None => Box::<Raw>::default(),
    };

    let mut names = Names::default();
    let define =
        |(_, line): (_, Vec<_>)| names.define(defined_kind(&line, grammar)?, &line, grammar).err();
    let mut errors: Vec<_> = lines.clone().flatten().filter_map(define).take(MAX_ERRORS).collect();
    names.borrow(&symbols(game), lines.clone().flatten().map(|line| line.1), grammar);
    let (mut warnings, most_errors) = (Vec::new(), errors.len() + MAX_ERRORS);
    for line in lines {
        let read = line.and_then(|(text, mut tokens)| {
            if defined_kind(&tokens, grammar).is_some() {
                return Ok(Vec::new());
            }
            let trust = Trust::of_line(text, &mut tokens, version);
            let mut parser = Parser::new(&tokens, grammar, &names);
            parser.trust = trust;
            assembler.statement(&mut parser)?;
            parser.finish()?;
            let error = parser.findings.iter().find(|found| found.severity == Severity::Error);
            error.cloned().map_or(Ok(parser.findings), Err)
        });
        match read {
            Ok(found) => warnings.extend(found.into_iter().take(MAX_ERRORS - warnings.len())),
            Err(error) => errors.push(error),
        }
        if errors.len() == most_errors || assembler.is_full() {
            break;
        }
    }
    let laid_out = if errors.is_empty() { assembler.finish() } else { Err(errors) };
    let LaidOut { bytes, mut scripts, warnings: more } = laid_out.map_err(first_by_place)?;
    scripts.sort_by_key(|script| script.place);
    let warnings = first_by_place([warnings, more].concat());
    Ok(Assembled { game, bytes, release, warnings, names: declared(&names), scripts })
}

/// The error for a game that has listings only.
pub fn no_assembler(game: Game) -> Diagnostic {
    Diagnostic::error("no-tool", format!("{game} has no assembler"))
        .help("`evrecomp show INPUT SCRIPT --as asm` lists a script")
}

fn first_by_place(mut findings: Vec<Diagnostic>) -> Vec<Diagnostic> {
    findings.sort_by_key(|finding| finding.place);
    findings.dedup();
    findings.truncate(MAX_ERRORS);
    findings
}

fn declared(names: &Names<'_>) -> Vec<Declared> {
    let mut declared = Vec::from_iter(names.all().map(|known| Declared {
        name: known.name.name().to_owned(),
        kind: known.kind,
        id: known.id,
        place: known.name.place(),
    }));
    declared.sort_by_key(|name| name.place);
    declared
}

struct FirstLine {
    version: u32,
    game: Game,
    release: Option<&'static str>,
    /// `None` for a `raw` text.
    assembly: Option<&'static dyn Assembly>,
}

/// Reads `evasm VERSION GAME [raw | RELEASE]`.
fn first_line(line: Option<Result<Vec<Token<'_>>>>, games: &[Game]) -> Result<FirstLine> {
    let with_text = games.iter().filter(|game| game.tool::<dyn Assembly>().is_ok());
    let forms = Vec::from_iter(with_text.map(|game| format!("`evasm {VERSION} {}`", game.id())));
    let help = format!("begin with {}", forms.join(" or "));
    let Some(line) = line.transpose()? else {
        let place = Place::Text { line: 1, column: 1 };
        return Err(Diagnostic::error("assembly", "the text is empty").at(place).help(help));
    };
    let names = Names::default();
    let mut parser = Parser::new(&line, &NO_GRAMMAR, &names);
    parser.expect("evasm").map_err(|error| error.help(&help))?;
    let written = parser.peek();
    let version = parser.integer(1, u32::MAX.into()).ok_or_else(|| parser.error().help(&help))?;
    if version > VERSION.into() {
        let cause = format!("this is version {version} of the format; {VERSION} is the last known");
        return Err(written.error(cause).help("use a newer evrecomp"));
    }
    let game = *games.iter().find(|game| parser.eat(game.id())).ok_or_else(|| parser.error())?;
    let assembly = (!parser.eat("raw")).then(|| game.tool::<dyn Assembly>()).transpose()?;
    let release = assembly.and_then(|it| it.releases().iter().copied().find(|it| parser.eat(it)));
    parser.finish()?;
    Ok(FirstLine { version: version as u32, game, release, assembly })
}
