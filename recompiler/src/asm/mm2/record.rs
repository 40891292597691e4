//! Lays out one record: triggers, scripts and strings.

use std::collections::BTreeMap;

use evrecomp_runtime::Offset;
use evrecomp_runtime::mm2::RecordId;

use super::grammar::UNNUMBERED;
use super::{END_MARK, LINE_BREAK, PASSWORD_KEY, can_be_skipped};
use crate::asm::labels::Labels;
use crate::asm::syntax::{Match, Parser, Result, Token, TokenKind};
use crate::frontend::mm2::{self, RecordKind};

/// Every script's record and number, by name.
pub type Scripts<'a> = Labels<'a, (RecordId, usize)>;

enum Item<'a> {
    Script { name: Option<Token<'a>>, number: Option<u8> },
    Instruction(Match<'a>),
    Bytes(Vec<u8>),
}

/// A byte that names a script: a trigger's number, or the selector of a `jump`.
pub struct ScriptReference<'a> {
    pub at: usize,
    pub name: Token<'a>,
    pub is_jump: bool,
}

#[derive(Default)]
pub struct Record<'a> {
    triggers: Vec<Match<'a>>,
    /// Each with its first token.
    items: Vec<(Token<'a>, Item<'a>)>,
    /// Positions in `items`.
    labels: Labels<'a, usize>,
    strings: BTreeMap<u8, (Token<'a>, Vec<u8>)>,
    tail: Vec<u8>,
    /// The distance to the strings, where it is not the true one.
    anchor: Option<u16>,
    unterminated: bool,
}

/// The length of an instruction, as the decoder knows it.
pub fn length(opcode: u8) -> usize {
    let mut bytes = [0; 17];
    bytes[2] = opcode;
    let record = mm2::Record::parse(&bytes, RecordKind::Overlay);
    let instruction = record.and_then(|record| mm2::decode(&record, Offset(2)));
    instruction.map_or(1, |instruction| instruction.next.0 as usize - 2)
}

impl<'a> Record<'a> {
    pub fn statement(&mut self, id: RecordId, parser: &mut Parser<'_, 'a>) -> Result<()> {
        while let Some(label) = parser.label() {
            self.labels.define(label, self.items.len())?;
        }
        let first = parser.peek();
        if parser.at_end() {
        } else if let Some(trigger) = parser.try_rule("trigger") {
            if id.is_overlay() {
                return Err(first
                    .error("an overlay has no triggers")
                    .help("`jump` to its scripts"));
            }
            if trigger.link.is_none() && trigger.bits == 0 {
                return Err(ends_the_triggers(first));
            }
            self.triggers.push(trigger);
        } else if parser.eat("script") {
            let name = parser.word();
            let numbered = name.is_none() || parser.eat("=");
            let number = numbered.then(|| parser.number(0xFF)).transpose()?.map(|n| n as u8);
            self.items.push((first, Item::Script { name, number }));
        } else if parser.eat("string") {
            let number = parser.number(0xFF)? as u8;
            self.define_string(number, parser.string().ok_or_else(|| parser.error())?)?;
        } else if parser.eat("tail") {
            self.tail.extend(parser.bytes()?);
        } else if parser.eat("anchor") {
            self.anchor = Some(parser.number(0xFFFF)? as u16);
        } else if parser.eat("unterminated") {
            self.unterminated = true;
        } else {
            let item = match parser.eat("byte") {
                true => Item::Bytes(parser.bytes()?),
                false => Item::Instruction(self.instruction(parser)?),
            };
            if self.items.is_empty() {
                self.items.push((first, Item::Script { name: None, number: None }));
                return Err(first
                    .error("this is in no script")
                    .help("put `script NAME` before it"));
            }
            self.items.push((first, item));
        }
        Ok(())
    }

