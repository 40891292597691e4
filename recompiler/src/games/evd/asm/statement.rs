//! The text of the one EVD command at a position. Positions count words.

use evrecomp_runtime::evd::table::{Field, Kind, Use};
use evrecomp_runtime::evd::{Opcode, shift_jis};

use super::command::{KEEP_GOING, plain_name, yields_by_default};
use super::{doubts, operands};
use crate::tools::asm::syntax::{Printer, quote};

pub struct Statement {
    /// How many words the text stands for, which need not be what the header counts.
    pub length: usize,
    pub is_marker: bool,
    pub is_doubted: bool,
    /// Up to the branch's target, if there is one.
    text: String,
    pub goto: Option<i64>,
    /// The next command, where it does not follow these words.
    pub over: Option<i64>,
    header: u32,
    yields_by_default: bool,
}

impl Statement {
    /// The statement for `words[0]`, which is at `at`. `words` ends where a statement must, and
    /// `room` is the distance to the next place where other code begins.
    ///
    /// `None` if only `word` can express it.
    pub fn new(words: &[u32], at: usize, room: usize, printer: &mut Printer<'_>) -> Option<Self> {
        let header = *words.first()?;
        let [opcode, count, ..] = header.to_le_bytes();
        let is_marker = Opcode(opcode) == Opcode::MARKER;
        let mut yields_by_default = yields_by_default(header);
        let (text, length, goto) = match Opcode(opcode) {
            Opcode::MARKER => (printer.print("command", (header & !KEEP_GOING).into())?, 1, None),
            opcode if opcode > Opcode::MARKER && count != 0 => return None,
            _ => by_grammar(words, at, printer).unwrap_or_else(|| {
                yields_by_default = false;
                let length = (1 + usize::from(count)).min(room).min(words.len());
                (plain(&words[..length], printer), length, None)
            }),
        };
        let counted = if is_marker { 1 } else { 1 + usize::from(count) };
        let over = (counted != length).then_some((at + counted) as i64);
        let is_doubted = doubts::of_command(&words[..length]).is_some();
        Some(Statement {
            length,
            is_marker,
            is_doubted,
            text,
            goto,
            over,
            header,
            yields_by_default,
        })
    }

    /// Whether a sweep may take this for a command although nothing leads to it.
    pub fn is_ordinary(&self) -> bool {
        let named = Opcode(self.header as u8).name().is_some();
        self.is_marker || named && self.over.is_none() && self.ignored_bits() == 0
    }

    fn ignored_bits(&self) -> u32 {
        if self.is_marker { 0 } else { self.header >> 24 & 0x7F }
    }

    pub fn text(&self, target: impl Fn(i64) -> String) -> String {
        let mut text = self.text.clone();
        text.extend(self.goto.map(&target));
        match (self.header & KEEP_GOING != 0, self.yields_by_default) {
            (true, true) => text += "; continue",
            (false, false) => text += "; yield",
            _ => {}
        }
        text.extend(self.over.map(|next| format!("; over {}", target(next))));
        if self.ignored_bits() != 0 {
            text += &format!("; bits {:#04x}", self.ignored_bits());
        }
        text
    }
}

/// The text, its length in words, and the branch's target.
fn by_grammar(
    words: &[u32],
    at: usize,
    printer: &mut Printer<'_>,
) -> Option<(String, usize, Option<i64>)> {
    let [opcode, count, arg, _] = words[0].to_le_bytes();
    if Opcode(opcode).is_engine() || Opcode(opcode) == Opcode::NOP && words[0] & KEEP_GOING != 0 {
        return None;
    }
    // Take the condition out, which leaves the command as it is without one.
    let mut rest = words[..words.len().min(5)].to_vec();
    rest[0] &= 0x00FF_00FF;
    let (byte, payload_at) = match Opcode(opcode) {
        Opcode::END_IF if arg != 0 => {
            rest[0] = Opcode::END.0.into();
            (arg, 1)
        }
        Opcode::BRANCH | Opcode::CHAIN | Opcode::START | Opcode::STOP => {
            let byte = (*rest.get(1)? >> 24) as u8;
            rest[1] &= 0xFF_FFFF;
            (byte, 2)
        }
        _ => (0, 0),
    };
    let (mut text, mut payload) = (String::new(), 0);
    if byte != 0 {
        payload = 2;
        let bits = pack(rest.get(payload_at..payload_at + payload)?) | u128::from(byte) << 64;
        text = format!("if {} ", printer.print("condition", bits)?);
        rest.drain(payload_at..payload_at + payload);
    }
    if rest[0] == u32::from(Opcode::BRANCH.0) {
        let (length, distance) = (2 + payload, (rest[1] << 8) as i32 >> 8);
        return Some((text + "goto ", length, Some((at + length) as i64 + i64::from(distance))));
    }
    // A command reads the operands that it needs, whatever the header counts.
    let counted = usize::from(count).saturating_sub(payload);
    [counted, 0, 1, 2, 3].into_iter().filter(|&operands| operands <= 3).find_map(|operands| {
        let bits = pack(rest.get(..=operands)?) | (operands as u128) << 8;
        Some((format!("{text}{}", printer.print("command", bits)?), 1 + operands + payload, None))
    })
}

