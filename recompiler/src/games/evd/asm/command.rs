//! Reads one EVD command: `[if CONDITION] COMMAND [; MODIFIER]...`.

use evrecomp_runtime::evd::{Opcode, shift_jis};

use super::doubts;
use super::operands::{self, Spelling};
use crate::tools::asm::syntax::{Kind, Parser, Result, Token, TokenKind};

pub const KEEP_GOING: u32 = 1 << 31;

/// A label and the bytes past it, or an offset in the file.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub token: Token<'a>,
    pub is_label: bool,
    pub bytes: i32,
}

#[derive(Default)]
pub struct Command<'a> {
    /// Without the distance and the count that `goto` and `over` give.
    pub words: Vec<u32>,
    pub goto: Option<Target<'a>>,
    /// Where the header says that the next command is.
    pub over: Option<Target<'a>>,
    /// A marker that goes into the table, unless the text has its own.
    pub listed: bool,
}

impl<'a> Target<'a> {
    pub fn read(parser: &mut Parser<'_, 'a>) -> Result<Self> {
        let token = parser.peek();
        let found = parser.rule("target")?;
        Ok(Target { token, is_label: found.link.is_some(), bytes: found.bits as i32 })
    }
}

/// Whether a command of the grammar has keep-going clear unless the text says `continue`.
pub fn yields_by_default(header: u32) -> bool {
    let [opcode, _, arg, _] = header.to_le_bytes();
    match Opcode(opcode) {
        Opcode::END | Opcode::NOP => true,
        Opcode::TRIGGER => arg >> 6 < 2,
        _ => false,
    }
}

/// The name of an opcode when its operands are plain words. Keywords keep their own meaning.
pub fn plain_name(opcode: Opcode) -> Option<&'static str> {
    use Opcode as O;
    let keyword = matches!(opcode, O::END | O::CHAIN | O::START | O::STOP | O::SEEK | O::MARKER);
    opcode.name().filter(|_| !keyword)
}

pub fn read<'a>(parser: &mut Parser<'_, 'a>) -> Result<Command<'a>> {
    let (mut command, start) = (Command::default(), parser.peek());
    let condition = parser.eat("if").then(|| condition(parser)).transpose()?;
    let first = parser.peek();
    let mut is_plain = false;
    if parser.eat("goto") {
        command.goto = Some(Target::read(parser)?);
        command.words = vec![u32::from(Opcode::BRANCH.0) | 1 << 8, 0];
    } else if let Some(found) = parser.try_rule("command") {
        let [opcode, count, ..] = found.bits.to_le_bytes();
        command.listed = Opcode(opcode) == Opcode::MARKER;
        let count = if command.listed { 0 } else { count };
        command.words = (0..=count).map(|i| (found.bits >> (32 * i)) as u32).collect();
    } else {
        (command.words, is_plain) = (plain(parser)?, true);
    }
    if let Some(condition) = condition
        && (is_plain || !add_condition(&mut command.words, condition))
    {
        return Err(first
            .error("only `goto`, `end`, `start`, `chain` and `stop` can follow a condition")
            .help("jump over this command with the opposite condition"));
    }
    if is_plain || !yields_by_default(command.words[0]) {
        command.words[0] |= KEEP_GOING;
    }
    let mut given: Vec<Token<'_>> = Vec::new();
    while parser.eat(";") {
        let word = parser.peek();
        modifier(parser, &mut command)?;
        let is_about_yielding = |word: &Token<'_>| word.is("yield") || word.is("continue");
        let clashes = |other: &&Token<'_>| {
            other.is(word.text) || is_about_yielding(other) && is_about_yielding(&word)
        };
        if let Some(other) = given.iter().find(clashes) {
            let cause = format!("this would undo the `{}` before it", other.text);
            return Err(word.error(cause).help("keep one of the two"));
        }
        given.push(word);
    }
    let [opcode, count, arg, _] = command.words[0].to_le_bytes();
    // With `over`, an engine command's operands go on in the following lines.
    if command.over.is_none() || !Opcode(opcode).is_engine() {
        let carries_text =
            parser.has_string() && operands::are_too_many(Opcode(opcode), arg, count.into());
        let doubt = doubts::of_command(&command.words);
        parser.doubt(start, doubt.map(|doubt| doubt.allowed_in_version_1(carries_text)));
    }
    Ok(command)
}

fn condition(parser: &mut Parser<'_, '_>) -> Result<(u8, [u32; 2])> {
    let first = parser.peek();
    let bits = parser.rule("condition")?.bits;
    match (bits >> 64) as u8 {
        0 => Err(first.error("the condition byte 0 means no condition").help("remove the `if`")),
        byte => Ok((byte, [bits as u32, (bits >> 32) as u32])),
    }
}

