//! From text to bytes: the first line, the definitions, and then each game's statements.

use evrecomp_runtime::mm2::RecordId;

use super::VERSION;
use super::syntax::{Grammar, Kind, Names, Parser, Result, Token, Trust, defined_kind, tokenize};
use crate::games::evd::asm as evd;
use crate::games::mm2::asm as mm2;
use crate::games::mm2::input::dos::Half;
use crate::{Diagnostic, Game, Place, Severity};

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
    /// One EVD file, or a whole `event.dat` as the Amiga has it, also where the text is for DOS.
    pub bytes: Vec<u8>,
    /// Whether the first line says that the records are those of the DOS release.
    pub dos: bool,
    /// The first statements that would not do what they say, but that version 1 allows.
    pub warnings: Vec<Diagnostic>,
    /// In the order of the text.
    #[doc(hidden)]
    pub names: Vec<Declared>,
    /// In the order of the text.
    #[doc(hidden)]
    pub scripts: Vec<NamedScript>,
}

impl Assembled {
    /// The names and bytes of `EVENTSI.DAT` and `EVENTSO.DAT`, if the text is for DOS.
    pub fn dos_files(&self) -> Option<[(&'static str, Vec<u8>); 2]> {
        let file = |half: Half| (half.file_name(), mm2::dos::pack(&self.bytes, half));
        self.dos.then(|| Half::BOTH.map(file))
    }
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
    pub record: RecordId,
    pub number: usize,
    pub place: Place,
}

#[derive(Default)]
pub struct LaidOut {
    pub bytes: Vec<u8>,
    pub scripts: Vec<NamedScript>,
    pub warnings: Vec<Diagnostic>,
}

/// Collects one game's statements and lays them out.
pub trait Assembler<'a> {
    fn statement(&mut self, parser: &mut Parser<'_, 'a>) -> Result<()>;
    fn finish(self: Box<Self>) -> std::result::Result<LaidOut, Vec<Diagnostic>>;

    /// Whether a limit has been passed, so that reading on would only repeat the error.
    fn is_full(&self) -> bool {
        false
    }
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
    if text.len() > MAX_SOURCE_BYTES {
        let cause = format!("a text may have {MAX_SOURCE_BYTES} bytes, not {}", text.len());
        return Err(vec![Diagnostic::error("too-large", cause)]);
    }
    let mut lines = (text.trim_start_matches('\u{feff}').lines())
        .flat_map(|line| line.split('\r'))
        .zip(1..)
        .map(|(line, number)| tokenize(line, number).map(|tokens| (line, tokens)))
        .filter(|line| !line.as_ref().is_ok_and(|(_, tokens)| tokens.len() == 1));
    let first = lines.next().map(|line| line.map(|(_, tokens)| tokens));
    let FirstLine { version, game, raw, dos } = first_line(first).map_err(|error| vec![error])?;
    let (grammar, mut assembler): (&Grammar, Box<dyn Assembler<'_>>) = match game {
        _ if raw => (&evd::GRAMMAR, Box::<Raw>::default()),
        Game::Evd => (&evd::GRAMMAR, Box::<evd::File<'_>>::default()),
        Game::Mm2 => (&mm2::GRAMMAR, Box::new(mm2::File::new(dos))),
    };

    let mut names = Names::default();
    let define = |(_, line): (_, Vec<_>)| names.define(defined_kind(&line)?, &line, grammar).err();
    let mut errors: Vec<_> = lines.clone().flatten().filter_map(define).take(MAX_ERRORS).collect();
    let (mut warnings, most_errors) = (Vec::new(), errors.len() + MAX_ERRORS);
    for line in lines {
        let read = line.and_then(|(text, mut tokens)| {
            if defined_kind(&tokens).is_some() {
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
    Ok(Assembled { game, bytes, dos, warnings, names: declared(&names), scripts })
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
    raw: bool,
    dos: bool,
}

/// Reads `evasm VERSION GAME [raw | dos]`.
fn first_line(line: Option<Result<Vec<Token<'_>>>>) -> Result<FirstLine> {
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
    let dos = game == Game::Mm2 && !raw && parser.eat("dos");
    parser.finish()?;
    Ok(FirstLine { version: version as u32, game, raw, dos })
}