fn pack(words: &[u32]) -> u128 {
    words.iter().rev().fold(0, |bits, &word| bits << 32 | u128::from(word))
}

/// `NAME[(ARG)] WORD, ...`
fn plain(words: &[u32], printer: &mut Printer<'_>) -> String {
    let [number, _, arg, _] = words[0].to_le_bytes();
    let opcode = Opcode(number);
    let mut text = plain_name(opcode).map_or_else(|| format!("op_{number:02x}"), str::to_owned);
    if arg != 0 {
        text += &format!("({arg:#04x})");
    }
    let (operands, first) = (&words[1..], operands::characters(opcode, arg));
    let mut index = 0;
    while let Some(&word) = operands.get(index) {
        text += if index == 0 { " " } else { ", " };
        let field = operands::field_at(opcode, arg, index);
        let may_be_text = matches!(opcode, Opcode::TEXT_PRINT | Opcode::SLOT_DEFAULTS);
        let letters = match field {
            _ if may_be_text && index == first => string(&operands[index..]),
            Some(Field { kind: Kind::Name, .. }) => {
                (1..=4).find_map(|length| string(operands.get(index..index + length)?))
            }
            _ => None,
        };
        let rule = if index < first { Some("character") } else { rule(field, arg, word) };
        let typed = rule.and_then(|rule| printer.print(rule, word.into()));
        let plain = || Some((typed.or_else(|| printer.print("word", word.into()))?, 1));
        let (operand, length) = letters.or_else(plain).unwrap_or((String::new(), 1));
        text += &operand;
        index += length;
    }
    text
}

/// The rule of the grammar that gives a field's word by its name.
fn rule(field: Option<&Field>, arg: u8, word: u32) -> Option<&'static str> {
    field?.uses(arg).find_map(|purpose| match purpose {
        Use::Character => Some("character"),
        Use::GivesItem | Use::TakesItem => Some("halves"),
        Use::Map => Some(if word > 0xFFFF { "arena" } else { "map" }),
        Use::Flag => Some("flag_id"),
        Use::ReadsValue | Use::WritesValue if (1..=0xFFFF).contains(&word) => Some("value"),
        _ => None,
    })
}

/// The words as a string, with their count, if they are one that is closed and padded as the
/// assembler would.
fn string(words: &[u32]) -> Option<(String, usize)> {
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    let (mut letters, padding) = bytes.split_at(bytes.iter().position(|&byte| byte == 0)?);
    if padding.len() > 4 || padding.iter().any(|&byte| byte != 0) || *letters.first()? < b' ' {
        return None;
    }
    let mut text = String::from('"');
    while !letters.is_empty() {
        let letter = shift_jis::letter(letters);
        let (own, rest) = letters.split_at(letter.map_or(1, |letter| letter.1));
        // A few letters have two codes, and the assembler writes the first.
        let is_exact = |letter| shift_jis::encode(letter).is_some_and(|it| it.eq(own.to_vec()));
        match letter {
            Some((letter, _)) if !letter.is_ascii() && is_exact(letter) => text.push(letter),
            _ => {
                let quoted = quote(own, b'\n');
                text += &quoted[1..quoted.len() - 1];
            }
        }
        letters = rest;
    }
    Some((text + "\"", words.len()))
}