/// False if the command cannot have one.
fn add_condition(words: &mut Vec<u32>, (byte, payload): (u8, [u32; 2])) -> bool {
    let payload_at = match Opcode(words[0] as u8) {
        Opcode::END => {
            words[0] = u32::from_le_bytes([Opcode::END_IF.0, 0, byte, 0]);
            1
        }
        Opcode::BRANCH | Opcode::CHAIN | Opcode::START | Opcode::STOP => {
            words[1] |= u32::from(byte) << 24;
            2
        }
        _ => return false,
    };
    words.splice(payload_at..payload_at, payload);
    words[0] += 2 << 8;
    true
}

/// Reads `NAME[(ARG)] WORD, ...`.
fn plain(parser: &mut Parser<'_, '_>) -> Result<Vec<u32>> {
    let name = parser.peek();
    let numbered = || {
        let digits = name.text.split_at_checked(3).filter(|(op, _)| op.eq_ignore_ascii_case("op_"));
        u8::from_str_radix(digits?.1, 16).ok().map(Opcode)
    };
    let named = Opcode::from_name(name.text).filter(|&opcode| plain_name(opcode).is_some());
    let Some(opcode) = named.or_else(numbered) else {
        return Err(parser.error_among((0..=u8::MAX).map(Opcode).filter_map(plain_name)));
    };
    parser.word();
    let mut arg = 0;
    if parser.eat("(") {
        arg = parser.number(0xFF)? as u8;
        parser.expect(")")?;
    }
    let bare = parser.at_end() || parser.peek().is(";");
    let check = |parser: &mut Parser<'_, '_>, index| {
        let doubt = spelling(parser).and_then(|is| operands::misplaced(opcode, arg, index, is));
        parser.doubt(parser.peek(), doubt);
    };
    let operands = if bare { Vec::new() } else { checked_words(parser, check)? };
    let most = if opcode >= Opcode::MARKER { 0 } else { 255 };
    if operands.len() > most {
        let cause = format!("this command can have {most} operand words, not {}", operands.len());
        return Err(name.error(cause).help("remove the others, or shorten its string"));
    }
    let header = u32::from_le_bytes([opcode.0, operands.len() as u8, arg, 0]);
    Ok([header].into_iter().chain(operands).collect())
}

fn spelling(parser: &mut Parser<'_, '_>) -> Option<Spelling> {
    match parser.peek().kind {
        TokenKind::String => Some(Spelling::String),
        TokenKind::Word => Some(Spelling::Name(match parser.defined_kind() {
            Some(kind) => kind,
            None if parser.is_at("value") => Kind::Value,
            None => Kind::Character,
        })),
        _ => None,
    }
}

/// Words between commas. A string is closed by a zero byte and padded to whole words.
pub fn words(parser: &mut Parser<'_, '_>) -> Result<Vec<u32>> {
    checked_words(parser, |_, _| {})
}

/// `check` is called before each operand, with the count of words so far.
fn checked_words(
    parser: &mut Parser<'_, '_>,
    check: impl Fn(&mut Parser<'_, '_>, usize),
) -> Result<Vec<u32>> {
    let mut words = Vec::new();
    loop {
        check(parser, words.len());
        if let Some(string) = parser.string() {
            let mut bytes = string.encoded(b'\n', letter_bytes)?;
            bytes.resize((bytes.len() + 1).next_multiple_of(4), 0);
            words.extend(bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)));
        } else {
            words.push(parser.rule("word")?.bits as u32);
        }
        if !parser.eat(",") {
            return Ok(words);
        }
    }
}

fn letter_bytes(letter: char, at: Token<'_>) -> Result<Vec<u8>> {
    // Keyboards and systems differ in which of two look-alikes they give.
    let usual = match letter {
        '\u{301c}' => '\u{ff5e}',
        '\u{2212}' => '\u{ff0d}',
        '\u{2016}' => '\u{2225}',
        '\u{2014}' => '\u{2015}',
        _ => letter,
    };
    shift_jis::encode(usual).map(Iterator::collect).ok_or_else(|| {
        let cause = format!("`{letter}` (U+{:04X}) is not in Shift-JIS", u32::from(letter));
        at.error(cause).help(r"use another letter, or write the game's own bytes as \x82\xa0")
    })
}

fn modifier<'a>(parser: &mut Parser<'_, 'a>, command: &mut Command<'a>) -> Result<()> {
    let header = &mut command.words[0];
    let opcode = Opcode(*header as u8);
    if parser.eat("yield") {
        *header &= !KEEP_GOING;
    } else if parser.eat("continue") {
        *header |= KEEP_GOING;
    } else if opcode == Opcode::MARKER && parser.eat("unlisted") {
        command.listed = false;
    } else if opcode < Opcode::MARKER && parser.eat("over") {
        command.over = Some(Target::read(parser)?);
    } else if opcode != Opcode::MARKER && parser.eat("bits") {
        *header |= parser.number(0x7F)? << 24;
    } else {
        return Err(parser.error());
    }
    Ok(())
}