    /// Leaves a link only where it has to wait for the rest of the record.
    fn instruction(&mut self, parser: &mut Parser<'_, 'a>) -> Result<Match<'a>> {
        let mut found = parser.rule("instruction")?;
        let numbered = found.bits & UNNUMBERED == 0;
        if let Some(string) = found.link.take_if(|t| t.kind == TokenKind::String && numbered) {
            match found.bits.to_le_bytes() {
                [0x30, ..] => found.bits |= password(string)? << 8,
                [_, number, ..] => self.define_string(number, string)?,
            }
        }
        Ok(found)
    }

    fn define_string(&mut self, number: u8, string: Token<'a>) -> Result<()> {
        let text = text(string)?;
        match self.strings.insert(number, (string, text.clone())) {
            Some((first, other)) if other != text => Err(string
                .error(format!("string {number} has another text on line {}", first.line()))
                .help("leave the number out to get a new string")),
            _ => Ok(()),
        }
    }

    /// The number of an equal string, or the first free one. String 0 stays empty, as in the game.
    fn number_string(&mut self, string: Token<'a>) -> Result<u8> {
        let text = text(string)?;
        let equal = self.strings.iter().find(|(_, known)| known.1 == text).map(|(&n, _)| n);
        let free = || (1..END_MARK).find(|number| !self.strings.contains_key(number));
        let number = equal.or_else(free).ok_or_else(|| string.error("too many strings"))?;
        self.strings.insert(number, (string, text));
        Ok(number)
    }

    /// How many instructions the skip at item `from` passes on its way to `label`.
    fn skip_count(&self, from: usize, label: Token<'_>) -> Result<u8> {
        let to = self.labels.find(label, "label in this record named")?;
        let passed = self.items.get(from + 1..to);
        let passed = passed.ok_or_else(|| label.error("the game can only skip forward"))?;
        let too_far = |_| label.error("a skip can pass 255 instructions");
        let count = u8::try_from(passed.len()).map_err(too_far)?;
        for (first, item) in passed {
            let what = match item {
                Item::Instruction(found) if can_be_skipped(found.bits as u8) => continue,
                Item::Instruction(_) => "`pay ... gems`, whose length the game has wrong,",
                Item::Script { .. } => "the end of its script",
                Item::Bytes(_) => "the bytes",
            };
            let cause = format!("this skip would pass {what} on line {}", first.line());
            return Err(label.error(cause).help("reorder the script, or write `skip COUNT`"));
        }
        Ok(count)
    }

    pub fn lay_out(
        mut self,
        id: RecordId,
        scripts: &mut Scripts<'a>,
    ) -> Result<(Vec<u8>, Vec<ScriptReference<'a>>)> {
        let (mut bytes, mut references) = (Vec::new(), Vec::new());
        for trigger in &self.triggers {
            let at = bytes.len() + 1;
            references.extend(trigger.link.map(|name| ScriptReference {
                at,
                name,
                is_jump: false,
            }));
            bytes.extend(&trigger.bits.to_le_bytes()[..3]);
        }
        let distance_at = bytes.len() + if id.is_overlay() { 0 } else { 3 };
        bytes.resize(distance_at + 2, 0);

        // The game finds a script by counting FF bytes, those in operands too.
        let mut marks = 0;
        for index in 0..self.items.len() {
            let start = bytes.len();
            match self.items[index] {
                (first, Item::Script { name, number }) => {
                    let next = marks + usize::from(index > 0);
                    let number = number.map_or(next, usize::from);
                    if number < next {
                        return Err(first
                            .error(format!("the next free script number is {next}"))
                            .help("numbers must rise, and an operand of 255 uses one up"));
                    }
                    bytes.resize(start + number - marks, END_MARK);
                    name.map(|name| scripts.define(name, (id, number))).transpose()?;
                }
                (_, Item::Bytes(ref raw)) => bytes.extend(raw),
                (_, Item::Instruction(Match { bits, link })) => {
                    bytes.extend(&bits.to_le_bytes()[..length(bits as u8)]);
                    let at = start + 1;
                    match (bits as u8, link) {
                        (_, None) => {}
                        (0x01..=0x06, Some(string)) => bytes[at] = self.number_string(string)?,
                        (0x0E, Some(name)) => {
                            references.push(ScriptReference { at, name, is_jump: true });
                        }
                        (_, Some(label)) => bytes[at] = self.skip_count(index, label)?,
                    }
                }
            }
            marks += bytes[start..].iter().filter(|&&byte| byte == END_MARK).count();
        }
        bytes.extend((!self.unterminated).then_some(END_MARK));

        let distance = self.anchor.unwrap_or((bytes.len() - distance_at) as u16);
        bytes[distance_at..][..2].copy_from_slice(&distance.to_le_bytes());
        for number in self.strings.last_key_value().into_iter().flat_map(|(&last, _)| 0..=last) {
            bytes.extend(self.strings.get(&number).into_iter().flat_map(|(_, text)| text));
            bytes.push(END_MARK);
        }
        bytes.extend(self.tail);
        Ok((bytes, references))
    }
}

pub fn ends_the_triggers(token: Token<'_>) -> crate::Diagnostic {
    token.error("a trigger of three zero bytes would end the list of triggers")
}

fn text(string: Token<'_>) -> Result<Vec<u8>> {
    let bytes = string.bytes(LINE_BREAK)?;
    match bytes.contains(&END_MARK) {
        true => Err(string.error(r"a string cannot hold \xff, which ends it")),
        false => Ok(bytes),
    }
}

fn password(string: Token<'_>) -> Result<u128> {
    let mut letters = string.bytes(b'\n')?.to_ascii_uppercase();
    if letters.len() > 10 || !letters.iter().all(|letter| (b' '..=b'~').contains(letter)) {
        return Err(string.error("the player can type up to 10 printable ASCII characters"));
    }
    letters.resize(10, b' ');
    let stored = letters.iter().rev().map(|&letter| PASSWORD_KEY - u16::from(letter));
    Ok(stored.fold(0, |bits, byte| bits << 8 | u128::from(byte)))
}
